package ui

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"diamondmerge/engine/enginetest"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/widget"
)

func TestOpenedDirectoryIsListedAsRecent(t *testing.T) {
	f := newFixture(t)
	f.pickerResults <- t.TempDir()
	f.tapText("Choose folder")
	f.waitForText("There are no tiles in")
	f.tapText("Close")

	f.pickerResults <- f.directory
	f.tapText("Choose folder")
	f.runMenuItem("Close folder")
	if recent := f.getRecentPaths(); !slices.Equal(recent, []string{f.directory}) {
		t.Errorf("recent paths: %v", recent)
	}
	f.tapText(filepath.Base(f.directory))
	f.waitForText("6 tiles")
}

func TestEveryLayoutOptionCanBeSet(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("Layout", "All settings")
	for _, field := range [][4]string{
		{"Diamond size", "60.5x30", "diamond", "60.5x30"},
		{"Left, top offset", "2,1", "margin", "2,1"},
		{"In front", "Lower numbers", "order", "script"},
		{"Line up", "Top edges", "anchor", "top"},
		{"Draw", "Only the diamond", "clip", "true"},
		{"Soft edges", "Join seamlessly", "blend", "seamless"},
		{"Overhang", "Cut it off", "frame", "diamond"},
		{"Missing rows", "Close up", "gaps", "close"},
		{"Numbers rise by", "1", "step", "1"},
		{"Tiles are", "Rectangles", "axes", "right,down"},
	} {
		f.setField(field[0], field[1])
		if actual := f.session.Current.Adjustments.Layout.Get(field[2]); actual != field[3] {
			t.Errorf("%s %q sets %s to %q, expected %q", field[0], field[1], field[2], actual, field[3])
		}
	}
	f.waitForText("192 × 64 pixels")
	f.tapText("Rotate")
	f.waitForText("128 × 96 pixels")
	f.tapText("Reset layout and tiles")
	f.waitForText("160 × 80 pixels")
	f.findText("64 × 32")
}

func TestCloseMapsClearsFocus(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("Layout", "All settings")
	f.setField("Left, top offset", "1,")
	f.runMenuItem("Close folder")
	if focused := f.window.Canvas().Focused(); focused != nil {
		t.Errorf("a hidden %T has the focus", focused)
	}
}

func TestExcludeAndRestoreTile(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("Names", "Move tiles")
	at, _ := widget.ToLocalPosition(f.viewer, f.screen[f.findText("a_1_1.png")].Center)
	f.viewer.Tapped(&fyne.PointEvent{Position: at})
	f.pressKey(fyne.KeyDelete)
	f.findText("left out")
	f.waitForText("5 tiles")
	f.tapText("Put back")
	f.waitForText("6 tiles")
}

// openOpaqueTilesWithPicker opens two opaque 60×40 tiles, from which no lattice can be inferred.
func openOpaqueTilesWithPicker(t *testing.T) *fixture {
	f := newFixture(t)
	f.directory = t.TempDir()
	for n := range 2 {
		enginetest.WriteTile(t, f.directory, "p", n, 0, newSolidImage(image.Pt(60, 40), enginetest.GetTileColor(n, 0)))
	}
	f.openMap().waitForText("Choose the layout")
	return f
}

func openOpaqueTiles(t *testing.T) *fixture {
	f := openOpaqueTilesWithPicker(t)
	f.tapText("None of these")
	f.waitForText("How do these tiles fit?")
	f.waitForText("First fit the tiles together")
	if f.screen.FindText("Merge") >= 0 {
		t.Error("Merge is enabled before alignment")
	}
	return f
}

func TestManualAlignmentWithArrowKeys(t *testing.T) {
	f := openOpaqueTiles(t)
	for _, step := range []struct {
		key     fyne.KeyName
		diamond string
	}{{fyne.KeyRight, "62x30"}, {fyne.KeyUp, "62x32"}} {
		f.pressKey(step.key)
		f.waitUntil(func() bool { return f.session.Current.Arrangement.Layout.Get("diamond") == step.diamond })
	}
	f.pressKey(fyne.KeyReturn)
	f.tapText("Merge")
	f.waitForResult("p_all.png")
}

