// Package colorkey makes the background color of a flattened tile transparent,
// and removes that color from the pixels of antialiased edges and translucent overhang.
package colorkey

import (
	"slices"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// GetDistance returns the largest difference between a and b in any channel.
func GetDistance(a, b raster.Pixel) (distance int) {
	if a == b {
		return 0
	}
	for shift := 0; shift < 32; shift += 8 {
		difference := int(uint8(a>>shift)) - int(uint8(b>>shift))
		distance = max(distance, difference, -difference)
	}
	return distance
}

// WrapTileDecoder returns a decoder that applies tile.Key, or inner if the tile has no key.
func WrapTileDecoder(inner codec.Decoder, lattice plan.Lattice, tile *plan.Tile) codec.Decoder {
	if tile.Key.Color == 0 {
		return inner
	}
	return &decoder{Decoder: inner, lattice: lattice, tile: tile}
}

// Distances from the background, in pixels, within which art may be blended with it.
const (
	edgeRadius   = 2 // along an outline
	windowRadius = 4 // in foliage
)

// A decoder reads ahead, because unblending needs the rows above and below.
type decoder struct {
	codec.Decoder
	lattice plan.Lattice
	tile    *plan.Tile
	y       int                                // the row that Read returns next
	readY   int                                // the row that the inner decoder returns next
	rows    [2*windowRadius + 1][]raster.Pixel // centered on row y, with the background set to 0
	outside []bool                             // per column of the last keyed row: background that is connected to the cell's exterior
	survey  *survey                            // nil until overhang appears on a neutral key
}

func (d *decoder) Read(dst []raster.Pixel) (raster.Span, error) {
	size := d.tile.File.Size
	if d.outside == nil {
		d.outside = make([]bool, size.X)
		for i := range d.rows {
			d.rows[i] = make([]raster.Pixel, size.X)
		}
	}
	for ; d.readY <= d.y+windowRadius; d.readY++ {
		row := d.rows[0]
		copy(d.rows[:], d.rows[1:])
		if d.rows[len(d.rows)-1] = row; d.readY >= size.Y {
			clear(row)
		} else if err := d.readKeyedRow(row, d.readY); err != nil {
			return raster.Span{}, err
		}
	}
	span := raster.FindVisibleSpan(d.rows[windowRadius])
	copy(dst, d.rows[windowRadius][span.From:span.To])
	if d.tile.Key.SoftEdges {
		d.unblendEdges(dst, span)
	}
	d.y++
	return span, nil
}

// classifyKey reports whether color is saturated, such as magenta, and whether it is black.
func classifyKey(color raster.Pixel) (isSaturated, isBlack bool) {
	const minSaturation, maxBlackLevel = 128, 32
	red, green, blue := uint8(color), uint8(color>>8), uint8(color>>16)
	return max(red, green, blue)-min(red, green, blue) >= minSaturation, max(red, green, blue) <= maxBlackLevel
}

// getCellColumns returns the image columns that are inside the tile's cell in image row y.
func (d *decoder) getCellColumns(y int) raster.Span {
	return d.lattice.GetRowSpan(d.tile.Slot, y+d.tile.Bounds.Min.Y).Shift(-d.tile.Bounds.Min.X)
}

// readKeyedRow decodes row y and clears its background. Outside the cell that is
// every pixel of the key color. Inside, art may have the same color: black is
// always kept, another neutral color is kept unless it is connected to the
// exterior, as beside a coast, and a saturated color is never kept.
func (d *decoder) readKeyedRow(row []raster.Pixel, y int) error {
	span, err := d.Decoder.Read(row)
	if err != nil {
		return err
	}
	copy(row[span.From:span.To], row)
	span.ClearOutside(row)

	key, cell := d.tile.Key, d.getCellColumns(y)
	isSaturated, isBlack := classifyKey(key.Color)
	for x := 0; x < len(row); {
		run := raster.Span{From: x, To: x}
		for run.To < len(row) && GetDistance(row[run.To], key.Color) <= key.Tolerance {
			run.To++
		}
		if run.Empty() {
			d.outside[x] = false
			x++
			continue
		}
		inside := run.Intersect(cell)
		isOutside := !isBlack && (isSaturated || inside != run || slices.Contains(d.outside[run.From:run.To], true))
		for ; x < run.To; x++ {
			if d.outside[x] = isOutside; isOutside || x < inside.From || x >= inside.To {
				row[x] = 0
			}
		}
	}
	if isSaturated {
		return nil
	}
	return d.unblendOverhang(row, y)
}

// unblendOverhang restores the translucent regions of row y. They cannot be recognized
// from a few rows, so the first overhang makes the tile be decoded once more, for a survey.
func (d *decoder) unblendOverhang(row []raster.Pixel, y int) (err error) {
	cell := d.getCellColumns(y)
	if d.survey == nil {
		withBleed := d.getCellColumns(y - maxBleed).Union(d.getCellColumns(y + maxBleed)).Union(cell)
		if visible := raster.FindVisibleSpan(row); visible.Intersect(withBleed).Len()+2*maxBleed >= visible.Len() {
			return nil
		}
		if d.survey, err = surveyTile(d.tile, d.getCellColumns); err != nil {
			return err
		}
	}
	d.survey.unblendRow(row, y, cell)
	return nil
}
