// Package strips buffers an image a few hundred rows at a time, and appends its rectangles
// to many files, for the writers of tiled formats. The threads fill one strip while they
// encode the previous one, so at most two exist.
package strips

import (
	"context"
	"image"
	"slices"

	"golang.org/x/sync/errgroup"

	"diamondmerge/engine/internal/raster"
)

const (
	// MaxHeight is the height of a strip, up to a width of 250,000 pixels.
	MaxHeight = 256

	// maxStripPixels keeps the heap below its soft limit, above which the collector runs continuously.
	maxStripPixels = MaxHeight * 250_000

	// maxDoubleBufferedWidth is the width past which memory allows only one strip at a time.
	maxDoubleBufferedWidth = 100_000
)

// GetHeight returns the height of the strips of an image: a power of two, and at least 64 up to raster.MaxSide.
func GetHeight(width int) int {
	height := MaxHeight
	for height*width > maxStripPixels {
		height /= 2
	}
	return height
}

// A Strip is a range of whole rows of an image.
type Strip struct {
	Bounds image.Rectangle // in the image
	spans  []raster.Span
	pixels []raster.Pixel // set within the spans
}

// Walk reads src a strip at a time, and visits each in order. No strip crosses a multiple of period.
func Walk(ctx context.Context, p raster.Pipeline, src raster.Source, period int, visit func(*Strip) error) error {
	size := src.Size()
	height, count := min(GetHeight(size.X), period, size.Y), 2
	if size.X > maxDoubleBufferedWidth || height == size.Y {
		count = 1
	}
	free, filled := make(chan *Strip, count), make(chan *Strip, count)
	for range count {
		free <- &Strip{spans: make([]raster.Span, height), pixels: make([]raster.Pixel, height*size.X)}
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(filled)
		for top := 0; top < size.Y; {
			var s *Strip
			select {
			case s = <-free:
			case <-ctx.Done():
				return ctx.Err()
			}
			s.Bounds = image.Rect(0, top, size.X, top+min(height, period-top%period, size.Y-top))
			if err := s.fill(ctx, p.Threads, src); err != nil {
				return err
			}
			top = s.Bounds.Max.Y
			filled <- s
		}
		return nil
	})
	group.Go(func() error {
		for s := range filled {
			if err := visit(s); err != nil {
				return err
			}
			if p.Progress != nil {
				p.Progress(float64(s.Bounds.Max.Y) / float64(size.Y))
			}
			free <- s
		}
		return nil
	})
	return group.Wait()
}

func (s *Strip) fill(ctx context.Context, threadCount int, src raster.Source) error {
	const bandsPerThread, bandPixels = 2, 1 << 19
	width := s.Bounds.Dx()
	height := max(1, min(MaxHeight/(bandsPerThread*threadCount), bandPixels/width))
	work := func(band raster.Band, top, bottom int, none struct{}) (_ struct{}, err error) {
		for y := top; y < bottom && err == nil; y++ {
			s.spans[y], err = band.Read(s.pixels[y*width:][:width])
		}
		return none, err
	}
	return raster.Run(ctx, raster.Pipeline{Threads: threadCount}, rowRangeSource{src, s.Bounds}, height,
		func() raster.Work[struct{}] { return work }, func(struct{}) error { return nil })
}

// A rowRangeSource is a range of rows of a source.
type rowRangeSource struct {
	src    raster.Source
	bounds image.Rectangle
}

func (w rowRangeSource) Size() image.Point { return w.bounds.Size() }

func (w rowRangeSource) Open(ctx context.Context, top, bottom int) raster.Band {
	return w.src.Open(ctx, w.bounds.Min.Y+top, w.bounds.Min.Y+bottom)
}

// GetRow returns what may be visible of the image's row y within some columns.
// Rows outside the strip count as transparent.
func (s *Strip) GetRow(y int, columns raster.Span) (raster.Span, []raster.Pixel) {
	if y < s.Bounds.Min.Y || y >= s.Bounds.Max.Y {
		return raster.Span{}, nil
	}
	y -= s.Bounds.Min.Y
	span := s.spans[y].Intersect(columns)
	return span, s.pixels[y*s.Bounds.Dx():][span.From:span.To]
}

// FindVisiblePixel finds a pixel in r that is not transparent.
func (s *Strip) FindVisiblePixel(r image.Rectangle) (position image.Point, found bool) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		span, pixels := s.GetRow(y, raster.Columns(r))
		if x := slices.IndexFunc(pixels, func(p raster.Pixel) bool { return p != 0 }); x >= 0 {
			return image.Pt(span.From+x, y), true
		}
	}
	return image.Point{}, false
}

// Read puts the pixels that start at a point of the image in dst, as raster.Band does.
func (s *Strip) Read(dst []raster.Pixel, position image.Point) raster.Span {
	span, pixels := s.GetRow(position.Y, raster.Span{From: position.X, To: position.X + len(dst)})
	if span.Empty() {
		return span
	}
	copy(dst[span.From-position.X:], pixels)
	return span.Shift(-position.X)
}

// NewRowReader reads the part of the image that starts at a corner.
func (s *Strip) NewRowReader(corner image.Point) RowReader {
	return func(dst []raster.Pixel, y int) raster.Span { return s.Read(dst, image.Pt(corner.X, corner.Y+y)) }
}
