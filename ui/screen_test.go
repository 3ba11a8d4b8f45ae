package ui

import (
	"image"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"diamondmerge/engine/enginetest"
	"diamondmerge/ui/widget"
)

func TestControlsFitSmallScreens(t *testing.T) {
	const toolbarLabel = "Save preview"
	// The second is 1920×1080 at 200% above a task bar.
	for _, workArea := range []image.Point{{1024, 640}, {960, 500}} {
		f := newFixture(t)
		enginetest.WriteMap(t, f.directory, "b", 2, 2)
		f.openMap().FitToScreen(workArea)
		size := f.window.Canvas().Size()
		if size.Width > float32(workArea.X) || size.Height >= float32(workArea.Y) {
			t.Fatalf("window size = %v in work area %v", size, workArea)
		}
		for _, label := range []string{"Merge", "Merge all", toolbarLabel} {
			index := f.findText(label)
			button := f.screen[index].Control.(fyne.CanvasObject)
			corner := f.app.Driver().AbsolutePositionForObject(button).Add(button.Size())
			_, isBesideSidebar := widget.ToLocalPosition(f.viewer, fyne.NewPos(corner.X, size.Height/2))
			if corner.X > size.Width || corner.Y > size.Height || isBesideSidebar != (label == toolbarLabel) {
				t.Errorf("%s ends at %v in a window of %v", label, corner, size)
			}
		}
	}
}

func TestF1OpensGuideInActiveLanguage(t *testing.T) {
	f := newFixture(t)
	for _, testCase := range [][2]string{{"简体中文", "设计师指南"}, {"English", "Guide for designers"}} {
		f.runMenuItem(testCase[0])
		f.pressKey(fyne.KeyF1)
		if page, err := os.ReadFile(<-f.openedPaths); !strings.Contains(string(page), testCase[1]) {
			t.Errorf("the %s guide lacks %q (%v)", testCase[0], testCase[1], err)
		}
	}
}

func TestClearCacheDeletesEntries(t *testing.T) {
	f, key := newFixture(t), []byte("key")
	f.config.Cache.Put(key, []byte("value"))
	f.runMenuItem("Clear the cache")
	f.findText("The cache is cleared")
	if _, ok := f.config.Cache.Get(key); ok {
		t.Error("the entry still exists")
	}
}

func TestPageKeysSelectAdjacentMap(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "b", 2, 2)
	f.openMap()
	for _, step := range [][2]string{{string(fyne.KeyPageUp), "a"}, {string(fyne.KeyPageDown), "b"}, {string(fyne.KeyPageDown), "b"}, {string(fyne.KeyPageUp), "a"}} {
		f.pressKey(fyne.KeyName(step[0]))
		f.waitForText(step[1] + "_all.png")
	}
}
