package pansharpen

import (
	"context"
	"slices"
	"sync"
	"unsafe"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
)

const (
	ringBufferBytes = 64 << 20

	// maxOverlapRows is how many rows at the end of a cursor the next one may read again: the
	// overlap of two bands, and the two color rows that a row is interpolated from.
	maxOverlapRows = raster.Overlap + 2
)

// A ringBuffer is the rowProvider of an encoded image. The file is one serial stream,
// so one goroutine decodes it, up to slotCount rows ahead of the slowest cursor.
type ringBuffer struct {
	rowBytes  int
	slotCount int
	data      []byte // row y is in slot y % slotCount
	decoding  sync.WaitGroup

	mu           sync.Mutex
	stateChanged sync.Cond
	decodedRows  int
	minFutureRow int // the first row that a cursor yet to be opened may read
	cursors      []*ringCursor
	err          error
}

func newRingBuffer(in *Input, top, bottom, maxBytes int) *ringBuffer {
	r := &ringBuffer{rowBytes: in.GetRowBytes(), minFutureRow: top}
	r.slotCount = min(max(maxBytes/r.rowBytes, 2*maxOverlapRows), bottom-top)
	r.data = make([]byte, r.slotCount*r.rowBytes)
	r.stateChanged.L = &r.mu
	r.decoding.Go(func() {
		if err := r.decodeRows(in, bottom); err != nil {
			r.updateState(func() { r.err = err })
		}
	})
	return r
}

func (r *ringBuffer) decodeRows(in *Input, bottom int) error {
	decoder := registry.NewDecoder(in.TileRef)
	defer decoder.Close()
	readRow := readColorRow
	if in.Role == grayRole {
		readRow = readGrayRow
	}
	for y := range bottom {
		if err := r.waitUntil(context.Background(), func() bool { return y < r.findOldestRow()+r.slotCount }); err != nil {
			return err
		}
		if err := readRow(decoder, r.getRow(y)); err != nil {
			return err
		}
		// The last row is published only after the file's checksums are verified.
		if y == bottom-1 {
			if err := decoder.Finish(); err != nil {
				return err
			}
		}
		r.updateState(func() { r.decodedRows++ })
	}
	return nil
}

func readGrayRow(decoder codec.Decoder, dst []byte) error {
	return decoder.ReadGray(castBytes[uint16](dst))
}

func readColorRow(decoder codec.Decoder, dst []byte) error {
	row := castBytes[raster.Pixel](dst)
	span, err := decoder.Read(row)
	copy(row[span.From:], row[:span.Len()])
	span.ClearOutside(row)
	return err
}

func castBytes[T uint16 | uint32](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(T(0))))
}

func (r *ringBuffer) getRow(y int) []byte { return r.data[y%r.slotCount*r.rowBytes:][:r.rowBytes] }

// findOldestRow returns the first row that is still needed. The caller holds mu.
func (r *ringBuffer) findOldestRow() int {
	oldest := r.minFutureRow
	for _, c := range r.cursors {
		oldest = min(oldest, c.y)
	}
	return oldest
}

func (r *ringBuffer) updateState(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.stateChanged.Broadcast()
}

func (r *ringBuffer) waitUntil(ctx context.Context, isReady func() bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.err == nil && ctx.Err() == nil && !isReady() {
		r.stateChanged.Wait()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.err
}

func (r *ringBuffer) Open(ctx context.Context, top, bottom int) Cursor {
	c := &ringCursor{ringBuffer: r, ctx: ctx, y: top}
	c.stopWatching = context.AfterFunc(ctx, func() { r.updateState(func() {}) })
	r.updateState(func() {
		r.cursors = append(r.cursors, c)
		r.minFutureRow = max(r.minFutureRow, bottom-maxOverlapRows)
	})
	return c
}

func (r *ringBuffer) Close() {
	r.updateState(func() { r.err = context.Canceled })
	r.decoding.Wait()
}

type ringCursor struct {
	ringBuffer   *ringBuffer
	ctx          context.Context
	stopWatching func() bool
	y            int
}

func (c *ringCursor) Read(dst []byte) error {
	r := c.ringBuffer
	for row := range slices.Chunk(dst, r.rowBytes) {
		if err := r.waitUntil(c.ctx, func() bool { return r.decodedRows > c.y }); err != nil {
			return err
		}
		copy(row, r.getRow(c.y))
		r.updateState(func() { c.y++ })
	}
	return nil
}

func (c *ringCursor) Close() {
	c.stopWatching()
	r := c.ringBuffer
	r.updateState(func() {
		r.cursors = slices.DeleteFunc(r.cursors, func(other *ringCursor) bool { return other == c })
	})
}
