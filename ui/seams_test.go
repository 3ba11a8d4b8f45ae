package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"diamondmerge/assets/sample"
	"diamondmerge/engine/layout"
)

func TestCheckSeamsStepsThroughSwappedTiles(t *testing.T) {
	f := newFixture(t)
	f.directory = t.TempDir()
	if err := sample.Write(f.directory); err != nil {
		t.Fatal(err)
	}
	f.openMap().runMenuItem("Check seams")
	f.findText("No seam stands out")
	f.pressKey(fyne.KeyEscape)

	first, second := layout.Cell{N: 1, M: 1}, layout.Cell{N: 2, M: 3}
	f.session.SwapTiles(first, second)
	f.waitForTileAt(1, 1, "island_2_3.png")
	f.runMenuItem("Check seams")
	f.waitForText("Seam 1 of")
	if !f.screen.ContainsText("island_1_1.png") && !f.screen.ContainsText("island_2_3.png") {
		t.Errorf("the worst seam has neither swapped tile: %v", f.screen)
	}
	visible := f.viewer.GetVisibleRegion()
	if expected := int(f.viewer.Size().Width / 2); visible.Dx() != expected {
		t.Errorf("visible width = %d, expected %d at 100%%", visible.Dx(), expected)
	}
	f.tapText("Next")
	if f.waitForText("Seam 2 of"); f.viewer.GetVisibleRegion() == visible {
		t.Error("Next did not move the camera")
	}
	f.runMenuItem("Undo")
	f.waitUntil(func() bool { return !f.screen.ContainsText("Seam") })
}
