//go:build !amd64

package infer

import "diamondmerge/engine/internal/raster"

func averageBox(pixels []color, rowStride, width, height int, reciprocal float32) color {
	return averageBoxGo(pixels, rowStride, width, height, reciprocal)
}

func findSolidInGroups([]uint64, []raster.Pixel, uint8) int { return 0 }

func clearKeyInGroups([]raster.Pixel, coverageModel) int { return 0 }

func accumulateGroups([]uint64, []raster.Pixel) int { return 0 }

func sumGroupDistances(_, _ []color) (sum, length int) { return 0, 0 }

func sumGroupSimilarities(_, _ []color) (sum float64, length int) { return 0, 0 }
