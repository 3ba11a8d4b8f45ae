package infer

import (
	"image"
	"math"
)

// seamOffsets holds the slot of the next tile in each direction, relative to the
// first tile of a seam: down-right and down-left for diamonds, right and down for rectangles.
var seamOffsets = map[bool][2]image.Point{false: {{1, 1}, {-1, 1}}, true: {{2, 0}, {0, 2}}}

// An edgeFeature is the colors at points along one edge of a tile, rowCount at each position.
type edgeFeature struct {
	colors   []color
	rowCount int
}

// tileFeatures is indexed by seam direction, then by the tile's role in the seam (0 for the first), then by probe.
type tileFeatures [2][2][]edgeFeature

func getColorDistance(a, b color) int {
	getDifference := func(channel int) int { return getChannel(a, channel) - getChannel(b, channel) }
	red, green, blue, alpha := getDifference(0), getDifference(1), getDifference(2), getDifference(3)
	return max(red, -red) + max(green, -green) + max(blue, -blue) + max(alpha, -alpha)
}

// noiseLevel is the color distance below which differences hardly count.
const noiseLevel = 3

// similarities maps a color distance to a similarity. The logarithm rewards close
// matches, and limits the effect of an object that covers the seam.
var similarities = func() (table [4*255 + 1]float64) {
	for distance := range table {
		table[distance] = -math.Log1p(float64(distance) / noiseLevel)
	}
	return table
}()

// A matrix is square, with a row for each first edge and a column for each second edge.
type matrix struct {
	size   int
	values []float64
}

func newMatrix(size int) matrix { return matrix{size, make([]float64, size*size)} }

// seamScores holds, for each direction and each ordered pair of images, the log
// of the ratio of the likelihood that they are adjacent to that of a random pair.
type seamScores [2]matrix

// scoreSeams compares every edge with every facing edge. Few images would give
// neither a null distribution nor much evidence, so their edges are divided into
// at most maxPieceCount pieces, which are compared like separate edges.
// If known lists seams that are mostly real, each probe is weighted by how well it detects them.
func scoreSeams(features []tileFeatures, maxPieceCount int, known []seam) (scores seamScores) {
	const targetEdgeCount, pieceCountLimit = 48, 12
	pieceCount := max(min(targetEdgeCount/len(features), maxPieceCount, pieceCountLimit), 1)
	runInParallel(len(scores), func(direction int) { scores[direction] = scoreDirection(features, direction, pieceCount, known) })
	return scores
}

func scoreDirection(features []tileFeatures, direction, pieceCount int, known []seam) matrix {
	const minWeight, maxContrast = 0.3, 2.5
	imageCount := len(features)
	getKnownMean := func(m matrix) float64 {
		sum, count := 1.0, 1.0
		for _, s := range known {
			for piece := 0; piece < pieceCount && s.direction == direction; piece++ {
				sum, count = sum+m.values[(s.first*pieceCount+piece)*m.size+s.second*pieceCount+piece], count+1
			}
		}
		return sum / count
	}
	sum := newMatrix(imageCount * pieceCount)
	for probeIndex := range features[0][direction][0] {
		var pieces [2][]edgeFeature
		for role := range pieces {
			for i := range features {
				pieces[role] = append(pieces[role], features[i][direction][role][probeIndex].split(pieceCount)...)
			}
		}
		similarity := compareEdges(pieces[0], pieces[1])
		similarity.standardize(pieceCount)
		weight := max(getKnownMean(similarity), minWeight)
		for i, value := range similarity.values {
			sum.values[i] += weight * weight * value
		}
	}
	sum.equalizeVariance()
	weight := 1 / (1 + float64(pieceCount-1)*sum.getPieceCorrelation(pieceCount))
	sum.convertToLogRatios(min(max(getKnownMean(sum), 1), maxContrast))
	scores := newMatrix(imageCount)
	for row := range sum.size {
		for second := range imageCount {
			scores.values[row/pieceCount*imageCount+second] += weight * sum.values[row*sum.size+second*pieceCount+row%pieceCount]
		}
	}
	return scores
}

// split divides the edge into pieces of equal length.
func (f edgeFeature) split(pieceCount int) (pieces []edgeFeature) {
	positionCount := len(f.colors) / f.rowCount
	for i := range pieceCount {
		pieces = append(pieces, edgeFeature{f.colors[i*positionCount/pieceCount*f.rowCount:][:positionCount/pieceCount*f.rowCount], f.rowCount})
	}
	return pieces
}

// compareEdges sums the similarity of facing points.
func compareEdges(firsts, seconds []edgeFeature) matrix {
	result := newMatrix(len(firsts))
	for row, first := range firsts {
		for column, second := range seconds {
			result.values[row*result.size+column] = sumSimilarities(first.colors, second.colors)
		}
	}
	return result
}

func sumSimilarities(first, second []color) float64 {
	sum, i := sumGroupSimilarities(first, second)
	for ; i < len(first); i++ {
		sum += similarities[getColorDistance(first[i], second[i])]
	}
	return sum
}

