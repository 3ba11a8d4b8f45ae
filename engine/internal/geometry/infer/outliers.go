package infer

import (
	"cmp"
	"context"
	"image"
	"maps"
	"math"
	"slices"

	"diamondmerge/engine/layout"
)

// CheckSeams decodes the base tiles of a, and returns the seams that match
// worse than the rest of the map leads one to expect, the worst first.
func CheckSeams(ctx context.Context, a *layout.Arrangement) ([]layout.Seam, error) {
	worst := map[[2]layout.Cell]layout.Seam{}
	for _, cells := range listBlocks(a) {
		block, err := readBlock(ctx, a, cells)
		if err != nil {
			return nil, err
		}
		for s, score := range block.findOutliers() {
			first, second := block.cells[s.first], block.cells[s.second]
			firstOutline, secondOutline := a.GetOutline(first), a.GetOutline(second)
			midpoint := firstOutline[0].Add(firstOutline[2]).Add(secondOutline[0]).Add(secondOutline[2]).Div(4)
			if key := [2]layout.Cell{first, second}; score > worst[key].Score {
				worst[key] = layout.Seam{First: first, Second: second, Midpoint: midpoint, Score: score}
			}
		}
	}
	return slices.SortedFunc(maps.Values(worst), func(a, b layout.Seam) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.First.Compare(b.First), a.Second.Compare(b.Second))
	}), nil
}

// listBlocks divides the cells of a into squares, which bounds memory and the number
// of pairs. Adjacent blocks share a row or column, so each seam lies within one.
func listBlocks(a *layout.Arrangement) (blocks [][]layout.Cell) {
	const maxBlockSide = 10
	countN, countM := a.CountCells()
	listBlockIndices := func(index, count int) []int {
		blockCount := max((count-2)/(maxBlockSide-1)+1, 1)
		stride := max((count-2)/blockCount+1, 1)
		return slices.Compact([]int{max(index-1, 0) / stride, min(index/stride, blockCount-1)})
	}
	cellsByBlock := map[image.Point][]layout.Cell{}
	for _, cell := range slices.SortedFunc(maps.Keys(a.TileIndex), layout.Cell.Compare) {
		i, j := a.GetIndexes(cell)
		for _, x := range listBlockIndices(i, countN) {
			for _, y := range listBlockIndices(j, countM) {
				cellsByBlock[image.Pt(x, y)] = append(cellsByBlock[image.Pt(x, y)], cell)
			}
		}
	}
	return slices.Collect(maps.Values(cellsByBlock))
}

// A block is adjacent tiles with the scores of every pairing of their images.
type block struct {
	cells        []layout.Cell
	imageIndices []int // for each cell
	seams        []seam
	scores       seamScores
}

func readBlock(ctx context.Context, a *layout.Arrangement, cells []layout.Cell) (*block, error) {
	tiles := make([]layout.Tile, len(cells))
	for i, cell := range cells {
		file := a.GetTileAt(cell).File
		tiles[i] = layout.Tile{Cell: cell, Path: file.Path, Header: file}
	}
	samples, err := readTiles(ctx, tiles, map[string]error{}, readSample)
	if samples = slices.DeleteFunc(samples, func(s *sample) bool { return s == nil }); err != nil || len(samples) == 0 {
		return &block{}, err
	}
	b, lattice := &block{}, a.Plan.Lattice
	slots := make([]image.Point, len(samples))
	for i, s := range samples {
		b.cells, slots[i] = append(b.cells, s.Cell), a.GetSlot(s.Cell)
	}
	b.seams = listSeams(slots, lattice.Rectangular)
	distinct, imageIndices := deduplicate(samples)
	known := make([]seam, len(b.seams))
	for i, s := range b.seams {
		known[i] = seam{s.direction, imageIndices[s.first], imageIndices[s.second]}
	}
	if b.imageIndices = imageIndices; lattice.Rectangular {
		if err := readBorders(ctx, distinct); err != nil {
			return nil, err
		}
		size := layout.GetMaxTileSize(tiles)
		b.scores = scoreRectangles(distinct, known, image.Pt(max(size.X-int(lattice.Width), 0), max(size.Y-int(lattice.Height), 0)))
		return b, nil
	}
	b.scores = scoreDiamonds(distinct, known, func(s *sample) diamondCell {
		margin := a.GetTileAt(s.Cell).Cell.Sub(a.GetTileAt(s.Cell).Bounds.Min)
		return diamondCell{float64(margin.X), float64(margin.Y), lattice.Width, lattice.Height}
	})
	return b, nil
}

func (b *block) getScore(s seam) float64 {
	return b.scores.get(seam{s.direction, b.imageIndices[s.first], b.imageIndices[s.second]})
}

func (b *block) sumScores(seams []seam) (sum float64) {
	for _, s := range seams {
		sum += b.getScore(s)
	}
	return sum
}

