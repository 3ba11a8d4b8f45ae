package jpeg

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine/internal/testutil/decodertest"

	stdjpeg "image/jpeg"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/ycbcr"
	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/rastertest"
)

func decodePixels(t *testing.T, data []byte) (*image.NRGBA, error) {
	path := filepath.Join(t.TempDir(), "image.jpg")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	_, img, err := decodertest.DecodeFile(path, &Codec)
	return img, err
}

// decodeReference decodes data with image/jpeg, and interpolates its chroma.
func decodeReference(t *testing.T, data []byte) *image.NRGBA {
	decoded, err := stdjpeg.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	result := image.NewNRGBA(decoded.Bounds())
	draw.Draw(result, result.Rect, decoded, image.Point{}, draw.Src)
	if img, ok := decoded.(*image.YCbCr); ok && img.SubsampleRatio == image.YCbCrSubsampleRatio420 {
		size := img.Rect.Size()
		cb, cr := ycbcr.NewPlane(image.Pt(img.CStride, 0), size, image.Pt(2, 2)), ycbcr.NewPlane(image.Pt(img.CStride, 0), size, image.Pt(2, 2))
		cb.Samples, cr.Samples = img.Cb, img.Cr
		row := make([]raster.Pixel, size.X)
		for y := range size.Y {
			ycbcr.FullRange.ConvertRow(row, img.Y[y*img.YStride:], cb.UpsampleRow(y), cr.UpsampleRow(y))
			copy(result.Pix[y*result.Stride:], raster.Bytes(row))
		}
	}
	return result
}

// encodeSamples returns random images as 4:2:0, as gray, and as 4:4:4 with restart markers.
func encodeSamples(t *testing.T) (files [][]byte) {
	random := rand.New(rand.NewPCG(5, 6))
	for seed := range uint64(12) {
		size, quality := image.Pt(1+random.IntN(20<<(seed%5)), 1+random.IntN(150)), []int{100, 90, 30}[seed%3]
		img := rastertest.FlattenImage(rastertest.GenerateImage(size, seed), color.NRGBA{A: 255})
		for _, source := range []image.Image{img, &image.Gray{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect}} {
			var data bytes.Buffer
			if err := stdjpeg.Encode(&data, source, &stdjpeg.Options{Quality: quality}); err != nil {
				t.Fatal(err)
			}
			files = append(files, data.Bytes())
		}
		files = append(files, encode(t, img, quality, 1))
	}
	return files
}

func TestDecodingMatchesTheStandardLibrary(t *testing.T) {
	var results [][]byte
	files := encodeSamples(t)
	cputest.EachPath(t, func(t *testing.T) {
		var pixels []byte
		for i, data := range files {
			actual, err := decodePixels(t, data)
			if err == nil {
				err = rastertest.CompareImages(actual, decodeReference(t, data), 3) // 1 in each of Y, Cb and Cr
			}
			if err != nil {
				t.Fatalf("file %d: %v", i, err)
			}
			pixels = append(pixels, actual.Pix...)
		}
		results = append(results, pixels)
	})
	if !bytes.Equal(results[0], results[len(results)-1]) {
		t.Error("the vector code and the Go code give different pixels")
	}
}

// A progressive file has the coefficients of the sequential one, and so exactly its pixels.
func TestProgressiveMatchesSequential(t *testing.T) {
	source := filepath.Join(t.TempDir(), "source.png")
	for seed, options := range []string{"-quality 100", "-quality 40 -sampling-factor 2x2", "-quality 90 -sampling-factor 2x1", "-colorspace Gray"} {
		enginetest.WritePNG(t, source, rastertest.GenerateImage(image.Pt(201-seed*33, 70+seed*9), uint64(seed)))
		var results [2]*image.NRGBA
		for i, interlace := range []string{"None", "Plane"} {
			arguments := slices.Concat([]string{source, "-interlace", interlace}, strings.Fields(options), []string{"JPEG:-"})
			data, err := exec.Command(enginetest.FindProgram(t, "convert"), arguments...).Output()
			if err == nil {
				results[i], err = decodePixels(t, data)
			}
			if err != nil {
				t.Fatal(arguments, err)
			}
		}
		if err := rastertest.CompareImages(results[1], results[0], 0); err != nil {
			t.Errorf("%s: %v", options, err)
		}
	}
	decodertest.CheckDamagedCopies(t, "../registry/testdata/420-progressive.jpg", &Codec)
}

func TestDamagedScansAreReportedAsDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for i, data := range encodeSamples(t) {
		if _, err := decodePixels(t, data[:len(data)-2]); err != nil {
			t.Errorf("file %d without its end marker: %v", i, err)
		}
		if _, err := decodePixels(t, data[:len(data)-4]); !codec.IsDamaged(err) {
			t.Errorf("file %d truncated: %v", i, err)
		}
		for range 15 {
			corrupted := slices.Clone(data)
			corrupted[random.IntN(min(len(data), 700<<random.IntN(8)))] = []byte{0, 0xff, byte(random.Int())}[random.IntN(3)]
			if _, err := decodePixels(t, corrupted); err != nil && !codec.IsDamaged(err) {
				t.Errorf("file %d corrupted: %v", i, err)
			}
		}
	}
}
