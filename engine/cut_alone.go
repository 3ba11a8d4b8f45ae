package engine

import (
	"cmp"
	"context"
	"image"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/output/cut"
	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// CutAlone cuts an image that has no original tiles into one PNG for each cell that it covers,
// named after the image. Of options it uses Diamond, which is required, Axes and Stagger.
func CutAlone(ctx context.Context, imagePath string, options layout.Options, o CutOptions) (*Result, error) {
	start := time.Now()
	ref, err := registry.ReadImageHeader(imagePath)
	if err != nil {
		return nil, err
	}
	if options.Diamond == (layout.Diamond{}) {
		return nil, message.CutNeedsLayout.New()
	}
	defaultAxes := layout.StandardAxes
	if options.Stagger.IsStaggered() {
		defaultAxes = layout.Axes{N: layout.Right, M: layout.Down}
	}
	options.Axes = cmp.Or(options.Axes, defaultAxes)
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(imagePath), filepath.Ext(imagePath)), "_all")
	task := &cutTask{Image: ref, tileSet: &layout.TileSet{Name: cmp.Or(strings.TrimLeft(name, "."), "map")}}
	task.tileSet.OwnName = task.tileSet.Name
	task.formatStem = func(cell layout.Cell) string { return task.tileSet.Name + "_" + cell.String() }
	a, err := task.coverImage(ctx, options)
	if err != nil {
		return nil, err
	}
	return task.write(ctx, o, start, func(outcome *cut.Outcome) error {
		if len(outcome.ChangedNames) == 0 {
			return message.ImageTransparent.NewForPath(imagePath)
		}
		if math.Mod(a.Lattice.Width, 2) == 0 && math.Mod(a.Lattice.Height, 2) == 0 {
			return task.renumberFromZero(outcome, a.Layout.Axes)
		}
		// Positions are rounded from the grid's corner, so the corner cells must stay in the map.
		for index, cell := range a.Cells {
			if name := task.formatStem(cell) + ".png"; !slices.Contains(slices.Collect(maps.Values(outcome.ChangedNames)), name) {
				if err := task.directory.WriteBlankTile(ctx, name, a.Plan.Tiles[index].Bounds.Size(), task.Plan.Metadata); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// arrangeCorners lays out a grid from cell 0_0 to last, with a placeholder tile in those two cells.
func (t *cutTask) arrangeCorners(ctx context.Context, options layout.Options, last layout.Cell) (*layout.Arrangement, error) {
	placeholder := plan.TileRef{Path: "tile.png", HasAlpha: true, Size: image.Pt(int(math.Ceil(options.Diamond.Width)), int(math.Ceil(options.Diamond.Height)))}
	m := Map{TileSet: *t.tileSet}
	for _, cell := range slices.Compact([]layout.Cell{{}, last}) {
		m.Tiles = append(m.Tiles, layout.Tile{Cell: cell, Path: placeholder.Path, Header: placeholder})
	}
	return m.Arrange(ctx, layout.Adjustments{Layout: layout.Options{
		Diamond: options.Diamond, Axes: options.Axes, Stagger: options.Stagger,
		Margin: &layout.Margin{}, Step: layout.Step{N: 1, M: 1}, Gaps: layout.GapsKeep, Frame: plan.FrameDiamond,
		Order: layout.OrderDepth, Anchor: layout.AnchorTop, Clip: new(false), Key: layout.KeyNone, Blend: plan.BlendOver,
	}})
}

// coverImage finds the cells under the image on an oversized grid, then lays out the smallest
// grid that has them. It sets the plan, the origin and the empty cells.
func (t *cutTask) coverImage(ctx context.Context, options layout.Options) (*layout.Arrangement, error) {
	a, err := t.arrangeCorners(ctx, options, layout.Cell{}) // validates options
	if err != nil {
		return nil, err
	}
	size := cut.CountHalfCells(t.Image.Size, a.Lattice)
	count := size.X * size.Y / 2
	if a.Lattice.Rectangular {
		count /= 2
	}
	if count > source.MaxTiles {
		return nil, message.TooManyCells.NewForPath(t.Image.Path).With("Count", message.Count(count)).With("Limit", message.Count(source.MaxTiles))
	}
	vertex, err := cut.FindTopVertex(t.Image, a.Lattice)
	if err != nil {
		return nil, err
	}
	radius := (size.X+size.Y)/2 + 4
	oversized, err := t.arrangeCorners(ctx, options, layout.Cell{N: 2 * radius, M: 2 * radius})
	if err != nil {
		return nil, err
	}
	// An even offset in half cells maps every lattice onto itself.
	center := layout.Cell{N: radius, M: radius}
	offset := image.Pt(size.X/2&^1+(vertex-1)&1, size.Y/2&^1)
	cells := cut.ListCoveringCells(&oversized.Grid, image.Rectangle{Max: size}.Add(oversized.GetSlot(center).Sub(offset)))

	first, last := findCellRange(cells, a.Layout.Axes)
	for i := range cells {
		cells[i] = subtractCell(cells[i], first)
	}
	if a, err = t.arrangeCorners(ctx, options, subtractCell(last, first)); err != nil {
		return nil, err
	}
	emptyPlan := *a.Plan
	emptyPlan.Tiles, emptyPlan.Metadata = nil, t.Image.Metadata
	emptyPlan.Metadata.ICCProfile = colorspace.NormalizeProfile(t.Image.Metadata.ICCProfile, t.Image.Gray)
	t.Plan, t.frame, t.adjustments = &emptyPlan, a.Plan.Diamond, layout.Adjustments{Layout: a.Layout}
	t.Origin = a.Lattice.ToPixels(a.GetSlot(subtractCell(center, first)).Sub(offset))
	t.addEmptyCells(a, cells)
	return a, nil
}

// findCellRange returns the lowest and the highest numbers in cells. On orthogonal axes
// the lowest are rounded down to even, since their parity selects the staggered rows.
func findCellRange(cells []layout.Cell, axes layout.Axes) (first, last layout.Cell) {
	first, last = cells[0], cells[0]
	for _, cell := range cells {
		first = layout.Cell{N: min(first.N, cell.N), M: min(first.M, cell.M)}
		last = layout.Cell{N: max(last.N, cell.N), M: max(last.M, cell.M)}
	}
	if axes.IsOrthogonal() {
		first = layout.Cell{N: first.N &^ 1, M: first.M &^ 1}
	}
	return first, last
}

func subtractCell(a, b layout.Cell) layout.Cell { return layout.Cell{N: a.N - b.N, M: a.M - b.M} }

// renumberFromZero renames the tiles, so that transparent corners of the image use up no numbers.
func (t *cutTask) renumberFromZero(outcome *cut.Outcome, axes layout.Axes) error {
	indexes := slices.Sorted(maps.Keys(outcome.ChangedNames)) // cells ascend, so each new name is free
	cells := make([]layout.Cell, len(indexes))
	for i, index := range indexes {
		cells[i] = t.cells[index]
	}
	first, _ := findCellRange(cells, axes)
	for _, index := range indexes {
		name := t.formatStem(subtractCell(t.cells[index], first)) + ".png"
		if err := os.Rename(filepath.Join(t.directory.Path, outcome.ChangedNames[index]), filepath.Join(t.directory.Path, name)); err != nil {
			return err
		}
		outcome.ChangedNames[index] = name
	}
	return nil
}
