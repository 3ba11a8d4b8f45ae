package infer

import (
	"image"
	"maps"
	"math"
	"math/bits"
	"slices"

	"diamondmerge/engine/layout"
)

// A diamondFit is the diamond that the silhouettes show, in the coordinates of an image of referenceSize.
type diamondFit struct {
	Size          image.Point
	X, Y          float64     // the top-left corner of its bounding box
	Margin        image.Point // x,y rounded
	ReferenceSize image.Point
	Edges         lowerEdges // of the footprint, which is below the diamond by thickness
	Thickness     float64    // the height of the side faces; 0 if there are none
	HasSoftSeams  bool       // adjacent tiles share the coverage of their edge pixels
	IsExact       bool       // no other size is nearly as probable
	IsClear       bool       // the tiles show its lower edges
	IsMarginExact bool       // they show one level of ground, or it is centered in the image
}

// Thresholds on lowerEdges.support.
const (
	weakSupport   = 0.1 // edges are present in some tiles
	strongSupport = 0.5 // edges are present in most tiles
)

// fitDiamond returns the diamond of samples, or nil if their silhouettes show none.
func fitDiamond(samples []*sample) *diamondFit {
	set, referenceSize := alignSilhouettes(samples)
	if len(set) == 0 {
		return nil
	}
	fit := set.fitDiamond(referenceSize)
	if fit != nil && fit.IsClear {
		return fit
	}
	// Water or cliffs below the ground can hide the lower edges of every tile.
	flipped := set.flip(referenceSize.Y).fitDiamond(referenceSize)
	if flipped == nil || flipped.Edges.Support < strongSupport {
		return fit
	}
	bottom := referenceSize.Y - flipped.Size.Y
	flipped.Y = float64(bottom) - flipped.Y - flipped.Thickness
	if flipped.Margin.Y = roundCoordinate(flipped.Y); math.Abs(flipped.Y-float64(bottom/2)) <= 2 {
		flipped.Y, flipped.Margin.Y = float64(bottom/2), bottom/2
	}
	flipped.Edges.Y, flipped.Thickness, flipped.IsMarginExact = flipped.Y+float64(flipped.Size.Y), 0, false
	return flipped
}

// flip returns the silhouettes mirrored vertically within an image of the given height.
func (set silhouetteSet) flip(height int) (flipped silhouetteSet) {
	for _, s := range set {
		mirror := *s.silhouette
		mirror.top, mirror.bottom = make([]int32, s.size.X), make([]int32, s.size.X)
		for x, bottom := range s.bottom {
			if bottom > 0 {
				mirror.top[x], mirror.bottom[x] = int32(s.size.Y)-bottom, int32(s.size.Y)-s.top[x]
			}
		}
		flipped = append(flipped, alignedSilhouette{&mirror, image.Pt(s.offset.X, height-s.size.Y-s.offset.Y)})
	}
	return flipped
}

func (set silhouetteSet) fitDiamond(referenceSize image.Point) *diamondFit {
	const minHeight = 6
	edges := set.findLowerEdges()
	if edges.Support < weakSupport || 2*edges.HalfWidth*min(edges.Slope, 1) < minHeight {
		return nil
	}
	m := measureDiamond(set, edges)
	if !m.isFilled {
		return nil
	}
	fit := &diamondFit{ReferenceSize: referenceSize, Edges: edges, Thickness: m.thickness}
	fit.Size, fit.IsExact = m.selectSize(referenceSize)
	if m.height == 0 && fit.Size.X != 2*fit.Size.Y && fit.Size.X != referenceSize.X {
		fit.IsExact = false // neither upper edges nor a convention confirm the size
	}
	isTraced, isLowest := set.traceEdges(edges)
	fit.IsClear = edges.Support >= strongSupport || isTraced && (isLowest || m.height > 0)
	fit.IsClear = fit.IsClear && (m.isBounded || m.height > 0) // or the V may be part of a curve
	fit.placeDiamond(m, set)
	softCount := 0
	for _, s := range set {
		if s.isSoft {
			softCount++
		}
	}
	fit.HasSoftSeams = 2*softCount > len(set) && m.height > 0 && m.height-float64(fit.Size.Y) < 0.75
	return fit
}

