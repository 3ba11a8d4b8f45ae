package engine_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/testutil/fusiontest"
	"diamondmerge/engine/message"
)

// writeFusion writes a raw 20×20 color image and a raw 12-bit 45×45 gray one.
func writeFusion(t *testing.T) (f engine.Fusion, directory string) {
	directory = t.TempDir()
	return engine.Fusion{
		Colour: fusiontest.WriteImage(t, directory, "town.rgb", fusiontest.GenerateColorImage(image.Pt(20, 20), 1)),
		Grey:   fusiontest.WriteImage(t, directory, "town.grey", fusiontest.GenerateGrayImage(image.Pt(45, 45), 3000, 1)),
	}, directory
}

func TestFuseWritesRGBAndStatesWhatItInferred(t *testing.T) {
	f, directory := writeFusion(t)
	result, err := engine.Fuse(t.Context(), f, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if result.Output != filepath.Join(directory, "town_all.png") || result.Size != image.Pt(45, 45) {
		t.Errorf("got %+v", result)
	}
	const colorTypeOffset, rgb = 25, 2
	if data, err := os.ReadFile(result.Output); err != nil || data[colorTypeOffset] != rgb {
		t.Errorf("not an RGB PNG: %v", err)
	}

	resolved, notes, err := f.Resolve(t.Context())
	f.ColourSize, f.GreySize, f.GreyRange = image.Pt(20, 20), image.Pt(45, 45), [2]int{0, 4095}
	if err != nil || resolved != f || !reflect.DeepEqual(notes, result.Notes) {
		t.Errorf("resolved to %+v, %v, %v", resolved, notes, err)
	}
	var texts []string
	for _, note := range result.Notes {
		texts = append(texts, note.Error())
	}
	if expected := []string{
		"town.rgb was read as a raw colour image of 20x20 px.",
		"town.grey was read as a raw grey image of 45x45 px.",
		"The grey range is 0 (black) to 4095 (white).",
	}; !slices.Equal(texts, expected) {
		t.Errorf("got %q", texts)
	}
}

func TestFusionPreviewIsCenterOfResult(t *testing.T) {
	f, directory := writeFusion(t)
	uniform := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	orange := color.NRGBA{200, 100, 0, 255}
	uniform.SetNRGBA(0, 0, orange)
	f.Colour = fusiontest.WriteImage(t, directory, "flat.png", uniform)

	result, err := engine.Fuse(t.Context(), f, engine.Options{Export: export.Options{Crop: image.Rect(15, 15, 30, 30)}})
	if err != nil {
		t.Fatal(err)
	}
	before, after, err := engine.PreviewFusion(t.Context(), f, 15)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(after, enginetest.ReadPNG(t, result.Output)) {
		t.Error("after differs from the result")
	}
	if before.Rect != after.Rect || before.NRGBAAt(7, 7) != orange {
		t.Errorf("before is %v, with %v", before.Rect, before.NRGBAAt(7, 7))
	}
}

func TestFuseWritesEveryFormat(t *testing.T) {
	f, directory := writeFusion(t)
	for name, signature := range map[string]string{"a.jpg": "\xff\xd8", "a.tif": "II", "a.psb": "8BPS", "page": ""} {
		options := export.Options{Fit: 30}
		if signature == "" {
			options.Format = export.HTML
		}
		result, err := engine.Fuse(t.Context(), f, engine.Options{Out: filepath.Join(directory, name), Export: options})
		if err != nil {
			t.Fatal(name, err)
		}
		if signature == "" {
			result.Output = filepath.Join(result.Output, "index.html")
		}
		if data, err := os.ReadFile(result.Output); err != nil || string(data[:len(signature)]) != signature || result.Size != image.Pt(30, 30) {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}

func TestFailedFuseLeavesDirectoryUnchanged(t *testing.T) {
	f, directory := writeFusion(t)
	f.Grey = fusiontest.WriteImage(t, directory, "grey.png", fusiontest.GenerateGrayImage(image.Pt(45, 45), 3000, 1))
	existingPath := fusiontest.WriteImage(t, directory, "earlier.png", image.NewGray(image.Rect(0, 0, 1, 1)))
	before, _ := filepath.Glob(filepath.Join(directory, "*"))

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		options  engine.Options
		expected error
	}{
		{engine.Options{Out: existingPath}, message.ResultExists},
		{engine.Options{Out: f.Grey, Overwrite: true}, message.ResultIsInput},
		{engine.Options{Progress: func(engine.Progress) { cancel() }}, context.Canceled},
	} {
		if _, err := engine.Fuse(ctx, f, c.options); !errors.Is(err, c.expected) {
			t.Errorf("got %v, expected %v", err, c.expected)
		}
		if after, _ := filepath.Glob(filepath.Join(directory, "*")); !slices.Equal(before, after) {
			t.Errorf("after %v the directory holds %v", c.expected, after)
		}
	}
}

func TestFuseKeepsTransparency(t *testing.T) {
	directory, bounds := t.TempDir(), image.Rect(0, 0, 32, 16)
	diamond := enginetest.DrawDiamond(bounds.Max, bounds, color.NRGBA{100, 60, 40, 255})
	path := fusiontest.WriteImage(t, directory, "diamond.png", diamond)
	result, err := engine.Fuse(t.Context(), engine.Fusion{Colour: path, Grey: path}, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if fused := enginetest.ReadPNG(t, result.Output); fused.NRGBAAt(0, 0).A != 0 || fused.NRGBAAt(16, 8).A != 255 {
		t.Errorf("corner %v and center %v, expected alpha 0 and 255", fused.NRGBAAt(0, 0), fused.NRGBAAt(16, 8))
	}
}

func TestFuseTrimsTransparentBorders(t *testing.T) {
	directory := t.TempDir()
	diamond := enginetest.DrawDiamond(image.Pt(90, 60), image.Rect(10, 20, 74, 52), color.NRGBA{200, 100, 0, 255})
	f := engine.Fusion{Colour: fusiontest.WriteImage(t, directory, "color.png", diamond), Grey: fusiontest.WriteImage(t, directory, "gray.png", diamond)}
	options := engine.Options{Overwrite: true, Export: export.Options{Trim: true, Crop: image.Rect(40, 10, 90, 60)}}
	result, err := engine.Fuse(t.Context(), f, options)
	if err != nil || result.Size != image.Pt(33, 32) || result.Origin != image.Pt(-40, -20) {
		t.Errorf("result %+v, expected 33x32 from 40,20: %v", result, err)
	}
	options.Export.Crop = image.Rect(0, 0, 10, 10)
	_, err = engine.Fuse(t.Context(), f, options)
	checkProblem(t, err, message.NothingVisible)
}
