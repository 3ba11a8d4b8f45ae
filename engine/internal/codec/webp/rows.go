package webp

import (
	"errors"
	"image"
	"io"

	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/codec/webp/vp8"
	"diamondmerge/engine/internal/codec/webp/vp8l"
	"diamondmerge/engine/internal/raster"
)

func setLosslessReader(header *bounded.Header, pixels chunk) {
	size := header.Size
	header.ReaderBytes = pixels.length + vp8l.EstimateBytes(size)
	header.OpenRows = func() (samples.RowReader, error) {
		data, err := pixels.readPadded(losslessHeaderBytes)
		if err != nil {
			return nil, err
		}
		decoder, err := vp8l.NewDecoder(data, size)
		return func(dst []raster.Pixel) (raster.Span, error) {
			err := decoder.ReadRow(dst[:size.X])
			samples.BGRA.ConvertRow(dst[:size.X], raster.Bytes(dst))
			return raster.Span{To: size.X}, err
		}, err
	}
}

func setLossyReader(header *bounded.Header, pixels, alpha chunk) {
	size := header.Size
	header.ReaderBytes = pixels.length + vp8.EstimateBytes(size)
	if header.HasAlpha = alpha.length > 0; header.HasAlpha {
		header.ReaderBytes += alpha.length + vp8l.EstimateBytes(size)
	}
	header.OpenRows = func() (_ samples.RowReader, err error) {
		var alphaRows *alphaDecoder
		if alpha.length > 0 {
			if alphaRows, err = newAlphaDecoder(alpha, size); err != nil {
				return nil, err
			}
		}
		decoder, err := vp8.NewDecoder(samples.NewSectionReader(pixels.file, pixels.offset, pixels.length), size)
		return func(dst []raster.Pixel) (raster.Span, error) {
			err := decoder.ReadRow(dst[:size.X])
			if err == nil && alphaRows != nil {
				err = alphaRows.applyToRow(dst[:size.X])
			}
			return raster.Span{To: size.X}, err
		}, err
	}
}

// Filters of the alpha channel.
const (
	filterNone = iota
	filterHorizontal
	filterVertical
	filterGradient
)

// An alphaDecoder reads the alpha channel of a lossy image.
type alphaDecoder struct {
	lossless *vp8l.Decoder // whose green channel holds the residuals; nil if raw does
	raw      []byte
	filter   byte
	pixels   []uint32
	alphas   []uint8 // of the previous row
	y        int
}

func newAlphaDecoder(c chunk, size image.Point) (*alphaDecoder, error) {
	const uncompressed, lossless = 0, 1
	data, err := c.readPadded(0)
	d := &alphaDecoder{raw: data[1:], filter: data[0] >> 2 & 3, pixels: make([]uint32, size.X), alphas: make([]uint8, size.X)}
	switch method := data[0] & 3; {
	case err != nil:
	case method == lossless:
		d.lossless, err = vp8l.NewDecoder(d.raw, size)
	case method != uncompressed:
		err = errors.New("the compression of its alpha channel is not valid")
	case c.length <= int64(size.X*size.Y):
		err = io.ErrUnexpectedEOF
	}
	return d, err
}

// applyToRow gives the opaque pixels of the next row their alpha.
func (d *alphaDecoder) applyToRow(row []raster.Pixel) error {
	pixels, alphas := d.pixels[:len(row)], d.alphas[:len(row)]
	if d.lossless == nil {
		for x := range pixels {
			pixels[x] = uint32(d.raw[d.y*len(row)+x]) << 8
		}
	} else if err := d.lossless.ReadRow(pixels); err != nil {
		return err
	}
	filter := d.filter
	if d.y++; d.y == 1 {
		filter = min(filter, filterHorizontal)
	}
	left, topLeft := alphas[0], alphas[0]
	for x, pixel := range pixels {
		alpha, top := uint8(pixel>>8), alphas[x]
		switch filter {
		case filterNone:
		case filterHorizontal:
			alpha += left
		case filterVertical:
			alpha += top
		case filterGradient:
			alpha += uint8(min(max(int(left)+int(top)-int(topLeft), 0), 255))
		}
		alphas[x], left, topLeft = alpha, alpha, top
		row[x] = samples.ClearTransparent(row[x]&^raster.Opaque | raster.Pixel(alpha)<<24)
	}
	return nil
}
