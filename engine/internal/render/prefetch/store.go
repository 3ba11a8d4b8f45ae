// Package prefetch schedules the decoding of a plan's tiles, earliest row first, and
// holds their visible pixels until the rows that contain them have been read. It also
// finds their visible bounds, for the frame "auto" and for trimming.
//
// A CPU decoder is serial, so decoding is parallel across tiles only. The CPU backend has no
// decoder goroutines: a reader whose rows are not ready decodes the strip that is due first.
// That keeps every thread busy at the top and bottom of a map, where one tile intersects a row.
// With a Device, CPU threads and the device's batch decoders share the tiles.
package prefetch

import (
	"cmp"
	"container/heap"
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Store holds the decoded part of one plan. Its zero value is not usable.
type Store struct {
	plan        *plan.Plan
	threadCount int
	tiles       []tile

	mu          sync.Mutex
	changed     sync.Cond
	region      image.Rectangle       // the part of the plan that will be read
	queues      [ownerCount]tileQueue // unfinished tiles that are not being decoded
	activeTiles []*tile               // tiles that are being decoded
	strips      []*strip
	hostBytes   int // in strips in main memory
	hostBudget  int
	cursors     []*Cursor
	openedEnd   int // the bottom row of the last cursor
	err         error

	deviceState
}

// New returns a store for p that decodes on up to threadCount goroutines.
// Narrow must be called before Open.
func New(p *plan.Plan, threadCount int) *Store {
	s := &Store{
		plan:        p,
		threadCount: threadCount,
		tiles:       make([]tile, len(p.Tiles)),
		region:      p.GetFullBounds(),
		hostBudget:  min(threadCount*prefetchBytesPerThread, maxPrefetchBytes),
	}
	s.changed.L = &s.mu
	budget := newDecoderBudget(p.Tiles)
	for i := range p.Tiles {
		t := &p.Tiles[i]
		s.tiles[i] = tile{Tile: t, budget: budget, index: i, decoderRow: t.Bounds.Min.Y, storedEnd: t.Bounds.Min.Y}
	}
	return s
}

// Narrow sets the region of the plan that will be read. Tiles outside it are not decoded.
func (s *Store) Narrow(region image.Rectangle) {
	s.region, s.openedEnd, s.queues[ownerCPU] = region, region.Min.Y, nil
	for i := range s.tiles {
		if t := &s.tiles[i]; t.Bounds.Overlaps(region) {
			s.enqueueTile(t)
		}
	}
}

// Plan returns the plan that was passed to New, or the result of ResolvePlan.
func (s *Store) Plan() *plan.Plan { return s.plan }

// Size returns the size of the region.
func (s *Store) Size() image.Point { return s.region.Size() }

// Close frees all strips and decoders. No cursor may be open.
func (s *Store) Close() {
	for i := range s.tiles {
		s.tiles[i].closeDecoder()
	}
	s.freeStripsAbove(math.MaxInt)
}

// decodeUntil waits until isDone, and if mayDecode decodes meanwhile. The caller holds mu.
func (s *Store) decodeUntil(ctx context.Context, mayDecode bool, isDone func() bool) error {
	for s.err == nil && ctx.Err() == nil && !isDone() {
		var t *tile
		if mayDecode {
			t = s.takeCPUTile()
		}
		if t == nil {
			s.waitForChange(ctx)
			continue
		}
		device := s.device
		s.mu.Unlock()
		decoded, err := t.decodeStrip(s.plan, s.region)
		if err == nil && device != nil {
			decoded.moveToDevice(device)
		}
		s.mu.Lock()
		if err != nil {
			s.setError(err)
			break
		}
		s.addStrip(t, decoded)
		s.returnTile(t)
	}
	return cmp.Or(s.err, ctx.Err())
}

func (s *Store) takeCPUTile() *tile {
	t := s.takeTile(ownerCPU)
	if t == nil && (s.hasIdleThread() || s.isWaitingForDevice()) {
		if t = s.takeTile(ownerNone); t != nil {
			t.owner = ownerCPU
			s.changed.Broadcast() // the device may take the next one now
		}
	}
	return t
}

// takeTile activates the first tile in the queue of owner, or returns nil if there is none that may advance.
func (s *Store) takeTile(owner tileOwner) *tile {
	queue := &s.queues[owner]
	if len(*queue) == 0 || !s.mayAdvance((*queue)[0]) {
		return nil
	}
	t := heap.Pop(queue).(*tile)
	s.activeTiles = append(s.activeTiles, t)
	return t
}

// returnTile reverses takeTile.
func (s *Store) returnTile(t *tile) {
	s.activeTiles = slices.DeleteFunc(s.activeTiles, func(other *tile) bool { return other == t })
	s.enqueueTile(t)
}

func (s *Store) enqueueTile(t *tile) {
	if !t.isFinished {
		// The last row waits even for a tile that has only its checksums left to verify.
		t.dueRow = min(max(t.storedEnd, s.region.Min.Y), s.region.Max.Y-1)
		heap.Push(&s.queues[t.owner], t)
	}
	s.changed.Broadcast()
}

func (s *Store) waitForChange(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changed.Broadcast()
	})()
	s.changed.Wait()
}

