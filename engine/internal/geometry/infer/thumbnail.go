package infer

import (
	"image"
	"math"

	"diamondmerge/engine/internal/raster"
)

//go:generate go run ./asm -out kernels_amd64.s -stubs kernels_amd64.go -pkg infer

// A thumbnail is a tile reduced by an integer factor, with premultiplied alpha.
type thumbnail struct {
	size   image.Point
	factor int
	pixels []color
}

// getModalAlpha returns the most frequent nonzero alpha, or 0.
func (t *thumbnail) getModalAlpha() (mode int) {
	var counts [256]int
	opaqueCount := 0
	for i := 0; i < len(t.pixels); i += len(t.pixels)>>11 | 1 {
		switch pixel := t.pixels[i]; {
		case pixel >= raster.Opaque:
			opaqueCount++ // in a register, since an increment in memory waits for the previous one
		case pixel != 0:
			counts[pixel>>24]++
		}
	}
	counts[0], counts[255] = 0, opaqueCount
	for alpha, count := range counts {
		if count > counts[mode] {
			mode = alpha
		}
	}
	return mode
}

// A color is a pixel with premultiplied alpha.
type color = raster.Pixel

func getChannel(c color, channel int) int { return int(uint8(c >> (8 * channel))) }

// boxPadding is how many pixels past the end of a box vector code may read.
const boxPadding = 3

// A boxFilter averages boxes of one size in a thumbnail.
type boxFilter struct {
	*thumbnail
	boxSize    image.Point // in thumbnail pixels
	scale      float64     // from image pixels to thumbnail pixels
	reciprocal float32     // of the box's area
}

// newBoxFilter takes the size of the box in image pixels.
func (t *thumbnail) newBoxFilter(width, height float64) boxFilter {
	scale := 1 / float64(t.factor)
	size := image.Pt(max(1, int(width*scale)), max(1, int(height*scale)))
	return boxFilter{t, size, scale, 1 / float32(size.X*size.Y)}
}

// getMean averages the box centered at x,y in the image. Pixels outside the image are transparent.
func (f *boxFilter) getMean(x, y float64) color {
	left, top := int(math.Floor(x*f.scale-float64(f.boxSize.X-1)/2)), int(math.Floor(y*f.scale-float64(f.boxSize.Y-1)/2))
	left, right := max(left, 0), min(left+f.boxSize.X, f.size.X)
	top, bottom := max(top, 0), min(top+f.boxSize.Y, f.size.Y)
	if left >= right || top >= bottom {
		return 0
	}
	return averageBox(f.pixels[top*f.size.X+left:], f.size.X, right-left, bottom-top, f.reciprocal)
}

// averageBoxGo returns the sum of a box at the start of pixels, plus 1/2, times reciprocal.
// height is at most 256, and pixels has capacity for boxPadding more after the box.
func averageBoxGo(pixels []color, rowStride, width, height int, reciprocal float32) (mean color) {
	var sums [4]int
	for x := range width {
		var columnSum uint64
		for y := range height {
			columnSum += widenChannels(pixels[y*rowStride+x])
		}
		for channel := range sums {
			sums[channel] += int(uint16(columnSum >> (16 * channel)))
		}
	}
	for channel, sum := range sums {
		mean |= color((float32(sum)+0.5)*reciprocal) << (8 * channel)
	}
	return mean
}

// widenChannels spreads a pixel over four 16-bit lanes, so that up to 257 can be summed.
func widenChannels(pixel raster.Pixel) uint64 {
	wide := uint64(pixel)
	wide = (wide | wide<<16) & 0x0000ffff0000ffff
	return (wide | wide<<8) & 0x00ff00ff00ff00ff
}

func premultiply(pixel raster.Pixel) color {
	if pixel >= raster.Opaque {
		return pixel
	}
	alpha := pixel >> 24
	return alpha<<24 | (pixel&0xff00ff*alpha>>8)&0xff00ff | (pixel&0xff00*alpha>>8)&0xff00
}

// accumulate adds each pixel, premultiplied and widened, to its element of sums.
func accumulate(sums []uint64, pixels []raster.Pixel) {
	for x := accumulateGroups(sums, pixels); x < len(pixels); x++ {
		sums[x] += widenChannels(premultiply(pixels[x]))
	}
}

// A reducer builds a thumbnail row by row. It averages at most 3x3 pixels of each box.
type reducer struct {
	thumbnail
	stride  int
	sums    []uint64    // of each image column, over the sampled rows of the current boxes
	nonzero raster.Span // of sums
}

func newReducer(size image.Point) *reducer {
	const targetPixelCount, maxFactor = 150_000, 9
	factor := int(math.Ceil(math.Sqrt(float64(size.X*size.Y) / targetPixelCount)))
	factor = min(factor, max(maxFactor, max(size.X, size.Y)/1000))
	reduced := size.Add(image.Pt(factor-1, factor-1)).Div(factor)
	return &reducer{
		thumbnail: thumbnail{reduced, factor, make([]color, reduced.X*reduced.Y, reduced.X*reduced.Y+boxPadding)},
		stride:    (factor + 2) / 3, sums: make([]uint64, reduced.X*factor),
	}
}

func (r *reducer) addRow(y int, pixels []raster.Pixel, span raster.Span) {
	row := r.pixels[y/r.factor*r.size.X:][:r.size.X]
	if r.factor == 1 {
		if copy(row[span.From:], pixels); !areOpaque(pixels) {
			for i, pixel := range pixels {
				row[span.From+i] = premultiply(pixel)
			}
		}
		return
	}
	if y%r.factor%r.stride == 0 {
		accumulate(r.sums[span.From:], pixels)
		r.nonzero = r.nonzero.Union(span)
	}
	if y%r.factor == r.factor-1 {
		r.writeRow(row)
	}
}

// writeRow divides sums into row, and clears them.
func (r *reducer) writeRow(row []raster.Pixel) {
	const evenLanes, evenBytes = 0x0000ffff_0000ffff, 0x000000ff_000000ff
	factor, stride, sums := r.factor, r.stride, r.sums
	perSide := (factor + stride - 1) / stride
	reciprocal := uint64((1<<16-1)/(perSide*perSide) + 1) // exact for sums of nine bytes
	for column, end := r.nonzero.From/factor, (r.nonzero.To+factor-1)/factor; column < end; column++ {
		sum := sums[column*factor] + sums[column*factor+stride]
		if perSide == 3 {
			sum += sums[column*factor+2*stride]
		}
		means := sum&evenLanes*reciprocal>>16&evenBytes | sum>>16&evenLanes*reciprocal>>16&evenBytes<<8
		row[column] = uint32(means | means>>16)
	}
	clear(sums[r.nonzero.From:r.nonzero.To])
	r.nonzero = raster.Span{}
}
