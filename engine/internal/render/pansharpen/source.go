package pansharpen

import (
	"context"
	"sync"

	"diamondmerge/engine/internal/raster"
)

// NewFusedSource returns the source that fuses the inputs on the CPU.
func (in *Inputs) NewFusedSource() raster.Source { return newSource(in, fuseRow) }

// NewEnlargedSource returns a source of the color image, enlarged but not fused, for comparison.
func (in *Inputs) NewEnlargedSource() raster.Source { return newSource(in, interpolateRow) }

// A rowRenderer computes opaque pixels from two enlarged color rows and a gray row.
type rowRenderer func(dst []raster.Pixel, above, below []pixelGroup, weights [2]float32, gray []byte, levels Levels)

type source struct {
	*Inputs
	taps       []groupTaps
	renderRow  rowRenderer
	bufferPool sync.Pool
}

func newSource(in *Inputs, renderRow rowRenderer) *source {
	s := &source{Inputs: in, taps: newGroupTaps(in), renderRow: renderRow}
	s.bufferPool.New = func() any {
		newColorRow := func() colorRow {
			return colorRow{make([]byte, in.Plan.Color.GetRowBytes()+paddingBytes), make([]pixelGroup, len(s.taps))}
		}
		buffers := &bandBuffers{above: newColorRow(), below: newColorRow(), grayRow: make([]byte, in.Plan.Gray.GetRowBytes()+paddingBytes)}
		if in.grayAlpha != nil {
			buffers.grayAlphaRow = make([]raster.Pixel, in.Plan.Gray.Size.X)
		}
		return buffers
	}
	return s
}

type colorRow struct {
	stored   []byte
	enlarged []pixelGroup
}

type bandBuffers struct {
	above, below colorRow // the last two rows read
	grayRow      []byte
	grayAlphaRow []raster.Pixel
}

func (s *source) Open(ctx context.Context, top, bottom int) raster.Band {
	return s.openBand(ctx, top, bottom)
}

func (s *source) openBand(ctx context.Context, top, bottom int) *band {
	b := &band{source: s, bandBuffers: s.bufferPool.Get().(*bandBuffers), y: top}
	b.nextColorRow, _ = s.GetColorRows(top, bottom)
	b.color, b.gray = s.OpenCursors(ctx, top, bottom)
	if s.grayAlpha != nil {
		b.grayAlpha = s.grayAlpha.Open(ctx, s.Region.Min.Y+top, s.Region.Min.Y+bottom)
	}
	return b
}

type band struct {
	source *source
	*bandBuffers
	color, gray, grayAlpha Cursor
	y                      int
	nextColorRow           int
}

func (b *band) Read(dst []raster.Pixel) (raster.Span, error) {
	s, p := b.source, b.source.Plan
	rowTap := s.GetRowTap(b.y)
	b.y++
	if err := b.readInputRows(int(rowTap.First) + 1); err != nil {
		return raster.Span{}, err
	}
	dst, gray := dst[:s.Size().X], b.grayRow[p.Gray.GetPixelBytes()*s.Region.Min.X:]
	s.renderRow(dst, b.above.enlarged, b.below.enlarged, rowTap.Weights, gray, p.GetLevels())
	if p.Color.HasAlpha {
		b.applyColorAlpha(dst, rowTap.Weights, gray)
	}
	if p.Gray.HasAlpha {
		limitAlpha(dst, b.grayAlphaRow[s.Region.Min.X:])
	}
	return raster.Span{To: len(dst)}, nil
}

// readInputRows reads the next gray row, and the color rows up to lastColorRow.
func (b *band) readInputRows(lastColorRow int) error {
	p := b.source.Plan
	for ; b.nextColorRow <= lastColorRow; b.nextColorRow++ {
		b.above, b.below = b.below, b.above
		if b.nextColorRow == p.Color.Size.Y {
			continue // past the last row, below has weight 0
		}
		if err := b.color.Read(b.below.stored[:p.Color.GetRowBytes()]); err != nil {
			return err
		}
		enlargeRow(b.below.enlarged, b.source.taps, b.below.stored, p.Color.GetPixelBytes())
	}
	if b.grayAlpha != nil {
		if err := b.grayAlpha.Read(raster.Bytes(b.grayAlphaRow)); err != nil {
			return err
		}
	}
	return b.gray.Read(b.grayRow[:p.Gray.GetRowBytes()])
}

func (b *band) Close() {
	b.color.Close()
	b.gray.Close()
	if b.grayAlpha != nil {
		b.grayAlpha.Close()
	}
	b.source.bufferPool.Put(b.bandBuffers)
}
