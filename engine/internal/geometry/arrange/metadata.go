package arrange

import (
	"path/filepath"
	"slices"

	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// resolveMetadata sets the color space and resolution of p from its tiles, and the color conversion
// of each tile. The notes name the tiles whose metadata or depth the result does not keep.
func resolveMetadata(p *plan.Plan) (notes []*message.Message) {
	noteTiles := func(kind message.Kind, matches func(*plan.Tile) bool) (found bool) {
		var names []string
		for i := range p.Tiles {
			if matches(&p.Tiles[i]) {
				names = append(names, filepath.Base(p.Tiles[i].File.Path))
			}
		}
		if names != nil {
			slices.Sort(names)
			notes = append(notes, kind.New().With("Files", message.NewList(names)))
		}
		return names != nil
	}

	files := make([]plan.TileRef, len(p.Tiles))
	for i := range p.Tiles {
		files[i] = p.Tiles[i].File
	}
	selection := colorspace.SelectProfile(files)
	p.Metadata.ICCProfile, p.SourceProfiles = selection.Profile, selection.SourceProfiles
	for i, conversion := range selection.Conversions {
		p.Tiles[i].ColorConversion = conversion
	}
	noteTiles(message.ColorsConverted, func(tile *plan.Tile) bool { return tile.ColorConversion != 0 })
	noteTiles(message.DepthReduced, func(tile *plan.Tile) bool { return tile.File.Depth > 8 })

	resolution := findCommonestResolution(files)
	if !noteTiles(message.ResolutionsDiffer, func(tile *plan.Tile) bool { return tile.File.Metadata.PixelsPerInch != resolution }) {
		p.Metadata.PixelsPerInch = resolution
	}
	return notes
}

func findCommonestResolution(files []plan.TileRef) (commonest [2]float64) {
	counts := map[[2]float64]int{}
	for i := range files {
		resolution := files[i].Metadata.PixelsPerInch
		if counts[resolution]++; counts[resolution] > counts[commonest] {
			commonest = resolution
		}
	}
	return commonest
}
