package webp

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/webp"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/codec/ycbcr"
	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/decodertest"
	"diamondmerge/engine/internal/testutil/rastertest"
)

// encodeFile has ImageMagick, and so libwebp, encode a seeded image of shapes, gradients and noise.
func encodeFile(t *testing.T, size image.Point, seed uint64, options string) string {
	t.Helper()
	source, path := filepath.Join(t.TempDir(), "source.png"), filepath.Join(t.TempDir(), "image.webp")
	enginetest.WritePNG(t, source, rastertest.GenerateImage(size, seed))
	arguments := strings.Fields(fmt.Sprintf("-seed %d %s -region %dx%d -swirl 200 -blur 0x2 +region %s %s", seed, source, size.X/2+1, size.Y, options, path))
	if output, err := exec.Command(enginetest.FindProgram(t, "convert"), arguments...).CombinedOutput(); err != nil {
		t.Fatalf("convert %v: %v: %s", arguments, err, output)
	}
	return path
}

// decodeReference decodes with x/image. Lossy samples go through package ycbcr, so that the pixels must be equal.
func decodeReference(t *testing.T, path string) *image.NRGBA {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoded, err := webp.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	size, result := decoded.Bounds().Size(), image.NewNRGBA(decoded.Bounds())
	lossy, _ := decoded.(*image.YCbCr)
	withAlpha, _ := decoded.(*image.NYCbCrA)
	if withAlpha != nil {
		lossy = &withAlpha.YCbCr
	}
	row := make([]raster.Pixel, size.X)
	for y := range size.Y {
		if lossy == nil {
			copy(raster.Bytes(row), decoded.(*image.NRGBA).Pix[y*result.Stride:])
		} else {
			cb := ycbcr.NewPlane(image.Pt(lossy.CStride, 0), size, image.Pt(2, 2))
			cr := ycbcr.NewPlane(image.Pt(lossy.CStride, 0), size, image.Pt(2, 2))
			cb.Samples, cr.Samples = lossy.Cb, lossy.Cr
			ycbcr.LimitedRange.ConvertRow(row, lossy.Y[y*lossy.YStride:], cb.UpsampleRow(y), cr.UpsampleRow(y))
		}
		for x := range row {
			if withAlpha != nil {
				row[x] = row[x]&^raster.Opaque | raster.Pixel(withAlpha.A[y*withAlpha.AStride+x])<<24
			}
			row[x] = samples.ClearTransparent(row[x])
		}
		copy(result.Pix[y*result.Stride:], raster.Bytes(row))
	}
	return result
}

func TestDecodingMatchesXImage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paths := map[string]string{"larger than the window": encodeFile(t, image.Pt(100, 90), 1, "-write mpr:a +delete -size 1100x1000 tile:mpr:a -define webp:lossless=true -define webp:method=1")}
	for seed := range uint64(18) {
		options := fmt.Sprintf("-quality %d -define webp:method=%d", 1+random.IntN(99), random.IntN(6))
		if seed%3 == 0 {
			options += " -define webp:lossless=true" + []string{"", "", " -colors 2", " -colors 4", " -colors 16", " -colors 200"}[seed/3%6]
		} else {
			for name, count := range []int{2, 8, 4, 2, 3, 101} {
				options += fmt.Sprintf(" -define webp:%s=%d", []string{"filter-type", "filter-sharpness", "partitions", "alpha-compression", "alpha-filtering", "filter-strength"}[name], random.IntN(count))
			}
		}
		paths[options] = encodeFile(t, image.Pt(1+random.IntN(150), 1+random.IntN(100)), seed, options)
	}
	cputest.EachPath(t, func(t *testing.T) {
		for options, path := range paths {
			_, actual, err := decodertest.DecodeFile(path, &Codec)
			if err == nil {
				err = rastertest.CompareImages(actual, decodeReference(t, path), 0)
			}
			if err != nil {
				t.Errorf("%s: %v", options, err)
			}
		}
	})
}

func TestDamagedFileIsReported(t *testing.T) {
	for _, options := range []string{"-quality 80", "-define webp:lossless=true", "-colors 9 -define webp:lossless=true"} {
		decodertest.CheckDamagedCopies(t, encodeFile(t, image.Pt(40, 40), 1, options), &Codec)
	}
}
