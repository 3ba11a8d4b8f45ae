package gpu

import (
	"context"
	"image"

	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/kernels"
)

// A bandRenderer produces the rows of one band on the device.
type bandRenderer interface {
	// renderRows writes the next rowCount rows to canvas in full, and waits for the stream.
	renderRows(c *streamContext, canvas kernels.Pointer, rowCount int) error

	// Close is idempotent.
	Close()
}

// A source is a png.Compressor: the PNG encoder compresses its bands
// on the device, and any other consumer downloads them.
type source struct {
	*session
	size        image.Point
	newRenderer func(ctx context.Context, top, bottom int) bandRenderer
}

func (s *source) Size() image.Point { return s.size }

func (s *source) Open(ctx context.Context, top, bottom int) raster.Band {
	return &band{bandRenderer: s.newRenderer(ctx, top, bottom), source: s, remainingRows: bottom - top}
}

// render renders the next rowCount rows, and passes their canvas to use.
func (s *source) render(renderer bandRenderer, rowCount int, use func(c *streamContext, canvas kernels.Pointer) error) error {
	return s.useContext(roleRender, func(c *streamContext) error {
		c.getStaging(s.limits.StagingBytes)
		canvas := c.getBuffer(bufferCanvas, 4*s.size.X*rowCount)
		if err := renderer.renderRows(c, canvas, rowCount); err != nil {
			return err
		}
		return use(c, canvas)
	})
}

// getBandHeight caps the rows of a narrow image, since each row has its own segments.
func (s *source) getBandHeight() int { return min(max(s.limits.BandPixels/s.size.X, 2), 4096) }

// Compress delivers each band as one segment per pinned page, so that pinned memory follows the compressed size.
func (s *source) Compress(ctx context.Context, pipeline raster.Pipeline, channelCount int, deliver func(png.Segment) error) error {
	if err := s.waitUntilOpen(); err != nil {
		return err
	}
	work := func(opened raster.Band, top, bottom int, _ []png.Segment) (segments []png.Segment, err error) {
		err = s.render(opened.(*band), bottom-top, func(c *streamContext, canvas kernels.Pointer) error {
			opened.Close() // early, to free its strips for the decoders
			segments, err = c.compressBand(canvas, kernels.Band{Width: s.size.X, RowCount: bottom - top, ChannelCount: channelCount}, s.getPageSize())
			return err
		})
		return segments, err
	}
	deliverPages := func(segments []png.Segment) error {
		for _, segment := range segments {
			if err := deliver(segment); err != nil {
				return err
			}
			s.mu.Lock()
			s.freePages = append(s.freePages, segment.Data)
			s.mu.Unlock()
		}
		return nil
	}
	pipeline.Threads = s.limits.BandCount
	return raster.Run(ctx, pipeline, s, s.getBandHeight(), func() raster.Work[[]png.Segment] { return work }, deliverPages)
}

func (s *source) getPageSize() int { return alignUp(s.limits.StagingBytes, kernels.CRCBytesPerThread) }

// A band is a raster.Band that downloads a few rows at a time.
type band struct {
	bandRenderer
	source        *source
	remainingRows int            // not yet rendered
	unread        []raster.Pixel // downloaded rows
	buffer        []raster.Pixel
}

func (b *band) Read(dst []raster.Pixel) (raster.Span, error) {
	if len(b.unread) == 0 {
		if err := b.downloadRows(); err != nil {
			return raster.Span{}, err
		}
	}
	span := raster.FindVisibleSpan(b.unread[:len(dst)])
	copy(dst[span.From:], b.unread[span.From:span.To])
	b.unread = b.unread[len(dst):]
	return span, nil
}

func (b *band) downloadRows() error {
	if err := b.source.waitUntilOpen(); err != nil {
		return err
	}
	width := b.source.size.X
	rowCount := min(b.remainingRows, max(b.source.limits.StagingBytes/4/width, 1))
	if b.buffer == nil {
		b.buffer = make([]raster.Pixel, width*rowCount)
	}
	b.unread, b.remainingRows = b.buffer[:width*rowCount], b.remainingRows-rowCount
	return b.source.render(b, rowCount, func(c *streamContext, canvas kernels.Pointer) error {
		return c.downloadAndWait(raster.Bytes(b.unread), canvas)
	})
}
