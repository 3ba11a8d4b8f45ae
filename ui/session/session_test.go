package session

import (
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/ui/uitest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A fixture is a session on a directory that contains the 3×2 map "a".
type fixture struct {
	*Session
	t         *testing.T
	thread    uitest.Thread
	directory string
	errs      []error
}

func (*fixture) OnChanged()                   {}
func (*fixture) OnOpened()                    {}
func (*fixture) OnJobFinished(*Outcome)       {}
func (f *fixture) OnOpenFailed(errs ...error) { f.errs = errs }

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, thread: uitest.NewThread(), directory: t.TempDir()}
	f.Session = New(f, f.thread.Post)
	t.Cleanup(f.Close)
	enginetest.WriteMap(t, f.directory, "a", 3, 2)
	f.openAndWait(f.directory)
	return f
}

func (f *fixture) waitUntil(description string, condition func() bool) {
	f.t.Helper()
	f.thread.WaitUntil(f.t, condition, description)
}

func (f *fixture) openAndWait(paths ...string) {
	f.t.Helper()
	f.Open(paths...)
	f.waitUntil("the map", func() bool { return !f.IsOpening && (f.Current.Arrangement != nil || f.Current.Err != nil) })
}

// applyChange calls action and waits for the resulting arrangement.
func (f *fixture) applyChange(action func()) {
	f.t.Helper()
	before := f.Current.Arrangement
	action()
	f.waitUntil("a new arrangement", func() bool { return f.Current.Arrangement != before })
}

func (f *fixture) waitForJob() *Outcome {
	f.t.Helper()
	f.waitUntil("the job", func() bool { return f.Job == nil })
	return f.Outcome
}

func (f *fixture) getPath(name string) string { return filepath.Join(f.directory, name) }

func (f *fixture) writeFile(name, content string) {
	f.t.Helper()
	if err := os.WriteFile(f.getPath(name), []byte(content), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) expectTileAt(n, m int, expected string) {
	f.t.Helper()
	var actual string
	if tile := f.Current.Arrangement.GetTileAt(cell(n, m)); tile != nil {
		actual = filepath.Base(tile.File.Path)
	}
	if actual != expected {
		f.t.Errorf("cell %d_%d contains %q, expected %q", n, m, actual, expected)
	}
}

func cell(n, m int) layout.Cell { return layout.Cell{N: n, M: m} }

func drawDiamond(c color.NRGBA) image.Image {
	return enginetest.DrawDiamond(image.Pt(64, 32), image.Rect(0, 0, 64, 32), c)
}

func TestOpenWithoutTilesRetainsMapAndReportsErrors(t *testing.T) {
	f, other := newFixture(t), t.TempDir()
	enginetest.WritePNG(t, filepath.Join(other, "logo.png"), drawDiamond(enginetest.GetTileColor(0, 0)))
	f.openAndWait(other)
	if len(f.errs) != 2 || !errors.Is(f.errs[0], message.NoTiles) || f.Current.Name != "a" {
		t.Errorf("map %q is open after %v", f.Current.Name, f.errs)
	}
}

func TestLastOpenRequestWins(t *testing.T) {
	f, other := newFixture(t), t.TempDir()
	enginetest.WriteMap(t, other, "b", 2, 2)
	f.Open(f.directory)
	f.openAndWait(other)
	if f.Current.Name != "b" || len(f.Maps) != 1 {
		t.Errorf("map %q is open, of %d", f.Current.Name, len(f.Maps))
	}
}

func TestWatcherDetectsNewFiles(t *testing.T) {
	f := newFixture(t)
	f.applyChange(func() { f.ExcludeTile(cell(0, 0)) })
	enginetest.WriteTile(t, f.directory, "a", 3, 0, drawDiamond(enginetest.GetTileColor(3, 0)))
	enginetest.WriteMap(t, f.directory, "b", 2, 1)
	f.waitUntil("the new files", func() bool { return len(f.Maps) == 2 && f.Current.Arrangement.GetTileAt(cell(3, 0)) != nil })
	f.expectTileAt(0, 0, "")
	f.applyChange(f.Undo)
	if f.expectTileAt(0, 0, "a_0_0.png"); f.Current.CanUndo() {
		t.Error("reading back its own layout file gave the session something to undo")
	}
}

func TestMapRecoversAfterTilesAreRecreated(t *testing.T) {
	f := newFixture(t)
	for _, tile := range f.Current.Tiles {
		if err := os.Remove(tile.Path); err != nil {
			t.Fatal(err)
		}
	}
	f.waitUntil("the scan error", func() bool { return errors.Is(f.Current.Err, message.NoTiles) })
	enginetest.WriteMap(t, f.directory, "a", 2, 2)
	f.waitUntil("the map to reload", func() bool { return f.Current.IsReady() && len(f.Current.Tiles) == 4 })
}

func TestWatcherDetectsRecreatedDirectory(t *testing.T) {
	f := newFixture(t)
	if err := os.RemoveAll(f.directory); err != nil {
		t.Fatal(err)
	}
	f.waitUntil("the scan error", func() bool { return f.Current.Err != nil })
	if err := os.Mkdir(f.directory, 0o700); err != nil {
		t.Fatal(err)
	}
	enginetest.WriteMap(t, f.directory, "a", 2, 2)
	f.waitUntil("the map to reload", func() bool { return f.Current.IsReady() && len(f.Current.Tiles) == 4 })
}

func TestUnreadableLayoutFileIsNotOverwritten(t *testing.T) {
	const newer = `{"version": 99}`
	f := newFixture(t)
	f.writeFile("a.layout.json", newer)
	f.openAndWait(f.directory)
	f.TransformAxes(layout.Axes.Rotate)
	f.StartMerge(MergeRequest{Maps: f.Maps})
	if failures := f.waitForJob().Failures; len(failures) != 1 || !errors.Is(failures[0].Err, message.LayoutFileNewer) {
		t.Errorf("the merge failed with %v", failures)
	}
	f.Close()
	if content, _ := os.ReadFile(f.getPath("a.layout.json")); string(content) != newer {
		t.Errorf("layout file content = %q", content)
	}
}
