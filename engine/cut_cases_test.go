package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"pgregory.net/rapid"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

func TestCutChangesOnlyVisibleTile(t *testing.T) {
	f := writeTreeMap(t)
	painted := f.merge()
	f.expectChanged(painted, engine.CutOptions{})

	paintRectangle(painted, trunk, paintColor)
	f.expectChanged(painted, engine.CutOptions{}, "1_1_1.png")
	expected := enginetest.ReadPNG(t, filepath.Join(f.source.Directory, "1_1_1.png"))
	paintRectangle(expected, trunk.Sub(image.Pt(64, 0)), paintColor)
	f.check(rastertest.CompareImages(enginetest.ReadPNG(t, filepath.Join(f.out, "1_1_1.png")), expected, 0))

	paintRectangle(painted, trunk, enginetest.GetTileColor(2, 0)) // as after erasing it in the tile's layer
	f.expectChanged(painted, engine.CutOptions{}, "1_1_1.png")
	paintRectangle(expected, trunk.Sub(image.Pt(64, 0)), color.NRGBA{})
	f.check(rastertest.CompareImages(enginetest.ReadPNG(t, filepath.Join(f.out, "1_1_1.png")), expected, 0))

	paintRectangle(painted, trunk, color.NRGBA{})
	f.expectChanged(painted, engine.CutOptions{}, "1_1_1.png", "1_2_0.png")
	f.expectMerge(painted, 0)
}

func TestCutOfUneditedExportChangesNoTile(t *testing.T) {
	f := writeTreeMap(t, layout.Cell{N: 2}) // the crown is translucent in the merge
	white := export.Options{}
	f.check(white.Background.Set("ffffff"))
	for name, options := range map[string]export.Options{
		"flat.psb": {}, "layered.psb": {Layered: true}, "white.psb": white, "map.tif": {}, "map.jpg": {},
	} {
		if result, err := f.cutFile(f.export(name, options).Output, engine.CutOptions{}); err != nil || len(result.Changed) > 0 {
			t.Errorf("%s: result %+v, error %v", name, result, err)
		}
	}
}

func TestCutAddsTileInEmptyCell(t *testing.T) {
	f := writeTreeMap(t, layout.Cell{N: 1, M: 0})
	painted := f.merge()
	paintRectangle(painted, image.Rect(60, 28, 68, 36), paintColor)
	f.expectChanged(painted, engine.CutOptions{}, "1_1_0.png")
	f.expectMerge(painted, 0)
}

func TestCutAtPosition(t *testing.T) {
	f := writeTreeMap(t)
	painted, crop := f.merge(), image.Rect(80, 10, 130, 50)
	paintRectangle(painted, trunk, paintColor)
	f.expectChanged(painted.SubImage(crop), engine.CutOptions{At: new(crop.Min.Sub(painted.Rect.Min))}, "1_1_1.png")
	f.expectMerge(painted, 0)

	if _, err := f.cut(painted.SubImage(crop), engine.CutOptions{At: &image.Point{X: 150}}); !errors.Is(err, message.CropOutsideMap) {
		t.Errorf("error %v, expected %v", err, message.CropOutsideMap)
	}
	if _, err := f.cut(painted.SubImage(crop), engine.CutOptions{}); !errors.Is(err, message.ImageSizeMismatch) {
		t.Errorf("error %v, expected %v", err, message.ImageSizeMismatch)
	}
}

func TestCutRefusesOrIgnoresPaintOutside(t *testing.T) {
	f := writeTreeMap(t)
	painted, expected := f.merge(), f.merge()
	paintRectangle(painted, image.Rect(5, 90, 9, 93), paintColor)
	paintRectangle(painted, trunk, paintColor)
	paintRectangle(expected, trunk, paintColor)

	_, err := f.cut(painted, engine.CutOptions{})
	if values := message.FromError(err).Arguments; !errors.Is(err, message.PaintOutsideTiles) || values["X"] != message.Text("5") || values["Y"] != message.Text("90") {
		t.Errorf("error %v, expected paint outside at 5,90", err)
	}
	if _, err := os.Stat(f.out); err == nil {
		t.Error("the output directory exists after a refusal")
	}

	preview, err := engine.PreviewCut(t.Context(), filepath.Join(f.workDirectory, "painted.png"), f.source, f.adjustments, engine.CutOptions{})
	if err != nil || preview.Outside == nil || !slices.Equal(preview.Cells, []layout.Cell{{N: 1, M: 1}}) {
		t.Errorf("preview %+v, error %v", preview, err)
	}

	result := f.expectChanged(painted, engine.CutOptions{IgnoreOutside: true}, "1_1_1.png")
	if len(result.Notes) != 1 || !errors.Is(result.Notes[0], message.PaintIgnored) || result.Notes[0].Arguments["Count"].String() != "12" {
		t.Errorf("notes %v, expected 12 ignored pixels", result.Notes)
	}
	f.expectMerge(expected, 0)
}

