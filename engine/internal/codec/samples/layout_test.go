package samples

import (
	"math/rand/v2"
	"testing"

	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
)

func TestConvertRowReordersSamples(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, layout := range []Layout{BGRA, {3, [4]int8{0, 1, 2, NoAlpha}}, {2, [4]int8{0, 0, 0, 1}}, {1, [4]int8{3: NoAlpha}}, {5, [4]int8{0, 1, 2, 4}}} {
			for width := range 40 {
				src, dst := make([]byte, width*layout.Stride), make([]raster.Pixel, width)
				for i := range src {
					src[i] = byte(random.IntN(256) * random.IntN(2))
				}
				layout.ConvertRow(dst, src)
				for x := range dst {
					expected := [4]byte{3: 255}
					for channel, offset := range layout.Offsets {
						if offset != NoAlpha {
							expected[channel] = src[x*layout.Stride+int(offset)]
						}
					}
					if expected[3] == 0 {
						expected = [4]byte{}
					}
					if actual := [4]byte(raster.Bytes(dst[x:])); actual != expected {
						t.Fatalf("%v: pixel %d of %d is %v, expected %v", layout, x, width, actual, expected)
					}
				}
			}
		}
	})
}
