package infer

import (
	"math"
	"slices"

	"diamondmerge/engine/internal/raster"
)

// A probe compares box averages on the two sides of a diamond's edge. Lengths are in
// pixels. Points are moved along the lattice axis that crosses the edge, because
// paths and walls follow it, and then vertically, because walls and cliffs stand upright.
type probe struct {
	radius  float64
	inset   float64   // the horizontal distance from the edge
	heights []float64 // above the ground
}

var probes = []probe{
	{2, 3, []float64{0}},
	{4, 6, []float64{6, 12, 18, 24, 30, 36, 42, 48, 54, 60, 66}},
	{4, 6, []float64{-6, -12, -18, -24, -30, -36, -42, -48}},
	{8, 16, []float64{-8, -18, -28, -38, -48}},
}

// A diamondCell is the bounding box of the diamond in one image.
type diamondCell struct{ x, y, width, height float64 }

// extractDiamondFeatures applies the probes to the four edges of cell. Off the
// ground, transparency counts as the color ground: both mean that nothing stands there.
func extractDiamondFeatures(t *thumbnail, cell diamondCell, ground color, artScale float64) (features tileFeatures) {
	const minUnscaledWidth, maxPositionCount = 128, 384
	scale, slope := min(artScale, cell.width/minUnscaledWidth), cell.height/cell.width
	for _, p := range probes {
		radius := max(p.radius*scale, float64(t.factor), 1)
		inset := max(p.inset*scale, 1.5*radius)
		positionCount := min(max(int(cell.width/2/radius), 1), maxPositionCount)
		filter := t.newBoxFilter(2*radius-1, radius+0.5)
		for direction, sign := range [2]float64{1, -1} {
			for role, inward := range [2]float64{-1, 1} {
				colors := make([]color, 0, positionCount*len(p.heights))
				for i := range positionCount {
					// The point is on the first tile's lower edge, or the second's upper edge.
					distance := (float64(i) + 0.5) / float64(positionCount) * cell.width / 2
					x := cell.x + cell.width/2 + sign*(distance-float64(role)*cell.width/2+inward*inset)
					y := cell.y + cell.height - float64(role)*cell.height/2 + (inward*inset-distance)*slope
					for _, height := range p.heights {
						mean := filter.getMean(x, y-height*scale)
						if height != 0 && mean < raster.Opaque {
							mean = drawOver(mean, ground)
						}
						colors = append(colors, mean)
					}
				}
				features[direction][role] = append(features[direction][role], edgeFeature{colors, len(p.heights)})
			}
		}
	}
	return features
}

// getGroundColor returns the median of each channel over the mostly opaque pixels of samples.
func getGroundColor(samples []*sample) (ground color) {
	const pixelStride, minAlpha = 97, 200
	var histograms [3][256]int
	total := 0
	for _, s := range samples {
		for i := 0; i < len(s.thumbnail.pixels); i += pixelStride {
			if pixel := s.thumbnail.pixels[i]; pixel>>24 >= minAlpha {
				total++
				for channel := range histograms {
					histograms[channel][getChannel(pixel, channel)]++
				}
			}
		}
	}
	for channel := range histograms {
		level := 0
		for count := histograms[channel][0]; 2*count < total; count += histograms[channel][level] {
			level++
		}
		ground |= color(level) << (8 * channel)
	}
	return ground
}

func drawOver(c, background color) color {
	transparency := 255 - c>>24
	return c + background&0xff*transparency/255 + background>>8&0xff*transparency/255<<8 + background>>16&0xff*transparency/255<<16 | raster.Opaque
}

// estimateArtScale returns the factor by which the probes must grow to reach as far as
// the art does: they suit trees of 150 pixels and water 32 pixels below the ground.
func estimateArtScale(images []*sample, cells []diamondCell) float64 {
	const usualRise, usualDrop, minOverhang, maxScale = 150, 32, 8, 4
	rises, drops := []float64{0}, []float64{0}
	for i, s := range images {
		cell := cells[i]
		for x := max(int(cell.x), 0); x < min(int(cell.x+cell.width), s.size.X); x += 1 + int(cell.width)/128 {
			inset := math.Abs(float64(x)+0.5-cell.x-cell.width/2) * cell.height / cell.width
			if rise := cell.y + inset - float64(s.top[x]); s.bottom[x] > 0 && rise > minOverhang {
				rises = append(rises, rise)
			}
			if drop := float64(s.bottom[x]) - (cell.y + cell.height - inset); drop > minOverhang {
				drops = append(drops, drop)
			}
		}
	}
	slices.Sort(rises)
	slices.Sort(drops)
	return min(max(rises[len(rises)*9/10]/usualRise, drops[len(drops)/2]/usualDrop, 1), maxScale)
}

// scoreDiamonds scores the seams between distinct images.
func scoreDiamonds(images []*sample, known []seam, getCell func(*sample) diamondCell) seamScores {
	features, ground := make([]tileFeatures, len(images)), getGroundColor(images)
	cells := make([]diamondCell, len(images))
	for i, s := range images {
		cells[i] = getCell(s)
	}
	artScale := estimateArtScale(images, cells)
	runInParallel(len(images), func(i int) {
		features[i] = extractDiamondFeatures(&images[i].thumbnail, cells[i], ground, artScale)
	})
	// Pieces narrower than the objects in the art are not independent, so only a few images get them.
	const fewImageCount = 6
	minPieceWidth := 256
	if len(images) <= fewImageCount {
		minPieceWidth = 32
	}
	return scoreSeams(features, int(cells[0].width)/2/minPieceWidth, known)
}
