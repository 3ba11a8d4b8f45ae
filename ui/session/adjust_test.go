package session

import (
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
)

func TestUndoRedoAndResetOfTileMoves(t *testing.T) {
	f := newFixture(t)
	f.applyChange(func() { f.SwapTiles(cell(0, 0), cell(2, 1)) })
	f.applyChange(func() { f.ExcludeTile(cell(1, 1)) })
	f.applyChange(func() { f.SwapTiles(cell(1, 0), cell(3, 0)) })
	f.expectTileAt(0, 0, "a_2_1.png")
	f.expectTileAt(3, 0, "a_1_0.png")
	if excluded := f.Current.ListExcludedCells(); !slices.Equal(excluded, []layout.Cell{cell(1, 1)}) {
		t.Errorf("excluded cells: %v", excluded)
	}

	f.applyChange(f.Undo)
	f.applyChange(f.Undo)
	f.expectTileAt(1, 1, "a_1_1.png")
	f.applyChange(f.Redo)
	f.expectTileAt(1, 1, "")
	f.applyChange(func() { f.RestoreTile(cell(1, 1)) })
	if f.expectTileAt(1, 1, "a_1_1.png"); f.Current.CanRedo() {
		t.Error("a new change left something to redo")
	}
	f.applyChange(f.ResetAdjustments)
	f.expectTileAt(0, 0, "a_0_0.png")
	f.applyChange(f.Undo)
	f.applyChange(func() { f.SwapTiles(cell(0, 0), cell(2, 1)) })
	if f.Current.IsAdjusted() {
		t.Errorf("swapping back left %v", f.Current.Adjustments)
	}
}

func TestLayoutFileIsWrittenOnlyAfterChange(t *testing.T) {
	f := newFixture(t)
	f.StartMerge(MergeRequest{Maps: f.Maps})
	f.waitForJob()
	f.Close()
	if OutputExists(f.getPath("a.layout.json")) {
		t.Fatal("opening and merging wrote a layout file")
	}

	f.Session = New(f, f.thread.Post)
	f.openAndWait(f.directory)
	f.TransformAxes(layout.Axes.Mirror)
	f.Close() // before saveDelay elapses
	actual, err := f.Current.Remembered()
	if expected := (layout.Axes{}).Mirror(); err != nil || actual.Layout.Axes != expected {
		t.Errorf("stored axes %v, %v; expected %v", actual.Layout.Axes, err, expected)
	}
}

func TestHandleDrop(t *testing.T) {
	f, other, red := newFixture(t), t.TempDir(), drawDiamond(color.NRGBA{R: 255, A: 255})
	addedTile, patch := enginetest.WriteTile(t, other, "a", 3, 1, red), filepath.Join(other, "patch.PNG")
	enginetest.WritePNG(t, patch, red)

	f.applyChange(func() { f.HandleDrop([]string{addedTile}, new(cell(0, 0))) })
	f.applyChange(func() { f.HandleDrop([]string{patch}, new(cell(1, 0))) })
	f.expectTileAt(0, 0, "a_0_0.png")
	f.expectTileAt(3, 1, "a_3_1.png")
	f.expectTileAt(1, 0, "patch.PNG")

	f.HandleDrop([]string{enginetest.WriteTile(t, other, "b", 0, 0, red), enginetest.WriteTile(t, other, "b", 0, 1, red)}, new(cell(1, 0)))
	f.waitUntil("the other map", func() bool { return f.Current.Name == "b" && len(f.Maps) == 1 })
}

func TestEmptyOptionResetsToInferredValue(t *testing.T) {
	f := newFixture(t)
	for _, testCase := range []struct {
		text string
		size image.Point
	}{{"80x40", image.Pt(200, 100)}, {"", image.Pt(160, 80)}} {
		f.applyChange(func() {
			if err := f.SetLayoutOption("diamond", testCase.text); err != nil {
				t.Fatal(err)
			}
		})
		if f.Estimate.Size != testCase.size {
			t.Errorf("diamond %q gives %v, expected %v", testCase.text, f.Estimate.Size, testCase.size)
		}
	}
	if f.SetLayoutOption("diamond", "wide") == nil {
		t.Error("SetLayoutOption accepted the diamond size \"wide\"")
	}
}

func TestDragIsOneUndoStep(t *testing.T) {
	f := newFixture(t)
	pair, _ := f.Current.FindNeighborPair(layout.Adjustments{})
	for x := range 3 {
		f.applyChange(func() { f.AlignPair(pair, pair.GuessOffset(layout.Options{}).Add(image.Pt(x+1, 0)), "drag") })
	}
	if actual := f.Current.GetEffectiveLayout().Get("diamond"); actual != "70x32" {
		t.Errorf("the diamond is %s", actual)
	}
	if f.applyChange(f.Undo); f.Current.IsAdjusted() {
		t.Errorf("undo left %v", f.Current.Adjustments)
	}
}
