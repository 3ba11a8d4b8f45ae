package session

import (
	"image"
	"reflect"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/ui/cache"
)

func TestMeasurementsAreReusedUntilTileChanges(t *testing.T) {
	f, directory, store := newFixture(t), t.TempDir(), cache.New(t.TempDir(), "", 1<<24)
	bounds := image.Rect(0, 0, 1024, 512)
	writeTile := func(n int, diamond image.Rectangle) {
		enginetest.WriteTile(t, directory, "b", n, 0, enginetest.DrawDiamond(bounds.Max, diamond, enginetest.GetTileColor(n, 0)))
	}
	expectAfterRestart := func(isCached bool, diamond string) {
		t.Helper()
		f.Close()
		f.Session = New(f, f.thread.Post)
		f.Cache = store
		t.Cleanup(f.Close)
		predicted := LoadCachedPlan(t.Context(), store, directory)
		f.openAndWait(directory)
		f.waitUntil("the final arrangement", f.Current.IsReady)
		if reflect.DeepEqual(predicted, f.Current.Arrangement.Plan) != isCached {
			t.Errorf("LoadCachedPlan = %+v with isCached %v", predicted, isCached)
		}
		if actual := f.Current.GetEffectiveLayout().Get("diamond"); actual != diamond || (f.Current.measurements.loaded != nil) != isCached {
			t.Errorf("diamond %s from %d cached bytes, expected %s with isCached %v", actual, len(f.Current.measurements.loaded), diamond, isCached)
		}
	}
	writeTile(0, bounds)
	writeTile(1, bounds)
	expectAfterRestart(false, "1024x512")
	expectAfterRestart(true, "1024x512")
	writeTile(0, image.Rect(0, 0, 800, 400))
	writeTile(1, image.Rect(0, 0, 800, 400))
	expectAfterRestart(false, "800x400")
}