func TestCutNeverOverwritesOriginals(t *testing.T) {
	f := writeTreeMap(t)
	merged := f.merge()
	f.out = f.source.Directory
	if _, err := f.cut(image.NewNRGBA(merged.Rect), engine.CutOptions{}); !errors.Is(err, message.ResultIsInput) {
		t.Errorf("error %v, expected %v", err, message.ResultIsInput)
	}
	f.expectMerge(merged, 0)
}

func TestCutKeepsWritableFormat(t *testing.T) {
	encoders := map[string]func(*bytes.Buffer, image.Image) error{
		".tif": func(w *bytes.Buffer, m image.Image) error { return tiff.Encode(w, m, nil) },
		".bmp": func(w *bytes.Buffer, m image.Image) error { return bmp.Encode(w, m) },
		".jpg": func(w *bytes.Buffer, m image.Image) error { return jpeg.Encode(w, m, nil) },
	}
	for _, test := range []struct {
		extension, expectedExtension string
		paint                        color.NRGBA
		expectedNote                 error
		tolerance                    int
	}{
		{".tif", ".tif", color.NRGBA{9, 9, 9, 99}, nil, 0},
		{".bmp", ".png", paintColor, message.TilesBecamePNG, 0},
		{".jpg", ".jpg", paintColor, message.TilesRecompressed, 8},
		{".jpg", ".png", color.NRGBA{}, message.TilesBecamePNG, 0},
	} {
		t.Run(test.extension+test.expectedExtension, func(t *testing.T) {
			directory := t.TempDir()
			for n := range 4 {
				var data bytes.Buffer
				tile := image.NewRGBA(image.Rect(0, 0, 32, 32))
				draw.Draw(tile, tile.Rect, image.NewUniform(enginetest.GetTileColor(n, 0)), image.Point{}, draw.Src)
				path := filepath.Join(directory, fmt.Sprintf("a_%d_%d%s", n%2, n/2, test.extension))
				if err := errors.Join(encoders[test.extension](&data, tile), os.WriteFile(path, data.Bytes(), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			f := openCutFixture(t, t, directory, &layout.Adjustments{Layout: layout.Options{Axes: layout.Axes{N: layout.Right, M: layout.Down}}})
			painted := f.merge()
			paintRectangle(painted, image.Rect(40, 5, 45, 9), test.paint)
			result := f.expectChanged(painted, engine.CutOptions{}, "a_1_0"+test.expectedExtension)
			if (len(result.Notes) > 0) != (test.expectedNote != nil) || test.expectedNote != nil && !errors.Is(result.Notes[0], test.expectedNote) {
				t.Errorf("notes %v, expected %v", result.Notes, test.expectedNote)
			}
			f.expectMerge(painted, test.tolerance)
		})
	}
}

func TestCutKeepsLayersAndProfile(t *testing.T) {
	directory, bounds := t.TempDir(), image.Rect(0, 0, 64, 32)
	enginetest.WriteMap(t, directory, "a", 2, 2)
	for _, cell := range []string{"0_0", "0_1", "1_0", "1_1"} {
		enginetest.WritePNG(t, filepath.Join(directory, "a_"+cell+"_objects.png"), enginetest.DrawDiamond(bounds.Max, bounds.Inset(12), color.NRGBA{R: 250, A: 255}))
		enginetest.WritePNG(t, filepath.Join(directory, "a_"+cell+"_normal.png"), enginetest.DrawDiamond(bounds.Max, bounds, color.NRGBA{128, 128, 255, 255}))
	}
	metadata := plan.Metadata{ICCProfile: []byte(strings.Repeat(" ", 16) + "RGB " + strings.Repeat(" ", 112)), PixelsPerInch: [2]float64{300, 300}}
	var tagged bytes.Buffer
	objectsPath := filepath.Join(directory, "a_0_0_objects.png")
	source := raster.FromImage(enginetest.ReadPNG(t, objectsPath))
	err := png.Codec.NewStreamFactory(codec.EncodeOptions{Metadata: metadata})(bounds.Max).Append(t.Context(), raster.Pipeline{Threads: 1}, source, &tagged)
	if err := errors.Join(err, os.WriteFile(objectsPath, tagged.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}

	f := openCutFixture(t, t, directory, &layout.Adjustments{Layout: layout.Options{Axes: layout.StandardAxes}})
	painted := f.merge()
	painted.SetNRGBA(32, 32, paintColor)
	f.expectChanged(painted, engine.CutOptions{}, "a_0_0_objects.png")
	f.expectMerge(painted, 0)
	if !f.isCopied(filepath.Join(directory, "a_1_1_normal.png"), "a_1_1_normal.png") {
		t.Error("the hidden layer was not copied")
	}
	if ref, err := registry.ReadTileHeader(filepath.Join(f.out, "a_0_0_objects.png")); err != nil || !reflect.DeepEqual(ref.Metadata, metadata) {
		t.Errorf("metadata %+v, expected %+v: %v", ref.Metadata, metadata, err)
	}
}

// Trimmed tiles are positioned by their lower edges, which this paint moves.
func TestCutKeepsMeasuredPositions(t *testing.T) {
	directory := t.TempDir()
	for index := range 9 {
		size, corner := image.Pt(64, 32), image.Point{}
		if index == 4 {
			size, corner = image.Pt(90, 60), image.Pt(5, 20)
		}
		tile := enginetest.DrawDiamond(size, image.Rect(0, 0, 64, 32).Add(corner), enginetest.GetTileColor(index%3, index/3))
		enginetest.WriteTile(t, directory, "a", index%3, index/3, tile)
	}
	f := openCutFixture(t, t, directory, &layout.Adjustments{Layout: layout.Options{Axes: layout.StandardAxes}})
	painted := f.merge()
	paintRectangle(painted, image.Rect(64, 44, 128, 64), color.NRGBA{})
	_, err := f.cut(painted, engine.CutOptions{})
	f.check(err)
	f.expectMerge(painted, 0)
}

// cutAlone returns the result of cutting source, and a fixture of its tiles.
func cutAlone(t enginetest.TB, owner *testing.T, source image.Image, options layout.Options) (*engine.Result, *cutFixture) {
	directory := owner.TempDir()
	path, out := filepath.Join(directory, "scene 2.png"), filepath.Join(directory, "tiles")
	enginetest.WritePNG(t, path, source)
	result, err := engine.CutAlone(owner.Context(), path, options, engine.CutOptions{Out: out})
	if err != nil {
		t.Fatal(err)
	}
	return result, openCutFixture(t, owner, out, nil)
}

func TestCutAloneMergesToImage(owner *testing.T) {
	enginetest.CheckProperty(owner, 30, func(t *rapid.T) {
		source := rastertest.GenerateImage(image.Pt(rapid.IntRange(30, 70).Draw(t, "width"), rapid.IntRange(30, 50).Draw(t, "height")), 1)
		options := layout.Options{
			Diamond: rapid.SampledFrom([]layout.Diamond{{Width: 32, Height: 16}, {Width: 30, Height: 15}, {Width: 21.5, Height: 20}, {Width: 200, Height: 100}}).Draw(t, "diamond"),
			Axes:    rapid.SampledFrom([]layout.Axes{{}, {N: layout.DownRight, M: layout.DownLeft}, {N: layout.Right, M: layout.Down}}).Draw(t, "axes"),
		}
		if options.Axes.IsOrthogonal() {
			options.Stagger = rapid.SampledFrom(layout.Staggers).Draw(t, "stagger")
		}
		_, f := cutAlone(t, owner, source, options)
		f.check(rastertest.CompareImages(trimImage(f.merge()), trimImage(source), 0))
	})
}

func trimImage(source *image.NRGBA) image.Image {
	var visible image.Rectangle
	for y := source.Rect.Min.Y; y < source.Rect.Max.Y; y++ {
		for x := source.Rect.Min.X; x < source.Rect.Max.X; x++ {
			if source.NRGBAAt(x, y).A != 0 {
				visible = visible.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return source.SubImage(visible)
}

func TestCutAloneRestoresTilesOfMergedMap(t *testing.T) {
	for _, countN := range []int{2, 3} {
		directory := t.TempDir()
		enginetest.WriteMap(t, directory, "1", countN, 2)
		original := openCutFixture(t, t, directory, nil)
		result, _ := cutAlone(t, t, original.merge(), layout.Options{Diamond: layout.Diamond{Width: 64, Height: 32}})
		if len(result.Changed) != 2*countN {
			t.Fatalf("tiles %v, expected %d", result.Changed, 2*countN)
		}
		for _, tile := range original.source.Tiles {
			actual := enginetest.ReadPNG(t, filepath.Join(result.Output, fmt.Sprintf("scene 2_%s.png", tile.Cell)))
			original.check(rastertest.CompareImages(actual, enginetest.ReadPNG(t, tile.Path), 0))
		}
	}
}
