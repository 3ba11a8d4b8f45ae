package ui

import (
	"archive/zip"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
)

// writeDelivery copies the fixture's map to a new directory. template takes n and m.
func (f *fixture) writeDelivery(template string) string {
	directory := f.t.TempDir()
	for i := range 6 {
		path := filepath.Join(directory, fmt.Sprintf(template, i/2, i%2))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Link(f.getPath(fmt.Sprintf("a_%d_%d.png", i/2, i%2)), path)); err != nil {
			f.t.Fatal(err)
		}
	}
	return directory
}

func (f *fixture) zipDirectory(directory string) string {
	file, err := os.Create(filepath.Join(f.t.TempDir(), "delivery.zip"))
	if err != nil {
		f.t.Fatal(err)
	}
	writer := zip.NewWriter(file)
	if err := errors.Join(writer.AddFS(os.DirFS(directory)), writer.Close(), file.Close()); err != nil {
		f.t.Fatal(err)
	}
	return file.Name()
}

func TestDeliveriesOpenByDropAndByPicker(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ path, menuItem, mapName string }{
		{f.writeDelivery("tile_x%d_y%d.png"), "Choose folder…", "tile"},
		{f.writeDelivery("world/4/%d/%d.png"), "Choose folder…", "world"},
		{f.zipDirectory(f.writeDelivery("art/%d-%d.png")), "Choose zip…", "art"},
	} {
		for _, open := range []func(){
			func() { f.dropFiles(fyne.Position{}, c.path) },
			func() { f.pickerResults <- c.path; f.runMenuItem(c.menuItem) },
		} {
			f.session.CloseMaps()
			open()
			f.waitUntil(f.hasArrangement)
			if m := f.session.Current; m.Name != c.mapName || len(m.Arrangement.Cells) != 6 || f.getRecentPaths()[0] != c.path {
				t.Errorf("%s opened map %s with %d tiles, and the recent path is %s", c.path, m.Name, len(m.Arrangement.Cells), f.getRecentPaths()[0])
			}
		}
	}
	f.runMenuItem("Merge")
	f.waitForResult("art_all.png")
}

func TestAJPEGCanBeDroppedOnACell(t *testing.T) {
	f := newFixture(t).openMap()
	file, err := os.Create(filepath.Join(t.TempDir(), "sketch.jpg"))
	if err != nil || errors.Join(jpeg.Encode(file, image.NewGray(image.Rect(0, 0, 64, 32)), nil), file.Close()) != nil {
		t.Fatal("cannot write a JPEG:", err)
	}
	f.session.HandleDrop([]string{file.Name()}, &layout.Cell{N: 1})
	f.waitUntil(func() bool { return f.session.Current.Arrangement.GetTileAt(layout.Cell{N: 1}).File.Format == "jpeg" })
}

// findControls returns the controls of type T in the window, from the top down.
func findControls[T fyne.CanvasObject](f *fixture, matches func(T) bool) (controls []T) {
	for _, object := range test.LaidOutObjects(f.window.Content()) {
		if control, ok := object.(T); ok && matches(control) {
			controls = append(controls, control)
		}
	}
	return controls
}

func TestLayersAreStackedReorderedAndHidden(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "b", 2, 2)
	f.openMap().tapText("Layout")
	waitForStack := func(mapCount, tileCount int, expected ...layout.StackEntry) {
		t.Helper()
		f.waitUntil(func() bool {
			m := f.session.Current
			stored, _ := m.Remembered()
			return slices.Equal(stored.Stack, expected) && len(f.session.Maps) == mapCount && m.Arrangement != nil && len(m.Arrangement.Cells) == tileCount
		})
	}
	base, b := layout.StackEntry{}, layout.StackEntry{Name: "b"}

	findControls(f, func(s *fynewidget.Select) bool { return slices.Equal(s.Options, []string{"b"}) })[0].SetSelected("b")
	waitForStack(1, 10, base, b)
	test.Tap(findControls(f, func(b *fynewidget.Button) bool { return b.Icon != nil && b.Icon.Name() == "foreground_arrow-down.svg" })[0])
	waitForStack(1, 10, b, base)
	test.Tap(findControls(f, func(c *fynewidget.Check) bool { return c.Text == "" && c.Checked })[0])
	waitForStack(1, 4, b, layout.StackEntry{Hidden: true})
	f.tapText("Unstack")
	waitForStack(2, 6)
}