// findOutliers returns suspect seams with their scores. They are the worst seams of
// tiles that would match much better if exchanged and, where most seams match well,
// of tiles that match poorly. In sparse art a poor match alone proves little.
func (b *block) findOutliers() map[seam]float64 {
	const clearGain, maxSwapCount = 7, 4
	const minMatchScore, maxMismatchFraction, maxMeanScore = 0.5, 0.25, -0.2
	outliers := map[seam]float64{}
	if len(b.seams) == 0 {
		return outliers
	}
	addWorstSeam := func(seams []seam, score float64) {
		if len(seams) > 0 {
			worst := slices.MinFunc(seams, func(s, t seam) int { return cmp.Compare(b.getScore(s), b.getScore(t)) })
			outliers[worst] = max(outliers[worst], score)
		}
	}
	scores := make([]float64, len(b.seams))
	seamsByTile := make([][]seam, len(b.cells))
	for i, s := range b.seams {
		scores[i] = b.getScore(s)
		seamsByTile[s.first], seamsByTile[s.second] = append(seamsByTile[s.first], s), append(seamsByTile[s.second], s)
	}
	slices.Sort(scores)
	if scores[int(maxMismatchFraction*float64(len(scores)))] >= minMatchScore {
		for _, seams := range seamsByTile {
			if sum := b.sumScores(seams); len(seams) > 1 && sum < maxMeanScore*float64(len(seams)) {
				addWorstSeam(seams, float64(len(seams))*scores[len(scores)/2]-sum)
			}
		}
	}

	// Clear exchanges are applied greedily. All count only if the tiles then look related at all.
	original := slices.Clone(b.imageIndices)
	var clearTiles []int
	var clearGains []float64
	for range min(len(b.cells)/8+1, maxSwapCount) {
		gains := b.computeSwapGains(seamsByTile)
		gain := slices.Max(gains.values)
		index := slices.Index(gains.values, gain)
		first, second := index/gains.size, index%gains.size
		if b.swapImages(first, second); b.sumScores(b.seams) < gain {
			break
		}
		if gain < clearGain {
			b.addProbableSeams(outliers, gains)
			break
		}
		clearTiles, clearGains = append(clearTiles, first, second), append(clearGains, gain, gain)
	}
	b.imageIndices = original
	for i, tile := range clearTiles {
		addWorstSeam(seamsByTile[tile], clearGains[i])
	}
	return outliers
}

// addProbableSeams lists the seams that are most likely beside an exchanged tile. Many exchanges
// of small gain often share one tile, so it sums their probabilities. It overwrites gains.
func (b *block) addProbableSeams(outliers map[seam]float64, gains matrix) {
	const minProbability, sharpness = 0.038, 1.3 // the scores understate the evidence
	// A priori, one exchange is as probable as none.
	odds, pairCount := gains, float64(gains.size*(gains.size-1)/2)
	odds.update(func(_, _ int, gain float64) float64 { return math.Exp(sharpness*gain) / pairCount })
	_, _, meanOdds := odds.getMarginalMeans(getIdentity)
	minOdds := minProbability * (1 + meanOdds*getSquare(float64(odds.size))/2)
	for {
		tileMeans, _, _ := odds.getMarginalMeans(getIdentity)
		getOdds := func(s seam) float64 {
			return (tileMeans[s.first]+tileMeans[s.second])*float64(odds.size) - odds.values[s.first*odds.size+s.second]
		}
		best := slices.MaxFunc(b.seams, func(s, t seam) int { return cmp.Compare(getOdds(s), getOdds(t)) })
		if getOdds(best) <= minOdds {
			return
		}
		outliers[best] = max(outliers[best], math.Log(getOdds(best)/minOdds))
		odds.update(func(row, column int, value float64) float64 {
			if row == best.first || row == best.second || column == best.first || column == best.second {
				return 0
			}
			return value
		})
	}
}

func (b *block) swapImages(first, second int) {
	b.imageIndices[first], b.imageIndices[second] = b.imageIndices[second], b.imageIndices[first]
}

// computeSwapGains returns how much the exchange of each pair of tiles raises
// the total score, or negative infinity for copies of one image.
func (b *block) computeSwapGains(seamsByTile [][]seam) matrix {
	gains := newMatrix(len(b.cells))
	var seams []seam
	gains.update(func(first, second int, _ float64) float64 {
		switch {
		case b.imageIndices[first] == b.imageIndices[second]:
			return math.Inf(-1)
		case second < first:
			return gains.values[second*gains.size+first]
		}
		seams = append(seams[:0], seamsByTile[first]...)
		for _, s := range seamsByTile[second] {
			if s.first != first && s.second != first {
				seams = append(seams, s)
			}
		}
		before := b.sumScores(seams)
		b.swapImages(first, second)
		defer b.swapImages(first, second)
		return b.sumScores(seams) - before
	})
	return gains
}
