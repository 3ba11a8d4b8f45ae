package ui

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/engine/enginetest"
	"diamondmerge/ui/cache"
	"diamondmerge/ui/command"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/uitest"
	"diamondmerge/ui/widget"
)

// A fixture is a window on Fyne's test driver, and a directory with the 3×2 map "a".
type fixture struct {
	*Window
	t             *testing.T
	thread        uitest.Thread
	directory     string
	pickerResults chan string // the results of the next pickers
	openedPaths   chan string // by OpenPath
	screen        uitest.Screen
}

func (f *fixture) ChooseDirectory(_, _ string) (string, error) { return <-f.pickerResults, nil }
func (f *fixture) ChooseFile(_, _ string) (string, error)      { return <-f.pickerResults, nil }
func (f *fixture) RevealPath(string) error                     { return os.ErrNotExist }

func (f *fixture) OpenPath(path string) error {
	f.openedPaths <- path
	return nil
}

// ChooseSavePath returns suggestion unless a result is queued.
func (f *fixture) ChooseSavePath(_, suggestion string) (string, error) {
	if len(f.pickerResults) > 0 {
		return <-f.pickerResults, nil
	}
	return suggestion, nil
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, thread: uitest.NewThread(), directory: t.TempDir(), pickerResults: make(chan string, 2), openedPaths: make(chan string, 1<<10)}
	enginetest.WriteMap(t, f.directory, "a", 3, 2)
	app := test.NewApp()
	app.Preferences().SetString(languageKey, string(i18n.English))
	f.Window = New(app, Config{Desktop: f, SampleDirectory: t.TempDir(), HelpDirectory: t.TempDir(), Cache: cache.New(t.TempDir(), "", 1<<20), Post: f.thread.Post})
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) openMap() *fixture {
	f.t.Helper()
	f.Open(f.directory)
	f.waitUntil(func() bool { return !f.session.IsOpening && f.hasArrangement() })
	return f
}

func (f *fixture) getPath(name string) string { return filepath.Join(f.directory, name) }

// readScreen reports a half-resolution size to the viewer, as a driver would, and reads the text.
func (f *fixture) readScreen() uitest.Screen {
	size := f.viewer.Size()
	layers := test.WidgetRenderer(f.viewer).Objects()[0].(*fyne.Container)
	layers.Objects[0].(*canvas.Raster).Generator(int(size.Width/2), int(size.Height/2))
	f.screen = uitest.ReadScreen(f.window.Canvas())
	return f.screen
}

func (f *fixture) waitUntil(condition func() bool) {
	f.t.Helper()
	f.thread.WaitUntil(f.t, func() bool { f.readScreen(); return condition() }, "a change to", &f.screen)
}

func (f *fixture) waitForText(text string) {
	f.t.Helper()
	f.thread.WaitUntil(f.t, func() bool { return f.readScreen().ContainsText(text) }, text, "in", &f.screen)
}

func (f *fixture) findText(text string) int {
	f.t.Helper()
	f.thread.WaitUntil(f.t, func() bool { return f.readScreen().FindText(text) >= 0 }, text, "in", &f.screen)
	return f.screen.FindText(text)
}

func (f *fixture) tapText(texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		i := f.findText(text)
		f.screen[i].Control.Tapped(&fyne.PointEvent{})
	}
}

// setField types text into the field label, or selects it from the field's choices.
func (f *fixture) setField(label, text string) {
	f.t.Helper()
	f.findText(label)
	i := slices.IndexFunc(f.screen, func(p uitest.TextElement) bool {
		_, isButton := p.Control.(*fynewidget.Button)
		return p.Text == label && !isButton
	})
	switch editor := f.screen[i+1].Control.(type) {
	case *widget.DropDown:
		if !slices.Contains(editor.Options, text) {
			f.t.Fatalf("%s offers only %q", label, editor.Options)
		}
		editor.SetSelected(text)
	case *widget.Entry:
		f.window.Canvas().Focus(editor)
		editor.TypedShortcut(&fyne.ShortcutSelectAll{})
		test.Type(editor, text)
	default:
		f.t.Fatalf("%s is followed by a %T", label, editor)
	}
}

// runMenuItem runs the command with label.
func (f *fixture) runMenuItem(label string) {
	f.t.Helper()
	i := slices.IndexFunc(f.commands.All, func(c *command.Command) bool { return c.Label == label })
	f.waitUntil(f.commands.All[i].CanRun)
	f.commands.All[i].MenuItem.Action()
}

func (f *fixture) pressKey(name fyne.KeyName) {
	c, key := f.window.Canvas(), &fyne.KeyEvent{Name: name}
	if focused := c.Focused(); focused != nil {
		focused.TypedKey(key)
	} else {
		c.OnTypedKey()(key)
	}
}

func (f *fixture) dropFiles(at fyne.Position, paths ...string) {
	var items []fyne.URI
	for _, path := range paths {
		items = append(items, storage.NewFileURI(path))
	}
	f.handleDrop(at, items)
}

// waitForResult waits until a job has saved name, and returns its path.
func (f *fixture) waitForResult(name string) string {
	f.t.Helper()
	f.findText("Saved " + name)
	f.tapText("Done")
	return f.getPath(name)
}

func (f *fixture) expectSize(path string, expected image.Point) {
	f.t.Helper()
	file, err := os.Open(path)
	if err != nil {
		f.t.Fatal(err)
	}
	defer file.Close()
	if config, _, err := image.DecodeConfig(file); err != nil || image.Pt(config.Width, config.Height) != expected {
		f.t.Errorf("%s is %d×%d (%v), expected %v", path, config.Width, config.Height, err, expected)
	}
}

func newSolidImage(size image.Point, c color.Color) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(img, img.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return img
}
