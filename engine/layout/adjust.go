package layout

import (
	"image"
	"maps"
)

// Adjustments holds the user's changes to a map. The zero value changes nothing.
// Methods return a modified copy, so an undo history is a stack of values.
type Adjustments struct {
	Layout Options

	// CellOverrides overrides the file names. It holds the absolute path of the image
	// for a cell, or "" for a cell that stays empty.
	CellOverrides map[Cell]string

	// ImageBounds holds where a cell's image lies, relative to the cell's bounding box. Under
	// AnchorArt it replaces the measurement, for as long as the image has that size.
	ImageBounds map[Cell]image.Rectangle

	// Stack is the draw order and visibility of the layers, from the bottom up.
	// TileSet.CompleteStack adds those that it omits.
	Stack []StackEntry

	// SkipDamaged leaves the cell of an unreadable tile empty. It is never stored.
	SkipDamaged bool
}

// AssignCell assigns the image at path to cell, replacing its tile.
func (a Adjustments) AssignCell(cell Cell, path string) Adjustments {
	placed := map[Cell]string{}
	maps.Copy(placed, a.CellOverrides)
	placed[cell] = path
	a.CellOverrides = placed
	return a
}

// ExcludeCell empties cell.
func (a Adjustments) ExcludeCell(cell Cell) Adjustments { return a.AssignCell(cell, "") }

// IsZero reports whether a has nothing to store.
func (a Adjustments) IsZero() bool {
	return a.Layout == (Options{}) && len(a.CellOverrides) == 0 && len(a.ImageBounds) == 0 && len(a.Stack) == 0
}
