package infer

import (
	"cmp"
	"context"
	"errors"
	"image"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorkey"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// measureTiles adds to cache the result of measure for each tile that is selected and not cached.
func measureTiles[T any](
	ctx context.Context, r *resolver, cache *map[string]T, isSelected func(index int) bool, measure func(context.Context, layout.Tile) (T, error),
) error {
	var missing []layout.Tile
	for i, tile := range r.tiles {
		if _, isCached := (*cache)[tile.Path]; !isCached && isSelected(i) {
			missing = append(missing, tile)
		}
	}
	results, err := readTiles(ctx, missing, r.Damaged, measure)
	if *cache == nil {
		*cache = make(map[string]T, len(missing))
	}
	for i, tile := range missing {
		if err == nil && r.Damaged[tile.Path] == nil {
			(*cache)[tile.Path] = results[i]
		}
	}
	return err
}

// measureOffsets returns the translation that aligns each tile's image with those of fit.referenceSize.
func (r *resolver) measureOffsets(ctx context.Context, fit *diamondFit) ([]image.Point, error) {
	// Copies of a file are decoded once.
	type fileID struct {
		size        image.Point
		byteCount   int64
		fingerprint uint32
	}
	originals := map[fileID]string{}
	getOriginal := func(tile layout.Tile) string {
		id := fileID{tile.Header.Size, tile.Header.Bytes, tile.Header.Fingerprint}
		originals[id] = cmp.Or(originals[id], tile.Path)
		return originals[id]
	}
	err := measureTiles(ctx, r, &r.cache.Edges, func(index int) bool {
		tile := r.tiles[index]
		return tile.Header.Size != fit.ReferenceSize && getOriginal(tile) == tile.Path
	}, func(ctx context.Context, tile layout.Tile) (lowerEdges, error) {
		s, err := readSample(ctx, tile)
		if err != nil {
			return lowerEdges{}, err
		}
		return s.findLowerEdges(), nil
	})
	offsets := make([]image.Point, len(r.tiles))
	for i, tile := range r.tiles {
		// Without edges to compare, standard tiles share their top-left corner.
		if tile.Header.Size != fit.ReferenceSize && fit.Edges.Support > 0 {
			offsets[i] = getImageOffset(fit.Edges, fit.ReferenceSize, r.cache.Edges[getOriginal(tile)], tile.Header.Size)
		}
	}
	return offsets, err
}

func (s *silhouette) findLowerEdges() lowerEdges {
	return silhouetteSet{{silhouette: s}}.findLowerEdges()
}

// getImageOffset returns the translation that aligns the image of s with those of f.referenceSize.
func (f *diamondFit) getImageOffset(s *silhouette) image.Point {
	if s.size == f.ReferenceSize || f.Edges.Support == 0 {
		return image.Point{}
	}
	return getImageOffset(f.Edges, f.ReferenceSize, s.findLowerEdges(), s.size)
}

// findKeys sets Keys. It reads the first row of every tile, and the rest only of a
// tile that starts with a flat color that no sample was flattened onto.
func (r *resolver) findKeys(ctx context.Context) error {
	sampled := r.solution.SampledKeys
	err := measureTiles(ctx, r, &r.cache.Keys, func(int) bool { return true }, func(ctx context.Context, tile layout.Tile) (plan.ColorKey, error) {
		if isLossy(tile.Header) && sampled.Majority.Color != 0 {
			return sampled.Majority, nil // its first row costs as much as the whole image
		}
		if sampled.Unkeyed[tile.Path] {
			return plan.ColorKey{}, nil
		}
		decoder := registry.NewDecoder(tile.Header)
		defer decoder.Close()
		row := make([]raster.Pixel, tile.Header.Size.X)
		span, err := decoder.Read(row)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return plan.ColorKey{}, err
		}
		key := findKey(tile.Header, row[:span.Len()])
		if known, ok := sampled.ByColor[key.Color]; key.Color == 0 || ok && (!tile.Header.HasAlpha || sampled.Majority == known) {
			return known, nil
		}
		s, err := readSample(ctx, tile)
		if err != nil || s.countColumns() == 0 && sampled.ByColor[key.Color].Color == 0 {
			return plan.ColorKey{}, err
		}
		return s.key, nil
	})
	for i, tile := range r.tiles {
		r.Keys[i] = r.cache.Keys[tile.Path]
	}
	return err
}

