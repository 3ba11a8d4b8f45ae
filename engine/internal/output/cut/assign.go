package cut

import (
	"image"
	"slices"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/composite"
)

// assignmentState is a comparer's scratch memory for deciding which tile takes each changed pixel.
type assignmentState struct {
	bandTiles []int // the tiles whose image crosses the band; nil until needed

	rowStart      int // the index of the current row's first run
	rowTargets    []target
	hasRowTargets bool

	chunkLayers  []raster.LayerRow
	chunkTargets []target
	tops         [chunkPixels]stackTop

	arena []raster.Pixel // holds the pixels of recent runs

	stack      []raster.Pixel
	stackTiles []int
}

// A stackTop is the two topmost visible pixels in one column, or 0 where there is none.
type stackTop struct {
	pixel, below raster.Pixel
	tileIndex    int // of pixel
}

// A target is the columns of the current row in which a tile can take paint.
type target struct {
	raster.Span
	tileIndex int
}

// assignChunk records the edits in chunk. It handles the two common cases in runs, with the same result
// as assignPixel: opaque paint on an opaque tile, and paint where no tile is visible.
func (c *comparer) assignChunk(chunk raster.Span, layers []raster.LayerRow) {
	tops, edited, original := c.findStackTops(chunk, layers), c.edited[chunk.From:chunk.To], c.original[chunk.From:chunk.To]
	isPlainPaint := func(i int) bool {
		top := &tops[i]
		return edited[i] != original[i] && edited[i]&top.pixel >= raster.Opaque && (top.below == 0 || top.below >= raster.Opaque && top.below != edited[i])
	}
	c.chunkTargets = c.chunkTargets[:0]
	isExact := c.tolerance.opaque == 0
	for start, end := 0, 0; start < len(tops); start = end {
		switch end++; {
		case edited[start] == original[start]:
		case isExact && tops[start].pixel == 0:
			for end < len(tops) && tops[end].pixel == 0 && edited[end] != original[end] {
				end++
			}
			c.assignUncovered(raster.Span{From: start, To: end}.Shift(chunk.From), chunk)
		case isExact && isPlainPaint(start):
			for end < len(tops) && tops[end].tileIndex == tops[start].tileIndex && isPlainPaint(end) {
				end++
			}
			c.recordEdit(tops[start].tileIndex, chunk.From+start, edited[start:end]...)
		default:
			c.assignPixel(chunk.From+start, chunk)
		}
	}
}

// findStackTops also sets chunkLayers.
func (c *comparer) findStackTops(chunk raster.Span, layers []raster.LayerRow) []stackTop {
	tops := c.tops[:chunk.Len()]
	clear(tops)
	c.chunkLayers = c.chunkLayers[:0]
	for _, layer := range layers {
		overlap := layer.Intersect(chunk)
		if overlap.Empty() {
			continue
		}
		c.chunkLayers = append(c.chunkLayers, layer)
		covered := tops[overlap.From-chunk.From:]
		for i, pixel := range layer.Pixels[overlap.From-layer.From : overlap.To-layer.From] {
			if pixel != 0 {
				covered[i] = stackTop{pixel, covered[i].pixel, layer.Index}
			}
		}
	}
	return tops
}

// assignPixel records the edits after which the tiles composite to the edited pixel at x. A composite
// copies a pixel that is opaque or alone, whatever the blend mode.
func (c *comparer) assignPixel(x int, chunk raster.Span) {
	edited, levels := c.edited[x], c.tolerance.opaque
	if pixel := c.tops[x-chunk.From].pixel; pixel != 0 && pixel < raster.Opaque {
		levels = c.tolerance.translucent
	}
	if isWithinLevels(edited, c.original[x], levels) {
		return
	}
	c.stack, c.stackTiles = c.stack[:0], c.stackTiles[:0]
	for i := range c.chunkLayers {
		if layer := &c.chunkLayers[i]; x >= layer.From && x < layer.To && layer.Pixels[x-layer.From] != 0 {
			c.stack, c.stackTiles = append(c.stack, layer.Pixels[x-layer.From]), append(c.stackTiles, layer.Index)
		}
	}
	switch top := len(c.stack) - 1; {
	case top < 0:
		c.assignUncovered(raster.Span{From: x, To: x + 1}, chunk)
	case top > 0 && edited == composite.BlendPixels(c.stack[:top], c.Plan.Blend): // the top layer was erased
		c.recordEdit(c.stackTiles[top], x, 0)
	default:
		c.recordEdit(c.stackTiles[top], x, edited)
		if edited < raster.Opaque {
			for _, tileIndex := range c.stackTiles[:top] {
				c.recordEdit(tileIndex, x, 0)
			}
		}
	}
}

