// Package ycbcr converts planar BT.601 YCbCr, as JPEG and lossy WebP store it, to rows of pixels.
package ycbcr

import (
	"image"

	"diamondmerge/engine/internal/raster"
)

// A Plane holds the samples of one component, for one goroutine at a time. If it
// has fewer rows than the component, it is a ring buffer.
type Plane struct {
	Samples  []uint8
	Stride   int
	FirstRow int // the index of the row at the start of Samples

	size, factor image.Point
	upsampled    []uint8
}

// NewPlane returns a plane of the given capacity in samples, for an image of imageSize.
// factor is the number of pixels per sample, on each axis.
func NewPlane(capacity, imageSize, factor image.Point) Plane {
	size := image.Pt((imageSize.X+factor.X-1)/factor.X, (imageSize.Y+factor.Y-1)/factor.Y)
	return Plane{make([]uint8, capacity.X*capacity.Y), capacity.X, 0, size, factor, make([]uint8, factor.X*size.X)}
}

// GetRow returns the samples from the start of the component's row y on.
func (p *Plane) GetRow(y int) []uint8 { return p.Samples[(y-p.FirstRow)*p.Stride%len(p.Samples):] }

// UpsampleRow returns a sample for each pixel in the image's row y. It reads the samples of rows y-1 to y+1.
func (p *Plane) UpsampleRow(y int) []uint8 {
	near, far := y/p.factor.Y, y/p.factor.Y
	if p.factor.Y == 2 && p.factor.X <= 2 { // libjpeg repeats the samples of larger factors
		far = min(max(near+2*(y%2)-1, 0), p.size.Y-1)
	}
	return upsampleRow(p.upsampled, p.GetRow(near)[:p.size.X], p.GetRow(far)[:p.size.X], p.factor)
}

// ConvertRow fills dst from rows with a sample for each pixel.
func (m *Matrix) ConvertRow(dst []raster.Pixel, luma, cb, cr []uint8) {
	done := convertVector(m, dst, luma[:len(dst)], cb[:len(dst)], cr[:len(dst)])
	m.convertPixels(dst[done:], luma[done:], cb[done:], cr[done:])
}

// upsampleRow returns one chroma sample per pixel, from the two nearest chroma rows.
// A factor of 2 is interpolated 3:1, as libjpeg and libwebp do; the standard
// library repeats samples, which makes colored edges jagged.
func upsampleRow(dst, near, far []uint8, factor image.Point) []uint8 {
	blendRows := func(x int) int { return 3*int(near[x]) + int(far[x]) }
	switch {
	case factor == image.Pt(1, 1):
		return near
	case factor.X != 2:
		for x := range dst {
			dst[x] = uint8((blendRows(x/factor.X) + 2) >> 2)
		}
		return dst
	}
	// Each step makes the two samples between chroma columns x and x+1.
	for x := interpolateVector(dst[1:], near, far); x+1 < len(near); x++ {
		left, right := blendRows(x), blendRows(x+1)
		dst[2*x+1], dst[2*x+2] = uint8((3*left+right+7)>>4), uint8((left+3*right+8)>>4)
	}
	dst[0], dst[len(dst)-1] = uint8((blendRows(0)+2)>>2), uint8((blendRows(len(near)-1)+2)>>2)
	return dst
}
