package engine

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// nameTiles names each tile of the plan, and lists the files of hidden layers. A tile that the user
// placed takes the name of its cell, so that it needs no adjustment afterwards. Stacked maps from
// several directories keep those as subdirectories.
func (t *cutTask) nameTiles(a *layout.Arrangement) {
	set, baseTiles := t.tileSet, t.tileSet.Tiles
	if a.Layout.Columns > 0 {
		baseTiles = layout.WrapSequence(baseTiles, baseTiles[0].Cell.N, a.Layout.Columns)
	}
	stack := set.CompleteStack(a.Adjustments.Stack)
	findOwner := func(layerName string) *layout.TileSet {
		if layerName == "" || set.HasLayer(layerName) {
			return set
		}
		return cmp.Or(set.OtherMaps[layerName], set)
	}
	hasSeveralRoots := slices.ContainsFunc(stack, func(entry layout.StackEntry) bool { return findOwner(entry.Name).Root != set.Root })
	getSubdirectory := func(owner *layout.TileSet) string {
		if hasSeveralRoots {
			return filepath.Base(owner.Root)
		}
		return ""
	}
	t.baseDirectory = getSubdirectory(set)

	scannedStems := map[layout.Cell]string{}
	for _, tile := range baseTiles {
		scannedStems[tile.Cell] = strings.TrimSuffix(set.GetRelativePath(tile.Path), filepath.Ext(tile.Path))
	}
	t.formatStem = func(cell layout.Cell) string {
		number := cell
		if a.Layout.Columns > 0 {
			number = layout.Cell{N: set.Tiles[0].Cell.N + cell.M*a.Layout.Columns + cell.N}
		}
		return filepath.Join(t.baseDirectory, cmp.Or(scannedStems[cell], set.Template.FormatPath(number)))
	}
	getName := func(layerName, path string) string {
		owner := findOwner(layerName)
		return filepath.Join(getSubdirectory(owner), owner.GetRelativePath(path))
	}

	for index, cell := range a.Cells {
		tile := &a.Plan.Tiles[index]
		name := t.formatStem(cell) + filepath.Ext(tile.File.Path)
		if tile.Layer != "" {
			name = getName(tile.Layer, tile.File.Path)
		}
		t.cells, t.directory.Names = append(t.cells, cell), append(t.directory.Names, name)
	}
	t.directory.UnusedFiles = map[string]plan.TileRef{}
	for _, entry := range stack {
		for _, tile := range set.FindLayerTiles(entry.Name) {
			if entry.Hidden && tile.Problem == nil {
				t.directory.UnusedFiles[getName(entry.Name, tile.Path)] = tile.Header
			}
		}
	}
}

// addEmptyCells lets each of cells receive a new tile like the tallest of the base layer, to which the margin applies.
func (t *cutTask) addEmptyCells(a *layout.Arrangement, cells []layout.Cell) {
	baseTiles := slices.DeleteFunc(slices.Clone(a.Plan.Tiles), func(tile plan.Tile) bool { return tile.Layer != "" })
	if len(baseTiles) == 0 {
		return
	}
	sibling := slices.MaxFunc(baseTiles, func(a, b plan.Tile) int { return a.Bounds.Dy() - b.Bounds.Dy() })
	columns, rows := map[int]image.Rectangle{}, map[int]image.Rectangle{}
	for _, tile := range baseTiles {
		columns[tile.Slot.X], rows[tile.Slot.Y] = tile.Bounds, tile.Bounds
	}
	for _, cell := range cells {
		tile := plan.Tile{Slot: a.GetSlot(cell), Clip: *a.Layout.Clip}
		tile.Cell = a.Lattice.ToPixels(tile.Slot)
		tile.Bounds = sibling.Bounds.Add(tile.Cell.Sub(sibling.Cell))
		switch anchor := a.Layout.Anchor; {
		case anchor == layout.AnchorArt && a.Lattice.Rectangular: // slices have the size of their column and row
			column, row := cmp.Or(columns[tile.Slot.X], tile.Bounds), cmp.Or(rows[tile.Slot.Y], tile.Bounds)
			tile.Bounds = image.Rect(column.Min.X, row.Min.Y, column.Max.X, row.Max.Y).Intersect(t.frame)
		case anchor == layout.AnchorArt: // the sibling may be trimmed to less than its cell
			cellBounds := image.Rectangle{Min: tile.Cell, Max: a.Lattice.ToPixels(tile.Slot.Add(image.Pt(2, 2)))}
			tile.Bounds = tile.Bounds.Union(cellBounds).Intersect(t.frame)
		case anchor == layout.AnchorBottom && t.adjustments.Layout.Frame == plan.FrameFull: // it must not enlarge the frame
			tile.Bounds.Min.Y = max(tile.Bounds.Min.Y, t.frame.Min.Y)
		}
		t.EmptyCells, t.cells = append(t.EmptyCells, tile), append(t.cells, cell)
		t.directory.Names = append(t.directory.Names, t.formatStem(cell)+filepath.Ext(sibling.File.Path))
	}
}

// pinAdjustments returns adjustments by which the tiles of a keep their positions and order, whatever is painted on them.
func pinAdjustments(a *layout.Arrangement) layout.Adjustments {
	pinned := layout.Adjustments{Layout: a.Layout, Stack: a.Adjustments.Stack}
	hasUpperLayer := slices.ContainsFunc(a.Plan.Tiles, func(tile plan.Tile) bool { return tile.Layer != "" })
	if hasUpperLayer && a.Layout.Order == layout.OrderScript {
		pinned.Layout.Order = a.Adjustments.Layout.Order // only a given order applies to upper layers
	}
	return pinned
}

// pinImageBounds stores the positions that would otherwise be measured from the painted art.
func (t *cutTask) pinImageBounds(changedNames map[int]string) {
	if t.adjustments.Layout.Anchor != layout.AnchorArt {
		return
	}
	t.adjustments.ImageBounds = map[layout.Cell]image.Rectangle{}
	for index, cell := range t.cells {
		if tile := t.GetTile(index); tile.Layer == "" && (!t.IsNew(index) || changedNames[index] != "") {
			t.adjustments.ImageBounds[cell] = tile.Bounds.Sub(tile.Cell)
		}
	}
}