func TestManualAlignmentAsRectangles(t *testing.T) {
	f := openOpaqueTiles(t)
	f.tapText("They are rectangles", "Merge")
	f.expectSize(f.waitForResult("p_all.png"), image.Pt(120, 40))
	f.runMenuItem("Undo")
	f.waitForText("Choose the layout")
}

func TestSaveVisibleRegionAsJPEGPreview(t *testing.T) {
	f := newFixture(t).openMap()
	for range 4 {
		f.runMenuItem("Zoom in")
	}
	visible := f.viewer.GetVisibleRegion()
	f.tapText("Save preview")
	f.setField("Show", "What is on screen")
	f.setField("Format", "JPEG, a smaller file")
	f.setField("Longest side", "500")
	f.pressKey(fyne.KeyReturn)
	if f.expectSize(f.waitForResult("a_preview.jpg"), visible.Size()); visible.Dx() >= 160 {
		t.Errorf("zooming in left %v in view", visible)
	}
}

func TestFusion(t *testing.T) {
	f := newFixture(t)
	colorPath, grayPath := f.getPath("colour.png"), f.getPath("grey.raw")
	enginetest.WritePNG(t, colorPath, newSolidImage(image.Pt(4, 4), color.NRGBA{R: 255, A: 255}))
	if err := os.WriteFile(grayPath, slices.Repeat([]byte{64, 0}, 8*8), 0o600); err != nil {
		t.Fatal(err)
	}
	f.runMenuItem("Sharpen with a grey image…")
	f.dropFiles(f.screen[f.findText("Finer grey image")].Center, grayPath)
	f.pickerResults <- colorPath
	f.tapText("Colour image")
	f.waitForText("8 × 8 pixels")
	f.findText("After")
	before, after := color.NRGBAModel.Convert(f.fusion.Before.Render(1, 1).At(0, 0)), color.NRGBAModel.Convert(f.fusion.After.Render(1, 1).At(0, 0))

	f.tapText("Sharpen and save…")
	result := enginetest.ReadPNG(t, f.waitForResult("colour_sharp.png"))
	if expected := (color.NRGBA{R: 128, A: 255}); result.NRGBAAt(4, 4) != expected || after != expected || before == after {
		t.Errorf("saved %v, and showed %v before and %v after; expected %v", result.NRGBAAt(4, 4), before, after, expected)
	}
	f.tapText("More")
	f.setField("Scale, %", "50")
	f.waitForText("4 × 4 pixels")
	f.setField("Grey size", "9x9")
	f.waitUntil(func() bool {
		return f.session.Fusion.Err != nil && f.screen.ContainsText(i18n.FormatMessage(f.session.Fusion.Err))
	})
}

func TestSwapFusionInputs(t *testing.T) {
	f := newFixture(t)
	colorPath, grayPath := f.getPath("colour.png"), f.getPath("grey.png")
	enginetest.WritePNG(t, colorPath, newSolidImage(image.Pt(4, 4), color.NRGBA{R: 255, A: 255}))
	enginetest.WritePNG(t, grayPath, newSolidImage(image.Pt(8, 8), color.Gray{Y: 64})) // encoded as RGB, so that only its size identifies it
	f.runMenuItem("Sharpen with a grey image…")
	f.dropFiles(fyne.Position{}, grayPath, colorPath)
	f.tapText("Swap them")
	f.waitForText("8 × 8 pixels")
}

func TestShortcutsAreUnique(t *testing.T) {
	owners := map[string]string{}
	for _, c := range newFixture(t).commands.All {
		if c.Shortcut == nil {
			continue
		}
		if other, taken := owners[c.Shortcut.ShortcutName()]; taken {
			t.Errorf("%s and %s share %s", other, c.Label, c.Shortcut.ShortcutName())
		}
		owners[c.Shortcut.ShortcutName()] = c.Label
	}
}