// placeDiamond sets the position of a diamond whose size is known. Exporters center
// the diamond or rest it on the bottom row, so those positions absorb small errors.
func (f *diamondFit) placeDiamond(m diamondMeasurement, set silhouetteSet) {
	maxSnapDistance := 0.6 + m.edges.Tolerance
	width, height := float64(f.Size.X), float64(f.Size.Y)
	f.X, f.Y = m.edges.X-width/2, m.edges.Y-m.thickness-height
	if m.height > 0 {
		f.Y = m.edges.Y - (m.height+height)/2
	} else if m.thickness > 0 {
		f.Y = m.edges.Y - m.thickness - m.edges.Slope*m.width
	}
	centerX, centerY := float64((f.ReferenceSize.X-f.Size.X)/2), float64((f.ReferenceSize.Y-f.Size.Y)/2)

	// Water is often drawn below the ground, so the ground is the upper of two levels.
	rise := set.findUpperLevel(m.edges)
	if m.thickness == 0 && math.Abs(f.Y-centerY) > maxSnapDistance {
		f.Y -= rise
	}
	f.IsMarginExact = rise == 0 && (m.height > 0 || m.thickness > 0)

	f.Margin = image.Pt(roundCoordinate(f.X), roundCoordinate(f.Y))
	snap := func(whole *int, value *float64, target float64) bool {
		isNear := math.Abs(*value-target) <= maxSnapDistance
		if isNear {
			*whole, *value = int(target), min(max(*value, target-0.5), target+0.5)
		}
		return isNear
	}
	unsnappedY := f.Margin.Y
	snap(&f.Margin.X, &f.X, centerX)
	if isCentered := snap(&f.Margin.Y, &f.Y, centerY); isCentered || snap(&f.Margin.Y, &f.Y, float64(f.ReferenceSize.Y-f.Size.Y)) {
		f.IsMarginExact = (isCentered || f.IsMarginExact) && (m.thickness == 0 || f.Margin.Y == unsnappedY)
	}
}

// alignSilhouettes returns the distinct, nonempty silhouettes in the coordinates
// of the image size that shows the best edges. Images of another size are aligned
// by their own edges, or else by the center of their bottom row.
func alignSilhouettes(samples []*sample) (set silhouetteSet, referenceSize image.Point) {
	const maxSilhouetteCount = 48
	groups := map[image.Point]silhouetteSet{}
	distinct, _ := deduplicate(samples)
	for _, s := range distinct {
		if s.countColumns() > 0 && len(set) < maxSilhouetteCount {
			set = append(set, alignedSilhouette{silhouette: &s.silhouette})
			groups[s.size] = append(groups[s.size], set[len(set)-1])
			referenceSize = s.size
		}
	}
	if len(groups) <= 1 {
		return set, referenceSize
	}
	var reference lowerEdges
	edgesBySize := map[image.Point]lowerEdges{}
	for _, size := range slices.SortedFunc(maps.Keys(groups), comparePoints) {
		if edgesBySize[size] = groups[size].findLowerEdges(); edgesBySize[size].Score > reference.Score {
			reference, referenceSize = edgesBySize[size], size
		}
	}
	for i, s := range set {
		set[i].offset = getImageOffset(reference, referenceSize, edgesBySize[s.size], s.size)
	}
	return set, referenceSize
}

// getImageOffset returns the translation that aligns an image of size, which shows
// edges, with an image of referenceSize, which shows reference.
func getImageOffset(reference lowerEdges, referenceSize image.Point, edges lowerEdges, size image.Point) image.Point {
	if edges.Support >= strongSupport && math.Abs(edges.HalfWidth-reference.HalfWidth) <= reference.HalfWidth/4 {
		return image.Pt(int(math.Round(reference.X-edges.X)), int(math.Round(reference.Y-edges.Y)))
	}
	return image.Pt(referenceSize.X/2-size.X/2, referenceSize.Y-size.Y)
}

