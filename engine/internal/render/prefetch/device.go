package prefetch

import (
	"context"
	"image"
	"math"
	"sync"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// A Device holds strips in GPU memory. It is safe for concurrent use.
type Device interface {
	// UploadPixels copies pixels to a new allocation, and reports false if memory is exhausted.
	UploadPixels(pixels []raster.Pixel) (address uint64, ok bool)
	FreePixels(address uint64)

	// GetMemoryUsage returns the allocated bytes, and the budget up to which tiles are prefetched.
	GetMemoryUsage() (used, budget int)

	// GetIOThreadCount returns how many cores the reading and writing of files needs to keep it busy.
	GetIOThreadCount() int
}

// A BatchDecoder decodes the next slice of several tiles at once, on a Device.
type BatchDecoder interface {
	// GetBatchLimits returns the maximum tile count of a batch, and the maximum bytes of a slice's pixels.
	GetBatchLimits() (tileCount, sliceBytes int)

	// DecodeBatch updates each tile. An error is a fault of the device, never of a tile.
	DecodeBatch(tiles []*DeviceTile) error
}

// deviceState is the part of a Store that only the GPU backend uses.
type deviceState struct {
	hasDecoderThreads   bool   // cursors only wait
	device              Device // nil until it has started
	deviceTileCapacity  int    // how many tiles it decodes concurrently
	deviceTileCount     int    // how many unfinished tiles it owns
	reservedDeviceBytes int    // for the slices being decoded
}

// hasIdleThread reports whether the next tile belongs to the CPU. A thread finishes one tile
// sooner than a device does, so each has one, apart from the threads that the device needs.
func (s *Store) hasIdleThread() bool {
	busyCount := len(s.queues[ownerCPU])
	for _, t := range s.activeTiles {
		if t.owner == ownerCPU {
			busyCount++
		}
	}
	if s.device != nil {
		busyCount += s.device.GetIOThreadCount()
	}
	return busyCount < s.threadCount
}

// isWaitingForDevice reports whether the next tile is due soon and the device has no capacity for it.
func (s *Store) isWaitingForDevice() bool {
	return s.deviceTileCount >= s.deviceTileCapacity && s.isDueSoon(s.queues[ownerNone].getFirstDueRow())
}

// StartPrefetch decodes in the background until stop is called: on the store's CPU threads at once,
// and also on the device when openDevice has returned. No survey may follow.
func (s *Store) StartPrefetch(ctx context.Context, openDevice func() (Device, []BatchDecoder, error), isDeviceReady bool) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.hasDecoderThreads, s.hostBudget = true, min(s.hostBudget, deviceStartupBytes)
	tiles := s.queues[ownerCPU]
	s.queues[ownerCPU] = nil
	for _, t := range tiles {
		if t.decoder == nil && IsStreamable(s.plan, t.Tile) {
			t.owner = ownerNone
		}
		s.enqueueTile(t)
	}

	var group sync.WaitGroup
	attachDevice := func() {
		device, decoders, err := openDevice()
		s.mu.Lock()
		defer s.mu.Unlock()
		if err != nil {
			s.setError(err)
			return
		}
		s.device = device
		for _, decoder := range decoders {
			tileCount, _ := decoder.GetBatchLimits()
			s.deviceTileCapacity += tileCount
			group.Go(func() { s.runBatchDecoder(ctx, decoder) })
		}
		s.changed.Broadcast()
	}
	if isDeviceReady {
		attachDevice()
	} else {
		group.Go(attachDevice)
	}
	for range s.threadCount {
		group.Go(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			_ = s.decodeUntil(ctx, true, s.isFullyDecoded) // cursors report the error
		})
	}
	return func() {
		cancel()
		group.Wait()
	}
}

// IsStreamable reports, without I/O or side effects, whether a BatchDecoder might be able to decode t.
func IsStreamable(p *plan.Plan, t *plan.Tile) bool {
	decoder := wrapFileDecoder(registry.NewDecoder(t.File), p, t)
	defer decoder.Close()
	_, ok := decoder.(codec.ScanlineStreamer)
	return ok && t.File.Depth == 8 && !t.File.Gray
}

