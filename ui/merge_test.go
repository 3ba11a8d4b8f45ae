package ui

import (
	"image"
	_ "image/jpeg"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"go.uber.org/goleak"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
)

func TestEachPresetWritesItsFormat(t *testing.T) {
	f := newFixture(t).openMap()
	for _, preset := range []struct{ name, result, inside, start string }{
		{"Full size", "a_all.png", "", "\x89PNG"},
		{"For Photoshop", "a_all.psb", "", "8BPS"},
		{"To share", "a_all.jpg", "", "\xff\xd8"},
		{"Zoomable web page", "a_web", "/index.html", "<!"},
	} {
		f.tapText(preset.name, "Merge")
		if content, err := os.ReadFile(f.waitForResult(preset.result) + preset.inside); !strings.HasPrefix(string(content), preset.start) {
			t.Errorf("%s saved %.8q, %v", preset.name, content, err)
		}
	}
	f.tapText("In parts", "Merge")
	if parts := f.waitForResult("a_parts"); !engine.IsResultDirectory(parts) {
		t.Errorf("%s is not a split output directory", parts)
	}
}

func TestRevealSelectsWebPageIndex(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("Zoomable web page", "Merge")
	f.tapText("Open in browser")
	if opened := <-f.openedPaths; opened != f.getPath("a_web/index.html") {
		t.Errorf("opened %s", opened)
	}
	f.tapText("Show in folder")
	f.waitForText("Look for " + f.getPath("a_web/index.html"))
}

func TestEveryExportOptionCanBeSet(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("More")
	for _, field := range [][2]string{
		{"Format", "JPEG"},
		{"Scale, %", "50"},
		{"Crop", "10,0,100,80"},
		{"Empty borders", "Trim"},
		{"Background", "#102030"},
		{"JPEG quality", "70"},
		{"JPEG limit, MB", "1.5"},
		{"Work on", "The processor"},
	} {
		f.setField(field[0], field[1])
	}
	expected := session.Output{Backend: engine.CPU, Export: export.Options{
		Format: export.JPEG, Scale: 0.5, Crop: image.Rect(10, 0, 110, 80), Trim: true, Quality: 70, MaxBytes: 1_500_000,
	}}
	if err := expected.Export.Background.Set("#102030"); err != nil || f.session.Output != expected {
		t.Errorf("actual %+v, expected %+v (%v)", f.session.Output, expected, err)
	}
	f.tapText("Merge")
	f.expectSize(f.waitForResult("a_all_crop.jpg"), image.Pt(50, 40))

	f.tapText("Back", "Full size", "More")
	f.setField("Longest side", "80")
	f.setField("Parts of", "32")
	if expected := (export.Options{Format: export.PNG, Fit: 80, Split: 32}); f.session.Output.Export != expected {
		t.Errorf("actual %+v, expected %+v", f.session.Output.Export, expected)
	}
	f.tapText("Back")
	f.waitForText("Your own settings")
}

func TestCropCanBeCleared(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("More")
	for range 4 {
		f.runMenuItem("Zoom in")
	}
	visible := f.viewer.GetVisibleRegion()
	f.tapText("Crop to what is on screen")
	f.waitForText(i18n.FormatPixelSize(visible.Size()))
	f.tapText("Stop cropping")
	f.waitForText("160 × 80 pixels")
}

func TestInvalidNumberRestoresPreviousValue(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("More")
	f.setField("Scale, %", "150")
	f.waitForText("Enter a number from 0.01 to 100.")
	f.tapText("Merge")
	f.expectSize(f.waitForResult("a_all.png"), image.Pt(160, 80))
}

func TestExistingOutputPromptDefaultsToRename(t *testing.T) {
	f := newFixture(t).openMap()
	enginetest.WritePNG(t, f.getPath("a_all.png"), newSolidImage(image.Pt(1, 1), image.Black))
	f.tapText("Merge")
	f.waitForText("Replace the earlier result?")
	f.pressKey(fyne.KeyReturn)
	f.expectSize(f.waitForResult("a_all (2).png"), image.Pt(160, 80))
	f.expectSize(f.getPath("a_all.png"), image.Pt(1, 1))

	f.tapText("Merge", "Replace")
	f.expectSize(f.waitForResult("a_all.png"), image.Pt(160, 80))
}

