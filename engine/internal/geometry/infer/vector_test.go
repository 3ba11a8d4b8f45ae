package infer

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
)

// generateRow returns a random span of a row, and its pixels: transparent, opaque and translucent.
func generateRow(random *rand.Rand, width int) ([]raster.Pixel, raster.Span) {
	span := raster.Span{From: random.IntN(width), To: random.IntN(width + 1)}.Intersect(raster.Span{To: width})
	pixels := make([]raster.Pixel, span.Len())
	for i := range pixels {
		pixels[i] = [...]raster.Pixel{0, random.Uint32() | raster.Opaque, random.Uint32()}[random.IntN(3)]
	}
	return pixels, span
}

func TestTracerFindsTheExtentOfEachColumn(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for range 200 {
			size, model := image.Pt(1+random.IntN(300), 1+random.IntN(6)), coverageModel{solidLevel: 1 + random.IntN(128)}
			if random.IntN(2) == 0 {
				model.key = random.Uint32() | raster.Opaque
			}
			actual := silhouette{top: make([]int32, size.X), bottom: make([]int32, size.X), size: size}
			tracer, expected := newTracer(&actual), make([][2]int32, size.X)
			for y := range int32(size.Y) {
				pixels, span := generateRow(random, size.X)
				for i := 0; i < len(pixels) && model.key != 0; i++ {
					pixels[i] |= raster.Opaque
				}
				tracer.addRow(int(y), slices.Clone(pixels), span, model)
				for i, pixel := range pixels {
					if extent := &expected[span.From+i]; model.getCoverage(pixel) >= model.solidLevel {
						if extent[1] == 0 {
							extent[0] = y
						}
						extent[1] = y + 1
					}
				}
			}
			tracer.addRow(size.Y, nil, raster.Span{}, model)
			for x, extent := range expected {
				if [2]int32{actual.top[x], actual.bottom[x]} != extent {
					t.Fatalf("size %v, column %d: rows %d to %d, expected %v", size, x, actual.top[x], actual.bottom[x], extent)
				}
			}
		}
	})
}

func TestReducerAveragesSampledPixels(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 2))
		for _, size := range []image.Point{{301, 200}, {701, 400}, {1103, 900}, {1501, 1400}, {2001, 1600}} {
			r := newReducer(size)
			sums, rowCount := make([][4]int, r.size.X), 0
			for y := range r.factor {
				pixels, span := generateRow(random, size.X)
				r.addRow(y, pixels, span)
				if y%r.stride != 0 {
					continue
				}
				rowCount++
				for i, pixel := range pixels {
					for channel := 0; channel < 4 && (span.From+i)%r.factor%r.stride == 0; channel++ {
						sums[(span.From+i)/r.factor][channel] += int(uint8(premultiply(pixel) >> (8 * channel)))
					}
				}
			}
			for x, sum := range sums {
				for channel := range sum {
					if actual, expected := int(uint8(r.pixels[x]>>(8*channel))), sum[channel]/(rowCount*rowCount); actual != expected {
						t.Fatalf("factor %d, column %d, channel %d: %d, expected %d", r.factor, x, channel, actual, expected)
					}
				}
			}
		}
	})
}

func TestBoxFilterAveragesAndClips(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random, r := rand.New(rand.NewPCG(4, 4)), newReducer(image.Pt(70, 40))
		for i := range r.pixels {
			r.pixels[i] = random.Uint32() | raster.Opaque
		}
		for range 500 {
			box := image.Rect(0, 0, 1+random.IntN(63), 1+random.IntN(32)).Add(image.Pt(random.IntN(110)-30, random.IntN(70)-20))
			filter := r.newBoxFilter(float64(box.Dx()), float64(box.Dy()))
			mean, inside := filter.getMean(float64(box.Min.X+box.Max.X)/2, float64(box.Min.Y+box.Max.Y)/2), box.Intersect(image.Rectangle{Max: r.size})
			for channel := range 4 {
				sum := 0
				for i := range inside.Dx() * inside.Dy() {
					sum += getChannel(r.pixels[(inside.Min.Y+i/inside.Dx())*r.size.X+inside.Min.X+i%inside.Dx()], channel)
				}
				if actual, expected := getChannel(mean, channel), sum/(box.Dx()*box.Dy()); actual != expected {
					t.Fatalf("box %v, channel %d: %d, expected %d", box, channel, actual, expected)
				}
			}
		}
	})
}

func TestLineDistanceSumsEveryChannel(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		first, second := borderLine{0: 0x01020304, 45: 0xff000000, 95: 9}, borderLine{0: 0x04030201, 95: 0x0100}
		if actual, expected := getLineDistance(&first, &second), 8.0+255+10; actual != expected {
			t.Errorf("distance %g, expected %g", actual, expected)
		}
	})
}

func TestSumSimilaritiesMatchesTheTable(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 3))
		for _, length := range []int{0, 7, 8, 71, 72, 5000} {
			for _, mask := range []color{0, 0x03030303, 0xffffffff} {
				first, second, expected := make([]color, length), make([]color, length), 0.0
				for i := range first {
					first[i] = random.Uint32() & mask
					second[i] = first[i] ^ mask
					expected += similarities[getColorDistance(first[i], second[i])]
				}
				if actual := sumSimilarities(first, second); !(math.Abs(actual-expected) < 1e-3) {
					t.Errorf("%d colors within %#x: %g, expected %g", length, mask, actual, expected)
				}
			}
		}
	})
}
