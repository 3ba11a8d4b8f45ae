package arrange

import (
	"path/filepath"
	"slices"

	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// selectEvidence returns the tiles that the layout is inferred from: the map's own
// files at their scanned cells, so that rearranging tiles never changes the lattice.
// An outlier that the user has left out is excluded, because it would distort the step.
func selectEvidence(set *layout.TileSet, adjustments layout.Adjustments) []layout.Tile {
	tiles := set.Tiles
	for len(adjustments.CellOverrides) > 0 && set.Numbering != layout.NumberingSequence {
		outlier := layout.FindOutlier(tiles, layout.Step{N: 1, M: 1})
		if outlier == nil {
			break
		}
		cell := outlier.Cell
		if path, ok := adjustments.CellOverrides[cell]; !ok || path != "" {
			break
		}
		tiles = slices.DeleteFunc(slices.Clone(tiles), func(tile layout.Tile) bool { return tile.Cell == cell })
	}
	return tiles
}

// wrapTiles returns the tiles of set, in rows of columnCount if they have running numbers.
func wrapTiles(set *layout.TileSet, columnCount int) []layout.Tile {
	if columnCount == 0 {
		return set.Tiles
	}
	return layout.WrapSequence(set.Tiles, set.Tiles[0].Cell.N, columnCount)
}

// applyAdjustments returns the scanned tiles after adjustments.CellOverrides, sorted by cell.
func applyAdjustments(adjustments layout.Adjustments, scanned []layout.Tile) ([]layout.Tile, error) {
	placed := make([]layout.Tile, 0, len(scanned))
	for i, tile := range scanned {
		if _, isOverridden := adjustments.CellOverrides[tile.Cell]; isOverridden {
			continue
		}
		if i > 0 && scanned[i-1].Cell == tile.Cell {
			return nil, newDuplicateError(scanned[i-1], tile)
		}
		placed = append(placed, tile)
	}
	for cell, path := range adjustments.CellOverrides {
		if path != "" {
			placed = append(placed, source.ReadTile(cell, path))
		}
	}
	slices.SortFunc(placed, func(a, b layout.Tile) int { return a.Cell.Compare(b.Cell) })
	return placed, nil
}

func newDuplicateError(a, b layout.Tile) error {
	problem := message.DuplicateCell.NewForPath(a.Path).With("Cell", a.Cell)
	if filepath.Dir(a.Path) != filepath.Dir(b.Path) {
		return problem.With("File", a.Path).With("Other", b.Path)
	}
	return problem.With("Other", filepath.Base(b.Path))
}