func (s *Store) setError(err error) {
	s.err = cmp.Or(s.err, err)
	s.changed.Broadcast()
}

// addStrip stores a strip of t, and returns the bytes of main memory that it retains.
func (s *Store) addStrip(t *tile, decoded *strip) (hostBytes int) {
	if t.AssumesNoOverhang && decoded.hasOverhang(s.plan) {
		s.setError(message.OverhangFound.NewForPath(t.File.Path))
	}
	t.storedEnd = max(t.storedEnd, decoded.getBottom())
	if t.owner == ownerCPU && len(decoded.rows) > 0 && t.budget.isExceeded() { // with no rows, it is still skipping stored ones
		t.closeDecoder()
	}
	if decoded.visibleBounds.Empty() {
		decoded.freePixels()
		return 0
	}
	s.strips = append(s.strips, decoded)
	s.hostBytes += decoded.getHostBytes()
	return decoded.getHostBytes()
}

// findFirstPendingRow returns the first row that some tile has yet to decode, or math.MaxInt.
func (s *Store) findFirstPendingRow() int {
	row := math.MaxInt
	for _, queue := range s.queues {
		row = min(row, queue.getFirstDueRow())
	}
	for _, t := range s.activeTiles {
		row = min(row, t.dueRow)
	}
	return row
}

func (s *Store) isFullyDecoded() bool { return s.findFirstPendingRow() == math.MaxInt }

// findOldestCursor returns the open cursor with the lowest row index, or nil.
func (s *Store) findOldestCursor() *Cursor {
	if len(s.cursors) == 0 {
		return nil
	}
	return slices.MinFunc(s.cursors, func(a, b *Cursor) int { return a.fetchedStart - b.fetchedStart })
}

// freeConsumedStrips frees the strips that no open or future cursor can read.
func (s *Store) freeConsumedStrips() {
	row := s.openedEnd - raster.Overlap
	if oldest := s.findOldestCursor(); oldest != nil {
		row = min(row, oldest.fetchedStart)
	}
	s.freeStripsAbove(row)
	s.changed.Broadcast()
}

func (s *Store) freeStripsAbove(row int) {
	s.strips = slices.DeleteFunc(s.strips, func(stored *strip) bool {
		if stored.visibleBounds.Max.Y > row {
			return false
		}
		s.hostBytes -= stored.getHostBytes()
		stored.freePixels()
		return true
	})
}

// tileQueue is a min-heap by dueRow.
type tileQueue []*tile

func (q *tileQueue) Len() int           { return len(*q) }
func (q *tileQueue) Less(i, j int) bool { return (*q)[i].dueRow < (*q)[j].dueRow }
func (q *tileQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *tileQueue) Push(t any)         { *q = append(*q, t.(*tile)) }

func (q *tileQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (q *tileQueue) getFirstDueRow() int {
	if len(*q) == 0 {
		return math.MaxInt
	}
	return (*q)[0].dueRow
}
