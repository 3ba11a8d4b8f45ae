package infer

import (
	"cmp"
	"image"
	"math"
	"slices"

	"diamondmerge/engine/internal/raster"
)

// An alignedSilhouette is a silhouette translated into coordinates shared with others.
type alignedSilhouette struct {
	*silhouette
	offset image.Point
}

// getColumn returns the rows at which column x starts and ends, if it has a solid pixel.
func (s alignedSilhouette) getColumn(x int) (top, bottom float64, ok bool) {
	if x -= s.offset.X; x < 0 || x >= s.size.X || s.bottom[x] == 0 {
		return 0, 0, false
	}
	return float64(int(s.top[x]) + s.offset.Y), float64(int(s.bottom[x]) + s.offset.Y), true
}

// A silhouetteSet is the silhouettes that one shape is fitted to.
type silhouetteSet []alignedSilhouette

func (set silhouetteSet) getBounds() (bounds image.Rectangle) {
	for _, s := range set {
		bounds = bounds.Union(image.Rectangle{Max: s.size}.Add(s.offset))
	}
	return bounds
}

// getColumnStride returns the spacing of the columns that a coarse search visits.
// It is odd, so that it samples every phase of a 2:1 staircase.
func (set silhouetteSet) getColumnStride() int { return set.getBounds().Dx()/256 | 1 }

