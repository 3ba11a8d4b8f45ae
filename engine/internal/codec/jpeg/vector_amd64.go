package jpeg

import (
	"diamondmerge/engine/internal/cpu"
	"diamondmerge/engine/internal/raster"
)

//go:generate go run ./asm -out blocks_amd64.s -stubs blocks_amd64.go -pkg jpeg

func transform(u *unit, pixels []raster.Pixel, stride int, scales *scales) {
	if cpu.HasVector {
		transformAVX2(&u.blocks, &u.nonzero, &pixels[0], stride, (*[components][blockSide * blockSide]float32)(scales))
		return
	}
	transformGo(u, pixels, stride, scales)
}

func writeBlock(w *bitWriter, codes *blockCodes, block *block, nonzero uint64, dcDifference int) {
	if cpu.HasVector {
		writeBlockBMI2(w, codes, block, nonzero, dcDifference, &zigzagBits, &zigzag, &magnitudes)
		return
	}
	writeBlockGo(w, codes, block, nonzero, dcDifference)
}

func readBlock(r *scanReader, block *block, dc, ac *huffmanDecoder) {
	if cpu.HasVector {
		readBlockBMI2(r, block, dc, ac, &zigzag)
		return
	}
	readBlockGo(r, block, dc, ac)
}

func inverseTransform(samples []uint8, stride int, block *[blockSide * blockSide]int16, scales *[blockSide * blockSide]float32) {
	if cpu.HasVector {
		inverseTransformAVX2(&samples[:(blockSide-1)*stride+blockSide][0], stride, block, scales)
		return
	}
	inverseTransformGo(samples, stride, block, scales)
}
