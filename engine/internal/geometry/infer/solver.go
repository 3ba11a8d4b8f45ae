// Package infer resolves the layout options that the user left unset, from the tiles' pixels,
// and checks the seams of an arranged map.
//
// It decodes a block of adjacent tiles, fits a diamond to their silhouettes or an
// overlap to their borders, and scores every numbering of the cells by the
// agreement across the seams that it would render. The block grows until one
// candidate leads or the budget is spent.
package infer

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/replay"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/layout"
)

// A Solver infers the layout of one map and caches what it measures. The zero
// value is ready, and it is safe for concurrent use.
type Solver struct {
	mutex sync.Mutex
	cache measurementCache
}

// A Solution is the lattice and the numbering of a map. It is immutable.
type Solution struct {
	// Options has Axes, Stagger, Step and Columns set, unless IsUndecided.
	Options  layout.Options
	Measured []string // the names of those that the art decided

	IsUndecided bool             // the user must choose a lattice or a column count
	Candidates  []layout.Options // the most probable layouts, in descending order
	Damaged     map[string]error // the sampled tiles that failed to decode, by path

	// The rest is the input of Resolve.
	Fit               *diamondFit // nil for rectangles, and if the art shows no diamond
	Overlap           image.Point // of adjacent rectangles
	IsRectangleProven bool
	SampledKeys       keySummary
}

// Solve returns the solution for tiles, which must be the same in every call apart
// from outliers. The options in given are constraints.
func (s *Solver) Solve(ctx context.Context, tiles []layout.Tile, numbering layout.Numbering, given layout.Options) (*Solution, error) {
	p := problem{tiles: tiles, numbering: numbering, given: given}
	needsPixels := p.needsPixels()
	cacheKey := fmt.Sprint(len(tiles), needsPixels, given.Axes, given.Stagger, given.Step, given.Columns, given.Gaps, given.SpecifiesLattice())
	if given.Axes == (layout.Axes{}) {
		cacheKey += given.Get("diamond") + given.Get("margin")
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if solution, ok := s.cache.Solutions[cacheKey]; ok {
		return solution, nil
	}
	if _, err := layout.NewGrid(tiles, layout.Options{Axes: layout.StandardAxes, Step: p.listSteps()[0], Gaps: given.Gaps}); err != nil {
		return nil, err
	}
	solution := &Solution{Options: p.getDefaultNumbering()}
	if needsPixels {
		var err error
		if solution, err = p.solve(ctx); err != nil {
			return nil, err
		}
	}
	if s.cache.Solutions == nil {
		s.cache.Solutions = map[string]*Solution{}
	}
	s.cache.Solutions[cacheKey] = solution
	return solution, nil
}

// A problem is the input of one solution.
type problem struct {
	tiles     []layout.Tile
	numbering layout.Numbering
	given     layout.Options
}

func (p *problem) getDefaultNumbering() layout.Options {
	return p.listCandidates(p.given.IsRectangular(), nil)[0].options
}

// needsPixels reports whether any option that depends on the art is unset or refers to the art.
func (p *problem) needsPixels() bool {
	o := p.given
	isNumbered := o.Axes != (layout.Axes{}) && len(p.listSteps()) == 1 && (p.numbering != layout.NumberingSequence || o.Columns > 0)
	if o.IsRectangular() {
		return !isNumbered || o.Diamond == (layout.Diamond{}) || o.Anchor == layout.AnchorArt
	}
	return !isNumbered || o.Diamond == (layout.Diamond{}) || o.Margin == nil || o.Blend == "" ||
		o.Anchor == "" || o.Anchor == layout.AnchorArt || o.Key != layout.KeyNone || o.Clip != nil && *o.Clip
}

// The limits on sampling. Decoding a full-size tile takes about 70 ms.
const (
	firstRoundPixelCount = 8 << 20
	cheapPixelCount      = 100 << 20 // below which sampling continues even if no candidate is promising
	maxPixelCount        = 320 << 20
	unrelatedImageCount  = 48 // distinct images without a promising candidate, at which sampling stops
	maxSampleCount       = 1024
	maxImageCount        = 112 // distinct images, of which every pair is compared
)

// maxTilesPerRecordedSample is the ratio up to which the first samples are so large a
// part of a merge that keeping their pixels is worth the memory.
const maxTilesPerRecordedSample = 4

func (p *problem) solve(ctx context.Context) (*Solution, error) {
	queue := p.orderForSampling()
	size := layout.GetMaxTileSize(queue)
	tilePixelCount := max(size.X*size.Y, 1)
	targetCount := min(max(firstRoundPixelCount/tilePixelCount, 9), 64)
	if 9*tilePixelCount > cheapPixelCount {
		targetCount = 4
	}

	readTile := readSample
	if len(p.tiles) <= maxTilesPerRecordedSample*targetCount {
		hasIdleCores := countThreads() >= 2*min(targetCount, len(queue))
		readTile = func(ctx context.Context, tile layout.Tile) (*sample, error) {
			return decodeSample(ctx, tile, replay.NewRecordingDecoder(tile.Header, hasIdleCores))
		}
	}

	var samples []*sample
	damaged := map[string]error{}
	for {
		for len(samples) < targetCount && len(queue) > 0 {
			batch := queue[:min(targetCount-len(samples), len(queue))]
			read, err := readTiles(ctx, batch, damaged, readTile)
			if err != nil {
				return nil, err
			}
			samples, queue = append(samples, slices.DeleteFunc(read, func(s *sample) bool { return s == nil })...), queue[len(batch):]
		}
		if len(samples) == 0 {
			return &Solution{Options: p.getDefaultNumbering(), IsUndecided: !p.given.SpecifiesLattice(), Damaged: damaged}, nil
		}
		solution, progress, err := p.analyze(ctx, samples)
		if err != nil {
			return nil, err
		}
		solution.Damaged, solution.SampledKeys = damaged, summarizeKeys(samples)

		distinct, _ := deduplicate(samples)
		pixelBudget := maxPixelCount
		if progress == progressNone {
			pixelBudget = cheapPixelCount
		}
		targetCount = min(3*len(samples), maxSampleCount, maxImageCount*len(samples)/len(distinct), pixelBudget/tilePixelCount)
		isUnrelated := progress == progressNone && len(distinct) >= unrelatedImageCount
		if progress == progressDone || isUnrelated || len(queue) == 0 || 4*targetCount < 5*len(samples) {
			return solution, nil
		}
	}
}

// orderForSampling returns the readable tiles by their distance from the 3x3 block
// with the most detail, as estimated by the total size of its distinct files.
func (p *problem) orderForSampling() []layout.Tile {
	tiles := slices.DeleteFunc(slices.Clone(p.tiles), func(tile layout.Tile) bool { return tile.Problem != nil })
	if len(tiles) == 0 || p.numbering == layout.NumberingSequence {
		return tiles
	}
	ranks := rankCells(tiles)
	fileSizes := make(map[image.Point]int64, len(tiles))
	for i, rank := range ranks {
		fileSizes[rank] = tiles[i].Header.Bytes
	}
	var center image.Point
	var bestDetail int64
	for _, rank := range ranks {
		var block [9]int64
		var detail int64
		for i := range block {
			// A repeated file counts a little, so that the block does not leave the map.
			block[i] = fileSizes[rank.Add(image.Pt(i%3-1, i/3-1))]
			if detail += block[i]; !slices.Contains(block[:i], block[i]) {
				detail += 3 * block[i]
			}
		}
		if detail > bestDetail {
			center, bestDetail = rank, detail
		}
	}
	// The center is displaced, so that the first four tiles form a 2x2 block.
	getDistance := func(rank image.Point) int {
		offset := rank.Sub(center).Mul(4).Sub(image.Pt(1, 1))
		return max(offset.X, -offset.X, offset.Y, -offset.Y)
	}
	order := make([]int, len(tiles))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(getDistance(ranks[i])-getDistance(ranks[j]), i-j) })
	ordered := make([]layout.Tile, min(len(tiles), 2*maxSampleCount))
	for i := range ordered {
		ordered[i] = tiles[order[i]]
	}
	return ordered
}

