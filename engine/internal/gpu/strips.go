package gpu

import (
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/engine/plan"
	"diamondmerge/kernels"
)

// stripMemory is a prefetch.Device: the device memory of decoded pixels and of open tiles.
type stripMemory struct {
	*deviceAllocator
	session     *session
	budget      int
	uploadSlots chan struct{} // a stream is slow to create, and a device has few queues
}

// openTileDecoding waits for the device, and allocates what the tiles of p need, up to the limits.
func (s *session) openTileDecoding(p *plan.Plan) (prefetch.Device, []prefetch.BatchDecoder, error) {
	if err := s.waitUntilOpen(); err != nil {
		return nil, nil, err
	}
	var maxSlice sliceSizes
	neededBytes, streamableCount := 0, 0
	for i := range p.Tiles {
		t := &p.Tiles[i]
		neededBytes += alignUp(4*t.Bounds.Dx()*t.Bounds.Dy(), allocationAlignment)
		if prefetch.IsStreamable(p, t) {
			geometry := newTileGeometry(t.Bounds.Size(), t.File.Bytes, s.limits)
			neededBytes += geometry.getStateBytes()
			maxSlice = maxSlice.union(geometry.getSliceSizes())
			streamableCount++
		}
	}

	// Fragmentation and the rows that are decoded on demand use what lies beyond the budget.
	size := min(2*neededBytes+allocationAlignment, s.limits.StripBytes)
	memory := &stripMemory{session: s, budget: size - size/8, uploadSlots: make(chan struct{}, s.limits.UploadCount)}
	err := s.useContext(roleUpload, func(c *streamContext) error {
		memory.deviceAllocator = newDeviceAllocator(allocation{c.getBuffer(bufferStrips, size), size})
		return c.Wait()
	})

	decoder := &batchDecoder{memory: memory, maxSlice: maxSlice}
	decoder.batchSize = min(s.limits.BatchSize, (streamableCount+s.limits.DecoderCount-1)/s.limits.DecoderCount)
	var decoders []prefetch.BatchDecoder
	for range min(s.limits.DecoderCount, streamableCount) {
		decoders = append(decoders, decoder)
	}
	return memory, decoders, err
}

func (m *stripMemory) UploadPixels(pixels []raster.Pixel) (address uint64, ok bool) {
	destination, ok := m.allocate(4 * len(pixels))
	if !ok {
		return 0, false
	}
	m.uploadSlots <- struct{}{}
	defer func() { <-m.uploadSlots }()
	err := m.session.useContext(roleUpload, func(c *streamContext) error {
		staging := c.getStaging(max(4*len(pixels), m.session.limits.StagingBytes/4))
		c.Upload(destination, staging[:copy(staging, raster.Bytes(pixels))])
		return c.Wait()
	})
	if err != nil { // the pixels stay in main memory; a lasting fault also fails the band that uses them
		m.free(destination)
	}
	return uint64(destination), err == nil
}

func (m *stripMemory) FreePixels(address uint64) { m.free(kernels.Pointer(address)) }

func (m *stripMemory) GetIOThreadCount() int { return m.session.limits.IOThreadCount }

func (m *stripMemory) GetMemoryUsage() (used, budget int) { return int(m.usedBytes.Load()), m.budget }
