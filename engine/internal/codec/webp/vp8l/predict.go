package vp8l

import "diamondmerge/engine/internal/raster"

const opaqueBlack = 0xff000000

// Predictor modes.
const (
	predictBlack = iota
	predictLeft
	predictTop
	predictTopRight
	predictTopLeft
	averageLeftTopRightTop
	averageLeftTopLeft
	averageLeftTop
	averageTopLeftTop
	averageTopTopRight
	averageAll
	selectLeftOrTop
	predictGradient
	predictHalfGradient
)

// newPredictor returns the transform that adds each pixel's prediction to its residual.
func newPredictor(modes blockMap, width int) inverseTransform {
	above := make([]uint32, width+1) // the last pixel's top right neighbor is the first of its own row
	return func(row []uint32, y int) {
		if y == 0 {
			row[0] = raster.AddChannels(row[0], opaqueBlack)
			addPrediction(predictLeft, row, above)
		} else {
			row[0] = raster.AddChannels(row[0], above[0])
			above[width] = row[0]
			for column, mode := range modes.getRow(y)[:modes.stride] {
				left := max(column<<modes.shift-1, 0)
				addPrediction(mode>>8&15, row[left:min((column+1)<<modes.shift, width)], above[left:])
			}
		}
		copy(above, row)
	}
}

// addPrediction completes row from its second pixel on. above starts at the same column.
func addPrediction(mode uint32, row, above []uint32) {
	left, row := row[0], row[1:]
	topLeft, top, topRight := above[:len(row)], above[1:][:len(row)], above[2:][:len(row)]
	for x, residual := range row {
		var prediction uint32
		switch mode {
		case predictLeft:
			prediction = left
		case predictTop:
			prediction = top[x]
		case predictTopRight:
			prediction = topRight[x]
		case predictTopLeft:
			prediction = topLeft[x]
		case averageLeftTopRightTop:
			prediction = averagePixels(averagePixels(left, topRight[x]), top[x])
		case averageLeftTopLeft:
			prediction = averagePixels(left, topLeft[x])
		case averageLeftTop:
			prediction = averagePixels(left, top[x])
		case averageTopLeftTop:
			prediction = averagePixels(topLeft[x], top[x])
		case averageTopTopRight:
			prediction = averagePixels(top[x], topRight[x])
		case averageAll:
			prediction = averagePixels(averagePixels(left, topLeft[x]), averagePixels(top[x], topRight[x]))
		case selectLeftOrTop:
			corner := spreadChannels(topLeft[x])
			if prediction = top[x]; sumDifferences(spreadChannels(left), corner) > sumDifferences(spreadChannels(top[x]), corner) {
				prediction = left
			}
		case predictGradient:
			prediction = clampChannels(spreadChannels(left) + spreadChannels(top[x]) + 256*laneOnes - spreadChannels(topLeft[x]))
		case predictHalfGradient:
			average := spreadChannels(averagePixels(left, top[x]))
			slope := average + 256*laneOnes - spreadChannels(topLeft[x])
			slope += ^slope >> 8 & laneOnes // so that halving rounds toward zero
			prediction = clampChannels(average + slope>>1&(255*laneOnes) + 128*laneOnes)
		default:
			prediction = opaqueBlack
		}
		left = raster.AddChannels(residual, prediction)
		row[x] = left
	}
}

func averagePixels(a, b uint32) uint32 { return a&b + (a^b)&0xfefefefe>>1 }

// laneOnes is 1 in each of the four 16-bit lanes that spreadChannels fills.
const laneOnes = 0x0001_0001_0001_0001

func spreadChannels(pixel uint32) uint64 {
	return (uint64(pixel) | uint64(pixel)<<24) & (255 * laneOnes)
}

// clampChannels packs lanes that are biased by 256 into a pixel.
func clampChannels(lanes uint64) uint32 {
	lanes = lanes&(lanes>>8&laneOnes*255) | lanes>>9&laneOnes*255
	return uint32(lanes | lanes>>24)
}

// sumDifferences adds the absolute differences of the lanes.
func sumDifferences(a, b uint64) uint64 {
	difference := a + 256*laneOnes - b
	isNegative := ^difference >> 8 & laneOnes
	return (difference&(255*laneOnes) ^ isNegative*255 + isNegative) * laneOnes >> 48
}
