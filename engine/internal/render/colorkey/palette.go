package colorkey

import "diamondmerge/engine/internal/raster"

// A palette is a histogram of colors, at five bits per channel. It counts those inside
// a cell, where ground lies behind the art, so none is blended with the key.
type palette [1 << 15]uint16

func getPaletteIndex(pixel raster.Pixel) raster.Pixel {
	return pixel>>3&0x1f | pixel>>6&0x3e0 | pixel>>9&0x7c00
}

func (p *palette) add(pixel raster.Pixel) {
	if count := &p[getPaletteIndex(pixel)]; *count < 1<<16-1 {
		*count++
	}
}

func (p *palette) getCount(pixel raster.Pixel) int { return int(p[getPaletteIndex(pixel)]) }

// estimateAlpha returns the alpha at which a frequent color of p over key gives pixel, or 255 if there is none.
func (p *palette) estimateAlpha(pixel, key raster.Pixel) int {
	const minCountRatio = 4 // by which a lower alpha must be likelier
	bestAlpha, bestCount := 255, p.getCount(pixel)
	for alpha, minAlpha := 255, max(GetDistance(pixel, key), 1); alpha >= minAlpha; alpha -= 1 + alpha/32 {
		if count := p.getCount(unblend(pixel, key, alpha)); count > minCountRatio*bestCount {
			bestAlpha, bestCount = alpha, count
		}
	}
	return bestAlpha
}