// getMedianWidth returns the median number of nonempty columns.
func (set silhouetteSet) getMedianWidth() int {
	widths := make([]int, len(set))
	for i, s := range set {
		widths[i] = s.countColumns()
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}

func (s *silhouette) countColumns() (count int) {
	for _, bottom := range s.bottom {
		if bottom > 0 {
			count++
		}
	}
	return count
}

// lowerEdges is the V formed by the two lower edges of a diamond. Art stands on
// the ground and overhangs upward, so these edges are the ones that stay visible.
type lowerEdges struct {
	X, Y      float64 // the bottom vertex
	Slope     float64 // height over width
	HalfWidth float64
	Tolerance float64 // the vertical distance within which a column ends on an edge
	Support   float64 // the fraction of columns that end on an edge, on the side that has fewer
	Score     float64 // the number of such columns, less a penalty for the others
}

// getY returns the row of the edges at the center of column x.
func (e lowerEdges) getY(x int) float64 { return e.Y - e.Slope*math.Abs(float64(x)+0.5-e.X) }

// edgeRoundingError widens the tolerance, so that a row at exactly that distance is within it.
const edgeRoundingError = 0.05

func (e lowerEdges) isOnEdge(x int, bottom float64) bool {
	return math.Abs(bottom-e.getY(x)) <= e.Tolerance+edgeRoundingError
}

// getColumns returns the columns whose centers are between the side vertices.
func (e lowerEdges) getColumns() (from, to int) {
	return int(math.Round(e.X - e.HalfWidth)), int(math.Round(e.X + e.HalfWidth))
}

const usualSlope = 0.5

// findLowerEdges returns the V that most columns end on. Rough edges, such as those
// of enlarged pixel art, get a wider tolerance.
func (set silhouetteSet) findLowerEdges() (best lowerEdges) {
	const sufficientSupport = 0.6
	width := set.getMedianWidth()
	slopes := set.proposeSlopes(width)
	for i, tolerance := range []float64{min(1, 0.3+float64(width)/48), 2.5, 8} {
		if len(slopes) == 0 || best.Support >= sufficientSupport || i > 0 && tolerance > float64(width)/48 {
			break
		}
		edges := set.refineEdges(set.selectSlope(slopes, tolerance))
		// Ground of differing bleed tilts a least-squares fit slightly.
		if math.Abs(edges.Slope-usualSlope) < 0.008 {
			if usual := set.findVertex(usualSlope, tolerance, 0); usual.Score >= 0.9*edges.Score {
				edges = usual
			}
		}
		if edges.Support*edges.HalfWidth > 1.4*best.Support*best.HalfWidth {
			best = edges
		}
	}
	return best
}

// selectSlope returns the best V with one of slopes. It fits only the first slope and the two with the strongest lines.
func (set silhouetteSet) selectSlope(slopes []float64, tolerance float64) (best lowerEdges) {
	const minGain = 1.02
	lines := make([]mode, len(slopes)) // each slope, with the columns on its strongest two lines
	runInParallel(len(slopes), func(i int) {
		if i == 0 {
			best = set.findVertex(slopes[0], tolerance, 0)
			return
		}
		left, right := set.findIntercepts(slopes[i], tolerance, 1)
		lines[i] = mode{slopes[i], left[0].count + right[0].count}
	})
	slices.SortStableFunc(lines[1:], func(a, b mode) int { return b.count - a.count })
	for _, line := range lines[1:3] {
		if edges := set.findVertex(line.value, tolerance, best.Score); edges.Score > minGain*best.Score {
			best = edges
		}
	}
	return best
}

// proposeSlopes returns the usual slope, and then slopes around the most frequent rise of the bottom profile over a fixed run.
func (set silhouetteSet) proposeSlopes(width int) (slopes []float64) {
	const minSlope, maxSlope = 0.15, 2.5
	run := max(width/5, 2)
	rises := make([]float64, 0, len(set)*width)
	for _, s := range set {
		for x := 0; x+run < s.size.X; x++ {
			rise := math.Abs(float64(s.bottom[x+run] - s.bottom[x]))
			if slope := rise / float64(run); min(s.bottom[x], s.bottom[x+run]) > 0 && slope >= minSlope && slope <= maxSlope {
				rises = append(rises, rise)
			}
		}
	}
	if len(rises) == 0 {
		return nil
	}
	slopes = []float64{usualSlope}
	for _, mode := range findModes(rises, 0.5, 2) {
		for step := -4.0; step <= 4; step++ {
			slopes = append(slopes, max((mode.value+step/4)/float64(run), minSlope))
		}
	}
	return slopes
}

// findIntercepts is a Hough transform of the bottom profiles for the lines
// y = left + slope*x and y = right - slope*x.
func (set silhouetteSet) findIntercepts(slope, tolerance float64, maxCount int) (left, right []mode) {
	stride := set.getColumnStride()
	capacity := len(set) * (set[0].size.X/stride + 1)
	leftValues, rightValues := make([]float64, 0, capacity), make([]float64, 0, capacity)
	for _, s := range set {
		for x := s.offset.X; x < s.offset.X+s.size.X; x += stride {
			if _, bottom, ok := s.getColumn(x); ok {
				rise := slope * (float64(x) + 0.5)
				leftValues, rightValues = append(leftValues, bottom-rise), append(rightValues, bottom+rise)
			}
		}
	}
	return findModes(leftValues, tolerance, maxCount), findModes(rightValues, tolerance, maxCount)
}

// findVertex returns the best V of the given slope. Ground at several levels gives
// parallel lines, so it tries each pair of the strongest that could reach minScore.
func (set silhouetteSet) findVertex(slope, tolerance, minScore float64) (best lowerEdges) {
	lefts, rights := set.findIntercepts(slope, tolerance, 3)
	for _, left := range lefts {
		for _, right := range rights {
			// The counts are of sampled columns, so twice their extrapolation bounds the score.
			if min(left.count, right.count) == 0 || 2*float64((left.count+right.count)*set.getColumnStride()) < max(best.Score, minScore) {
				continue
			}
			edges := set.measureExtent(lowerEdges{
				X: (right.value - left.value) / (2 * slope), Y: (left.value + right.value) / 2, Slope: slope, Tolerance: tolerance,
			})
			if edges.Score > best.Score {
				best = edges
			}
		}
	}
	return best
}

// measureExtent sets halfWidth, support and score. The edges end where support
// drops to a fraction of its level between them.
func (set silhouetteSet) measureExtent(e lowerEdges) lowerEdges {
	const minRelativeSupport, holePenalty = 0.35, 0.5 // a hole is a column that no tile covers
	bounds := set.getBounds()
	e.Support, e.Score, e.HalfWidth = 0, 0, 0
	if e.X < float64(bounds.Min.X) || e.X > float64(bounds.Max.X) || e.Y > float64(bounds.Max.Y)+e.Tolerance+4 {
		return e
	}
	centerLeft, centerRight := int(math.Ceil(e.X-0.75))-1, int(math.Floor(e.X+0.75))
	reach := max(centerLeft-bounds.Min.X+1, bounds.Max.X-centerRight, 0)
	counts := set.countOnEdges(e, raster.Span{From: centerLeft - reach + 1, To: centerRight + reach})
	e.Support = 0.5
	for range 2 {
		penalty := minRelativeSupport * e.Support * float64(len(set))
		var sums [2]float64
		e.Score = 0
		for distance := range reach {
			for side, count := range [2]int32{counts[reach-1-distance], counts[len(counts)-reach+distance]} {
				if count < 0 {
					sums[side] -= holePenalty * float64(len(set))
				} else {
					sums[side] += float64(count)
				}
			}
			if score := sums[0] + sums[1] - 2*penalty*float64(distance+1); score > e.Score {
				e.Score, e.Support = score, min(sums[0], sums[1])/float64((distance+1)*len(set))
				e.HalfWidth = float64(centerRight-centerLeft+1)/2 + float64(distance)
			}
		}
	}
	if e.Score == 0 {
		e.Support = 0
	}
	return e
}

// countOnEdges returns the number of silhouettes that end on e in each of columns, or -1 if all are empty there.
func (set silhouetteSet) countOnEdges(e lowerEdges, columns raster.Span) []int32 {
	type column struct{ firstRow, rowCount, bottomBits int32 } // the rows on the edge, and the union of all bottoms
	counts, states := make([]int32, columns.Len()), make([]column, columns.Len())
	for i := range states {
		y := e.getY(columns.From + i)
		firstRow := math.Ceil(y - e.Tolerance - edgeRoundingError)
		states[i] = column{firstRow: int32(firstRow), rowCount: int32(math.Floor(y+e.Tolerance+edgeRoundingError)-firstRow) + 1}
	}
	for _, s := range set {
		shared := columns.Intersect(raster.Span{To: s.size.X}.Shift(s.offset.X))
		if shared.Empty() {
			continue
		}
		start := shared.From - columns.From
		for i, bottom := range s.bottom[shared.From-s.offset.X : shared.To-s.offset.X] {
			state := &states[start+i]
			state.bottomBits |= bottom
			if uint32(bottom+int32(s.offset.Y)-state.firstRow) < uint32(state.rowCount) && bottom != 0 {
				counts[start+i]++
			}
		}
	}
	for i, state := range states {
		if state.bottomBits == 0 {
			counts[i] = -1
		}
	}
	return counts
}

// refineEdges fits the vertex and the slope by least squares to the columns that end on e.
func (set silhouetteSet) refineEdges(e lowerEdges) lowerEdges {
	if e.Score == 0 {
		return e
	}
	for range 2 {
		var count, sumX, sumY, sumXX, sumXY [2]float64 // for the left and the right edge
		from, to := e.getColumns()
		for _, s := range set {
			for x := from; x < to; x++ {
				if _, bottom, ok := s.getColumn(x); ok && e.isOnEdge(x, bottom) {
					dx := float64(x) + 0.5 - e.X
					side := max(cmp.Compare(dx, 0), 0)
					dx = math.Abs(dx)
					count[side]++
					sumX[side] += dx
					sumY[side] += bottom
					sumXX[side] += dx * dx
					sumXY[side] += dx * bottom
				}
			}
		}
		if min(count[0], count[1]) < 2 {
			return lowerEdges{}
		}
		var covariance, variance float64
		for side := range 2 {
			covariance += sumXY[side] - sumX[side]*sumY[side]/count[side]
			variance += sumXX[side] - sumX[side]*sumX[side]/count[side]
		}
		if covariance >= 0 {
			return lowerEdges{}
		}
		e.Slope = -covariance / variance
		leftY, rightY := (sumY[0]+e.Slope*sumX[0])/count[0], (sumY[1]+e.Slope*sumX[1])/count[1]
		e.X, e.Y = e.X+(rightY-leftY)/(2*e.Slope), (leftY+rightY)/2
		e = set.measureExtent(e)
	}
	return e
}

// measureWidth returns the distance between the side vertices, and whether the
// silhouettes end there. Vertices are often rounded, and art may overhang them.
func (set silhouetteSet) measureWidth(e lowerEdges) (width float64, isBounded bool) {
	countTiles := func(x int) (count float64) {
		for _, s := range set {
			if _, _, ok := s.getColumn(x); ok {
				count++
			}
		}
		return count
	}
	from, to := e.getColumns()
	searchRadius := int(e.Tolerance/e.Slope) + 4
	boundedHalfWidths := []float64{}
	for _, side := range []struct{ x, direction int }{{from, -1}, {to - 1, 1}} {
		// The vertex is at the largest drop in the number of tiles that cover a column.
		bestX, bestDrop := 0, 0.3*float64(len(set))*e.Support
		for x := side.x - searchRadius; x <= side.x+searchRadius; x++ {
			if drop := countTiles(x) - countTiles(x+side.direction); drop > bestDrop {
				bestX, bestDrop = x+1, drop
			}
		}
		if bestX != 0 {
			boundedHalfWidths = append(boundedHalfWidths, math.Abs(float64(bestX)-0.5-e.X)+0.5)
		}
	}
	switch len(boundedHalfWidths) {
	case 0:
		return 2 * e.HalfWidth, false
	case 1:
		return 2 * boundedHalfWidths[0], true
	}
	return boundedHalfWidths[0] + boundedHalfWidths[1], true
}

// traceEdges reports whether the silhouettes together trace nearly all of e, as
// partial tiles do, and whether they seldom reach below it.
func (set silhouetteSet) traceEdges(e lowerEdges) (isTraced, isLowest bool) {
	const minTracedFraction, maxBelowRatio = 0.85, 0.5
	var tracedCount, onCount, belowCount float64
	bounds := set.getBounds()
	for x := bounds.Min.X; x < bounds.Max.X; x++ {
		countBefore := onCount
		for _, s := range set {
			if _, bottom, ok := s.getColumn(x); ok && math.Abs(float64(x)+0.5-e.X) < e.HalfWidth && e.isOnEdge(x, bottom) {
				onCount++
			} else if ok && bottom > e.getY(x) {
				belowCount++
			}
		}
		tracedCount += min(onCount-countBefore, 1)
	}
	return tracedCount >= minTracedFraction*2*e.HalfWidth, belowCount <= maxBelowRatio*onCount
}

// findUpperLevel returns how far above e the tiles show a second pair of lower edges, or 0.
func (set silhouetteSet) findUpperLevel(e lowerEdges) (rise float64) {
	const minRelativeSupport = 0.25
	from, to := e.getColumns()
	rises := make([]float64, 0, len(set)*(to-from))
	for _, s := range set {
		for x := from; x < to; x++ {
			if _, bottom, ok := s.getColumn(x); ok {
				rises = append(rises, e.getY(x)-bottom)
			}
		}
	}
	// In partial tiles, the edges of inner ground cells form levels too, but never reach the side vertices.
	modes := findModes(rises, e.Tolerance, 2)
	upper := e
	upper.Y -= modes[1].value
	if modes[1].value > 3*e.Tolerance && float64(modes[1].count) >= minRelativeSupport*float64(modes[0].count) &&
		set.measureExtent(upper).HalfWidth >= e.HalfWidth-2*e.Tolerance/e.Slope {
		return math.Round(modes[1].value - modes[0].value)
	}
	return 0
}

// findTopVertices returns the rows at which pairs of upper edges, parallel to e, meet.
func (set silhouetteSet) findTopVertices(e lowerEdges) []mode {
	from, to := e.getColumns()
	rows := make([]float64, 0, len(set)*(to-from))
	for _, s := range set {
		for x := from; x < to; x++ {
			if top, _, ok := s.getColumn(x); ok {
				rows = append(rows, top-(e.Y-e.getY(x)))
			}
		}
	}
	return findModes(rows, 0.75*e.Tolerance, 4)
}
