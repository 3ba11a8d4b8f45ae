package layout

import (
	"image"
	"slices"

	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// An Arrangement is a map with every tile positioned. It is immutable.
type Arrangement struct {
	Grid
	Plan    *plan.Plan
	Cells   []Cell            // the cell of each of Plan.Tiles
	Layout  Options           // with every option set
	Origins map[string]Origin // by option name; a plain default, such as that of frame, has no entry

	Missing      []Cell // cells of the map with no tile, by n and then m; at most the first 100,000
	MissingCount int
	Notes        []*message.Message

	Adjustments Adjustments  // the input of Arrange
	TileIndex   map[Cell]int // of the base layer, into Plan.Tiles
}

// GetTileAt returns the base layer's tile in a cell, or nil.
func (a *Arrangement) GetTileAt(cell Cell) *plan.Tile {
	if i, ok := a.TileIndex[cell]; ok {
		return &a.Plan.Tiles[i]
	}
	return nil
}

// Swap returns the adjustments that exchange the images of two cells.
// If one cell is empty, the other's tile moves there.
func (a *Arrangement) Swap(first, second Cell) Adjustments {
	getPath := func(cell Cell) string {
		if tile := a.GetTileAt(cell); tile != nil {
			return tile.File.Path
		}
		return ""
	}
	return a.Adjustments.AssignCell(first, getPath(second)).AssignCell(second, getPath(first))
}

// ListOptions returns the names of the options whose values have the given origin.
func (a *Arrangement) ListOptions(origin Origin) []string {
	return slices.DeleteFunc(ListOptionNames(), func(name string) bool { return a.Origins[name] != origin })
}

// GetMaxTileSize returns the maximum width and the maximum height among the images.
func GetMaxTileSize(tiles []Tile) (size image.Point) {
	for i := range tiles {
		size = image.Pt(max(size.X, tiles[i].Header.Size.X), max(size.Y, tiles[i].Header.Size.Y))
	}
	return size
}
