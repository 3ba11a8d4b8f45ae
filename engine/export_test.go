package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

func buildExportPlan(t *testing.T, dir string, layoutOptions layout.Options) *plan.Plan {
	t.Helper()
	a, err := scanOnlyMap(t, t, dir, layoutOptions).Arrange(t.Context(), layout.Adjustments{Layout: layoutOptions})
	if err != nil {
		t.Fatal(err)
	}
	return a.Plan
}

func findVisibleBoundsWithin(img *image.NRGBA, bounds image.Rectangle) (visible image.Rectangle) {
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if img.NRGBAAt(x, y).A != 0 {
				visible = visible.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return visible
}

func TestCropAndTrimMatchRegionOfFullMerge(parent *testing.T) {
	dir := parent.TempDir()
	for i := range 5 { // of six cells
		enginetest.WriteTile(parent, dir, "1", i/2, i%2, rastertest.GenerateImage(image.Pt(70, 50), uint64(i)))
	}
	enginetest.CheckProperty(parent, 40, func(t *rapid.T) {
		p := buildExportPlan(parent, dir, layout.Options{
			Diamond: layout.Diamond{Width: 48, Height: 24}, Margin: &layout.Margin{X: 11, Y: 20},
			Frame: rapid.SampledFrom([]plan.Frame{plan.FrameAuto, plan.FrameDiamond}).Draw(t, "frame"),
		})
		merge := func(e export.Options) (*image.NRGBA, error) {
			result, err := engine.Merge(parent.Context(), p, engine.Options{Out: filepath.Join(parent.TempDir(), "a.png"), Export: e, Threads: 3})
			if err != nil {
				return nil, err
			}
			return enginetest.ReadPNG(t, result.Output), nil
		}
		fullSize, err := merge(export.Options{})
		if err != nil {
			t.Fatal(err)
		}
		corner := image.Pt(rapid.IntRange(-5, 150).Draw(t, "x"), rapid.IntRange(-5, 90).Draw(t, "y"))
		size := image.Pt(rapid.IntRange(1, 160).Draw(t, "width"), rapid.IntRange(1, 100).Draw(t, "height"))
		e := export.Options{Crop: image.Rectangle{Max: size}.Add(corner), Trim: rapid.Bool().Draw(t, "trim")}

		region, expectedError := e.Crop.Intersect(fullSize.Rect), message.CropOutsideResult
		if e.Trim && !region.Empty() {
			region, expectedError = findVisibleBoundsWithin(fullSize, region), message.NothingVisible
		}
		actual, err := merge(e)
		if err == nil {
			err = rastertest.CompareImages(actual, fullSize.SubImage(region), 0)
		}
		if region.Empty() != errors.Is(err, expectedError) || !region.Empty() && err != nil {
			t.Fatalf("region %v: %v", region, err)
		}
	})
}

func TestTilesOutsideACropAreNotDecoded(t *testing.T) {
	dir := t.TempDir()
	enginetest.WriteMap(t, dir, "1", 3, 3)
	p := buildExportPlan(t, dir, layout.Options{})
	if err := os.Remove(filepath.Join(dir, "1_2_2.png")); err != nil { // the rightmost
		t.Fatal(err)
	}
	merge := func(width int) error {
		e := export.Options{Crop: image.Rect(0, 0, width, 96)}
		_, err := engine.Merge(t.Context(), p, engine.Options{Out: filepath.Join(t.TempDir(), "a.png"), Export: e})
		return err
	}
	if narrowErr, wideErr := merge(128), merge(129); narrowErr != nil || wideErr == nil {
		t.Errorf("crop without the missing tile: %v; with it: %v", narrowErr, wideErr)
	}
}

func TestSuggestedScaleFitsFormat(t *testing.T) {
	dir := t.TempDir()
	overhanging := rastertest.GenerateImage(image.Pt(24_000, 4), 1)
	for m := range 4 {
		enginetest.WriteTile(t, dir, "1", m, 0, overhanging)
	}
	for frame, width := range map[plan.Frame]string{plan.FrameDiamond: "80000", plan.FrameFull: "84000", plan.FrameAuto: "84000"} {
		p := buildExportPlan(t, dir, layout.Options{
			Diamond: layout.Diamond{Width: 20_000, Height: 4}, Margin: &layout.Margin{X: 2000},
			Axes: layout.Axes{N: layout.Right, M: layout.Down}, Frame: frame,
		})
		o := engine.Options{Out: filepath.Join(t.TempDir(), "a.jpg"), Progress: func(engine.Progress) { t.Error("progress was reported before the rejection") }}
		_, err := engine.Merge(t.Context(), p, o)
		if !errors.Is(err, message.TooLargeForFormat) || message.FromError(err).Arguments["Width"].String() != width {
			t.Fatalf("in the frame %s: %v", frame, err)
		}
		o.Progress = nil
		o.Export.Scale, _ = strconv.ParseFloat(message.FromError(err).Arguments["Scale"].String(), 64)
		if result, err := engine.Merge(t.Context(), p, o); err != nil || result.Size.X < 64_000 {
			t.Errorf("in the frame %s at scale %v: %v, %v", frame, o.Export.Scale, result, err)
		}
	}
}

func TestTIFFOverFourGiBMatchesPNG(t *testing.T) {
	if os.Getenv("DIAMONDMERGE_LONG") == "" {
		t.Skip("set DIAMONDMERGE_LONG=1 to write a TIFF of 4.5 GB")
	}
	const distinctTileCount, columnCount, rowCount = 3, 10, 29
	dir := t.TempDir()
	noise := image.NewNRGBA(image.Rect(0, 0, 2003, 1951))
	for i := range columnCount * rowCount {
		var err error
		if i < distinctTileCount {
			_, err = rand.NewChaCha8([32]byte{byte(i)}).Read(noise.Pix)
			enginetest.WriteTile(t, dir, "1", i, 0, noise)
		} else {
			err = os.Link(filepath.Join(dir, fmt.Sprintf("1_%d_0.png", i%distinctTileCount)), filepath.Join(dir, fmt.Sprintf("1_%d_%d.png", i%columnCount, i/columnCount)))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	p := buildExportPlan(t, dir, layout.Options{Axes: layout.Axes{N: layout.Right, M: layout.Down}})

	computePixelChecksum := func(name string, minBytes int64) uint32 {
		result, err := engine.Merge(t.Context(), p, engine.Options{Out: filepath.Join(dir, name), Engine: engine.CPU})
		if err != nil || result.Bytes < minBytes {
			t.Fatal(result, err)
		}
		defer os.Remove(result.Output)
		sum, stderr := crc32.NewIEEE(), new(bytes.Buffer)
		vips := exec.CommandContext(t.Context(), enginetest.FindProgram(t, "vips"), "rawsave_fd", result.Output+"[access=sequential]", "1")
		vips.Stdout, vips.Stderr = sum, stderr
		if err := vips.Run(); err != nil || stderr.Len() > 0 || sum.Sum32() == 0 {
			t.Fatalf("libvips reading %s: %v\n%s", name, err, stderr)
		}
		return sum.Sum32()
	}
	if tiff, png := computePixelChecksum("a.tif", 1<<32), computePixelChecksum("a.png", 0); tiff != png {
		t.Errorf("the pixel checksum is %x, expected %x as for the PNG", tiff, png)
	}
}

func TestEstimateCountsTheGaps(t *testing.T) {
	dir := t.TempDir()
	for _, cell := range []layout.Cell{{N: 0, M: 0}, {N: 1, M: 0}, {N: 40, M: 40}} {
		enginetest.WriteTile(t, dir, "1", cell.N, cell.M, rastertest.FlattenImage(image.NewNRGBA(image.Rect(0, 0, 64, 32)), enginetest.GetTileColor(0, 0)))
	}
	p := buildExportPlan(t, dir, layout.Options{Axes: layout.Axes{N: layout.Right, M: layout.Down}})
	for _, format := range []export.Format{export.PNG, export.JPEG, export.TIFF, export.PSB} {
		e := export.Options{Format: format}
		result, err := engine.Merge(t.Context(), p, engine.Options{Export: e})
		if err != nil {
			t.Fatal(err)
		}
		if _, bytes, _ := engine.Estimate(p, p.Diamond, e); bytes < result.Bytes/2 || bytes > 2*result.Bytes {
			t.Errorf("%s takes %d bytes, and the estimate is %d", format, result.Bytes, bytes)
		}
	}
}

func TestEstimateAcceptsFormatAliases(t *testing.T) {
	dir := t.TempDir()
	enginetest.WriteMap(t, dir, "1", 3, 2)
	p := arrangeMap(t, scanPaths(t, dir).Maps[0], layout.Adjustments{}).Plan
	for alias, format := range map[export.Format]export.Format{"": export.PNG, "jpg": export.JPEG} {
		_, actual, err := engine.Estimate(p, p.Diamond, export.Options{Format: alias})
		if _, expected, _ := engine.Estimate(p, p.Diamond, export.Options{Format: format}); err != nil || actual != expected {
			t.Errorf("%q gives %d bytes (%v), and %q gives %d", alias, actual, err, format, expected)
		}
	}
}