// maxOverhangSampleCount is how many tiles a provisional resolution checks for overhang.
const maxOverhangSampleCount = 4

var errOverhangFound = errors.New("overhang found")

// findOverhangHiddenByScript reports whether a tile has art beyond its upper-left
// edge. On the standard axes, the script draws the farther tile there on top.
func (r *resolver) findOverhangHiddenByScript(ctx context.Context) (bool, error) {
	indices := make(map[layout.Cell]int, len(r.tiles))
	for i, tile := range r.tiles {
		indices[tile.Cell] = i
	}
	hasFartherNeighbor := func(index int) bool {
		i, j := r.Grid.GetIndexes(r.tiles[index].Cell)
		_, ok := indices[r.Grid.GetCell(i, j-1)]
		return ok
	}
	for i, tile := range r.tiles {
		if r.cache.Overhangs[tile.Path] && hasFartherNeighbor(i) {
			return true, nil
		}
	}
	// Most art overhangs in every tile or in none, so a few tiles make a repeated merge rare.
	remainingSampleCount, deferred := min(countThreads(), maxOverhangSampleCount), map[string]bool{}
	isCheckedNow := func(index int) bool {
		if !hasFartherNeighbor(index) {
			return false
		}
		if remainingSampleCount--; remainingSampleCount < 0 && r.canDeferOverhangCheck(index) {
			deferred[r.tiles[index].Path] = true
			return false
		}
		return true
	}
	found := make(chan string, len(r.tiles))
	err := measureTiles(ctx, r, &r.cache.Overhangs, isCheckedNow, func(ctx context.Context, tile layout.Tile) (bool, error) {
		index := indices[tile.Cell]
		placed := plan.Tile{File: tile.Header, Bounds: image.Rectangle{Max: tile.Header.Size}.Sub(r.Margins[index]), Key: r.Keys[index]}
		err := checkUpperLeftEdge(ctx, r.Grid.Lattice, &placed)
		if errors.Is(err, errOverhangFound) {
			found <- tile.Path
		}
		return false, err
	})
	if !errors.Is(err, errOverhangFound) {
		r.DeferredPaths = deferred
		return false, err
	}
	r.cache.Overhangs[<-found] = true
	return true, nil
}

// canDeferOverhangCheck reports whether a merge in any frame renders all that checkUpperLeftEdge reads
// of a tile: it is not clipped, and its margin lies within its farther neighbor's bounding box.
func (r *resolver) canDeferOverhangCheck(index int) bool {
	margin, lattice := r.Margins[index], r.Grid.Lattice
	return r.isProvisional && !*r.Options.Clip && float64(2*margin.X) <= lattice.Width && float64(2*margin.Y) <= lattice.Height
}

// checkUpperLeftEdge decodes the upper half of tile, which lies at slot 0,0. It returns
// errOverhangFound at the first row that has overhang.
func checkUpperLeftEdge(ctx context.Context, lattice plan.Lattice, tile *plan.Tile) error {
	decoder := colorkey.WrapTileDecoder(registry.NewDecoder(tile.File), lattice, tile)
	defer decoder.Close()
	row := make([]raster.Pixel, tile.File.Size.X)
	for y := tile.Bounds.Min.Y; y < min(int(lattice.Height/2), tile.Bounds.Max.Y); y++ {
		span, err := decoder.Read(row)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if tile.IsOverhang(lattice, y, span.Shift(tile.Bounds.Min.X)) {
			return errOverhangFound
		}
	}
	return nil
}
