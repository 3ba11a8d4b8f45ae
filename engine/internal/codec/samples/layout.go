package samples

import "diamondmerge/engine/internal/raster"

// A Layout is the order of the 8-bit samples in a stored pixel.
type Layout struct {
	Stride  int
	Offsets [4]int8 // of red, green, blue and alpha; NoAlpha if it is opaque
}

// NoAlpha is the offset of a missing alpha sample. VPSHUFB reads a negative index as 0.
const NoAlpha = -128

// BGRA is the layout of a little-endian 0xAARRGGBB.
var BGRA = Layout{4, [4]int8{2, 1, 0, 3}}

// ConvertRow fills dst from src, which may be the same memory if Stride is 4. A pixel of alpha 0 becomes 0.
func (l Layout) ConvertRow(dst []raster.Pixel, src []byte) {
	for x := l.convertVector(dst, src); x < len(dst); x++ {
		stored, pixel := src[x*l.Stride:], raster.Opaque
		if l.Offsets[3] != NoAlpha {
			pixel = raster.Pixel(stored[l.Offsets[3]]) << 24
		}
		dst[x] = ClearTransparent(pixel | raster.Pixel(stored[l.Offsets[0]]) | raster.Pixel(stored[l.Offsets[1]])<<8 | raster.Pixel(stored[l.Offsets[2]])<<16)
	}
}
