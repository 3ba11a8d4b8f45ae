package infer

import (
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorkey"
	"diamondmerge/engine/plan"
)

// The differences from a background color, in levels, that are still background.
const (
	ringingLevel   = 8  // from resampling
	lossyTolerance = 32 // from JPEG or WebP compression
)

// findKey returns the background color that the first row of an image suggests: that
// of a corner, if it fills a quarter of the row. pixels is the row's visible span.
func findKey(ref plan.TileRef, pixels []raster.Pixel) (key plan.ColorKey) {
	if len(pixels) < ref.Size.X || !areOpaque(pixels) {
		return key
	}
	tolerance := 0
	if isLossy(ref) {
		tolerance = lossyTolerance
	}
	bestCount := len(pixels) / 4
	for _, corner := range []raster.Pixel{pixels[0], pixels[len(pixels)-1]} {
		count := 0
		for _, pixel := range pixels {
			if colorkey.GetDistance(pixel, corner) <= tolerance {
				count++
			}
		}
		if count > bestCount {
			key, bestCount = plan.ColorKey{Color: corner, Tolerance: tolerance}, count
		}
	}
	return key
}

func isLossy(ref plan.TileRef) bool { return ref.Format == "jpeg" || ref.Format == "webp" }

// A keySummary holds the background colors of the sampled tiles.
type keySummary struct {
	ByColor  map[raster.Pixel]plan.ColorKey
	Majority plan.ColorKey   // the zero value unless most tiles are flattened
	Unkeyed  map[string]bool // by path: whether the first row shows no background
}

func summarizeKeys(samples []*sample) keySummary {
	summary := keySummary{ByColor: map[raster.Pixel]plan.ColorKey{}, Unkeyed: map[string]bool{}}
	counts, softCounts, flattenedCount := map[raster.Pixel]int{}, map[raster.Pixel]int{}, 0
	var mostFrequent raster.Pixel
	for _, s := range samples {
		key := s.key
		summary.Unkeyed[s.Path] = !s.hasFlatFirstRow
		if key.Color == 0 || s.countColumns() == 0 {
			continue
		}
		if key.SoftEdges {
			softCounts[key.Color]++
		}
		flattenedCount++
		if counts[key.Color]++; counts[key.Color] > counts[mostFrequent] {
			mostFrequent = key.Color
		}
		key.SoftEdges = softCounts[key.Color] > 0
		summary.ByColor[key.Color] = key
	}
	if 2*flattenedCount > len(samples) {
		summary.Majority = summary.ByColor[mostFrequent]
	}
	return summary
}
