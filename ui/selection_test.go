package ui

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	fynedesktop "fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/ui/widget"
)

func (f *fixture) getViewerPosition(text string) fyne.Position {
	f.t.Helper()
	index := f.findText(text)
	position, _ := widget.ToLocalPosition(f.viewer, f.screen[index].Center)
	return position
}

func (f *fixture) waitForTileAt(n, m int, expected string) {
	f.t.Helper()
	f.waitUntil(func() bool {
		tile := f.session.Current.Arrangement.GetTileAt(layout.Cell{N: n, M: m})
		return tile != nil && filepath.Base(tile.File.Path) == expected
	})
}

func TestHoverNamesTileAndTapInspectsIt(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("Names")
	event := fyne.PointEvent{Position: f.getViewerPosition("a_1_1.png")}
	f.tapText("Names")
	f.waitUntil(func() bool { return !f.screen.ContainsText("a_1_1.png") })
	f.viewer.MouseMoved(&fynedesktop.MouseEvent{PointEvent: event})
	f.findText("a_1_1.png")
	f.viewer.MouseOut()
	if f.readScreen().ContainsText("a_1_1.png") {
		t.Error("the name is displayed after the pointer left")
	}

	f.viewer.Tapped(&event)
	f.waitForText("Cell 1_1  ·  64 × 32 pixels  ·  PNG")
	f.tapText("Open file")
	if opened := <-f.openedPaths; opened != f.getPath("a_1_1.png") {
		t.Errorf("opened %s", opened)
	}
	f.tapText("Leave out")
	f.findText("This cell is empty")
	f.pickerResults <- f.getPath("a_0_0.png")
	f.tapText("Choose a file…")
	f.waitForTileAt(1, 1, "a_0_0.png")
}

func TestGoToSelectsTileByNumbersOrName(t *testing.T) {
	f := newFixture(t)
	if err := os.Truncate(f.getPath("a_1_1.png"), 60); err != nil {
		t.Fatal(err)
	}
	f.openMap()
	for query, cell := range map[string]string{"2 1": "2_1", "０，１": "0_1", "A_2_0": "2_0", "1_1": "1_1"} {
		f.runMenuItem("Go to tile…")
		test.Type(f.window.Canvas().Focused(), query)
		f.pressKey(fyne.KeyReturn)
		f.waitForText("Cell " + cell)
		f.waitUntil(func() bool { return f.viewer.GetVisibleRegion().Dx() < 160 })
	}
	f.runMenuItem("Go to tile…")
	test.Type(f.window.Canvas().Focused(), "7 7")
	f.findText("No tile matches.")
}

func TestKeyboardSelectsAndMovesTile(t *testing.T) {
	f := newFixture(t).openMap()
	f.readScreen()
	f.view.GoTo(layout.Cell{})
	f.pressKey(fyne.KeyUp)
	f.waitForText("Cell 1_0")
	f.runMenuItem("Move tiles")
	for _, key := range []fyne.KeyName{fyne.KeySpace, fyne.KeyRight, fyne.KeyUp, fyne.KeySpace} {
		f.pressKey(key)
	}
	f.waitForTileAt(2, 1, "a_1_0.png")
	f.waitForTileAt(1, 0, "a_2_1.png")
}

func TestMinimapMovesCamera(t *testing.T) {
	f := newFixture(t).openMap()
	f.readScreen()
	f.viewer.CenterOn(image.Pt(10, 40), 16)
	f.waitForText("1600%")
	size := f.viewer.Minimap.MinSize()
	f.viewer.Minimap.Tapped(&fyne.PointEvent{Position: fyne.NewPos(size.Width*3/4, size.Height/2)})
	if visible := f.viewer.GetVisibleRegion(); !image.Pt(120, 40).In(visible) || image.Pt(10, 40).In(visible) {
		t.Errorf("visible region = %v, expected it around 120,40", visible)
	}
}

func TestClosedWarningStaysClosedUntilNewOne(t *testing.T) {
	f := newFixture(t)
	if err := os.Truncate(f.getPath("a_1_1.png"), 60); err != nil {
		t.Fatal(err)
	}
	f.openMap().waitForText("a_1_1.png is cut short")
	f.tapText("Hide")
	f.runMenuItem("Look for changes")
	if f.readScreen().ContainsText("is cut short") {
		t.Error("the hidden warning is displayed")
	}
	if err := os.Truncate(f.getPath("a_2_1.png"), 60); err != nil {
		t.Fatal(err)
	}
	f.waitForText("a_2_1.png is cut short")
}

func TestMergeAllSkipsCurrentResults(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "b", 2, 2)
	f.openMap().tapText("Merge all")
	f.findText("Saved 2 maps")
	f.tapText("Done", "Merge all")
	f.findText("There is nothing to merge")
	f.pressKey(fyne.KeyEscape)

	bounds := image.Rect(0, 0, 64, 32)
	enginetest.WriteTile(t, f.directory, "b", 0, 0, enginetest.DrawDiamond(bounds.Max, bounds, color.NRGBA{R: 255, A: 255}))
	f.tapText("Merge all") // before the watcher's debounce ends
	if actual := enginetest.ReadPNG(t, f.waitForResult("b_all.png")).NRGBAAt(32, 32); actual != (color.NRGBA{R: 255, A: 255}) {
		t.Errorf("pixel of the changed tile = %v", actual)
	}
}
