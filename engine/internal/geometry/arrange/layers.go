package arrange

import (
	"cmp"
	"image"
	"slices"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// listVisibleLayers returns the layers to draw, from the bottom up. The base
// layer, whose Name is "", has no Tiles here.
func (b *builder) listVisibleLayers(columnCount int) (layers []layout.Layer, err error) {
	for _, entry := range b.set.CompleteStack(b.Adjustments.Stack) {
		tiles := b.set.FindLayerTiles(entry.Name)
		switch {
		case entry.Hidden && !slices.Contains(b.Adjustments.Stack, entry):
			b.addNote(message.LayerHidden.New().With("Layer", entry.Name))
		case entry.Hidden:
		case entry.Name == "":
			layers = append(layers, layout.Layer{})
		case tiles == nil:
			b.addNote(message.LayerMissing.New().With("Layer", entry.Name))
		default:
			if columnCount > 0 {
				tiles = layout.WrapSequence(tiles, b.set.Tiles[0].Cell.N, columnCount)
			}
			if tiles, err = applyAdjustments(layout.Adjustments{}, tiles); err != nil {
				return nil, err
			}
			layers = append(layers, layout.Layer{Name: entry.Name, Tiles: tiles})
		}
	}
	return layers, nil
}

// appendLayerTiles returns base followed by the tiles of layers, all of which the grid must span.
func appendLayerTiles(base []layout.Tile, layers []layout.Layer) []layout.Tile {
	base = slices.Clip(base)
	for _, layer := range layers {
		base = append(base, layer.Tiles...)
	}
	return base
}

// stackLayers replaces the plan of the base layer with that of layers. Each is drawn whole before the next.
func (b *builder) stackLayers(layers []layout.Layer) error {
	if len(layers) == 1 && layers[0].Name == "" {
		return nil
	}
	var tiles []plan.Tile
	var cells []layout.Cell
	var names []string
	tileIndex := map[layout.Cell]int{}
	tallest := slices.MaxFunc(b.Plan.Tiles, func(x, y plan.Tile) int { return x.File.Size.Y - y.File.Size.Y })
	for _, layer := range layers {
		names = append(names, cmp.Or(layer.Name, b.set.BaseLayerName, b.set.Name))
		if layer.Name == "" {
			for cell, index := range b.TileIndex {
				tileIndex[cell] = len(tiles) + index
			}
			tiles, cells = append(tiles, b.Plan.Tiles...), append(cells, b.Cells...)
			continue
		}
		for _, tile := range b.sortLayer(layer.Tiles) {
			switch {
			case tile.Problem == nil:
				tiles, cells = append(tiles, b.placeLayerTile(tile, layer.Name, &tallest)), append(cells, tile.Cell)
			case b.Adjustments.SkipDamaged:
				b.addNote(message.DamagedTileSkipped.NewForPath(tile.Path).With("Problem", tile.Problem))
			default:
				return tile.Problem
			}
		}
	}
	if len(tiles) == 0 {
		return message.NothingToMerge.NewForPath(b.set.Directory).With("Map", b.set.Name)
	}
	b.Plan.Tiles, b.Cells, b.TileIndex = tiles, cells, tileIndex
	b.addNote(message.LayersStacked.New().With("Layers", message.NewList(names)))
	return nil
}

// sortLayer returns tiles in draw order. Layers hold standing objects, so they
// take the script's order only if the user asks for it.
func (b *builder) sortLayer(tiles []layout.Tile) []layout.Tile {
	return slices.SortedFunc(slices.Values(tiles), func(x, y layout.Tile) int {
		if b.Adjustments.Layout.Order == layout.OrderScript {
			return y.Cell.Compare(x.Cell)
		}
		first, second := b.GetSlot(x.Cell), b.GetSlot(y.Cell)
		return cmp.Or(first.Y-second.Y, first.X-second.X)
	})
}

// placeLayerTile positions an image that has no ground to measure, by a base tile: the
// one in its cell, or else fallback.
func (b *builder) placeLayerTile(tile layout.Tile, layerName string, fallback *plan.Tile) plan.Tile {
	size, slot := tile.Header.Size, b.GetSlot(tile.Cell)
	reference := b.GetTileAt(tile.Cell)
	if reference == nil || reference.File.Size != size && fallback.File.Size == size {
		reference = fallback
	}
	placed := plan.Tile{File: tile.Header, Cell: b.Lattice.ToPixels(slot), Slot: slot, Layer: layerName}
	offset, surplus := reference.Bounds.Min.Sub(reference.Cell), size.Sub(reference.File.Size)
	switch {
	case surplus == image.Point{}:
	case float64(size.X) == b.Lattice.Width && float64(size.Y) == b.Lattice.Height:
		offset = image.Point{} // the image is the cell, without the base's padding
	case b.Layout.Anchor == layout.AnchorTop:
		offset.X -= surplus.X / 2
	default:
		offset = offset.Sub(image.Pt(surplus.X/2, surplus.Y))
	}
	if !tile.Header.HasAlpha {
		placed.Key = reference.Key
	}
	placed.Bounds = image.Rectangle{Max: size}.Add(placed.Cell.Add(offset))
	return placed
}