func TestDamagedTileIsReportedAndCanBeSkipped(t *testing.T) {
	f := newFixture(t)
	if err := os.Truncate(f.getPath("a_1_1.png"), 60); err != nil {
		t.Fatal(err)
	}
	f.openMap().findText("damaged")
	f.waitForText("a_1_1.png is cut short.")
	f.tapText("Merge")
	f.waitForText("The map was not merged")
	f.tapText("Details", "Copy")
	if copied := f.app.Clipboard().Content(); !strings.Contains(copied, "[cut-short] "+f.getPath("a_1_1.png")) {
		t.Errorf("copied %q", copied)
	}

	f.tapText("Merge without damaged tiles", "Notes (1)")
	f.waitForText("a_1_1.png was left out.")
	f.pressKey(fyne.KeyEscape)
	result := enginetest.ReadPNG(t, f.waitForResult("a_all.png"))
	if damagedPixel, intactPixel := result.NRGBAAt(96, 48), result.NRGBAAt(32, 48); damagedPixel.A != 0 || intactPixel != enginetest.GetTileColor(0, 0) {
		t.Errorf("the damaged cell is %v, and an intact one %v", damagedPixel, intactPixel)
	}
}

func TestMergeOneOrAllMaps(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "{{.b}} <&>", 2, 2)
	f.openMap().tapText("{{.b}} <&>")
	f.waitForText("128 × 64 pixels")
	f.tapText("Merge")
	f.expectSize(f.waitForResult("{{.b}} <&>_all.png"), image.Pt(128, 64))

	enginetest.WritePNG(t, f.getPath("a_all.png"), newSolidImage(image.Pt(1, 1), image.Black)) // not a recorded result
	if err := os.Remove(f.getPath("{{.b}} <&>_all.png")); err != nil {
		t.Fatal(err)
	}
	f.tapText("Merge all", "Replace")
	f.waitForText("Saved 2 maps")
	f.expectSize(f.getPath("a_all.png"), image.Pt(160, 80))
	f.tapText("Show in folder")
	f.waitForText("Look for " + f.getPath("a_all.png"))
}

func TestQuitDuringJobRequiresConfirmation(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("Merge")
	f.waitUntil(func() bool { return !f.isIdle() })
	f.runMenuItem("Quit")
	f.tapText("Keep working")
	f.waitForResult("a_all.png")
}

func TestRepeatedMergeAndCancelDoesNotLeak(t *testing.T) {
	f := newFixture(t).openMap()
	runMerges := func(count int) (heap uint64, files int) {
		for i := range count {
			f.session.StartMerge(session.MergeRequest{Maps: f.session.Maps, OnConflict: session.Overwrite})
			if i%2 == 1 {
				time.Sleep(time.Duration(i) * 100 * time.Microsecond) // cancels at varying stages
				f.pressKey(fyne.KeyEscape)
			}
			f.thread.WaitUntil(t, f.isIdle, "the merge")
			if failures := f.session.Outcome.Failures; len(failures) > 0 {
				t.Fatal(failures)
			}
		}
		f.waitForText("6 tiles")
		f.waitUntil(func() bool { return !f.screen.ContainsText("Loading") })
		runtime.GC()
		runtime.GC() // the second empties sync.Pools
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		open, _ := os.ReadDir("/proc/self/fd")
		return memory.HeapAlloc, len(open)
	}
	heapBefore, filesBefore := runMerges(4)
	running := goleak.IgnoreCurrent()
	heap, files := runMerges(100)
	if heap > heapBefore+4<<20 || files > filesBefore {
		t.Errorf("the heap went from %d to %d bytes, and open files from %d to %d", heapBefore, heap, filesBefore, files)
	}
	goleak.VerifyNone(t, running)
	if entries, _ := os.ReadDir(f.directory); len(entries) != 8 {
		t.Errorf("directory entries, expected 6 tiles, 1 result and its index: %v", entries)
	}
}
