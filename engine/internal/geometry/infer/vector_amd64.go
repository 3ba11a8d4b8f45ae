package infer

import (
	"math"

	"diamondmerge/engine/internal/cpu"
	"diamondmerge/engine/internal/raster"
)

func averageBox(pixels []color, rowStride, width, height int, reciprocal float32) color {
	if !cpu.HasVector {
		return averageBoxGo(pixels, rowStride, width, height, reciprocal)
	}
	return averageBoxAVX2(&pixels[:(height-1)*rowStride+width+boxPadding][0], rowStride, width, height, reciprocal)
}

// The functions below process as many whole groups as they can, and return their total length.

// getVectorLength rounds length down to a multiple of groupSize, a power of two, or to 0 without vector instructions.
func getVectorLength(length, groupSize int) int {
	if !cpu.HasVector {
		return 0
	}
	return length &^ (groupSize - 1)
}

func findSolidInGroups(masks []uint64, pixels []raster.Pixel, minAlpha uint8) int {
	length := getVectorLength(len(pixels), 32)
	if length > 0 {
		findSolidAVX2(&masks[:(length+63)/64][0], pixels[:length], minAlpha)
	}
	return length
}

func clearKeyInGroups(pixels []raster.Pixel, model coverageModel) int {
	length := getVectorLength(len(pixels), 8)
	if length > 0 {
		clearKeyAVX2(pixels[:length], model.key, uint8(model.solidLevel-1))
	}
	return length
}

func accumulateGroups(sums []uint64, pixels []raster.Pixel) int {
	length := getVectorLength(len(pixels), 4)
	if length > 0 {
		accumulateAVX2(&sums[:length][0], pixels[:length])
	}
	return length
}

func sumGroupDistances(first, second []color) (sum, length int) {
	if length = getVectorLength(len(first), 8); length == 0 {
		return 0, 0
	}
	return sumDistancesAVX2(first[:length], &second[:length][0]), length
}

func sumGroupSimilarities(first, second []color) (sum float64, length int) {
	if length = getVectorLength(len(first), 8); length == 0 {
		return 0, 0
	}
	mantissa, exponent := multiplyDistancesAVX2(first[:length], &second[:length][0], noiseLevel)
	return float64(length)*logNoiseLevel - math.Log(float64(mantissa)) - float64(exponent)*math.Ln2, length
}

var logNoiseLevel = math.Log(noiseLevel)
