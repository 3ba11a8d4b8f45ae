package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/image/tiff"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/resize"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	white          = color.NRGBA{R: 255, G: 255, B: 255}
	teal           = color.NRGBA{R: 10, G: 128, B: 140}
	tealBackground = export.Background{R: teal.R, G: teal.G, B: teal.B, Given: true}

	// testImage spans several tiles in each direction, some transparent, and has odd dimensions.
	testImage = func() *image.NRGBA {
		img := image.NewNRGBA(image.Rect(0, 0, 803, 301))
		oval := rastertest.GenerateImage(image.Pt(520, 301), 1)
		for y := range 301 {
			copy(img.Pix[img.PixOffset(283, y):], oval.Pix[y*oval.Stride:][:oval.Stride])
		}
		return img
	}()

	allExports = map[string]export.Options{
		"png": {}, "scaled": {Scale: 0.4}, "jpeg": {Format: export.JPEG}, "to share": {Format: export.JPEG, MaxBytes: 50_000},
		"tiff": {Format: export.TIFF}, "psb": {Format: export.PSB}, "html": {Format: export.HTML}, "parts": {Split: 200},
	}
)

// tryWrite writes a result in a new directory, as a merge does.
func tryWrite(ctx context.Context, t *testing.T, p raster.Pipeline, src raster.Source, o export.Options, info ImageInfo) (path string, err error) {
	t.Helper()
	if o, err = o.Resolve(""); err != nil {
		t.Fatal(err)
	}
	path = t.TempDir()
	if !o.IsDirectory() {
		path = filepath.Join(path, "map"+o.GetDefaultSuffix())
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_, err = Write(ctx, p, src, o, info, path)
	return path, err
}

func writeResult(t *testing.T, img *image.NRGBA, o export.Options, info ImageInfo) string {
	t.Helper()
	path, err := tryWrite(t.Context(), t, raster.Pipeline{Threads: 3}, rastertest.NewStrictSource(img), o, info)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// decodeFile decodes a PNG, JPEG or TIFF with Go's own libraries.
func decodeFile(t *testing.T, path string) (img image.Image) {
	t.Helper()
	var err error
	switch export.DetectFormat(path) {
	case export.JPEG:
		img, err = jpeg.Decode(bytes.NewReader(readFile(t, path)))
	case export.TIFF:
		img, err = tiff.Decode(bytes.NewReader(readFile(t, path)))
	default:
		img = enginetest.ReadPNG(t, path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func requireSameImage(t *testing.T, actual, expected image.Image, tolerance int) {
	t.Helper()
	if err := rastertest.CompareImages(actual, expected, tolerance); err != nil {
		t.Fatal(err)
	}
}

func scaleImage(t *testing.T, img *image.NRGBA, size image.Point) *image.NRGBA {
	t.Helper()
	small, err := raster.ToImage(t.Context(), raster.Pipeline{Threads: 1}, resize.NewSource(raster.FromImage(img), size, 1))
	if err != nil {
		t.Fatal(err)
	}
	return small
}

const jpegTolerance = 6 // at quality 100, where a single pixel can still lose two levels of chroma

func TestFilesContainTheImage(t *testing.T) {
	small := scaleImage(t, testImage, image.Pt(400, 150))
	for name, c := range map[string]struct {
		options   export.Options
		expected  *image.NRGBA
		tolerance int
	}{
		"png":            {export.Options{}, testImage, 0},
		"png fitted":     {export.Options{Fit: 400}, small, 0},
		"png flattened":  {export.Options{Background: tealBackground}, rastertest.FlattenImage(testImage, teal), 0},
		"tiff":           {export.Options{Format: export.TIFF}, testImage, 0},
		"tiff both":      {export.Options{Format: export.TIFF, Fit: 400, Background: tealBackground}, rastertest.FlattenImage(small, teal), 0},
		"jpeg":           {export.Options{Format: export.JPEG, Quality: 100}, rastertest.FlattenImage(testImage, white), jpegTolerance},
		"jpeg flattened": {export.Options{Format: export.JPEG, Quality: 100, Background: tealBackground}, rastertest.FlattenImage(testImage, teal), jpegTolerance},
	} {
		t.Run(name, func(t *testing.T) {
			requireSameImage(t, decodeFile(t, writeResult(t, testImage, c.options, ImageInfo{})), c.expected, c.tolerance)
		})
	}
}

func TestParts(t *testing.T) {
	for _, o := range []export.Options{{Split: 70}, {Split: 290}, {Split: 1 << 62}, {Split: 290, Format: export.JPEG, Quality: 100}} {
		t.Run(fmt.Sprint(o.Split, o.Format), func(t *testing.T) {
			expected, tolerance := testImage, 0
			if o.Format == export.JPEG {
				expected, tolerance = rastertest.FlattenImage(testImage, white), jpegTolerance
			}
			directory := writeResult(t, testImage, o, ImageInfo{Name: "a_1"})
			names, _ := filepath.Glob(filepath.Join(directory, "a_1_row*_column*"+filepath.Ext(export.Options{Format: o.Format}.GetDefaultSuffix())))
			for y := 0; y < testImage.Rect.Dy(); y += o.Split {
				for x := 0; x < testImage.Rect.Dx(); x += o.Split {
					if len(names) == 0 {
						t.Fatal("too few parts")
					}
					requireSameImage(t, decodeFile(t, names[0]), expected.SubImage(image.Rect(x, y, x+o.Split, y+o.Split)), tolerance)
					names = names[1:]
				}
			}
			if len(names) > 0 {
				t.Fatal("surplus parts:", names)
			}
		})
	}
}

func TestMaxBytesHoldsEvenForNoise(t *testing.T) {
	const limit = 60_000
	noise := image.NewNRGBA(image.Rect(0, 0, 600, 400))
	for i := range noise.Pix {
		noise.Pix[i] = byte(uint32(i*i)*2654435761>>24) | byte(i%4/3*255)
	}
	o := export.Options{Format: export.JPEG, MaxBytes: limit}
	size, _ := o.GetOutputSize(noise.Rect.Size())
	if plain := writeResult(t, noise, export.Options{Format: export.JPEG, Fit: size.X}, ImageInfo{}); len(readFile(t, plain)) < limit {
		t.Fatal("the image fits without a lower quality")
	}
	path := writeResult(t, noise, o, ImageInfo{})
	if file := readFile(t, path); len(file) >= limit || len(file) < limit/2 || !bytes.HasSuffix(file, []byte{0xff, 0xd9}) {
		t.Errorf("the file has %d bytes, and ends in %x", len(file), file[len(file)-2:])
	}
	if actual := decodeFile(t, path).Bounds().Size(); actual != size {
		t.Errorf("the size is %v, and the prediction was %v", actual, size)
	}

	hugeProfile := ImageInfo{Metadata: buildMetadata(make([]byte, limit))}
	if _, err := tryWrite(t.Context(), t, raster.Pipeline{Threads: 1}, raster.FromImage(testImage), o, hugeProfile); !errors.Is(err, message.CannotFitBytes) {
		t.Error("with a profile larger than the limit:", err)
	}
}

func TestProgressReachesOneAndNoTemporaryFileRemains(t *testing.T) {
	for name, o := range allExports {
		var done []float64
		p := raster.Pipeline{Threads: 2, Progress: func(d float64) { done = append(done, d) }}
		path, err := tryWrite(t.Context(), t, p, rastertest.NewStrictSource(testImage), o, ImageInfo{})
		if err != nil || len(done) == 0 || !slices.IsSorted(done) || done[len(done)-1] != 1 {
			t.Errorf("%s: progress %v, error %v", name, done, err)
		}
		if siblings, _ := os.ReadDir(filepath.Dir(path)); !o.IsDirectory() && len(siblings) != 1 {
			t.Errorf("%s left %v", name, siblings)
		}
	}
}

func TestErrorAndCancellationStopEveryEncoder(t *testing.T) {
	tall := rastertest.GenerateImage(image.Pt(40, 600), 1)
	for name, o := range allExports {
		if _, err := tryWrite(t.Context(), t, raster.Pipeline{Threads: 3}, rastertest.NewFailingSource(tall, 300), o, ImageInfo{}); !errors.Is(err, rastertest.ErrInjected) {
			t.Errorf("%s with a failing source: %v", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := tryWrite(ctx, t, raster.Pipeline{Threads: 3}, rastertest.NewStrictSource(tall), o, ImageInfo{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s when canceled: %v", name, err)
		}
	}
}
