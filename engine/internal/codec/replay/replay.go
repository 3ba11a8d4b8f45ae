// Package replay keeps the pixels of the tiles that layout inference has decoded,
// so that the merge that follows need not decode them again.
package replay

import (
	"cmp"
	"io/fs"
	"sync"
	"time"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

const (
	maxTotalPixels = 44 << 20 // the visible pixels of four full-size tiles

	// Chunks have the size of the merge's strips, which then reuse their memory.
	chunkRows, minChunkPixels = 16, 64 << 10

	// expiry frees a recording that no merge has taken.
	expiry = 10 * time.Second
)

// A recording is the visible pixels of each row of an image.
type recording struct {
	rows       []recordedRow
	pixelCount int // allocated, and counted in cache.pixelCount
}

type recordedRow struct {
	span     raster.Span
	pixels   []raster.Pixel
	newChunk *[]raster.Pixel // set if pixels is the start of a chunk
}

// recordingCache holds complete recordings. Its pixelCount includes those in progress.
type recordingCache struct {
	mutex      sync.Mutex
	recordings map[plan.FileVersion]*recording
	pixelCount int
}

var cache = recordingCache{recordings: map[plan.FileVersion]*recording{}}

// reserve adds delta to the pixel count, unless that would exceed maxTotalPixels.
func (c *recordingCache) reserve(delta int) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pixelCount+delta > maxTotalPixels {
		return false
	}
	c.pixelCount += delta
	return true
}

// exchange stores r, which may be nil, and returns the recording that it replaces, or nil.
func (c *recordingCache) exchange(version plan.FileVersion, r *recording) *recording {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	previous := c.recordings[version]
	if delete(c.recordings, version); previous != nil {
		c.pixelCount -= previous.pixelCount
	}
	if r != nil {
		c.recordings[version] = r
	}
	return previous
}

// NewRecordingDecoder returns a decoder of ref that records the image, if it is read to its end and memory allows.
// With hasIdleCore it allocates concurrently: mapping new memory takes a third as long as decoding into it.
func NewRecordingDecoder(ref plan.TileRef, hasIdleCore bool) codec.Decoder {
	const maxPixelsPerFileByte = 16 // a simpler image decodes again as fast as it is recorded and replayed
	if int64(ref.Size.X*ref.Size.Y) > maxPixelsPerFileByte*ref.Bytes {
		return registry.NewDecoder(ref)
	}
	return &recorder{Decoder: registry.NewDecoder(ref), ref: ref, hasIdleCore: hasIdleCore, recording: &recording{rows: make([]recordedRow, 0, ref.Size.Y)}}
}

type recorder struct {
	codec.Decoder
	ref         plan.TileRef
	hasIdleCore bool
	recording   *recording           // nil once stored or abandoned
	free        []raster.Pixel       // the rest of the last chunk
	nextChunk   chan *[]raster.Pixel // nil unless one is being allocated
}

func (r *recorder) Read(dst []raster.Pixel) (raster.Span, error) {
	span, err := r.Decoder.Read(dst)
	if err != nil || r.recording == nil {
		return span, err
	}
	row := recordedRow{span: span}
	if span.Len() > len(r.free) {
		row.newChunk = r.takeChunk()
		if r.free = *row.newChunk; !cache.reserve(len(r.free)) {
			r.abandon()
			return span, nil
		}
		r.recording.pixelCount += len(r.free)
	}
	row.pixels = r.free[:copy(r.free, dst[:span.Len()])]
	r.free, r.recording.rows = r.free[span.Len():], append(r.recording.rows, row)
	if len(r.recording.rows) == r.ref.Size.Y {
		version := r.ref.GetVersion()
		cache.exchange(version, r.recording)
		time.AfterFunc(expiry, func() { cache.exchange(version, nil) })
		r.recording = nil
	}
	return span, nil
}

// takeChunk returns a buffer for more rows.
func (r *recorder) takeChunk() (chunk *[]raster.Pixel) {
	const minConcurrentPixels = 4 << 20
	size := r.ref.Size
	pixelCount := min(size.X*size.Y, max(chunkRows*size.X, minChunkPixels))
	if r.nextChunk != nil {
		chunk = <-r.nextChunk
	} else {
		chunk = raster.GetBuffer(pixelCount)
	}
	if r.hasIdleCore && size.X*size.Y >= minConcurrentPixels {
		r.nextChunk = make(chan *[]raster.Pixel, 1)
		go func() { r.nextChunk <- raster.GetBuffer(pixelCount) }()
	}
	return chunk
}

func (r *recorder) abandon() {
	if r.recording != nil {
		cache.reserve(-r.recording.pixelCount)
		r.recording = nil
	}
}

func (r *recorder) Close() {
	r.abandon()
	r.Decoder.Close()
}

// NewDecoder is registry.NewDecoder, but takes the recording of ref if there is one.
func NewDecoder(ref plan.TileRef) codec.Decoder {
	if r := cache.exchange(ref.GetVersion(), nil); r != nil {
		return &player{Decoder: registry.NewDecoder(ref), file: codec.NewFile(ref), rows: r.rows}
	}
	return registry.NewDecoder(ref)
}

// A player implements Read from a recording, and recycles each chunk after its last row.
type player struct {
	codec.Decoder
	file  codec.File
	rows  []recordedRow // those that are unread
	chunk *[]raster.Pixel
}

func (p *player) Read(dst []raster.Pixel) (raster.Span, error) {
	if len(p.rows) == 0 {
		return raster.Span{}, cmp.Or(p.Finish(), fs.ErrClosed)
	}
	row := p.rows[0]
	if row.newChunk != nil {
		p.recycleChunk()
		p.chunk = row.newChunk
	}
	copy(dst, row.pixels)
	if p.rows[0], p.rows = (recordedRow{}), p.rows[1:]; len(p.rows) == 0 {
		return row.span, p.Finish()
	}
	return row.span, nil
}

func (p *player) Finish() error {
	p.Close()
	return p.file.Check()
}

func (p *player) Close() {
	p.recycleChunk()
	p.rows = nil
	p.Decoder.Close()
}

func (p *player) recycleChunk() {
	if p.chunk != nil {
		raster.PutBuffer(p.chunk)
		p.chunk = nil
	}
}
