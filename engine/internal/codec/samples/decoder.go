// Package samples holds what the decoders other than PNG's share: the life cycle
// of a row decoder, PackBits, and the conversion of stored samples to raster.Pixel.
package samples

import (
	"io/fs"
	"slices"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// A RowReader decodes the next row into dst, which is as long as the row. It sets
// the pixels within the returned span; all others are transparent.
type RowReader func(dst []raster.Pixel) (raster.Span, error)

// NewDecoder adapts a RowReader to codec.Decoder. The first Read calls open.
func NewDecoder(ref plan.TileRef, open func(*codec.File) (RowReader, error)) *Decoder {
	return &Decoder{file: codec.NewFile(ref), open: open, remainingRows: ref.Size.Y}
}

// A Decoder implements codec.Decoder.
type Decoder struct {
	OnClose func() // called once, unless it is nil

	file          codec.File
	open          func(*codec.File) (RowReader, error) // nil once called or closed
	readRow       RowReader
	remainingRows int
	err           error
	colorRow      []raster.Pixel // for ReadGray
}

// Read implements codec.Decoder.
func (d *Decoder) Read(dst []raster.Pixel) (span raster.Span, err error) {
	if d.open != nil {
		d.readRow, err = d.open(&d.file)
		if d.open = nil; err != nil {
			return span, d.closeWithError(err)
		}
	}
	if d.err != nil {
		return span, d.err
	}
	if d.readRow == nil {
		return span, fs.ErrClosed
	}
	if span, err = d.readRow(dst); err != nil {
		return raster.Span{}, d.closeWithError(err)
	}
	if span = raster.FindVisibleSpan(dst[span.From:span.To]).Shift(span.From); span.Empty() {
		span = raster.Span{}
	}
	copy(dst, dst[span.From:span.To])
	if d.remainingRows--; d.remainingRows == 0 {
		err = d.Finish()
	}
	return span, err
}

// ReadGray implements codec.Decoder, with 8 significant bits.
func (d *Decoder) ReadGray(dst []uint16) error {
	d.colorRow = slices.Grow(d.colorRow[:0], len(dst))[:len(dst)]
	span, err := d.Read(d.colorRow)
	clear(dst)
	for i, pixel := range d.colorRow[:span.Len()] {
		r, g, b := pixel&0xff, pixel>>8&0xff, pixel>>16&0xff
		dst[span.From+i] = codec.ComputeLuma(257*r, 257*g, 257*b)
	}
	return err
}

// Suspend implements codec.Decoder.
func (d *Decoder) Suspend() { d.file.Suspend() }

// Finish implements codec.Decoder.
func (d *Decoder) Finish() error { return d.closeWithError(nil) }

// Close implements codec.Decoder.
func (d *Decoder) Close() {
	d.file.Suspend()
	if d.OnClose != nil {
		d.OnClose()
	}
	d.open, d.readRow, d.OnClose = nil, nil, nil
}

// closeWithError closes d, and records the message for err.
func (d *Decoder) closeWithError(err error) error {
	d.Close()
	if err := d.file.DiagnoseError(err); err != nil {
		d.err = err
	}
	return d.err
}
