package colorkey

import (
	"slices"

	"diamondmerge/engine/internal/raster"
)

// unblendEdges rewrites the pixels of dst, which holds span of the current row, that are blended with the key.
func (d *decoder) unblendEdges(dst []raster.Pixel, span raster.Span) {
	key, cell := d.tile.Key.Color, d.getCellColumns(d.y)
	isSaturated, isBlack := classifyKey(key)
	for x := span.From; x < span.To; x++ {
		pixel, isInCell := d.rows[windowRadius][x], x >= cell.From && x < cell.To
		alpha := 255
		switch {
		case pixel < raster.Opaque:
		case d.isNearBackground(x, edgeRadius):
			alpha = d.estimateAlphaByContrast(x, isInCell)
			if isSaturated {
				alpha = min(alpha, estimateAlphaByHue(pixel, key))
			}
		case isSaturated && !isInCell:
			alpha = estimateAlphaByHue(pixel, key)
		}
		// On black, a dark gap cannot be told from shading.
		if d.survey != nil && !isBlack && !isInCell && pixel >= raster.Opaque && d.isIsolatedNearBackground(x) {
			alpha = min(alpha, d.survey.palette.estimateAlpha(pixel, key))
		}
		if alpha < 255 {
			dst[x-span.From] = unblend(pixel, key, max(alpha, 1))
			if isInCell {
				dst[x-span.From] |= raster.Opaque // cells partition the plane, so no seam is translucent
			}
		}
	}
}

// isNearBackground tests the corners and the midpoints of the square of the given radius around column x.
func (d *decoder) isNearBackground(x, radius int) bool {
	if x < radius || x+radius >= len(d.outside) {
		return true
	}
	for y := windowRadius - radius; y <= windowRadius+radius; y += radius {
		if row := d.rows[y]; min(row[x-radius], row[x], row[x+radius]) < raster.Opaque {
			return true
		}
	}
	return radius > 1 && d.isNearBackground(x, radius-1)
}

// isIsolatedNearBackground reports whether column x may be a gap in foliage: it differs from
// most of its neighbors, and the key shows within the window.
func (d *decoder) isIsolatedNearBackground(x int) bool {
	const maxFlatDistance = 6
	if !d.isNearBackground(x, windowRadius) {
		return false
	}
	row, similarCount := d.rows[windowRadius], 0
	for _, neighbor := range [...]raster.Pixel{row[max(x-1, 0)], row[min(x+1, len(row)-1)], d.rows[windowRadius-1][x], d.rows[windowRadius+1][x]} {
		if GetDistance(neighbor, row[x]) <= maxFlatDistance {
			similarCount++
		}
	}
	return similarCount < 2
}

// estimateAlphaByContrast compares the distance of column x from the key with that of an
// opaque neighbor. In the cell most neighbors are opaque, and a typical one keeps
// texture from being flattened. In overhang, such as foliage, only the farthest may be.
func (d *decoder) estimateAlphaByContrast(x int, isInCell bool) int {
	const maxInnerAlpha = 200 // away from the background, a higher estimate is more likely texture
	key, distances := d.tile.Key.Color, make([]int, 0, (2*edgeRadius+1)*(4*edgeRadius+1))
	for _, row := range d.rows[windowRadius-edgeRadius:][:2*edgeRadius+1] {
		for _, neighbor := range row[max(x-2*edgeRadius, 0):min(x+2*edgeRadius+1, len(row))] {
			if neighbor >= raster.Opaque {
				distances = append(distances, GetDistance(neighbor, key))
			}
		}
	}
	slices.Sort(distances)
	opaqueDistance := distances[len(distances)-1]
	if isInCell {
		opaqueDistance = distances[len(distances)/2]
	}
	alpha := 255 * GetDistance(d.rows[windowRadius][x], key) / max(opaqueDistance, 1)
	if alpha == 0 || (isInCell || alpha > maxInnerAlpha) && !d.isNearBackground(x, 1) {
		return 255
	}
	return alpha
}

// estimateAlphaByHue assumes that the art has none of the key's hue, as in chroma keying.
// It also recovers wide translucent areas, such as shadows.
func estimateAlphaByHue(pixel, key raster.Pixel) int {
	getSpill := func(color raster.Pixel) int {
		minHigh, maxLow := 255, 0 // over the channels that are high and low in key
		for shift := 0; shift < 24; shift += 8 {
			if level := int(uint8(color >> shift)); uint8(key>>shift) >= 128 {
				minHigh = min(minHigh, level)
			} else {
				maxLow = max(maxLow, level)
			}
		}
		return minHigh - maxLow
	}
	return 255 - 255*max(getSpill(pixel), 0)/max(getSpill(key), 1)
}

// unblend returns the color of the given alpha that gives pixel when drawn over key.
func unblend(pixel, key raster.Pixel, alpha int) raster.Pixel {
	result := raster.Pixel(alpha) << 24
	for shift := 0; shift < 24; shift += 8 {
		background := int(uint8(key >> shift))
		level := background + (int(uint8(pixel>>shift))-background)*255/alpha
		result |= raster.Pixel(min(max(level, 0), 255)) << shift
	}
	return result
}