// assignUncovered gives each pixel of paint, under which no tile is visible, to the first target that has it.
func (c *comparer) assignUncovered(paint, chunk raster.Span) {
	if len(c.chunkTargets) == 0 {
		for _, t := range c.listRowTargets() {
			if t.From < chunk.To && t.To > chunk.From {
				c.chunkTargets = append(c.chunkTargets, t)
			}
		}
	}
	for !paint.Empty() {
		tileIndex, start, end := -1, paint.From, paint.To
		for _, t := range c.chunkTargets {
			if t.From > start {
				end = min(end, t.From)
			} else if t.To > start {
				tileIndex, end = t.tileIndex, min(end, t.To)
				break
			}
		}
		if paint.From = end; tileIndex >= 0 {
			c.recordEdit(tileIndex, start, c.edited[start:end]...)
			continue
		}
		if c.edits.outsidePixels == 0 {
			c.edits.firstOutside = image.Pt(start, c.y)
		}
		c.edits.outsidePixels += int64(end - start)
	}
}

// listRowTargets returns the current row's targets in order of preference: the lowest tile of a
// pixel's cell, then the topmost existing tile whose image reaches it, then a new tile that does.
func (c *comparer) listRowTargets() []target {
	if c.hasRowTargets {
		return c.rowTargets
	}
	if c.bandTiles == nil {
		c.bandTiles = []int{}
		for index := range c.CountTiles() {
			if c.GetTile(index).Bounds.Overlaps(c.bandBounds.Add(c.Origin)) {
				c.bandTiles = append(c.bandTiles, index)
			}
		}
	}
	inCell, existing, created := c.rowTargets[:0], []target(nil), []target(nil)
	y := c.y + c.Origin.Y
	for _, index := range c.bandTiles {
		tile := c.GetTile(index)
		if y < tile.Bounds.Min.Y || y >= tile.Bounds.Max.Y {
			continue
		}
		drawn := c.Plan.GetDrawnSpan(tile, y)
		inCell = append(inCell, target{drawn.Intersect(c.Plan.Lattice.GetRowSpan(tile.Slot, y)).Shift(-c.Origin.X), index})
		if reach := (target{drawn.Shift(-c.Origin.X), index}); c.IsNew(index) {
			created = append(created, reach)
		} else {
			existing = append(existing, reach)
		}
	}
	slices.Reverse(existing)
	c.rowTargets, c.hasRowTargets = append(append(inCell, existing...), created...), true
	return c.rowTargets
}

// recordEdit replaces the pixels of a tile from column x on. It extends one of the row's last runs if it can.
func (c *comparer) recordEdit(tileIndex, x int, pixels ...raster.Pixel) {
	const searchedRuns = 8
	position, runs := image.Pt(x, c.y).Add(c.Origin), c.edits.runs
	for i := len(runs) - 1; i >= max(c.rowStart, len(runs)-searchedRuns); i-- {
		if run := &runs[i]; run.tileIndex == tileIndex && run.start.X+len(run.pixels) == position.X {
			run.pixels = c.appendPixels(run.pixels, pixels)
			return
		}
	}
	c.edits.runs = append(c.edits.runs, editRun{tileIndex, position, c.appendPixels(nil, pixels)})
}

// appendPixels is append, from c.arena. A run at the end of the arena grows in place, so that a changed row is copied once.
func (c *comparer) appendPixels(run, pixels []raster.Pixel) []raster.Pixel {
	const arenaPixels = 1 << 18
	isLast := len(run) > 0 && len(c.arena) > 0 && &run[len(run)-1] == &c.arena[len(c.arena)-1]
	if isFull := len(c.arena)+len(pixels) > cap(c.arena); len(run) > 0 && (isFull || !isLast) {
		return append(run, pixels...)
	} else if isFull {
		c.arena = make([]raster.Pixel, 0, arenaPixels)
	}
	start := len(c.arena) - len(run)
	c.arena = append(c.arena, pixels...)
	return slices.Clip(c.arena[start:])
}