// rankCells returns the ranks of each tile's two numbers.
func rankCells(tiles []layout.Tile) []image.Point {
	grid, _ := layout.NewGrid(tiles, layout.Options{Axes: layout.StandardAxes, Step: layout.Step{N: 1, M: 1}, Gaps: layout.GapsClose}) // a step of 1 fits any numbers
	ranks := make([]image.Point, len(tiles))
	for i := range tiles {
		ranks[i] = image.Pt(grid.GetIndexes(tiles[i].Cell))
	}
	return ranks
}

// readTiles calls read for each tile in parallel. A damaged tile is added to
// damaged, and its result is the zero value.
func readTiles[T any](ctx context.Context, tiles []layout.Tile, damaged map[string]error, read func(context.Context, layout.Tile) (T, error)) ([]T, error) {
	results, problems := make([]T, len(tiles)), make([]error, len(tiles))
	err := raster.RunParallel(ctx, countThreads(), len(tiles), func(ctx context.Context, i int) error {
		switch result, err := read(ctx, tiles[i]); {
		case err == nil:
			results[i] = result
		case codec.IsDamaged(err):
			problems[i] = err
		default:
			return err
		}
		return nil
	})
	for i, problem := range problems {
		if problem != nil {
			damaged[tiles[i].Path] = problem
		}
	}
	return results, err
}

func countThreads() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU(), 16) }

// runInParallel calls compute for each index below count.
func runInParallel(count int, compute func(index int)) {
	_ = raster.RunParallel(context.Background(), countThreads(), count, func(_ context.Context, index int) error { // it cannot fail
		compute(index)
		return nil
	})
}
