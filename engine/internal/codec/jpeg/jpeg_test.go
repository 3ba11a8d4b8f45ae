package jpeg

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/flatten"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/plan"
)

var white = color.NRGBA{255, 255, 255, 255}

func encode(t testing.TB, img *image.NRGBA, quality, threads int) []byte {
	var file bytes.Buffer
	stream := NewFormat(quality, flatten.White, plan.Metadata{}).NewStream(img.Rect.Size())
	if err := stream.Append(t.Context(), raster.Pipeline{Threads: threads}, rastertest.NewStrictSource(img), &file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// measureLumaError is the root mean square error of a JPEG's luma, which no subsampling touches.
func measureLumaError(t testing.TB, file []byte, expected *image.NRGBA) float64 {
	decoded, err := jpeg.Decode(bytes.NewReader(file))
	if err != nil || decoded.Bounds() != expected.Rect {
		t.Fatalf("decoding a JPEG of %v: %v", expected.Rect, err)
	}
	var squares float64
	for y := range expected.Rect.Dy() {
		for x := range expected.Rect.Dx() {
			c := expected.NRGBAAt(x, y)
			luma, _, _ := color.RGBToYCbCr(c.R, c.G, c.B)
			squares += math.Pow(float64(decoded.(*image.YCbCr).YCbCrAt(x, y).Y)-float64(luma), 2)
		}
	}
	return math.Sqrt(squares / float64(expected.Rect.Dx()*expected.Rect.Dy()))
}

func FuzzAgainstStandardLibrary(f *testing.F) {
	for i, size := range []image.Point{{0, 0}, {6, 8}, {7, 7}, {63, 16}, {200, 99}, {255, 255}} {
		f.Add(uint8(size.X), uint8(size.Y), uint8(19*i), uint64(i))
	}
	f.Fuzz(func(t *testing.T, width, height, coarseness uint8, seed uint64) {
		img, quality := rastertest.GenerateImage(image.Pt(1+int(width), 1+int(height)), seed), 100-int(coarseness%100)
		expected := rastertest.FlattenImage(img, white)
		var peer bytes.Buffer
		if err := jpeg.Encode(&peer, expected, &jpeg.Options{Quality: quality}); err != nil {
			t.Fatal(err)
		}
		// In a few blocks, one coefficient that rounds the other way moves the mean.
		tolerance := 1 + 16*float64(101-quality)/math.Sqrt(float64(len(expected.Pix)/4))
		if ownError, peerError := measureLumaError(t, encode(t, img, quality, 3), expected), measureLumaError(t, peer.Bytes(), expected); ownError > 1.02*peerError+tolerance {
			t.Errorf("at quality %d the error is %.2f, and image/jpeg's %.2f", quality, ownError, peerError)
		}
	})
}

func TestBestQualityIsNearlyExact(t *testing.T) { cputest.EachPath(t, checkBestQuality) }

func checkBestQuality(t *testing.T) {
	img := rastertest.GenerateImage(image.Pt(203, 150), 1)
	actual, err := jpeg.Decode(bytes.NewReader(encode(t, img, 100, 2)))
	if err != nil {
		t.Fatal(err)
	}
	if err := rastertest.CompareImages(actual, rastertest.FlattenImage(img, white), 4); err != nil {
		t.Fatal(err)
	}
}

func TestExtremeBlocksFitTheCodes(t *testing.T) {
	for _, period := range []int{1, 2, 4, 8} {
		img := image.NewNRGBA(image.Rect(0, 0, 32, 32))
		for i := range 32 * 32 {
			x, y := i%32, i/32
			pair := [2][2]color.NRGBA{{white, {A: 255}}, {{B: 255, A: 255}, {R: 255, G: 255, A: 255}}}[y/16]
			img.SetNRGBA(x, y, pair[x/period%2])
		}
		actual, err := jpeg.Decode(bytes.NewReader(encode(t, img, 100, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if err := rastertest.CompareImages(actual, img, 4); err != nil {
			t.Errorf("stripes %d wide: %v", period, err)
		}
	}
}

func TestOutputIsIndependentOfThreadCount(t *testing.T) {
	img := rastertest.GenerateImage(image.Pt(bandPixels/blockSide/2+5, 75), 2)
	if !bytes.Equal(encode(t, img, 90, 1), encode(t, img, 90, 5)) {
		t.Fatal("the files differ")
	}
}

func TestVectorCodeMatchesGo(t *testing.T) {
	enginetest.CheckProperty(t, 60, func(t *rapid.T) {
		const stride = 11
		pixels := rapid.SliceOfN(rapid.Uint32(), blockSide*stride, blockSide*stride).Draw(t, "pixels")
		tables := newTables(rapid.IntRange(1, 100).Draw(t, "quality"))
		var actual, expected unit
		transform(&actual, pixels, stride, &tables.scales)
		transformGo(&expected, pixels, stride, &tables.scales)
		if actual != expected {
			t.Fatalf("got %v, expected %v", actual, expected)
		}
	})
}

func TestEntropyAssemblyMatchesGo(t *testing.T) {
	codes := &newTables(90).codes[0]
	enginetest.CheckProperty(t, 200, func(t *rapid.T) {
		var block [blockSide * blockSide]int16
		var nonzero uint64
		for zigzagIndex, n := range rapid.MapOf(rapid.IntRange(1, 63), rapid.Int16Range(1, 1023)).Draw(t, "coefficients") {
			block[zigzag[zigzagIndex]] = n * int16(1-zigzagIndex%2*2)
			nonzero |= 1 << zigzag[zigzagIndex]
		}
		count := rapid.UintRange(0, 7).Draw(t, "pending bits")
		dcDifference := rapid.IntRange(-2047, 2047).Draw(t, "DC difference")
		encodeBlock := func(write func(*bitWriter, *blockCodes, *[blockSide * blockSide]int16, uint64, int)) []byte {
			w := bitWriter{out: make([]byte, 1, maxUnitBytes), pending: 0x5a, count: count}
			write(&w, codes, &block, nonzero, dcDifference)
			return w.finish()
		}
		if actual, expected := encodeBlock(writeBlock), encodeBlock(writeBlockGo); !bytes.Equal(actual, expected) {
			t.Fatalf("got %x, expected %x", actual, expected)
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	img := rastertest.FlattenImage(rastertest.GenerateImage(image.Pt(2048, 1024), 1), white)
	b.Run("ours", func(b *testing.B) {
		b.SetBytes(int64(len(img.Pix)))
		for b.Loop() {
			stream := NewFormat(90, flatten.White, plan.Metadata{}).NewStream(img.Rect.Size())
			if err := stream.Append(b.Context(), raster.Pipeline{Threads: 1}, raster.FromImage(img), io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("image/jpeg", func(b *testing.B) {
		b.SetBytes(int64(len(img.Pix)))
		fastest := &image.RGBA{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect}
		for b.Loop() {
			if err := jpeg.Encode(io.Discard, fastest, &jpeg.Options{Quality: 90}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
