package png

import (
	"io/fs"
	"slices"
	"sync"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/png/scanline"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Decoder implements codec.Decoder.
type Decoder struct {
	header        plan.TileRef
	file          codec.File
	y             int
	err           error
	*decoderState // nil before the first row, and after the last or Close
}

// decoderState is the memory that a Decoder holds between its first and last row.
type decoderState struct {
	converter

	// The passes of an interlaced image follow one another in the file, and a
	// row needs several, so each has an inflater of its own. Empty ones are left out.
	passDecoders []*passDecoder

	// The current line, and its pixels before they are scattered over the row.
	line       line
	passPixels []raster.Pixel
	passGrays  []uint16
}

var (
	statePool       = sync.Pool{New: func() any { return new(decoderState) }}
	passDecoderPool = sync.Pool{New: func() any { return new(passDecoder) }}
)

// NewDecoder returns a decoder of the file that h identifies. It does no I/O.
func NewDecoder(h plan.TileRef) *Decoder {
	return &Decoder{header: h, file: codec.File{Path: h.Path, Bytes: h.Bytes, Modified: h.Modified}}
}

// Read decodes the next row and puts its visible pixels at the start of dst,
// which must be as long as the row and may all be overwritten. The span's first
// and last pixels have alpha. Reading the last row checks the file's checksums.
func (d *Decoder) Read(dst []raster.Pixel) (span raster.Span, err error) {
	err = d.readRow(func(decoder *passDecoder, l *line) {
		if decoder.step.X == 1 { // the pass has the whole row
			span = d.findVisibleSpan(l, decoder.width)
			d.convertPixels(dst[:span.Len()], l, span.From)
			return
		}
		span = raster.Span{To: d.size.X}
		d.convertPixels(d.passPixels[:decoder.width], l, 0)
		scatter(dst, d.passPixels, decoder)
	})
	if err != nil {
		return raster.Span{}, err
	}
	tight := scanline.FindDifferingCells(dst, raster.Span{To: span.Len()}, raster.Opaque, 0)
	if tight.Empty() {
		return tight, nil
	}
	if tight.From > 0 {
		copy(dst, dst[tight.From:tight.To])
	}
	return tight.Shift(span.From), nil
}

// ReadGray is Read for a whole row of 16-bit lightness. Samples of fewer bits
// are scaled up, so that white is always 65535, and alpha is ignored.
func (d *Decoder) ReadGray(dst []uint16) error {
	return d.readRow(func(decoder *passDecoder, l *line) {
		if decoder.step.X == 1 { // the pass has the whole row
			d.convertLuma(dst[:decoder.width], d.passPixels, l)
			return
		}
		d.passGrays = slices.Grow(d.passGrays[:0], decoder.width)[:decoder.width]
		d.convertLuma(d.passGrays, d.passPixels[:decoder.width], l)
		scatter(dst, d.passGrays, decoder)
	})
}

// scatter puts a line of a pass in its columns of a row.
func scatter[T any](row, line []T, decoder *passDecoder) {
	x, step := decoder.first.X, decoder.step.X
	for _, value := range line[:decoder.width] {
		row[x] = value
		x += step
	}
}

// readRow calls use with the line of each pass that has pixels in the next row.
func (d *Decoder) readRow(use func(decoder *passDecoder, l *line)) error {
	if d.err != nil {
		return d.err
	}
	if d.y == 0 {
		if err := d.start(); err != nil {
			return d.closeWithError(err)
		}
	}
	if d.decoderState == nil {
		return fs.ErrClosed
	}
	for _, decoder := range d.passDecoders {
		if d.y&(decoder.step.Y-1) != decoder.first.Y {
			continue
		}
		if err := decoder.readLine(&d.line); err != nil {
			return d.closeWithError(err)
		}
		use(decoder, &d.line)
	}
	if d.y++; d.y < d.header.Size.Y {
		return nil
	}
	if err := d.getLastPass().finish(); err != nil {
		return d.closeWithError(err)
	}
	return d.Finish()
}

func (d *Decoder) start() error {
	p := headerParser{file: &d.file, maxSide: raster.MaxSide}
	if err := p.read(); err != nil {
		return err
	}
	if p.size != d.header.Size {
		return message.FileChanged.NewForPath(d.file.Path)
	}
	d.decoderState = statePool.Get().(*decoderState)
	d.reset(p.format)
	d.passPixels = slices.Grow(d.passPixels[:0], p.size.X)[:p.size.X]
	var skip int64
	for _, pass := range p.getPasses() {
		if p.countPassBytes(pass) == 0 {
			continue
		}
		d.passDecoders = append(d.passDecoders, passDecoderPool.Get().(*passDecoder))
		if err := d.getLastPass().start(&p.format, pass, idatReader{file: &d.file, offset: p.offset}, skip); err != nil {
			return err
		}
		skip += p.countPassBytes(pass)
	}
	return nil
}

func (s *decoderState) getLastPass() *passDecoder { return s.passDecoders[len(s.passDecoders)-1] }

// Suspend closes the file. The next Read opens it again if it must.
func (d *Decoder) Suspend() { d.file.Suspend() }

// Finish stops before the last row. It verifies the rows read so far by checking
// the remaining CRCs, without inflating more data.
func (d *Decoder) Finish() error {
	if d.decoderState == nil {
		return d.err
	}
	return d.closeWithError(d.getLastPass().data.verifyRemainingChunks())
}

// closeWithError closes d, and returns the message for err.
func (d *Decoder) closeWithError(err error) error {
	d.Close()
	if err := d.file.DiagnoseError(err); err != nil {
		d.err = err
	}
	return d.err
}

// Close frees the file and the memory. It may be called at any time, and again.
func (d *Decoder) Close() {
	d.Suspend()
	if d.decoderState == nil {
		return
	}
	for _, decoder := range d.passDecoders {
		passDecoderPool.Put(decoder)
	}
	clear(d.passDecoders)
	d.passDecoders = d.passDecoders[:0]
	statePool.Put(d.decoderState)
	d.decoderState = nil
}
