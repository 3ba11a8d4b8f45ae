package arrange

import (
	"slices"

	"diamondmerge/engine/layout"
)

// FindNeighborPair returns two tiles that are adjacent along an axis, if there are any.
// It prefers large files, which have the most detail to align by.
func FindNeighborPair(set *layout.TileSet, adjustments layout.Adjustments) (layout.Pair, bool) {
	o := adjustments.Layout
	if set.Numbering != layout.NumberingSequence {
		o.Columns = 0
	}
	placed, err := applyAdjustments(adjustments, wrapTiles(set, o.Columns))
	if err != nil || len(placed) == 0 {
		return layout.Pair{}, false
	}
	if o.Step == (layout.Step{}) {
		o.Step = layout.ListSteps(selectEvidence(set, adjustments))[0].Reduce(placed)
	}
	grid, err := layout.NewGrid(placed, layout.Options{Axes: layout.StandardAxes, Step: o.Step, Gaps: o.Gaps})
	if err != nil {
		return layout.Pair{}, false
	}
	var best layout.Pair
	var bestDetail int64
	for _, tile := range placed {
		i, j := grid.GetIndexes(tile.Cell)
		for _, next := range []layout.Cell{grid.GetCell(i+1, j), grid.GetCell(i, j+1)} {
			index, ok := slices.BinarySearchFunc(placed, next, func(t layout.Tile, c layout.Cell) int { return t.Cell.Compare(c) })
			if ok && min(tile.Header.Bytes, placed[index].Header.Bytes) > bestDetail {
				best, bestDetail = layout.Pair{First: tile, Second: placed[index]}, min(tile.Header.Bytes, placed[index].Header.Bytes)
			}
		}
	}
	return best, bestDetail > 0
}
