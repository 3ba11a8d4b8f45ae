package main

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"diamondmerge/engine/enginetest"
)

// writeMap creates a directory with a 3×2 map, which merges to 160×80 pixels.
func writeMap(t *testing.T, directory, name string) string {
	dir := filepath.Join(t.TempDir(), directory)
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	enginetest.WriteMap(t, dir, name, 3, 2)
	return dir
}

// checkMap checks each cell's center pixel against overrides, or else the tile's default color.
func checkMap(t *testing.T, path string, overrides map[image.Point]color.NRGBA) {
	t.Helper()
	img := enginetest.ReadPNG(t, path)
	if size := img.Rect.Size(); size != image.Pt(160, 80) {
		t.Fatalf("%s is %v", path, size)
	}
	for n := range 3 {
		for m := range 2 {
			expected, ok := overrides[image.Pt(n, m)]
			if !ok {
				expected = enginetest.GetTileColor(n, m)
			}
			if actual := img.NRGBAAt(32*(n+m+1), 16*(3-n+m)); actual != expected {
				t.Errorf("cell %d_%d of %s is %v, expected %v", n, m, path, actual, expected)
			}
		}
	}
}

func containsColor(screen image.Image, colorValue color.NRGBA) bool {
	for y := 0; y < screen.Bounds().Dy(); y += 16 {
		for x := 0; x < screen.Bounds().Dx(); x += 16 {
			if color.NRGBAModel.Convert(screen.At(x, y)) == colorValue {
				return true
			}
		}
	}
	return false
}

func TestPickDirectoryAndMerge(t *testing.T) {
	dir, d := writeMap(t, "tiles", "1"), newDesktop(t)
	d.requireNoError(os.WriteFile(filepath.Join(d.home, "xdg-open"), []byte("#!/bin/sh\nprintf %s \"$1\" >\"$HOME/shown\"\n"), 0o700))
	w := d.launch()

	w.clickText("Choose folder")
	d.activateWindow("^Open Folder$")
	w.pressKeys("ctrl+o") // a second picker would abort the process
	w.waitForText("You are already choosing")
	if pickers := d.findWindows("^Open Folder$"); len(pickers) != 1 {
		t.Fatalf("%d pickers are open", len(pickers))
	}
	d.activateWindow("^Open Folder$")
	d.runXdotool("key", "alt+Home", "ctrl+l", "type", dir)
	d.acceptPicker("^Open Folder$")

	w.waitForText("160 × 80 pixels")
	w.waitForText("Uses the processor")
	d.waitUntil(func() bool {
		screen := d.takeScreenshot()
		return containsColor(screen, enginetest.GetTileColor(0, 0)) && containsColor(screen, enginetest.GetTileColor(2, 1))
	}, "the tiles to render")

	w.pressKeys("ctrl+k")
	w.waitUntil(func() bool {
		return w.takeSnapshot().ContainsText("Merging will use the processor") || w.snapshot.ContainsText("Your graphics card is ready")
	}, "the device report in", &w.snapshot)
	w.pressKeys("Escape")

	w.clickText("Merge")
	w.waitForText("Saved 1_all.png")
	checkMap(t, filepath.Join(dir, "1_all.png"), nil)

	w.clickText("Show in folder")
	d.waitUntil(func() bool {
		shown, _ := os.ReadFile(filepath.Join(d.home, "shown"))
		return string(shown) == dir
	}, "the file manager")
}

func TestDropMoveAndSavePreview(t *testing.T) {
	dir, red := writeMap(t, "地図 100% é", "森"), color.NRGBA{R: 255, A: 255}
	patch, box := filepath.Join(t.TempDir(), "patch.png"), image.Rect(0, 0, 64, 32)
	enginetest.WritePNG(t, patch, enginetest.DrawDiamond(box.Max, box, red))
	w := newDesktop(t).launch()

	w.dropFiles(w.findText("Drop a folder of tiles here"), dir)
	w.clickText("Names")
	w.dropFiles(w.findText("森_2_1.png"), patch)
	w.findText("patch.png")
	w.clickText("Move tiles")
	w.waitForText("Drag a tile")
	from, to := w.findText("森_0_0.png"), w.findText("森_1_1.png")
	w.dragPointer(from, to)
	w.waitUntil(func() bool { return w.findText("森_0_0.png") == to }, "the tiles to swap in", &w.snapshot)
	w.pressKeys("Escape")
	expected := map[image.Point]color.NRGBA{{2, 1}: red, {0, 0}: enginetest.GetTileColor(1, 1), {1, 1}: enginetest.GetTileColor(0, 0)}

	w.clickText("Save preview")
	w.clickText("Save…")
	w.activateWindow("^Save File$|^Save preview$")
	w.acceptPicker("^Save File$|^Save preview$")
	w.waitForText("Saved 森_preview.png")
	checkMap(t, filepath.Join(dir, "森_preview.png"), expected)

	w.pressKeys("ctrl+q")
	w = w.relaunch(dir)
	w.clickText("Merge")
	w.waitForText("Saved 森_all.png")
	checkMap(t, filepath.Join(dir, "森_all.png"), expected)
}

func TestCrashIsReportedAtNextStart(t *testing.T) {
	w := newDesktop(t).launch()
	w.waitForText("Drop a folder")
	w.requireNoError(w.program.Process.Signal(syscall.SIGABRT))
	w = w.relaunch("--sample")
	w.waitForText("closed unexpectedly")
	report, err := os.ReadFile(w.snapshot.Screen[2].Text)
	if err != nil || !strings.Contains(string(report), "SIGABRT") {
		t.Errorf("the report named in %q is %.100q, %v", w.snapshot, report, err)
	}
	w.pressKeys("Return")
	w.waitForText("island_all.png")

	w.pressKeys("ctrl+q")
	w.relaunch("--sample").waitForText("island_all.png") // a second crash dialog would cover it
}
