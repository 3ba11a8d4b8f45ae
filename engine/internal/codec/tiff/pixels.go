package tiff

import (
	"cmp"
	"encoding/binary"

	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
)

// reversePredictor adds to each sample in row the same sample of the previous pixel.
func (h *header) reversePredictor(row []byte) {
	stride := h.samplesPerPixel / h.planeCount * h.depth / 8
	switch {
	case h.depth == 16:
		for i := stride; i < len(row); i += 2 {
			h.order.PutUint16(row[i:], h.order.Uint16(row[i:])+h.order.Uint16(row[i-stride:]))
		}
	case stride == 4:
		var sum uint32
		for ; len(row) >= 4; row = row[4:] {
			sum = raster.AddChannels(sum, binary.LittleEndian.Uint32(row))
			binary.LittleEndian.PutUint32(row, sum)
		}
	case stride == 3:
		var red, green, blue byte
		for ; len(row) >= 3; row = row[3:] {
			red, green, blue = red+row[0], green+row[1], blue+row[2]
			row[0], row[1], row[2] = red, green, blue
		}
	default:
		for i := stride; i < len(row); i++ {
			row[i] += row[i-stride]
		}
	}
}

// convertPixels fills dst from interleaved 8-bit samples.
func (d *rowDecoder) convertPixels(dst []raster.Pixel, interleaved []byte) {
	if d.countColorSamples() == 3 {
		samples.Layout{Stride: d.samplesPerPixel, Offsets: [4]int8{0, 1, 2, cmp.Or(int8(d.alphaIndex), samples.NoAlpha)}}.ConvertRow(dst, interleaved)
	} else {
		d.convertGrayOrInks(dst, interleaved)
	}
	for x := 0; x < len(dst) && d.premultiplied; x++ {
		if dst[x] != 0 && dst[x] < raster.Opaque {
			dst[x] = samples.RemoveMatte(dst[x], d.getMatte())
		}
	}
}

func (d *rowDecoder) convertGrayOrInks(dst []raster.Pixel, interleaved []byte) {
	stride := d.samplesPerPixel
	if d.convertInks == nil {
		for x := range dst {
			dst[x] = d.colorTable[interleaved[x*stride]] | raster.Opaque
		}
	} else {
		for x := range dst {
			dst[x] = binary.LittleEndian.Uint32(interleaved[x*stride:])
		}
		d.convertInks(dst)
	}
	for x := 0; x < len(dst) && d.alphaIndex > 0; x++ {
		dst[x] = samples.ClearTransparent(dst[x]&^raster.Opaque | raster.Pixel(interleaved[x*stride+d.alphaIndex])<<24)
	}
}

// getMatte returns the gray level of samples that are all 0.
func (h *header) getMatte() int {
	if h.photometric == photometricCMYK {
		return samples.WhiteMatte
	}
	return samples.BlackMatte
}
