package pansharpen

import (
	"encoding/binary"

	"diamondmerge/engine/internal/raster"
)

//go:generate go run ./asm -out pixels_amd64.s -stubs pixels_amd64.go -pkg pansharpen

// Saturation is a ratio of two quantities that both vanish at black and at
// white, so the arithmetic is float32 and not fixed point. Each product is
// converted before it is added to, which forbids a fused multiply-add. The vector
// code and kernels/fuse.cuh perform the same operations, so all three give the same pixels.

// laneCount is the number of pixels in a pixelGroup.
const laneCount = 8

// A pixelGroup is part of an enlarged color row. It stores differences, and green's
// distance from both black and white, so that rounding errors are relative to them.
type pixelGroup struct {
	red, blue           [laneCount]float32 // minus green
	green, greenToWhite [laneCount]float32
}

// groupTaps are the column taps of a pixelGroup. Four result pixels start
// from at most four color pixels, which one 16-byte load covers.
type groupTaps struct {
	weights     [2][laneCount]float32
	shuffle     [laneCount][4]byte // the offsets of each first pixel's bytes, relative to halfOffsets
	halfOffsets [2]uint32          // of each half of the group, in bytes of the color row
}

// paddingBytes is how far past the end of a row vector code may read.
const paddingBytes = 32

func newGroupTaps(in *Inputs) []groupTaps {
	taps := make([]groupTaps, (in.Size().X+laneCount-1)/laneCount)
	for x := range laneCount * len(taps) {
		column, t, lane := in.GetColumnTap(x), &taps[x/laneCount], x%laneCount
		offset := uint32(int(column.First) * in.Plan.Color.GetPixelBytes())
		if lane%4 == 0 {
			t.halfOffsets[lane/4] = offset
		}
		index := byte(offset - t.halfOffsets[lane/4])
		t.shuffle[lane] = [4]byte{index, index + 1, index + 2}
		t.weights[0][lane], t.weights[1][lane] = column.Weights[0], column.Weights[1]
	}
	return taps
}

// getOffset returns the byte offset of a lane's first tap in the color row.
func (t *groupTaps) getOffset(lane int) int {
	return int(t.halfOffsets[lane/4]) + int(t.shuffle[lane][0])
}

func interpolate(a, b float32, weights [2]float32) float32 {
	return float32(a*weights[0]) + float32(b*weights[1])
}

// enlargeRowGo interpolates one color row horizontally.
func enlargeRowGo(dst []pixelGroup, taps []groupTaps, row []byte, pixelBytes int) {
	for i := range dst {
		g, t := &dst[i], &taps[i]
		for lane := range laneCount {
			a := row[t.getOffset(lane):]
			b, weights := a[pixelBytes:], [2]float32{t.weights[0][lane], t.weights[1][lane]}
			greenA, greenB := float32(a[1]), float32(b[1])
			g.red[lane] = interpolate(float32(a[0])-greenA, float32(b[0])-greenB, weights)
			g.blue[lane] = interpolate(float32(a[2])-greenA, float32(b[2])-greenB, weights)
			g.green[lane] = interpolate(greenA, greenB, weights)
			g.greenToWhite[lane] = interpolate(255-greenA, 255-greenB, weights)
		}
	}
}

const (
	// minHeadroom prevents 0/0 at pure black and white, which have no chroma to scale.
	minHeadroom = 0x1p-64

	// noiseFloor is the headroom below which chroma is mostly noise: (1, 0, 0) is fully saturated
	// in HSL. It limits the chroma gain to 127.5/noiseFloor, but never to less than 1.
	noiseFloor = 16
)

// fuseRowGo interpolates between two enlarged rows and gives each pixel the lightness of gray.
//
// In HSL, a color's channels lie around its lightness, offset by its saturation times its headroom:
// the distance from that lightness to the nearer of black and white. Scaling the offsets
// by the ratio of the new headroom to the old one preserves hue and saturation.
func fuseRowGo(dst []raster.Pixel, above, below []pixelGroup, weights [2]float32, gray []byte, levels Levels) {
	for x := range dst {
		a, b, lane := &above[x/laneCount], &below[x/laneCount], x%laneCount
		red, blue := interpolate(a.red[lane], b.red[lane], weights), interpolate(a.blue[lane], b.blue[lane], weights)
		midrange := float32((max(red, blue, 0) + min(red, blue, 0)) * 0.5) // the old lightness, minus green
		headroom := min(interpolate(a.green[lane], b.green[lane], weights)+midrange, interpolate(a.greenToWhite[lane], b.greenToWhite[lane], weights)-midrange)

		lightness := float32((float32(binary.LittleEndian.Uint16(gray[2*x:])) - levels.Black) * levels.Gain)
		lightness = min(max(lightness, 0), 255)
		newHeadroom := min(lightness, 255-lightness)
		scale := newHeadroom / max(headroom, min(newHeadroom, noiseFloor), minHeadroom)
		lightness += 0.5
		scaleChannel := func(value float32) raster.Pixel { return raster.Pixel(float32((value-midrange)*scale) + lightness) }
		dst[x] = scaleChannel(red) | scaleChannel(0)<<8 | scaleChannel(blue)<<16 | raster.Opaque
	}
}

// interpolateRow is the rowRenderer that ignores the gray image.
func interpolateRow(dst []raster.Pixel, above, below []pixelGroup, weights [2]float32, _ []byte, _ Levels) {
	for x := range dst {
		a, b, lane := &above[x/laneCount], &below[x/laneCount], x%laneCount
		green := interpolate(a.green[lane], b.green[lane], weights) + 0.5
		red, blue := green+interpolate(a.red[lane], b.red[lane], weights), green+interpolate(a.blue[lane], b.blue[lane], weights)
		dst[x] = raster.Pixel(red) | raster.Pixel(green)<<8 | raster.Pixel(blue)<<16 | raster.Opaque
	}
}
