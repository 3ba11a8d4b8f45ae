package colorkey

import (
	"math"

	"diamondmerge/engine/internal/raster"
)

// A vector is an RGB color, or the difference of two, in 8-bit levels.
type vector [3]float64

func newVector(pixel raster.Pixel) vector {
	return vector{float64(uint8(pixel)), float64(uint8(pixel >> 8)), float64(uint8(pixel >> 16))}
}

func (v vector) add(w vector) vector      { return vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }
func (v vector) subtract(w vector) vector { return v.add(w.scale(-1)) }
func (v vector) scale(f float64) vector   { return vector{v[0] * f, v[1] * f, v[2] * f} }
func (v vector) dot(w vector) float64     { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }
func (v vector) getLength() float64       { return math.Sqrt(v.dot(v)) }

// project returns the multiple of direction that is nearest to v, and its distance from v.
func (v vector) project(direction vector) (factor, residual float64) {
	factor = v.dot(direction) / max(direction.dot(direction), 1)
	return factor, v.subtract(direction.scale(factor)).getLength()
}

// toPixel clamps each channel. alpha ranges from 0 to 1, and is rounded up to a visible value.
func (v vector) toPixel(alpha float64) (pixel raster.Pixel) {
	for i, level := range [...]float64{v[0], v[1], v[2], max(255*alpha, 1)} {
		pixel |= raster.Pixel(min(max(level, 0), 255)+0.5) << (8 * i)
	}
	return pixel
}
