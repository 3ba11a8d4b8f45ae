package engine_test

import (
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"path/filepath"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// buildPreviewPlan returns a plan of 3×3 diamonds in 192×96 pixels, and their merge.
func buildPreviewPlan(t *testing.T) (*plan.Plan, *image.NRGBA) {
	dir := t.TempDir()
	enginetest.WriteMap(t, dir, "1", 3, 3)
	a, err := scanOnlyMap(t, t, dir, layout.Options{}).Arrange(t.Context(), layout.Adjustments{})
	if err != nil {
		t.Fatal(err)
	}
	return a.Plan, mergeAsRemembered(t, t, dir)
}

func TestPreviewNeverEnlargesAndShowsItsRegion(t *testing.T) {
	p, merged := buildPreviewPlan(t)
	for region, expected := range map[image.Rectangle]image.Image{{}: merged, image.Rect(50, -20, 300, 70): merged.SubImage(image.Rect(50, 0, 192, 70))} {
		result, err := engine.Preview(t.Context(), p, engine.PreviewOptions{Region: region, Overwrite: true})
		if err != nil {
			t.Fatal(err)
		}
		if err := rastertest.CompareImages(enginetest.ReadPNG(t, result.Output), expected, 0); err != nil || filepath.Base(result.Output) != "1_preview.png" {
			t.Errorf("%v in %s: %v", region, result.Output, err)
		}
	}
	if _, err := engine.Preview(t.Context(), p, engine.PreviewOptions{Region: image.Rect(500, 0, 600, 9)}); !errors.Is(err, message.ViewOutsideMap) {
		t.Error("outside the map:", err)
	}
}

func TestPreviewAsJPEGWithGrid(t *testing.T) {
	p, _ := buildPreviewPlan(t)
	result, err := engine.Preview(t.Context(), p, engine.PreviewOptions{Out: filepath.Join(t.TempDir(), "view.jpg"), Size: 96, Grid: true})
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(result.Output)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	actual, err := jpeg.Decode(file)
	if err != nil || actual.Bounds() != image.Rect(0, 0, 96, 48) {
		t.Fatal("decoding a JPEG of 96×48:", err)
	}
	for at, expected := range map[image.Point]color.NRGBA{{1, 1}: {255, 255, 255, 255}, {48, 24}: enginetest.GetTileColor(1, 1), {39, 20}: {255, 0, 255, 255}} {
		pixel, square := image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.Rectangle{at, at.Add(image.Pt(1, 1))}
		pixel.SetNRGBA(0, 0, expected)
		if err := rastertest.CompareImages(actual.(*image.YCbCr).SubImage(square), pixel, 40); err != nil {
			t.Errorf("at %v: %v", at, err)
		}
	}
}

func TestRenderHasNoSeamsAndNoFringes(t *testing.T) {
	p, merged := buildPreviewPlan(t)
	region := image.Rect(-64, -32, 256, 128)
	fullSize, err := engine.Render(t.Context(), p, region, region.Size())
	if err != nil {
		t.Fatal(err)
	}
	if err := rastertest.CompareImages(fullSize.SubImage(merged.Rect.Sub(region.Min)), merged, 0); err != nil {
		t.Error("at full size:", err)
	}

	small, err := engine.Render(t.Context(), p, region, region.Size().Div(8))
	if err != nil {
		t.Fatal(err)
	}
	if seam := small.NRGBAAt(18, 9); seam.A != 255 {
		t.Error("where two tiles meet:", seam)
	}
	tip, expected := small.NRGBAAt(8, 9), enginetest.GetTileColor(0, 0)
	if expected.A = tip.A; tip != expected || tip.A == 0 || tip.A == 255 {
		t.Errorf("the map's left tip is %v, expected a translucent %v", tip, expected)
	}
}

func TestEstimate(t *testing.T) {
	p, _ := buildPreviewPlan(t)
	_, fullSize, _ := engine.Estimate(p, p.Diamond, export.Options{})
	size, croppedBytes, err := engine.Estimate(p, p.Diamond, export.Options{Crop: image.Rect(96, 0, 999, 999), Scale: 0.5})
	if err != nil || size != image.Pt(48, 48) || croppedBytes < fullSize/12 || croppedBytes > fullSize/3 {
		t.Errorf("half the map at half size is %v and %d bytes of %d: %v", size, croppedBytes, fullSize, err)
	}
	if _, _, err := engine.Estimate(p, p.Diamond, export.Options{Crop: image.Rect(192, 0, 200, 9)}); !errors.Is(err, message.CropOutsideResult) {
		t.Error("with a crop outside the map:", err)
	}
}
