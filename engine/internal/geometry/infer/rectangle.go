package infer

import (
	"context"
	"image"
	"math"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
)

// borderPointCount is the number of pixels retained of each row or column near an image's border.
const borderPointCount = 96

type borderLine [borderPointCount]color

// borders holds the columns and the rows nearest to each side of an image, at
// evenly spaced points. Lines are indexed by their distance from the side.
type borders struct {
	size                     image.Point
	left, right, top, bottom []borderLine
}

func newBorders(size image.Point) *borders {
	const maxOverlap = 128
	columnCount, rowCount := min(size.X/2+1, maxOverlap+2), min(size.Y/2+1, maxOverlap+2)
	return &borders{size, make([]borderLine, columnCount), make([]borderLine, columnCount), make([]borderLine, rowCount), make([]borderLine, rowCount)}
}

// readBorders decodes again the samples that have no borders. Diamonds need none, and they cost as much as a small tile's decoding.
func readBorders(ctx context.Context, samples []*sample) error {
	return raster.RunParallel(ctx, countThreads(), len(samples), func(ctx context.Context, i int) error {
		s := samples[i]
		if s.borders != nil {
			return nil
		}
		s.borders = newBorders(s.size)
		return forEachRow(ctx, registry.NewDecoder(s.Header), s.size, s.borders.addRow)
	})
}

func (b *borders) addRow(y int, pixels []raster.Pixel, span raster.Span) {
	getColor := func(x int) color {
		if x < span.From || x >= span.To {
			return 0
		}
		return premultiply(pixels[x-span.From])
	}
	if span.Empty() {
		return
	}
	// Point i of a line of length n is at i*n/borderPointCount.
	for i := (y*borderPointCount + b.size.Y - 1) / b.size.Y; i*b.size.Y/borderPointCount == y; i++ {
		for depth := span.From; depth < len(b.left); depth++ {
			b.left[depth][i] = getColor(depth)
		}
		for depth := b.size.X - span.To; depth < len(b.right); depth++ {
			b.right[depth][i] = getColor(b.size.X - 1 - depth)
		}
	}
	copyRow := func(lines []borderLine, depth int) {
		for i := span.From * borderPointCount / b.size.X; i*b.size.X < span.To*borderPointCount && depth < len(lines); i++ {
			lines[depth][i] = getColor(i * b.size.X / borderPointCount)
		}
	}
	copyRow(b.top, y)
	copyRow(b.bottom, b.size.Y-1-y)
}

// getSides returns the sides that face the next and the previous tile in a direction.
func (b *borders) getSides(direction int) (trailing, leading []borderLine) {
	if direction == 0 {
		return b.right, b.left
	}
	return b.bottom, b.top
}

func getLineDistance(a, b *borderLine) float64 {
	distance, i := sumGroupDistances(a[:], b[:])
	for ; i < len(a); i++ {
		distance += getColorDistance(a[i], b[i])
	}
	return float64(distance)
}

// countChanges counts the points at which each of the first three lines differs from the one before.
func countChanges(lines []borderLine) (count float64) {
	for i, point := range lines[1] {
		if point != lines[0][i] && point != lines[2][i] {
			count++
		}
	}
	return count
}

// A borderMismatch sums color distances over pairs of tiles. Its slices are indexed by an overlap less 1.
type borderMismatch struct {
	across      []float64 // between the lines of the two tiles that would coincide
	wrapped     []float64 // the same with the first tile as its own neighbor
	shifted     []float64 // between lines of one tile that are as far apart
	changeCount float64   // the points that differ between adjacent lines of one tile
	pointCount  float64
}

