package samples

import (
	"diamondmerge/engine/internal/cpu"
	"diamondmerge/engine/internal/raster"
)

//go:generate go run ./asm -out shuffle_amd64.s -stubs shuffle_amd64.go -pkg samples

// convertVector is ConvertRow for a prefix of dst, whose length it returns.
func (l Layout) convertVector(dst []raster.Pixel, src []byte) int {
	const laneCount, loadBytes = 4, 16
	count := min(len(dst), (len(src)-loadBytes)/l.Stride+laneCount) / laneCount * laneCount
	if !cpu.HasVector || l.Stride > 4 || len(src) < loadBytes || count == 0 {
		return 0
	}
	var indexes [loadBytes]int8
	for i := range indexes {
		indexes[i] = l.Offsets[i%4] + int8(i/4*l.Stride)
	}
	var alpha raster.Pixel
	if l.Offsets[3] == NoAlpha {
		alpha = raster.Opaque
	}
	shufflePixelsAVX2(&dst[0], &src[0], count, laneCount*l.Stride, &indexes, &alpha)
	return count
}
