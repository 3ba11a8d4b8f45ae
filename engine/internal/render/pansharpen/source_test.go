package pansharpen

import (
	"context"
	"errors"
	"image"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/fusiontest"
	"diamondmerge/engine/message"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// tolerance is the rounding to 8 bits, and a little for float32.
const tolerance = 0.501

func mustResolvePlan(t enginetest.TB, r Request) *Plan {
	t.Helper()
	p, _, err := Inspect(r)
	if err == nil {
		_, err = p.ResolveRange(context.Background(), 3)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func getBounds(p *Plan) image.Rectangle { return image.Rectangle{Max: p.Size()} }

// readRows reads one of the sources of a region of p.
func readRows(p *Plan, region image.Rectangle, open func(*Inputs) raster.Source, threadCount, bandHeight int) ([][]raster.Pixel, error) {
	inputs := OpenInputs(p, region)
	defer inputs.Close()
	src := open(inputs)
	img := make([][]raster.Pixel, src.Size().Y)
	work := func(band raster.Band, top, bottom int, none struct{}) (struct{}, error) {
		for y := top; y < bottom; y++ {
			img[y] = make([]raster.Pixel, src.Size().X)
			if _, err := band.Read(img[y]); err != nil {
				return none, err
			}
		}
		return none, nil
	}
	return img, raster.Run(context.Background(), raster.Pipeline{Threads: threadCount}, src, bandHeight,
		func() raster.Work[struct{}] { return work }, func(struct{}) error { return nil })
}

func mustReadRows(t enginetest.TB, p *Plan, region image.Rectangle, threadCount, bandHeight int) [][]raster.Pixel {
	t.Helper()
	img, err := readRows(p, region, (*Inputs).NewFusedSource, threadCount, bandHeight)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func checkPixels(t enginetest.TB, actual [][]raster.Pixel, corner image.Point, expected func(x, y int) [3]float64) {
	t.Helper()
	for y, row := range actual {
		for x := range row {
			pixel := raster.Bytes(row[x : x+1])
			for i, value := range expected(corner.X+x, corner.Y+y) {
				if !(math.Abs(float64(pixel[i])-value) <= tolerance) || pixel[3] != 255 {
					t.Fatal("pixel", x, y, "is", pixel, "but channel", i, "should be", value)
				}
			}
		}
	}
}

// A scene is a random fusion, written to files.
type scene struct {
	colorInput *image.NRGBA
	grayInput  *image.Gray16
	plan       *Plan
	region     image.Rectangle
}

func drawScene(t *rapid.T, directory string) scene {
	drawPoint := func(from, to image.Point, label string) image.Point {
		return image.Pt(rapid.IntRange(from.X, to.X).Draw(t, label+" x"), rapid.IntRange(from.Y, to.Y).Draw(t, label+" y"))
	}
	one := image.Pt(1, 1)
	colorSize := drawPoint(one, image.Pt(40, 20), "colour")
	graySize := drawPoint(colorSize, image.Pt(110, 60), "grey")
	seed, maxValue := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 65535).Draw(t, "largest")
	s := scene{colorInput: fusiontest.GenerateColorImage(colorSize, seed), grayInput: fusiontest.GenerateGrayImage(graySize, maxValue, seed)}

	extension := rapid.SampledFrom([]string{".raw", ".png"})
	r := Request{
		Colour: fusiontest.WriteImage(t, directory, "colour"+extension.Draw(t, "color file"), s.colorInput), ColourSize: colorSize,
		Grey: fusiontest.WriteImage(t, directory, "grey"+extension.Draw(t, "gray file"), s.grayInput), GreySize: graySize,
	}
	if rapid.Bool().Draw(t, "range given") {
		low := rapid.IntRange(0, maxValue-1).Draw(t, "low")
		r.GreyRange = [2]int{low, rapid.IntRange(low+1, 65535).Draw(t, "high")}
	}
	s.plan = mustResolvePlan(t, r)
	if s.region = getBounds(s.plan); rapid.Bool().Draw(t, "cropped") {
		s.region.Min = drawPoint(image.Point{}, graySize.Sub(one), "corner")
		s.region.Max = drawPoint(s.region.Min.Add(one), graySize, "far corner")
	}
	return s
}

func TestPixelsMatchTheReference(t *testing.T) {
	directory := t.TempDir()
	enginetest.CheckProperty(t, 60, func(t *rapid.T) {
		s := drawScene(t, directory)
		actual := mustReadRows(t, s.plan, s.region, rapid.IntRange(1, 5).Draw(t, "threads"), rapid.IntRange(1, 70).Draw(t, "band"))
		checkPixels(t, actual, s.region.Min, func(x, y int) [3]float64 { return computeReferencePixel(s.colorInput, s.grayInput, s.plan.Range, x, y) })
	})
}

func TestPixelsAreIndependentOfVectorCodeAndBands(t *testing.T) {
	directory := t.TempDir()
	scenes := rapid.Custom(func(t *rapid.T) scene { return drawScene(t, directory) })
	for seed := range 40 {
		s := scenes.Example(seed)
		expected := mustReadRows(t, s.plan, s.region, 1, 1000)
		cputest.EachPath(t, func(t *testing.T) {
			if actual := mustReadRows(t, s.plan, s.region, 1+seed%5, 1+seed%9); !slices.EqualFunc(actual, expected, slices.Equal) {
				t.Fatalf("seed %d: the pixels differ from those of one band", seed)
			}
		})
	}
}

func TestEnlargedIsBilinear(t *testing.T) {
	directory := t.TempDir()
	enginetest.CheckProperty(t, 60, func(t *rapid.T) {
		s := drawScene(t, directory)
		actual, err := readRows(s.plan, s.region, (*Inputs).NewEnlargedSource, 2, 7)
		if err != nil {
			t.Fatal(err)
		}
		checkPixels(t, actual, s.region.Min, func(x, y int) [3]float64 {
			rgb := interpolateBilinear(s.colorInput, s.plan.Size(), x, y)
			return [3]float64{255 * rgb[0], 255 * rgb[1], 255 * rgb[2]}
		})
	})
}

// Sizes one apart give weights of 1 in 100,000, and so colors that close to black or white.
func TestTinyWeightsMatchReference(t *testing.T) {
	directory := t.TempDir()
	colorInput, grayInput := fusiontest.GenerateColorImage(image.Pt(50_000, 2), 1), fusiontest.GenerateGrayImage(image.Pt(50_001, 3), 4095, 1)
	p := mustResolvePlan(t, Request{
		Colour: fusiontest.WriteImage(t, directory, "colour.raw", colorInput), ColourSize: colorInput.Rect.Max,
		Grey: fusiontest.WriteImage(t, directory, "grey.png", grayInput),
	})
	checkPixels(t, mustReadRows(t, p, getBounds(p), 2, 2), image.Point{}, func(x, y int) [3]float64 { return computeReferencePixel(colorInput, grayInput, p.Range, x, y) })
}

// writePair writes a small fusion whose files have the given extension.
func writePair(t *testing.T, extension string) Request {
	directory := t.TempDir()
	return Request{
		Colour: fusiontest.WriteImage(t, directory, "colour"+extension, fusiontest.GenerateColorImage(image.Pt(50, 50), 1)),
		Grey:   fusiontest.WriteImage(t, directory, "grey"+extension, fusiontest.GenerateGrayImage(image.Pt(100, 100), 1000, 1)),
	}
}

func TestFileThatChangesIsReported(t *testing.T) {
	changes := map[string]struct {
		change   func(path string) error
		expected message.Kind
	}{
		"shortened": {func(path string) error { return os.Truncate(path, 1000) }, message.FileChanged},
		"rewritten": {func(path string) error { return os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)) }, message.FileChanged},
		"deleted":   {os.Remove, message.FileNotFound},
	}
	for name, c := range changes {
		for _, extension := range []string{".raw", ".png"} {
			p := mustResolvePlan(t, writePair(t, extension))
			if err := c.change(p.Color.Path); err != nil {
				t.Fatal(err)
			}
			if _, err := readRows(p, getBounds(p), (*Inputs).NewFusedSource, 3, 8); !errors.Is(err, c.expected) {
				t.Errorf("%s %s: got %v, expected %v", name, extension, err, c.expected)
			}
		}
	}
}

func TestRawFileThatChangesWhileOpenIsReported(t *testing.T) {
	p := mustResolvePlan(t, writePair(t, ".raw"))
	cursor := p.Gray.openProvider(0, 2).Open(t.Context(), 0, 2)
	defer cursor.Close()
	row := make([]byte, p.Gray.GetRowBytes())
	if err := errors.Join(cursor.Read(row), os.Chtimes(p.Gray.Path, time.Time{}, time.Unix(1e9, 0))); err != nil {
		t.Fatal(err)
	}
	if err := cursor.Read(row); !errors.Is(err, message.FileChanged) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedPNGFailsEvenAboveTheDamage(t *testing.T) {
	r := writePair(t, ".png")
	r.GreyRange = [2]int{0, 1023} // inferring it would decode the color image
	data, err := os.ReadFile(r.Colour)
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)-20]++
	if err := os.WriteFile(r.Colour, data, 0o600); err != nil {
		t.Fatal(err)
	}
	p := mustResolvePlan(t, r)
	for _, region := range []image.Rectangle{getBounds(p), image.Rect(0, 0, 10, 10)} {
		if _, err := readRows(p, region, (*Inputs).NewFusedSource, 2, 4); !errors.Is(err, message.Corrupt) {
			t.Errorf("%v: got %v", region, err)
		}
	}
}

func TestCanceledBandStops(t *testing.T) {
	for _, extension := range []string{".raw", ".png"} {
		p := mustResolvePlan(t, writePair(t, extension))
		inputs := OpenInputs(p, getBounds(p))
		ctx, cancel := context.WithCancel(t.Context())
		band := inputs.NewFusedSource().Open(ctx, 0, 10)
		cancel()
		if _, err := band.Read(make([]raster.Pixel, 100)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", extension, err)
		}
		band.Close()
		inputs.Close()
	}
}