func measureBorderMismatch(pairs [][2]*sample, direction int) (m borderMismatch) {
	const maxPairCount = 24
	pairs = pairs[:min(len(pairs), maxPairCount)]
	getDepth := func(pair [2]*sample) int {
		trailing, _ := pair[0].borders.getSides(direction)
		_, leading := pair[1].borders.getSides(direction)
		return min(len(trailing), len(leading)) - 1
	}
	minDepth := 4
	for _, pair := range pairs {
		minDepth = max(minDepth, getDepth(pair)*3/4)
	}
	for _, pair := range pairs {
		trailing, ownLeading := pair[0].borders.getSides(direction)
		_, leading := pair[1].borders.getSides(direction)
		depth := getDepth(pair)
		if depth < minDepth {
			continue // a remainder at the map's edge
		}
		if m.across == nil {
			m.across, m.wrapped, m.shifted = make([]float64, depth), make([]float64, depth), make([]float64, depth)
		}
		m.across, m.pointCount = m.across[:min(len(m.across), depth)], m.pointCount+2*borderPointCount
		m.changeCount += countChanges(trailing) + countChanges(leading)
		for i := range m.across {
			m.across[i] += getLineDistance(&trailing[0], &leading[i]) + getLineDistance(&trailing[i], &leading[0])
			m.wrapped[i] += getLineDistance(&trailing[0], &ownLeading[i]) + getLineDistance(&trailing[i], &ownLeading[0])
			m.shifted[i] += getLineDistance(&trailing[0], &trailing[i+1]) + getLineDistance(&leading[0], &leading[i+1])
		}
	}
	return m
}

// isContinuous reports whether the art has detail, and changes no more across the seams than between adjacent lines of a tile.
func (m borderMismatch) isContinuous() bool {
	const minDetail, maxRatio = 4, 1.25
	return m.across != nil && m.shifted[0] >= minDetail*m.pointCount && m.across[0] <= maxRatio*m.shifted[0]
}

// findOverlap returns the overlap that matches best, with the ratio of its mismatch to
// the largest that would still prove it. The match must be closer than at one pixel
// more or less, or none; than lines as far apart in one tile, which excludes periodic art; and
// than a tile's own opposite sides, which excludes a frame around every tile.
func (m borderMismatch) findOverlap() (bestOverlap int, bestRatio float64) {
	bestRatio = math.Inf(1)
	for i := range len(m.across) - 1 {
		limit := min(0.85*m.across[i+1], 0.5*m.wrapped[i], 0.6*m.shifted[i])
		if i > 0 {
			limit = min(limit, 0.85*m.across[i-1], 0.85*m.across[0], 1.5*m.shifted[0])
		}
		isFlat := i == 0 && 4*m.changeCount < m.pointCount // then single lines are often equal by chance
		if isFlat {
			continue
		}
		if ratio := m.across[i] / limit; ratio < bestRatio {
			bestOverlap, bestRatio = i+1, ratio
		}
	}
	return bestOverlap, bestRatio
}

// measureOverlap returns the number of lines that tiles share in direction, according
// to the list of pairs that matches best.
func measureOverlap(pairLists [][][2]*sample, direction int) (bestOverlap int) {
	bestRatio := 1.0
	for _, pairs := range pairLists {
		if overlap, ratio := measureBorderMismatch(pairs, direction).findOverlap(); ratio < bestRatio {
			bestOverlap, bestRatio = overlap, ratio
		}
	}
	return bestOverlap
}

// scoreRectangles scores the seams between distinct images that share overlap.
func scoreRectangles(images []*sample, known []seam, overlap image.Point) seamScores {
	const minPieceLength = 8
	features, sideLength := make([]tileFeatures, len(images)), 0
	for i, s := range images {
		features[i], sideLength = extractBorderFeatures(s, overlap), max(sideLength, min(s.size.X, s.size.Y))
	}
	return scoreSeams(features, sideLength/minPieceLength, known)
}

// extractBorderFeatures samples the sides of a rectangle at the middle of the overlap.
func extractBorderFeatures(s *sample, overlap image.Point) (features tileFeatures) {
	const meanDepth = 6
	for direction, shared := range [2]int{overlap.X, overlap.Y} {
		trailing, leading := s.borders.getSides(direction)
		for role, side := range [2][]borderLine{trailing, leading} {
			lines := side[min((shared+role)/2, len(side)-1):]
			lines = lines[:min(len(lines), meanDepth)]
			means := make([]color, borderPointCount/2)
			for i := range means {
				for channel := range 4 {
					sum := 0
					for j := range lines {
						sum += getChannel(lines[j][2*i], channel) + getChannel(lines[j][2*i+1], channel)
					}
					means[i] |= color(sum/(2*len(lines))) << (8 * channel)
				}
			}
			features[direction][role] = []edgeFeature{{colors: lines[0][:], rowCount: 1}, {colors: means, rowCount: 1}}
		}
	}
	return features
}
