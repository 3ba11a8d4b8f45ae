package colorkey

import (
	"cmp"
	"image"
	"slices"

	"diamondmerge/engine/internal/raster"
)

var neighborOffsets = [...]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

// findTranslucentRuns splits the overhang into regions, and records the translucent ones in g.runs.
func (g *grid) findTranslucentRuns() {
	const minSeedDistance, minNodeCount = 24, 6 // nearer to the key, a color's direction is mostly rounding error
	g.markConnectedOverhang()
	g.addCrossings(-1)
	g.addCrossings(+1)
	for index, pixel := range g.nodes {
		seed := image.Pt(index%g.size.X, index/g.size.X)
		if g.isVisited[index] || !g.isOverhang(seed) || newVector(pixel).subtract(g.key).getLength() < minSeedDistance {
			continue
		}
		if region := g.fillRegion(seed); len(region) >= minNodeCount {
			if color, isTranslucent := g.classifyRegion(region); isTranslucent {
				g.addRuns(region, color)
			}
		}
	}
}

// markConnectedOverhang sets g.isConnectedToCell by a flood fill from the cell's upper and lower edges.
func (g *grid) markConnectedOverhang() {
	g.isConnectedToCell = make([]bool, len(g.nodes))
	var queue []image.Point
	for column, rows := range g.cellRows {
		if !rows.Empty() {
			queue = append(queue, image.Pt(column, rows.From), image.Pt(column, rows.To-1))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, offset := range neighborOffsets {
			if next := queue[0].Add(offset); g.isOverhang(next) && !g.isConnectedToCell[g.getIndex(next)] {
				queue, g.isConnectedToCell[g.getIndex(next)] = append(queue, next), true
			}
		}
	}
}

// fillRegion returns the connected overhang that is one color over the key, at a smoothly varying alpha.
func (g *grid) fillRegion(seed image.Point) []image.Point {
	direction, maxStep := newVector(g.getPixel(seed)).subtract(g.key), 24+8*g.stride
	region := []image.Point{seed}
	g.isVisited[g.getIndex(seed)] = true
	for i := 0; i < len(region); i++ {
		for _, offset := range neighborOffsets {
			next := region[i].Add(offset)
			if !g.isOverhang(next) || g.isVisited[g.getIndex(next)] || GetDistance(g.getPixel(next), g.getPixel(region[i])) > maxStep {
				continue
			}
			if _, residual := newVector(g.getPixel(next)).subtract(g.key).project(direction); residual <= g.maxResidual {
				region, g.isVisited[g.getIndex(next)] = append(region, next), true
			}
		}
	}
	return region
}

func (g *grid) addRuns(region []image.Point, color vector) {
	slices.SortFunc(region, func(a, b image.Point) int { return cmp.Compare(g.getIndex(a), g.getIndex(b)) })
	for i, node := range region {
		if i == 0 || region[i-1] != node.Sub(image.Pt(1, 0)) {
			g.runs[node.Y] = append(g.runs[node.Y], translucentRun{raster.Span{From: node.X}, color})
		}
		g.runs[node.Y][len(g.runs[node.Y])-1].nodes.To = node.X + 1
	}
}
