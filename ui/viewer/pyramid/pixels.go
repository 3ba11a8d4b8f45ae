package pyramid

import (
	"bytes"
	"encoding/binary"
	"image"
)

// premultiply returns a copy of straight with its origin at 0, 0.
func premultiply(straight *image.NRGBA) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: straight.Rect.Size()})
	for y := range img.Rect.Dy() {
		row := img.Pix[y*img.Stride:][:img.Stride]
		copy(row, straight.Pix[y*straight.Stride:])
		for ; len(row) >= 4; row = row[4:] {
			if alpha := uint32(row[3]); alpha != 255 && binary.LittleEndian.Uint32(row) != 0 {
				for channel := range 3 {
					row[channel] = byte(uint32(row[channel]) * 0x101 * alpha / 255 >> 8) // rounds as image/color does
				}
			}
		}
	}
	return img
}

// addCoverage composites src onto dst with additive coverage. Source-over would leave 25%
// transparency where two tiles each cover half of a reduced pixel.
func addCoverage(dst, src *image.RGBA) {
	overlap := dst.Rect.Intersect(src.Rect)
	for y := overlap.Min.Y; y < overlap.Max.Y; y++ {
		under := dst.Pix[dst.PixOffset(overlap.Min.X, y):][:4*overlap.Dx()]
		over := src.Pix[src.PixOffset(overlap.Min.X, y):][:len(under)]
		if bytes.Equal(over, transparentRow[:len(over)]) {
			continue
		}
		for i := 0; i < len(under); i += 4 {
			d, s := (*[4]byte)(under[i:]), (*[4]byte)(over[i:])
			switch remaining, existing := 255-uint32(s[3]), uint32(d[3]); {
			case remaining == 255:
			case remaining == 0 || existing == 0:
				*d = *s
			default:
				retained := min(remaining, existing)
				for c := range d {
					d[c] = s[c] + byte(uint32(d[c])*retained/existing)
				}
			}
		}
	}
}

// transparentRow is as wide as a block. Most of a tile is transparent.
var transparentRow [4 << blockBits]byte

// downsampleInto writes src, which may be nil, to dst at half size.
func downsampleInto(dst, src *image.RGBA) {
	if src == nil {
		return
	}
	const evenBytes, rounding = 0x00ff00ff_00ff00ff, 0x0002_0002
	half := scaleDown(src.Rect, 1)
	for y := half.Min.Y; y < half.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(half.Min.X, y):][:4*half.Dx()]
		upper := src.Pix[src.PixOffset(src.Rect.Min.X, 2*y):]
		lower := upper[src.Stride:]
		for i := 0; i < len(row); i += 4 {
			// Each channel is summed in a 16-bit lane.
			a, b := binary.LittleEndian.Uint64(upper[2*i:]), binary.LittleEndian.Uint64(lower[2*i:])
			even, odd := a&evenBytes+b&evenBytes, a>>8&evenBytes+b>>8&evenBytes
			even, odd = (even+even>>32+rounding)>>2&evenBytes, (odd+odd>>32+rounding)>>2&evenBytes
			binary.LittleEndian.PutUint32(row[i:], uint32(even|odd<<8))
		}
	}
}
