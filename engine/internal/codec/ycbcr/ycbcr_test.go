package ycbcr

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
)

// convertNoise converts seeded random planes, and returns them with the pixels.
func convertNoise(matrix *Matrix, size, factor image.Point) (planes [3]Plane, pixels []raster.Pixel) {
	random := rand.NewChaCha8([32]byte{})
	for i := range planes {
		planes[i] = NewPlane(size, size, factor)
		_, _ = random.Read(planes[i].Samples)
	}
	pixels = make([]raster.Pixel, size.X*size.Y)
	for y := range size.Y {
		matrix.ConvertRow(pixels[y*size.X:][:size.X], planes[0].GetRow(y), planes[1].UpsampleRow(y), planes[2].UpsampleRow(y))
	}
	return planes, pixels
}

func TestFullRangeMatchesTheStandardLibrary(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		planes, pixels := convertNoise(FullRange, image.Pt(100, 100), image.Pt(1, 1))
		for i := range pixels {
			r, g, b := color.YCbCrToRGB(planes[0].Samples[i], planes[1].Samples[i], planes[2].Samples[i])
			for channel, expected := range []uint8{r, g, b, 255} {
				if actual := uint8(pixels[i] >> (8 * channel)); max(actual, expected)-min(actual, expected) > 1 {
					t.Fatalf("channel %d of pixel %d is %d, expected %d", channel, i, actual, expected)
				}
			}
		}
	})
}

func TestVectorCodeMatchesGo(t *testing.T) {
	var results [][]raster.Pixel
	cputest.EachPath(t, func(*testing.T) {
		var all []raster.Pixel
		for width := 1; width < 80; width++ {
			for _, matrix := range []*Matrix{FullRange, LimitedRange} {
				_, pixels := convertNoise(matrix, image.Pt(width, 5), image.Pt(2, 2))
				all = append(all, pixels...)
			}
		}
		results = append(results, all)
	})
	if !slices.Equal(results[0], results[len(results)-1]) {
		t.Error("the two paths give different pixels")
	}
}
