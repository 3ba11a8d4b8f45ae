package session

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
)

func (f *fixture) waitForStatuses(expected ...engine.ResultStatus) {
	f.t.Helper()
	var actual []engine.ResultStatus
	f.thread.WaitUntil(f.t, func() bool {
		actual = nil
		for _, m := range f.Maps {
			actual = append(actual, m.Status)
		}
		return slices.Equal(actual, expected)
	}, expected, "in", &actual)
}

func TestStatusFollowsTilesAndSurvivesRestart(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "b", 2, 2)
	enginetest.WriteMap(t, f.directory, "c", 2, 2)
	f.openAndWait(f.directory)
	f.waitForStatuses(engine.ResultMissing, engine.ResultMissing, engine.ResultMissing)
	f.StartMerge(MergeRequest{Maps: f.Maps})
	f.waitForStatuses(engine.ResultCurrent, engine.ResultCurrent, engine.ResultCurrent)
	if len(f.waitForJob().Results) != 3 {
		t.Fatalf("outcome = %+v", f.Outcome)
	}

	enginetest.WriteTile(t, f.directory, "a", 0, 0, drawDiamond(color.NRGBA{R: 255, A: 255}))
	f.writeFile("c_all.png", "edited")
	f.waitForStatuses(engine.ResultOutdated, engine.ResultCurrent, engine.ResultEdited)
	if f.Outcome != nil {
		t.Error("an outdated result is still reported as saved")
	}

	f.Close()
	f.Session = New(f, f.thread.Post)
	t.Cleanup(f.Close)
	f.openAndWait(f.directory)
	f.waitForStatuses(engine.ResultOutdated, engine.ResultCurrent, engine.ResultEdited)
	f.waitUntil("the last map's thumbnail", func() bool { return f.Maps[2].Thumbnail != nil })
	if actual, expected := f.Maps[2].Thumbnail.RGBAAt(16, 16), color.RGBA(enginetest.GetTileColor(0, 0)); actual != expected {
		t.Errorf("thumbnail pixel = %v, expected %v", actual, expected)
	}
}

// A change through a hard link in another directory raises no event, like one on a network share.
func TestOnlyExplicitRescanFindsUnwatchedChange(t *testing.T) {
	f, link := newFixture(t), filepath.Join(t.TempDir(), "link.png")
	if err := os.Link(f.getPath("a_0_0.png"), link); err != nil {
		t.Skip(err)
	}
	scanned := f.Current.Map
	enginetest.WritePNG(t, link, drawDiamond(color.NRGBA{R: 255, A: 255}))
	f.applyChange(func() { f.TransformAxes(layout.Axes.Mirror) })
	f.waitUntil("the layout file", func() bool { return OutputExists(f.getPath("a.layout.json")) })
	deadline := time.Now().Add(2 * debounceDelay)
	f.waitUntil("the watcher's debounce", func() bool { return time.Now().After(deadline) })
	if f.Current.Map != scanned {
		t.Fatal("saving the layout file caused a rescan")
	}

	var rescanned *engine.Map
	f.RescanThen(true, func() { rescanned = f.Current.Map })
	f.waitUntil("the rescan", func() bool { return !f.IsRescanning() })
	if rescanned == nil || rescanned == scanned {
		t.Error("the action did not receive the changed tile")
	}

	f.writeFile("a.layout.json", `{"version": 1}`)
	f.waitUntil("the external edit of the layout file", func() bool { return !f.Current.IsAdjusted() })
}

func TestApplyLayoutToAllIsOneUndoStep(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "b", 2, 2)
	large := image.Rect(0, 0, 128, 64)
	for n := range 2 {
		enginetest.WriteTile(t, f.directory, "c", n, 0, enginetest.DrawDiamond(large.Max, large, enginetest.GetTileColor(n, 0)))
	}
	f.openAndWait(f.directory)
	f.applyChange(func() { _ = f.SetLayoutOption("diamond", "60x30") })
	f.applyChange(func() { _ = f.SetLayoutOption("order", "script") })
	expectOptions := func(expected ...string) {
		t.Helper()
		for index, m := range f.Maps {
			if actual := m.Adjustments.Layout.Get("diamond") + " " + m.Adjustments.Layout.Get("order"); actual != expected[index] {
				t.Errorf("map %s has %q, expected %q", m.Name, actual, expected[index])
			}
		}
	}
	f.ApplyLayoutToAll()
	expectOptions("60x30 script", "60x30 script", " script")
	f.Undo()
	expectOptions("60x30 script", " ", " ")
	f.SelectMap(f.Maps[2])
	f.Redo()
	expectOptions("60x30 script", "60x30 script", " script")
	f.Close()
	if stored, err := f.Maps[1].Remembered(); err != nil || stored.Layout.Get("diamond") != "60x30" {
		t.Errorf("stored adjustments of map b = %+v, %v", stored, err)
	}
}

func TestResultWithoutDamagedTileStaysReported(t *testing.T) {
	f := newFixture(t)
	content, _ := os.ReadFile(f.getPath("a_1_1.png"))
	content[len(content)-30] ^= 0xff // in the pixel data, so that the scan accepts the tile
	f.writeFile("a_1_1.png", string(content))
	f.openAndWait(f.directory)
	f.waitForStatuses(engine.ResultMissing)
	f.StartMerge(MergeRequest{Maps: f.Maps, SkipDamaged: true})
	f.waitUntil("the new status", func() bool { return f.Current.Status != engine.ResultMissing && f.Current.Status != "" })
	if results := f.GetResults(); len(results) != 1 || len(results[0].Notes) == 0 {
		t.Errorf("outcome = %+v with status %s", f.Outcome, f.Current.Status)
	}
}

func TestDamagedTileNeedsAttentionUntilSkipped(t *testing.T) {
	f := newFixture(t)
	f.writeFile("a_1_1.png", "damaged")
	f.waitUntil("the problem", func() bool { return f.Current.HasProblem })
	f.StartMerge(MergeRequest{Maps: f.Maps, SkipDamaged: true})
	f.waitUntil("a current result", func() bool { return !f.Current.HasProblem && f.Current.Status == engine.ResultCurrent })
}
