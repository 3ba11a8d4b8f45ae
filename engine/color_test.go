package engine_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

var linearProfile = colorspace.BuildGammaProfile(1, colorspace.Primaries{})

// The same tone in linearProfile and in sRGB.
const linearTone, srgbTone = 55, 128

// writeTaggedTile writes a 64×32 diamond of one gray tone.
func writeTaggedTile(t *testing.T, path string, tone uint8, metadata plan.Metadata) {
	t.Helper()
	bounds := image.Rect(0, 0, 64, 32)
	diamond := enginetest.DrawDiamond(bounds.Max, bounds, color.NRGBA{tone, tone, tone, 255})
	var file bytes.Buffer
	if err := png.Write(t.Context(), raster.Pipeline{Threads: 1}, raster.FromImage(diamond), codec.EncodeOptions{Metadata: metadata}, &file); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

func arrangeOnlyMap(t *testing.T, directory string) *layout.Arrangement {
	t.Helper()
	arrangement, err := scanOnlyMap(t, t, directory, layout.Options{}).Arrange(t.Context(), layout.Adjustments{})
	if err != nil {
		t.Fatal(err)
	}
	return arrangement
}

func hasNote(notes []*message.Message, kind message.Kind, text string) bool {
	return slices.ContainsFunc(notes, func(note *message.Message) bool { return note.Kind.Is(kind) && strings.Contains(note.Error(), text) })
}

func checkUniformTone(t *testing.T, path string, expectedTone uint8, expectedProfile []byte) {
	t.Helper()
	for pixel := range slices.Chunk(enginetest.ReadPNG(t, path).Pix, 4) {
		if pixel[3] != 0 && pixel[0] != expectedTone {
			t.Fatalf("%s has tone %d, expected %d", path, pixel[0], expectedTone)
		}
	}
	if header, err := registry.ReadImageHeader(path); err != nil || !bytes.Equal(header.Metadata.ICCProfile, expectedProfile) {
		t.Errorf("%s has a profile of %d bytes, expected %d (%v)", path, len(header.Metadata.ICCProfile), len(expectedProfile), err)
	}
}

func TestMinorityTilesAreConvertedToMajorityProfile(t *testing.T) {
	directory := t.TempDir()
	resolution := [2]float64{300, 300}
	writeTaggedTile(t, filepath.Join(directory, "1_0_0.png"), srgbTone, plan.Metadata{PixelsPerInch: resolution})
	for _, name := range []string{"1_0_1.png", "1_1_0.png", "1_1_1.png"} {
		writeTaggedTile(t, filepath.Join(directory, name), linearTone, plan.Metadata{ICCProfile: linearProfile, PixelsPerInch: resolution})
	}
	arrangement := arrangeOnlyMap(t, directory)
	if !hasNote(arrangement.Notes, message.ColorsConverted, "of 1_0_0.png were") || arrangement.Plan.Metadata.PixelsPerInch != resolution {
		t.Errorf("notes %v, resolution %v", arrangement.Notes, arrangement.Plan.Metadata.PixelsPerInch)
	}
	bounds := arrangement.Plan.Diamond
	stored, storedErr := engine.Render(t.Context(), arrangement.Plan, bounds, bounds.Size())
	displayed, displayedErr := engine.RenderSRGB(t.Context(), arrangement.Plan, bounds, bounds.Size())
	if err := errors.Join(storedErr, displayedErr); err != nil {
		t.Fatal(err)
	}
	if stored.NRGBAAt(64, 16).R != linearTone || displayed.NRGBAAt(64, 16).R != srgbTone {
		t.Errorf("rendered %v and %v, expected tones %d and %d", stored.NRGBAAt(64, 16), displayed.NRGBAAt(64, 16), linearTone, srgbTone)
	}
	merge := func(name string, format export.Format) string {
		path := filepath.Join(t.TempDir(), name)
		if _, err := engine.Merge(t.Context(), arrangement.Plan, engine.Options{Out: path, Export: export.Options{Format: format}}); err != nil {
			t.Fatal(err)
		}
		return path
	}
	checkUniformTone(t, merge("result.png", export.PNG), linearTone, linearProfile)
	checkUniformTone(t, filepath.Join(merge("page", export.HTML), "map_files", "7", "0_0.png"), srgbTone, nil)
}

func TestNotesNameTilesWithOtherDepthOrResolution(t *testing.T) {
	directory := t.TempDir()
	bounds := image.Rect(0, 0, 64, 32)
	deep := image.NewNRGBA64(bounds)
	for i, sample := range enginetest.DrawDiamond(bounds.Max, bounds, color.NRGBA{1, 2, 3, 255}).Pix {
		deep.Pix[2*i], deep.Pix[2*i+1] = sample, sample
	}
	enginetest.WriteTile(t, directory, "1", 0, 0, deep)
	writeTaggedTile(t, filepath.Join(directory, "1_0_1.png"), srgbTone, plan.Metadata{PixelsPerInch: [2]float64{72, 72}})
	writeTaggedTile(t, filepath.Join(directory, "1_1_0.png"), srgbTone, plan.Metadata{})
	arrangement := arrangeOnlyMap(t, directory)
	if !hasNote(arrangement.Notes, message.DepthReduced, "of 1_0_0.png were") || !hasNote(arrangement.Notes, message.ResolutionsDiffer, "of 1_0_1.png differs") {
		t.Errorf("notes %v", arrangement.Notes)
	}
}

func TestFusionIsColorManaged(t *testing.T) {
	for name, test := range map[string]struct {
		colorProfile, grayProfile []byte
		grayTone, expectedTone    uint8
	}{
		"linear color, untagged gray": {linearProfile, nil, linearTone, linearTone},
		"both linear":                 {linearProfile, linearProfile, linearTone, linearTone},
		"linear color, sRGB gray":     {linearProfile, colorspace.SRGBProfile, srgbTone, linearTone},
		"untagged color, linear gray": {nil, linearProfile, linearTone, srgbTone},
	} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			f := engine.Fusion{Colour: filepath.Join(directory, "color.png"), Grey: filepath.Join(directory, "gray.png")}
			writeTaggedTile(t, f.Colour, test.expectedTone, plan.Metadata{ICCProfile: test.colorProfile})
			writeTaggedTile(t, f.Grey, test.grayTone, plan.Metadata{ICCProfile: test.grayProfile})
			result, err := engine.Fuse(t.Context(), f, engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if actual := enginetest.ReadPNG(t, result.Output).NRGBAAt(32, 16).G; actual != test.expectedTone {
				t.Errorf("the result has tone %d, expected %d", actual, test.expectedTone)
			}
			before, after, err := engine.PreviewFusion(t.Context(), f, 1)
			if err != nil || before.Pix[1] != srgbTone || after.Pix[1] != srgbTone {
				t.Errorf("the previews are %v and %v, expected tone %d: %v", before, after, srgbTone, err)
			}
		})
	}
}
