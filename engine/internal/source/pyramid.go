package source

import (
	"image"
	"maps"
	"path"
	"slices"
	"strings"
)

// findFinestLevel returns the files of the finest level if the field zoom divides files
// into the levels of a pyramid, and nil otherwise. The levels may be numbered either way.
func (g *group) findFinestLevel(files []*file, coordinates []int, zoom int) []*file {
	const maxLevel = 40
	if len(coordinates) != 2 {
		return nil
	}
	extents := map[int]image.Rectangle{}
	for _, f := range files {
		level, _ := g.parseValue(f, zoom)
		n, _ := g.parseValue(f, coordinates[0])
		m, _ := g.parseValue(f, coordinates[1])
		if extents[level] = extents[level].Union(image.Rect(n, m, n+1, m+1)); max(level, -level) > maxLevel {
			return nil
		}
	}
	levels := slices.Sorted(maps.Keys(extents))
	if len(levels) < 2 {
		return nil
	}
	// getReach grows with the resolution, wherever the origin is.
	getReach := func(level int) int {
		extent := extents[level]
		return max(extent.Max.X, -extent.Min.X) + max(extent.Max.Y, -extent.Min.Y)
	}
	if getReach(levels[0]) < getReach(levels[len(levels)-1]) {
		slices.Reverse(levels)
	}
	if getReach(levels[0]) <= getReach(levels[1]) {
		return nil
	}
	if !g.isConventionalZoom(coordinates, zoom) {
		for i, coarse := range levels[1:] {
			if fine := levels[i]; !isReduction(extents[fine], extents[coarse], max(fine-coarse, coarse-fine)) {
				return nil
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		level, _ := g.parseValue(f, zoom)
		return level != levels[0]
	})
}

// isConventionalZoom reports whether the path itself marks a zoom level, by a word,
// as {z}/{x}/{y} or as ArcGIS's L{z}/R{y}/C{x}. Such levels may cover different areas.
func (g *group) isConventionalZoom(coordinates []int, zoom int) bool {
	f := g.sample
	return g.labels[zoom] == labelZoom || coordinates[0] == zoom+1 && (f.isWholeDirectory(zoom) && f.isWholeDirectory(zoom+1) ||
		path.Base(f.getTextBefore(zoom)) == "L" && f.getTextBefore(zoom+1) == "/R")
}

// isWholeDirectory reports whether field i is the entire name of a directory.
func (f *file) isWholeDirectory(i int) bool {
	before := f.getTextBefore(i)
	return (before == "" && i == 0 || strings.HasSuffix(before, "/")) && strings.HasPrefix(f.stem[f.fields[i].end:], "/")
}

// isReduction reports whether the cells of coarse are those of fine, halved halvingCount times.
func isReduction(fine, coarse image.Rectangle, halvingCount int) bool {
	shift := func(p image.Point) image.Point { return image.Pt(p.X>>halvingCount, p.Y>>halvingCount) }
	one := image.Pt(1, 1)
	expected := image.Rectangle{Min: shift(fine.Min), Max: shift(fine.Max.Sub(one)).Add(one)}
	// A large level may lack an outer row or column of empty tiles.
	const minTolerantSide = 8
	isNear := min(fine.Dx(), fine.Dy()) >= minTolerantSide && coarse.In(expected.Inset(-1)) && expected.In(coarse.Inset(-1))
	isNumberedFromOne := coarse.Min == fine.Min && coarse.Size() == shift(fine.Size().Sub(one)).Add(one)
	return coarse == expected || isNear || isNumberedFromOne
}
