package png

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"runtime"
	"sync"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/zlib/adler"
	"diamondmerge/engine/internal/codec/zlib/deflate"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/raster/strips"
)

// bandPixels is large enough to amortize filter selection, and small enough
// that a small image is still divided among the threads.
const bandPixels = 1 << 20

func countChannels(options codec.EncodeOptions) int {
	if options.Opaque {
		return 3
	}
	return 4
}

// A Compressor is a source that compresses its own rows, such as one whose rows are in GPU memory.
type Compressor interface {
	raster.Source

	// Compress delivers a Segment for each band, in order.
	Compress(ctx context.Context, p raster.Pipeline, channels int, deliver func(Segment) error) error
}

// Write writes all of src to w.
func Write(ctx context.Context, p raster.Pipeline, src raster.Source, options codec.EncodeOptions, w io.Writer) error {
	return NewStream(src.Size(), options).Append(ctx, p, src, w)
}

// A Stream is a PNG that is written incrementally.
type Stream struct {
	size           image.Point
	options        codec.EncodeOptions
	metadataChunks []byte
	writtenRows    int    // rows
	sum            uint32 // their Adler-32
}

// NewStream returns a stream for an image of the given size.
func NewStream(size image.Point, options codec.EncodeOptions) *Stream {
	return &Stream{size: size, options: options, metadataChunks: encodeMetadata(options.Metadata), sum: adler.Initial}
}

// newStreamFactory compresses the ICC profile once for all streams.
func newStreamFactory(options codec.EncodeOptions) codec.StreamFactory {
	prototype := NewStream(image.Point{}, options)
	return func(size image.Point) strips.Stream {
		stream := *prototype
		stream.size = size
		return &stream
	}
}

// Append writes the image's next rows, which are all of src. The first call
// also writes the file's header, and the last its trailer.
func (s *Stream) Append(ctx context.Context, p raster.Pipeline, src raster.Source, w io.Writer) error {
	var framing []byte // pending bytes that precede the next segment
	if s.writtenRows == 0 {
		framing = s.encodeHeader()
	}
	channels := countChannels(s.options)
	deliver := func(segment Segment) error {
		if _, err := w.Write(append(binary.BigEndian.AppendUint32(framing, uint32(len(segment.Data))), "IDAT"...)); err != nil {
			return err
		}
		framing = binary.BigEndian.AppendUint32(framing[:0], segment.CRC)
		s.writtenRows += segment.Rows
		s.sum = adler.Combine(s.sum, segment.Adler, int64(segment.Rows)*int64(1+channels*s.size.X))
		_, err := w.Write(segment.Data)
		return err
	}

	segmentSource, ok := src.(Compressor)
	if !ok {
		segmentSource = cpuCompressor{src}
	}
	if err := segmentSource.Compress(ctx, p, channels, deliver); err != nil {
		return err
	}
	if s.writtenRows == s.size.Y {
		framing = appendChunk(framing, "IDAT", deflate.AppendZlibTrailer(nil, s.sum))
		framing = appendChunk(framing, "IEND", nil)
	}
	_, err := w.Write(framing)
	return err
}

func (s *Stream) encodeHeader() []byte {
	const depth = 8
	colorType := byte(rgba)
	if s.options.Opaque {
		colorType = rgb
	}
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(s.size.X)), uint32(s.size.Y))
	header := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(size, depth, colorType, 0, 0, 0))
	return appendChunk(append(header, s.metadataChunks...), "IDAT", []byte(deflate.ZlibHeader))
}

func appendChunk(dst []byte, chunkType string, data []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(data)))
	start := len(dst)
	dst = append(append(dst, chunkType...), data...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// cpuCompressor implements Compressor for any source.
type cpuCompressor struct{ raster.Source }

func (src cpuCompressor) Compress(ctx context.Context, p raster.Pipeline, channels int, deliver func(Segment) error) error {
	width, pooled := src.Size().X, segmentPool.Get().(*Segment)
	defer segmentPool.Put(pooled)
	work := func(band raster.Band, top, bottom int, reusable Segment) (Segment, error) {
		// With every core compressing, the goroutine that writes the previous band would otherwise
		// run only when the pipeline is full, and the workers would then wait for it.
		// A small image never fills the pipeline, and yielding would only delay it.
		if p.Threads > 1 && reusable.Data != nil {
			runtime.Gosched()
		}
		c := compressorPool.Get().(*compressor)
		defer compressorPool.Put(c)
		if top == 0 {
			reusable = *pooled
		}
		return c.compress(band, width, bottom-top, channels, reusable)
	}
	return raster.Run(ctx, p, src, max(bandPixels/width, 4), func() raster.Work[Segment] { return work }, func(segment Segment) error {
		*pooled = segment
		return deliver(segment)
	})
}

// segmentPool passes the memory of an image's last segment to the first band of another.
var segmentPool = sync.Pool{New: func() any { return new(Segment) }}
