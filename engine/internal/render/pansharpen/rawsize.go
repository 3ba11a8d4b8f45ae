package pansharpen

import (
	"cmp"
	"encoding/binary"
	"image"
	"math"
	"math/big"

	"diamondmerge/engine/internal/codec"
)

const (
	// Row continuity is measured on this many windows, spread over the file.
	windowCount, windowPixels = 48, 96

	minMeasuredSide = 16 // smaller images have too few pixels for a measurement
	maxAspectRatio  = 16

	// maxContinuityRatio bounds the difference between vertical neighbors at a true width,
	// relative to the difference at widths an eighth larger and smaller.
	maxContinuityRatio = 0.7
)

// inferRawSize returns the size of a raw file, or zero if there is no evidence for one. The first
// guess is the aspect ratio of otherSize, which may be zero, and the second is a square. If rows are
// not continuous at that width, the width at which they are the most continuous replaces it.
func (in *Input) inferRawSize(otherSize image.Point) (image.Point, error) {
	square := image.Pt(1, 1)
	size := cmp.Or(in.findSizeWithAspectRatio(cmp.Or(otherSize, square)), in.findSizeWithAspectRatio(square))
	if in.Bytes%int64(in.GetPixelBytes()) != 0 {
		return size, nil
	}
	meter := continuityMeter{input: in, file: codec.NewFile(in.TileRef), pixelCount: int(in.Bytes) / in.GetPixelBytes()}
	defer meter.file.Suspend()
	if _, isContinuous := meter.measureWidth(size.X); isContinuous {
		return size, meter.err
	}
	minDifference := math.MaxInt
	maxWidth := int(math.Sqrt(float64(maxAspectRatio * meter.pixelCount)))
	for width := max(maxWidth/maxAspectRatio, 1); width <= maxWidth; width++ {
		if meter.pixelCount%width != 0 {
			continue
		}
		if difference, isContinuous := meter.measureWidth(width); isContinuous && difference < minDifference {
			size, minDifference = image.Pt(width, meter.pixelCount/width), difference
		}
	}
	return size, meter.err
}

// findSizeWithAspectRatio returns the size with the exact aspect ratio of shape that fills a raw file, or zero.
func (in *Input) findSizeWithAspectRatio(shape image.Point) image.Point {
	ratio := big.NewRat(int64(shape.X), int64(shape.Y))
	reduced := image.Pt(int(ratio.Num().Int64()), int(ratio.Denom().Int64()))
	size := reduced.Mul(int(math.Sqrt(float64(in.Bytes / in.countRawBytes(reduced)))))
	if in.countRawBytes(size) != in.Bytes {
		return image.Point{}
	}
	return size
}

func (in *Input) countRawBytes(size image.Point) int64 {
	return int64(in.GetPixelBytes()) * int64(size.X) * int64(size.Y)
}

// A continuityMeter compares the pixels of a raw file at a given distance. It keeps the first error.
type continuityMeter struct {
	input      *Input
	file       codec.File
	pixelCount int
	err        error
}

// measureWidth returns the difference between vertical neighbors, and whether width is a distinct minimum of it.
func (m *continuityMeter) measureWidth(width int) (difference int, isContinuous bool) {
	if width < minMeasuredSide || m.pixelCount/width < minMeasuredSide {
		return 0, false
	}
	difference = m.sumDifferences(width)
	background := min(m.sumDifferences(width-width/8), m.sumDifferences(width+width/8))
	return difference, float64(difference) < maxContinuityRatio*float64(background)
}

// sumDifferences sums the absolute differences between the samples in each window and those pixelDistance later.
func (m *continuityMeter) sumDifferences(pixelDistance int) (sum int) {
	pixelBytes := m.input.GetPixelBytes()
	first, second := make([]byte, windowPixels*pixelBytes), make([]byte, windowPixels*pixelBytes)
	for i := range windowCount {
		// Steps of the golden ratio cover all columns, whatever the width.
		_, fraction := math.Modf(float64(i) * math.Phi)
		start := int(fraction * float64(m.pixelCount-pixelDistance-windowPixels))
		m.err = cmp.Or(m.err, m.file.ReadAt(first, int64(start*pixelBytes)), m.file.ReadAt(second, int64((start+pixelDistance)*pixelBytes)))
		for offset := 0; offset < len(first); offset++ {
			difference := int(first[offset]) - int(second[offset])
			if m.input.Role == grayRole {
				difference = int(binary.LittleEndian.Uint16(first[offset:])) - int(binary.LittleEndian.Uint16(second[offset:]))
				offset++
			}
			sum += max(difference, -difference)
		}
	}
	return sum
}
