package pansharpen

import (
	"context"

	"diamondmerge/engine/internal/codec"
)

// A rowProvider supplies the rows of one input.
type rowProvider interface {
	// Open starts reading rows [top, bottom) and does not block. Cursors are opened
	// one at a time and in order, and are then read concurrently.
	Open(ctx context.Context, top, bottom int) Cursor

	// Close releases the provider. No cursor may be open.
	Close()
}

// A Cursor reads consecutive rows, for one goroutine.
type Cursor interface {
	// Read fills dst with the next rows, of Input.GetRowBytes each.
	Read(dst []byte) error
	Close()
}

// openProvider returns a provider of rows [top, bottom).
func (in *Input) openProvider(top, bottom int) rowProvider {
	if in.Raw {
		return rawProvider{in}
	}
	return newRingBuffer(in, top, bottom, ringBufferBytes)
}

// A rawProvider gives each cursor its own file handle, because Windows serializes the reads on one handle.
type rawProvider struct{ *Input }

func (p rawProvider) Open(ctx context.Context, top, bottom int) Cursor {
	rowBytes := int64(p.GetRowBytes())
	return &rawCursor{ctx: ctx, file: codec.NewFile(p.TileRef), offset: int64(top) * rowBytes, endOffset: int64(bottom) * rowBytes}
}

func (rawProvider) Close() {}

type rawCursor struct {
	ctx               context.Context
	file              codec.File
	offset, endOffset int64
}

func (c *rawCursor) Read(dst []byte) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if err := c.file.ReadAt(dst, c.offset); err != nil {
		return err
	}
	if c.offset += int64(len(dst)); c.offset == c.endOffset {
		return c.file.Check()
	}
	return nil
}

func (c *rawCursor) Close() { c.file.Suspend() }