func (s *Store) runBatchDecoder(ctx context.Context, decoder BatchDecoder) {
	maxTileCount, sliceBytes := decoder.GetBatchLimits()
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.err == nil && ctx.Err() == nil && !s.isFullyDecoded() {
		var batch []*DeviceTile
		for len(batch) < maxTileCount {
			t := s.takeDeviceTile()
			if t == nil {
				break
			}
			batch = append(batch, t)
			t.reservedBytes = min(sliceBytes, sliceBytes/8+2*t.lastStripBytes)
			s.reservedDeviceBytes += t.reservedBytes
		}
		if len(batch) == 0 {
			s.waitForChange(ctx)
			continue
		}
		s.changed.Broadcast() // the device may be saturated now
		s.mu.Unlock()
		err := decoder.DecodeBatch(batch)
		s.mu.Lock()
		if err != nil {
			s.setError(err)
			return
		}
		for _, t := range batch {
			s.reservedDeviceBytes -= t.reservedBytes
			s.returnDeviceTile(t)
		}
	}
}

func (s *Store) takeDeviceTile() *DeviceTile {
	owner := ownerDevice
	if s.queues[ownerNone].getFirstDueRow() < s.queues[ownerDevice].getFirstDueRow() && !s.hasIdleThread() {
		owner = ownerNone
	}
	t := s.takeTile(owner)
	if t == nil {
		return nil
	}
	if owner == ownerNone {
		t.setDecoder(registry.NewDecoder(t.File))
		t.owner, t.deviceTile = ownerDevice, &DeviceTile{
			Decoder: t.decoder.(codec.ScanlineStreamer), Size: t.Bounds.Size(), FileBytes: t.File.Bytes,
			RowCount: min(t.Bounds.Max.Y, s.region.Max.Y) - t.Bounds.Min.Y, store: s, tile: t, lastStripBytes: math.MaxInt32,
		}
		s.deviceTileCount++
	}
	return t.deviceTile
}

func (s *Store) returnDeviceTile(d *DeviceTile) {
	t := d.tile
	if d.strip != nil && d.Status != TileRejected {
		s.addStrip(t, d.strip)
	}
	d.strip = nil
	if d.Status != TileInProgress {
		t.closeDecoder()
		t.owner, t.deviceTile, t.deviceError, t.isFinished = ownerCPU, nil, d.Err, d.Status == TileFinished
		s.deviceTileCount--
	}
	s.returnTile(t)
}

// TileStatus is the state of a DeviceTile.
type TileStatus int

// The states of a DeviceTile.
const (
	TileInProgress TileStatus = iota
	TileFinished              // RowCount rows are decoded and verified
	TileRejected              // the CPU decodes the rows that earlier slices have not supplied
)

// A DeviceTile is a tile that belongs to the batch decoders.
type DeviceTile struct {
	Decoder   codec.ScanlineStreamer
	Size      image.Point
	FileBytes int64
	RowCount  int // how many rows are needed

	// A BatchDecoder sets these.
	State  any // its own, between batches
	Status TileStatus
	Err    error // with TileRejected: the job fails with this if the CPU finds no defect in the file

	store *Store
	tile  *tile
	strip *strip

	// The size of a slice is known only after decoding, so the budget reserves a prediction.
	lastStripBytes, reservedBytes int
}

// AddRows records the tile's next rows, given their visible spans in the tile's columns, once per
// batch. It narrows each span in place to the pixels that are needed, and returns their total.
func (d *DeviceTile) AddRows(spans []raster.Span) (pixelCount int) {
	t, region := d.tile, d.store.region
	d.strip = &strip{tileIndex: t.index, top: max(t.decoderRow, t.storedEnd, region.Min.Y), rows: make([]packedRow, 0, len(spans))}
	for i, span := range spans {
		y := t.decoderRow + i
		spans[i] = raster.Span{}
		if y < d.strip.top || y >= region.Max.Y {
			continue
		}
		span = span.Shift(t.Bounds.Min.X).Intersect(raster.Columns(region)).Intersect(d.store.plan.GetDrawnSpan(t.Tile, y))
		d.strip.addRow(span, span)
		spans[i] = span.Shift(-t.Bounds.Min.X)
	}
	t.decoderRow += len(spans)
	d.lastStripBytes = 4 * d.strip.pixelCount
	return d.strip.pixelCount
}

// SetAddress passes ownership of the allocation in which the pixels of AddRows are packed.
func (d *DeviceTile) SetAddress(address uint64) {
	d.strip.device, d.strip.address = d.store.device, address
}
