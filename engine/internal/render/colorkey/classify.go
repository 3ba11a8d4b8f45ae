package colorkey

import (
	"image"
	"slices"
)

// A crossing is a pair of colors on either side of the cell's upper or lower edge, in one column.
type crossing struct {
	outside, inside vector
	ground          vector // the mean inside color of nearby columns without overhang
	hasGround       bool
}

// addCrossings adds those of the upper (direction -1) or lower (+1) edge.
// Art that lines the lower edge is a side face, which it excludes from all regions.
func (g *grid) addCrossings(direction int) {
	gap, window := 1+maxBleed/g.stride, max(g.size.X/12, 8)
	getNodes := func(column int) (outside, inside image.Point, ok bool) {
		rows := g.cellRows[column]
		edge := rows.From
		if direction > 0 {
			edge = rows.To - 1
		}
		outside, inside = image.Pt(column, edge+direction*gap), image.Pt(column, edge-direction*(gap-1))
		return outside, inside, rows.Len() >= 2*gap && g.getPixel(inside) != 0
	}
	for column, rows := range g.cellRows {
		var ground vector
		groundCount := 0
		for other := max(column-window, 0); other < min(column+window+1, g.size.X); other++ {
			if outside, inside, ok := getNodes(other); ok && g.getPixel(outside) == 0 {
				ground, groundCount = ground.add(newVector(g.getPixel(inside))), groundCount+1
			}
		}
		if outside, inside, ok := getNodes(column); ok && g.getPixel(outside) != 0 {
			g.crossings[outside] = crossing{newVector(g.getPixel(outside)), newVector(g.getPixel(inside)), ground.scale(1 / float64(max(groundCount, 1))), groundCount > 0}
		}
		for y := rows.To; direction > 0 && groundCount == 0 && !rows.Empty() && y < g.size.Y; y++ {
			g.isVisited[g.getIndex(image.Pt(column, y))] = true
		}
	}
}

// classifyRegion returns the color of a translucent region. The cell's edge decides where the region
// crosses it. Elsewhere, only gray on white is translucent: a shadow, if it adjoins art that can cast it
// and does not look like part of an object.
func (g *grid) classifyRegion(region []image.Point) (color vector, isTranslucent bool) {
	const minCrossingCount, maxContinuousStep = 4, 24
	var black, meanOffset vector
	var crossings []crossing
	continuousCount := 0
	for _, node := range region {
		meanOffset = meanOffset.add(newVector(g.getPixel(node)).subtract(g.key).scale(1 / float64(len(region))))
		if c, ok := g.crossings[node]; ok {
			if crossings = append(crossings, c); c.outside.subtract(c.inside).getLength() <= maxContinuousStep {
				continuousCount++
			}
		}
	}
	darkening, tint := meanOffset.project(black.subtract(g.key))
	isGrayOnWhite := darkening > 0 && tint <= g.maxResidual
	switch {
	case 3*continuousCount > len(crossings):
		return color, false
	case len(crossings) < minCrossingCount:
		return black, isGrayOnWhite && g.adjoinsShadowCaster(region) && !g.isInPalette(region) && !g.restsOnArt(region)
	case isGrayOnWhite:
		return black, true
	case g.isTextured(region):
		return color, false
	}
	return g.triangulateColor(crossings)
}

// triangulateColor uses that the art is seen over two backgrounds, the key and the ground:
// outside − inside = (1 − alpha) × (key − ground). It reports false if no alpha fits.
func (g *grid) triangulateColor(crossings []crossing) (color vector, isTranslucent bool) {
	const minTransparency, minContrast = 0.12, 16
	crossings = slices.DeleteFunc(crossings, func(c crossing) bool { return !c.hasGround })
	var outside, inside, ground vector
	for _, c := range crossings {
		weight := 1 / float64(len(crossings))
		outside, inside, ground = outside.add(c.outside.scale(weight)), inside.add(c.inside.scale(weight)), ground.add(c.ground.scale(weight))
	}
	transparency, residual := outside.subtract(inside).project(g.key.subtract(ground))
	if transparency < minTransparency || transparency >= 1 || inside.subtract(ground).getLength() < max(minContrast, 3*residual) {
		return color, false
	}
	return g.extendFromKey(outside.subtract(g.key), 1/(1-transparency)), true
}

// extendFromKey returns key + factor × direction, with factor reduced to stay within the gamut.
func (g *grid) extendFromKey(direction vector, factor float64) vector {
	for i, step := range direction {
		if step != 0 {
			factor = min(factor, max(-g.key[i]/step, (255-g.key[i])/step))
		}
	}
	return g.key.add(direction.scale(factor))
}

// isTextured reports whether much of region varies from node to node, as foliage and stone do but glass and glow do not.
func (g *grid) isTextured(region []image.Point) bool {
	maxSmoothStep, roughCount := 2*g.stride+int(g.maxResidual), 0
	for _, node := range region {
		if GetDistance(g.getPixel(node), g.getPixel(node.Add(image.Pt(0, 1)))) > maxSmoothStep {
			roughCount++
		}
	}
	return 3*roughCount > len(region)
}

// adjoinsShadowCaster reports whether region has a neighbor that is connected to the cell and is not gray.
// A floating object has none, and neither has a part of a gray object.
func (g *grid) adjoinsShadowCaster(region []image.Point) bool {
	for _, node := range region {
		for _, offset := range neighborOffsets {
			if next := node.Add(offset); g.isOverhang(next) && g.isConnectedToCell[g.getIndex(next)] {
				if _, tint := newVector(g.getPixel(next)).project(g.key); tint > 2*g.maxResidual {
					return true
				}
			}
		}
	}
	return false
}

// isInPalette reports whether most colors of region also cover a comparable area inside the cell.
func (g *grid) isInPalette(region []image.Point) bool {
	count := 0
	for _, node := range region {
		if g.palette.getCount(g.getPixel(node)) > len(region)/8 {
			count++
		}
	}
	return 2*count > len(region)
}

// restsOnArt reports whether nearly all of region is joined to the cell by the art below it, as a roof is.
func (g *grid) restsOnArt(region []image.Point) bool {
	bottomRows := map[int]int{}
	for _, node := range region {
		bottomRows[node.X] = max(bottomRows[node.X], node.Y)
	}
	supportedCount := 0
	for column, y := range bottomRows {
		for g.isOverhang(image.Pt(column, y)) {
			y++
		}
		if contains(g.cellRows[column], y) {
			supportedCount++
		}
	}
	return 3*supportedCount > 2*len(bottomRows)
}
