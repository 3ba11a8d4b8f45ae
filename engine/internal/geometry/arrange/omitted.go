package arrange

import (
	"maps"
	"slices"
)

// listOmittedFiles returns the images that the map or its adjustments name, and that b.Plan does not draw.
func (b *builder) listOmittedFiles() []string {
	paths := slices.Collect(maps.Values(b.Adjustments.CellOverrides))
	for _, entry := range b.set.CompleteStack(b.Adjustments.Stack) {
		for _, tile := range b.set.FindLayerTiles(entry.Name) {
			paths = append(paths, tile.Path)
		}
	}
	isDrawn := make(map[string]bool, len(b.Plan.Tiles))
	for i := range b.Plan.Tiles {
		isDrawn[b.Plan.Tiles[i].File.Path] = true
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || isDrawn[path] })
	return slices.Sorted(slices.Values(paths))
}
