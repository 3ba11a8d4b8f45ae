package source

import (
	"path/filepath"
	"slices"
	"strings"

	"diamondmerge/engine/layout"
)

// joinArchivePart moves the tiles of part, which lie in the zip file at archivePath, to the first
// of sets that they continue, and reports whether there is one. A cloud drive delivers a large
// directory as several zip files whose names differ only in numbers, and no cell is in two of them.
func joinArchivePart(sets []*layout.TileSet, part *layout.TileSet, archivePath string) bool {
	getKey := func(set *layout.TileSet) string {
		archiveName, entryPrefix, _ := strings.Cut(strings.TrimPrefix(set.Root[len(set.Directory):], string(filepath.Separator)), string(filepath.Separator))
		return filepath.Join(set.Directory, digitsPattern.ReplaceAllString(archiveName, "0"), entryPrefix, set.OwnName)
	}
	for _, set := range sets {
		if set.Directory != filepath.Dir(archivePath) || set.Root == set.Directory || getKey(set) != getKey(part) ||
			set.Numbering != part.Numbering || set.Problem != nil || part.Problem != nil {
			continue
		}
		tiles := joinTiles(set.Tiles, part.Tiles)
		if len(tiles) < len(set.Tiles)+len(part.Tiles) || len(tiles) > MaxTiles {
			continue
		}
		set.Tiles = tiles
		for _, layer := range part.Layers {
			if index := slices.IndexFunc(set.Layers, func(other layout.Layer) bool { return other.Name == layer.Name }); index >= 0 {
				set.Layers[index].Tiles = joinTiles(set.Layers[index].Tiles, layer.Tiles)
			} else {
				set.Layers = append(set.Layers, layer)
			}
		}
		return true
	}
	return false
}

// joinTiles returns the tiles of first and second by cell, one for each.
func joinTiles(first, second []layout.Tile) []layout.Tile {
	tiles := slices.Concat(first, second)
	slices.SortStableFunc(tiles, func(a, b layout.Tile) int { return a.Cell.Compare(b.Cell) })
	return slices.CompactFunc(tiles, func(a, b layout.Tile) bool { return a.Cell == b.Cell })
}
