package gpu

import (
	"context"
	"unsafe"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/pansharpen"
	"diamondmerge/kernels"
)

// Pansharpen implements job.Backend.
func (b *Backend) Pansharpen(in *pansharpen.Inputs) (src raster.Source, release func()) {
	s := b.newSession()
	columns := make([]pansharpen.Tap, in.Size().X)
	for x := range columns {
		columns[x] = in.GetColumnTap(x)
	}
	newRenderer := func(ctx context.Context, top, bottom int) bandRenderer {
		p := &fusionRenderer{in: in, columns: columns, y: top}
		p.nextColorRow, _ = in.GetColorRows(top, bottom)
		p.color, p.gray = in.OpenCursors(ctx, top, bottom)
		return p
	}
	return &source{session: s, size: in.Size(), newRenderer: newRenderer}, s.close
}

// A fusionRenderer reads rows of both images directly into staging, about
// as many as fit, and launches fuse_pixels on them.
type fusionRenderer struct {
	in          *pansharpen.Inputs
	columns     []pansharpen.Tap
	color, gray pansharpen.Cursor
	y           int

	nextColorRow int
	previousRows []byte // the two before nextColorRow, which the next part may share
}

func (p *fusionRenderer) renderRows(c *streamContext, canvas kernels.Pointer, height int) error {
	plan := p.in.Plan
	partRowCount := max(len(c.staging)/(plan.Gray.GetRowBytes()+plan.Color.GetRowBytes()), 1)
	for y := 0; y < height; y += partRowCount {
		if err := p.renderPart(c, canvas.Add(4*len(p.columns)*y), min(partRowCount, height-y)); err != nil {
			return err
		}
	}
	return nil
}

func (p *fusionRenderer) renderPart(c *streamContext, canvas kernels.Pointer, height int) error {
	plan := p.in.Plan
	from, to := p.in.GetColorRows(p.y, p.y+height)
	rowTaps := make([]pansharpen.Tap, height)
	for i := range rowTaps {
		rowTaps[i] = p.in.GetRowTap(p.y + i)
		rowTaps[i].First -= int32(from)
	}
	p.y += height

	// The arrays are in order of decreasing alignment, after the levels at offset 0.
	const columnsOffset, tapBytes = int(unsafe.Sizeof(pansharpen.Levels{})), int(unsafe.Sizeof(pansharpen.Tap{}))
	rowTapsOffset := columnsOffset + tapBytes*len(p.columns)
	grayOffset := rowTapsOffset + tapBytes*height
	colorOffset := grayOffset + plan.Gray.GetRowBytes()*height
	end := colorOffset + plan.Color.GetRowBytes()*(to-from)

	staging := c.getStaging(end)[:end]
	copy(staging, viewAsBytes([]pansharpen.Levels{plan.GetLevels()}))
	copy(staging[columnsOffset:], viewAsBytes(p.columns))
	copy(staging[rowTapsOffset:], viewAsBytes(rowTaps))
	if err := p.gray.Read(staging[grayOffset:colorOffset]); err != nil {
		return err
	}
	if err := p.readColorRows(staging[colorOffset:], from, to); err != nil {
		return err
	}

	input := c.getBuffer(bufferInput, len(c.staging))
	c.Upload(input, staging)
	part := kernels.Fusion{
		Width: len(p.columns), RowCount: height,
		GrayWidth: plan.Gray.Size.X, ColorWidth: plan.Color.Size.X, PixelBytes: plan.Color.GetPixelBytes(),
		Levels: input, Columns: input.Add(columnsOffset), RowTaps: input.Add(rowTapsOffset),
		Gray:  input.Add(grayOffset + plan.Gray.GetPixelBytes()*p.in.Region.Min.X),
		Color: input.Add(colorOffset),
	}
	c.launchKernels(part.FusePixels(canvas))
	return c.Wait()
}

// readColorRows fills dst with the color rows [from, to).
func (p *fusionRenderer) readColorRows(dst []byte, from, to int) error {
	rowBytes := p.in.Plan.Color.GetRowBytes()
	shared := copy(dst, p.previousRows[len(p.previousRows)-(p.nextColorRow-from)*rowBytes:])
	err := p.color.Read(dst[shared:])
	p.nextColorRow, p.previousRows = to, append(p.previousRows[:0], dst[max(len(dst)-2*rowBytes, 0):]...)
	return err
}

func (p *fusionRenderer) Close() {
	p.color.Close()
	p.gray.Close()
}