func comparePoints(a, b image.Point) int {
	return layout.Cell{N: a.Y, M: a.X}.Compare(layout.Cell{N: b.Y, M: b.X})
}

// A diamondMeasurement holds the dimensions of the art, which include any bleed.
type diamondMeasurement struct {
	edges     lowerEdges
	width     float64
	isBounded bool    // the silhouettes end at the side vertices
	height    float64 // between the top and bottom vertices; 0 if the upper edges are hidden or raised
	thickness float64
	isHard    bool // no silhouette is antialiased
	isFilled  bool // the art covers most of the diamond, unlike a mere V
}

func measureDiamond(set silhouetteSet, edges lowerEdges) diamondMeasurement {
	const minEdgeSupport, minFaceSupport = 0.08, 0.25
	m := diamondMeasurement{edges: edges, isHard: !slices.ContainsFunc(set, func(s alignedSilhouette) bool { return !s.isHard })}
	m.width, m.isBounded = set.measureWidth(edges)
	columnCount := 2 * edges.HalfWidth * float64(len(set))
	maxBleed := 1.5 + 1.5*max(edges.Tolerance, math.Sqrt(m.width/256))
	for _, vertex := range set.findTopVertices(edges) {
		height, support := edges.Y-vertex.value, float64(vertex.count)/columnCount
		excess := height - edges.Slope*m.width
		switch {
		case support >= minEdgeSupport && math.Abs(excess-0.5) <= maxBleed && (m.thickness == 0 || support >= minFaceSupport):
			m.height, m.thickness = height, 0
		case support >= minFaceSupport && excess > 0 && m.thickness == 0:
			m.thickness = excess
		}
		if m.height > 0 {
			break
		}
	}

	filledCount, solidCount := 0, 0
	from, to := edges.getColumns()
	for _, s := range set {
		for x := from; x < to; x += set.getColumnStride() {
			if top, _, ok := s.getColumn(x); ok {
				solidCount++
				if middle := edges.Y - edges.Slope*edges.HalfWidth; top <= middle+(middle-edges.getY(x))/2+1 {
					filledCount++
				}
			}
		}
	}
	m.isFilled = 3*filledCount > solidCount
	return m
}

// selectSize returns the whole size of least cost, and whether every other costs clearly more.
func (m diamondMeasurement) selectSize(imageSize image.Point) (best image.Point, isExact bool) {
	const minCostGap = 0.5
	radius := int(4*m.edges.Tolerance/min(m.edges.Slope, 1)) + 2
	bestCost, runnerUpCost := math.Inf(1), math.Inf(1)
	for width := max(int(m.width)-radius, 2); width <= int(m.width)+radius; width++ {
		center := int(math.Round(float64(width) * m.edges.Slope))
		for height := max(center-3, 1); height <= center+3; height++ {
			size := image.Pt(width, height)
			switch cost := m.getRenderingCost(size, imageSize) + getPriorCost(size, imageSize); {
			case cost < bestCost:
				best, bestCost, runnerUpCost = size, cost, bestCost
			case cost < runnerUpCost:
				runnerUpCost = cost
			}
		}
	}
	return best, runnerUpCost-bestCost >= minCostGap*m.edges.Tolerance*m.edges.Tolerance
}

