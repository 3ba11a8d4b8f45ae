package prefetch

import (
	"slices"
	"sync/atomic"

	"diamondmerge/engine/plan"
)

// Limits on the bytes of decoded pixels that wait in main memory.
const (
	prefetchBytesPerThread = 24 << 20
	maxPrefetchBytes       = 384 << 20
	deviceStartupBytes     = 96 << 20 // while a Device starts, since its driver needs main memory too
	reserveDivisor         = 4
)

// mayAdvance reports whether the memory budget allows another strip of t. A quarter of the
// budget is reserved for the rows that are read next: if distant rows filled it, those would
// be decoded only on demand of the oldest cursor, and the other threads would be idle.
func (s *Store) mayAdvance(t *tile) bool {
	if oldest := s.findOldestCursor(); oldest != nil && t.dueRow < oldest.fetchedEnd {
		return true // regardless of the budget, so that it can never stall the pipeline
	}
	used, budget := s.getMemoryUsage()
	if s.isDueSoon(t.dueRow) {
		return used < budget
	}
	return used < budget-budget/reserveDivisor
}

// isDueSoon reports whether row is among those for which the reserve is kept.
func (s *Store) isDueSoon(row int) bool {
	_, budget := s.getMemoryUsage()
	return row < s.openedEnd+budget/reserveDivisor/(4*s.region.Dx())
}

func (s *Store) getMemoryUsage() (used, budget int) {
	if s.device == nil {
		return s.hostBytes, s.hostBudget
	}
	used, budget = s.device.GetMemoryUsage()
	return used + s.reservedDeviceBytes, budget
}

// Limits on the total for all tiles that intersect one row.
const (
	maxTotalStripPixels = 32 << 20
	maxDecoderCount     = 1536 // of about 170 KiB each, for tiles narrow enough to be so many
)

// decoderBudget caps strip size and open decoders when many tiles intersect one output row.
// Past maxCount, a tile closes its decoder after each strip and later decodes its first rows again.
type decoderBudget struct {
	stripPixels int // each tile's share of maxTotalStripPixels
	maxCount    int64
	openCount   atomic.Int64
}

func newDecoderBudget(tiles []plan.Tile) *decoderBudget {
	return &decoderBudget{stripPixels: maxTotalStripPixels / countMaxTilesPerRow(tiles), maxCount: maxDecoderCount}
}

func (b *decoderBudget) isExceeded() bool { return b.openCount.Load() > b.maxCount }

// countMaxTilesPerRow returns the largest number of tiles that intersect one row, and at least 1.
func countMaxTilesPerRow(tiles []plan.Tile) int {
	tops, bottoms := make([]int, len(tiles)), make([]int, len(tiles))
	for i := range tiles {
		tops[i], bottoms[i] = tiles[i].Bounds.Min.Y, tiles[i].Bounds.Max.Y
	}
	slices.Sort(tops)
	slices.Sort(bottoms)
	maxCount := 1
	for i, top := range tops {
		endedCount, _ := slices.BinarySearch(bottoms, top+1)
		maxCount = max(maxCount, i+1-endedCount)
	}
	return maxCount
}
