package infer

import (
	"image"
	"math/bits"

	"diamondmerge/engine/internal/raster"
)

// A silhouette is the extent of a tile's solid pixels in each column.
type silhouette struct {
	size        image.Point
	top, bottom []int32 // the first solid row, and the row after the last; both 0 in an empty column
	isSoft      bool    // most rows end in partial coverage
	isHard      bool    // hardly any row does
	isOpaque    bool    // no pixel is transparent
}

// A tracer fills a silhouette row by row. It updates only the columns in which a
// vertical run of solid pixels starts or ends.
type tracer struct {
	*silhouette
	previousRow  []uint64 // one bit for each solid pixel
	previousSpan raster.Span
	masks        []uint64 // scratch: the current row, before it is shifted by the start of its span
}

func newTracer(s *silhouette) *tracer {
	wordCount := (s.size.X + 63) / 64
	return &tracer{silhouette: s, previousRow: make([]uint64, wordCount), masks: make([]uint64, 1+wordCount)}
}

// addRow takes the pixels in span of row y, and clears the key color in them.
func (t *tracer) addRow(y int, pixels []raster.Pixel, span raster.Span, model coverageModel) {
	if model.key != 0 {
		for i := clearKeyInGroups(pixels, model); i < len(pixels); i++ {
			if model.getCoverage(pixels[i]) < model.solidLevel {
				pixels[i] = 0
			}
		}
	}
	if !span.Empty() {
		findSolid(t.masks[1+span.From/64:], pixels, uint8(model.solidLevel))
	}
	changed, shift := span.Union(t.previousSpan), span.From%64
	for index := changed.From / 64; 64*index < changed.To; index++ {
		left, previous := 64*index, t.previousRow[index]
		solid := t.masks[index+1]<<shift | t.masks[index]>>(64-shift)
		if solid == previous {
			continue
		}
		for started := solid &^ previous; started != 0; started &= started - 1 {
			if x := left + bits.TrailingZeros64(started); t.bottom[x] == 0 {
				t.top[x] = int32(y)
			}
		}
		for ended := previous &^ solid; ended != 0; ended &= ended - 1 {
			t.bottom[left+bits.TrailingZeros64(ended)] = int32(y)
		}
		t.previousRow[index] = solid
	}
	t.previousSpan = span
	clear(t.masks)
}

// findSolid sets bit i of masks, which must be zero, if pixels[i] has an alpha of at least minAlpha.
func findSolid(masks []uint64, pixels []raster.Pixel, minAlpha uint8) {
	for i := findSolidInGroups(masks, pixels, minAlpha); i < len(pixels); i++ {
		if uint8(pixels[i]>>24) >= minAlpha {
			masks[i/64] |= 1 << (i % 64)
		}
	}
}

func areOpaque(pixels []raster.Pixel) bool {
	common := raster.Opaque
	for ; len(pixels) >= 8; pixels = pixels[8:] {
		common &= pixels[0] & pixels[1] & pixels[2] & pixels[3] & pixels[4] & pixels[5] & pixels[6] & pixels[7]
	}
	for _, pixel := range pixels {
		common &= pixel
	}
	return common == raster.Opaque
}