// getRenderingCost is the negative log-likelihood of the measurement if tiles meet at
// size. Holes between tiles cost much. Ground drawn twice costs little, because art
// often has bleed. A lattice with neither gets a bonus.
func (m diamondMeasurement) getRenderingCost(size, imageSize image.Point) (cost float64) {
	width, height, slope, tolerance := float64(size.X), float64(size.Y), m.edges.Slope, m.edges.Tolerance
	cost = getSquare((height-slope*width)/(0.4+0.4*tolerance)) / 2

	bleedScale := max(tolerance, math.Sqrt(height/128)) // larger art has wider bleed

	// Sampling at pixel centers shortens the side vertices by up to 1/slope in total.
	widthExcess := m.width - width
	switch hole := -widthExcess - max(1/slope, 1) - 0.1; {
	case !m.isBounded:
		cost += getSquare(widthExcess*slope/(2*tolerance)) / 2
	case hole > 0:
		cost += 0.7 * getSquare(hole/tolerance)
	case widthExcess > 0:
		cost += 1.5 * slope * widthExcess / bleedScale
	}
	// An even diamond has an odd width if a polygon fill or a pen included both end
	// points, which adds one pixel to each dimension. It seldom loses one.
	if m.isHard && m.isBounded && size.X%2 == 0 && math.Abs(widthExcess) == 1 {
		switch {
		case widthExcess < 0:
			cost += 3
		case size.X == 2*size.Y || size.X+1 != imageSize.X:
			cost, m.height = cost-3, max(m.height-0.75, 0)
		}
	}
	if m.height == 0 {
		return cost
	}
	switch overlap := m.height - (height+slope*width)/2; {
	case overlap < -0.3:
		cost += min(getSquare((overlap+0.3)/(0.4*tolerance))/2, 8)
	case overlap > 0.3:
		cost += 1.2 * overlap / bleedScale
	case math.Abs(overlap) < 0.15 && widthExcess < 0.5 && (size.Y%2 == 0 || widthExcess > -0.5):
		cost -= 1.5
	}
	return cost
}

// getPriorCost is the negative log of the prior odds that an artist chose size.
func getPriorCost(size, imageSize image.Point) (cost float64) {
	cost = -0.5 * float64(min(bits.TrailingZeros(uint(size.X)), 6))
	for _, rule := range []struct {
		applies bool
		cost    float64
	}{
		{size.X == 2*size.Y, -3},
		{size.X == size.Y, -1},
		{size.X == imageSize.X, -2.5},
		{size.X > imageSize.X, 3},
		{size.Y == imageSize.Y, -1.5},
		{size.X%10 == 0, -0.5},
		{size.X%50 == 0, -1},
		{size.X%2 == 1, 1},
		{size.Y%2 == 1, 1},
	} {
		if rule.applies {
			cost += rule.cost
		}
	}
	return cost
}

// isHexagon reports whether the tiles have the outline of a block but no side
// faces: across the samples, neither shading nor lines divide the outline in three.
func (f *diamondFit) isHexagon(samples []*sample) bool {
	const minContrast, pointCount = 12, 8
	width, height := float64(f.Size.X), float64(f.Size.Y)
	if f.Thickness < height/2 {
		return false
	}
	var sums [5][4]int // of the left, right and top faces, of the top face's lower edges, and just above them
	for _, s := range samples {
		if s.size != f.ReferenceSize {
			return false // hexagons do not vary in height
		}
		filter := s.thumbnail.newBoxFilter(1, 3)
		for i := range pointCount {
			dx := width / 2 * (float64(i) + 1) / (pointCount + 3)
			x, y := f.X+width/2, f.Y+height-dx*height/width
			for region, point := range [][2]float64{{x - dx, y + f.Thickness/2}, {x + dx, y + f.Thickness/2}, {x + dx/2, f.Y + height/2}, {x + dx, y}, {x + dx, y - 3}} {
				mean := filter.getMean(point[0], point[1])
				for channel := range sums[region] {
					sums[region][channel] += getChannel(mean, channel)
				}
			}
		}
	}
	return !slices.ContainsFunc([][2]int{{0, 1}, {0, 2}, {1, 2}, {3, 4}}, func(pair [2]int) bool {
		contrast := 0
		for channel, sum := range sums[pair[0]] {
			contrast += max(sum-sums[pair[1]][channel], sums[pair[1]][channel]-sum)
		}
		return contrast > minContrast*pointCount*len(samples)
	})
}

// roundCoordinate rounds halves, within a measurement's error, toward 0, so that a
// diamond that fills its image has no margin.
func roundCoordinate(pixels float64) int { return int(pixels + math.Copysign(0.375, pixels)) }
