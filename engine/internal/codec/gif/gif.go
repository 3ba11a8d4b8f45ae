// Package gif decodes the first frame of a GIF file, with image/gif.
package gif

import (
	"bytes"
	"image"
	"image/gif"
	"io"
	"strings"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
)

// Codec is the registry entry of GIF.
var Codec = codec.Format{
	Name:           "gif",
	Extensions:     []string{".gif"},
	MatchSignature: func(prefix []byte) bool { return bytes.HasPrefix(prefix, []byte("GIF8")) },
	ReadHeader:     bounded.Format(parseHeader).ReadHeader,
	NewDecoder:     bounded.Format(parseHeader).NewDecoder,
}

func parseHeader(file *codec.File) (bounded.Header, error) {
	config, err := gif.DecodeConfig(file.NewReader())
	size := image.Pt(config.Width, config.Height)
	return bounded.Header{
		Size: size, Depth: 8, HasAlpha: true,
		ReaderBytes: 2 * int64(size.X) * int64(size.Y), // an interlaced frame is copied
		OpenRows:    func() (samples.RowReader, error) { return newRowReader(file) },
	}, restoreEOF(err)
}

// restoreEOF recovers the error that image/gif formats into its own.
func restoreEOF(err error) error {
	if err != nil && strings.HasSuffix(err.Error(), io.ErrUnexpectedEOF.Error()) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// newRowReader makes the pixels outside the frame transparent.
func newRowReader(file *codec.File) (samples.RowReader, error) {
	decoded, err := gif.Decode(file.NewReader())
	frame, ok := decoded.(*image.Paletted)
	if !ok {
		return nil, restoreEOF(err)
	}
	var palette [256]raster.Pixel
	for i, color := range frame.Palette {
		r, g, b, a := color.RGBA()
		palette[i] = r>>8 | g>>8<<8 | b>>8<<16 | a>>8<<24
	}
	y := -1
	return func(dst []raster.Pixel) (raster.Span, error) {
		if y++; y < frame.Rect.Min.Y || y >= frame.Rect.Max.Y {
			return raster.Span{}, nil
		}
		for x := frame.Rect.Min.X; x < frame.Rect.Max.X; x++ {
			dst[x] = palette[frame.Pix[frame.PixOffset(x, y)]]
		}
		return raster.Columns(frame.Rect), nil
	}, nil
}