// getMarginalMeans returns the mean of transform over each row and each column.
func (m matrix) getMarginalMeans(transform func(float64) float64) (rows, columns []float64, total float64) {
	rows, columns = make([]float64, m.size), make([]float64, m.size)
	for row := range rows {
		for column, value := range m.values[row*m.size:][:m.size] {
			value = transform(value) / float64(m.size)
			rows[row] += value
			columns[column] += value
		}
		total += rows[row] / float64(m.size)
	}
	return rows, columns, total
}

func (m matrix) update(compute func(row, column int, value float64) float64) {
	for row := range m.size {
		values := m.values[row*m.size:][:m.size]
		for column, value := range values {
			values[column] = compute(row, column, value)
		}
	}
}

func getIdentity(x float64) float64 { return x }

func getSquare(x float64) float64 { return x * x }

// standardize removes what does not depend on the pairing: the mean of each row and
// column, and of each pair of piece positions, such as shading that all tiles share.
// It then scales the values to unit variance.
func (m matrix) standardize(pieceCount int) {
	_, _, rawPower := m.getMarginalMeans(getSquare)
	positionMeans := newMatrix(pieceCount)
	m.update(func(row, column int, value float64) float64 {
		positionMeans.values[row%pieceCount*pieceCount+column%pieceCount] += value / getSquare(float64(m.size/pieceCount))
		return value
	})
	m.update(func(row, column int, value float64) float64 {
		return value - positionMeans.values[row%pieceCount*pieceCount+column%pieceCount]
	})
	rows, columns, total := m.getMarginalMeans(getIdentity)
	m.update(func(row, column int, value float64) float64 { return value - rows[row] - columns[column] + total })
	_, _, variance := m.getMarginalMeans(getSquare)
	scale := 1 / math.Sqrt(variance+1e-8*rawPower+1e-12) // the floor keeps rounding errors near 0
	m.update(func(_, _ int, value float64) float64 { return value * scale })
}

// equalizeVariance moves the variance of each row and column most of the way to 1,
// so that a close match of faint details counts like one of strong details.
func (m matrix) equalizeVariance() {
	const shrinkage, minVariance = 0.15, 0.01
	rows, columns, total := m.getMarginalMeans(getSquare)
	total = max(total, minVariance)
	m.update(func(row, column int, value float64) float64 {
		return value * (1 + shrinkage) * math.Sqrt(total/((rows[row]+shrinkage*total)*(columns[column]+shrinkage*total)))
	})
}

// getPieceCorrelation estimates the correlation between pieces of one pair of edges,
// from pieces that do not face each other. It is 1 for tiles of one flat color each.
func (m matrix) getPieceCorrelation(pieceCount int) float64 {
	if pieceCount == 1 {
		return 0
	}
	imageCount, termCount := m.size/pieceCount, float64(pieceCount*(pieceCount-1))
	pairMeans, power := newMatrix(imageCount), 1e-12
	m.update(func(row, column int, value float64) float64 {
		if row%pieceCount != column%pieceCount {
			pairMeans.values[row/pieceCount*imageCount+column/pieceCount] += value / termCount
			power += value * value / termCount / float64(imageCount*imageCount)
		}
		return value
	})
	_, _, meanPower := pairMeans.getMarginalMeans(getSquare)
	return max((meanPower/power-1/termCount)/(1-1/termCount), 0)
}

// convertToLogRatios turns standard scores into log-likelihood ratios, given
// that contrast is the mean score of a real seam. Each edge has
// one neighbor, so the ratios are scaled to a mean of 1 in every row and column
// (Sinkhorn's iteration). Some true seams match no better than chance.
func (m matrix) convertToLogRatios(contrast float64) {
	const iterationCount, mismatchRate = 3, 0.3
	m.update(func(_, _ int, value float64) float64 { return math.Exp(contrast * value) })
	for range iterationCount {
		_, columns, _ := m.getMarginalMeans(getIdentity)
		m.update(func(_, column int, value float64) float64 { return value / columns[column] })
		rows, _, _ := m.getMarginalMeans(getIdentity)
		m.update(func(row, _ int, value float64) float64 { return value / rows[row] })
	}
	m.update(func(_, _ int, value float64) float64 { return math.Log(mismatchRate + (1-mismatchRate)*value) })
}

// deduplicate returns one sample for each distinct image, and the index of each sample's image.
func deduplicate(samples []*sample) (distinct []*sample, imageIndices []int) {
	type imageID struct {
		hash uint32
		size image.Point
	}
	indices := map[imageID]int{}
	for _, s := range samples {
		id := imageID{s.hash, s.size}
		if _, ok := indices[id]; !ok {
			indices[id], distinct = len(distinct), append(distinct, s)
		}
		imageIndices = append(imageIndices, indices[id])
	}
	return distinct, imageIndices
}
