package pyramid

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/ui/cache"
)

// writeLargeTile writes an uncompressed tile that is worth caching, with a fixed modification time.
func writeLargeTile(t *testing.T, path string, fill color.NRGBA) {
	t.Helper()
	bounds := image.Rect(0, 0, 1024, 512)
	var content bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	err := encoder.Encode(&content, enginetest.DrawDiamond(bounds.Max, bounds, fill))
	if err := errors.Join(err, os.WriteFile(path, content.Bytes(), 0o600), os.Chtimes(path, time.Time{}, time.Unix(1e9, 0))); err != nil {
		t.Fatal(err)
	}
}

func TestCachedThumbnailIsUsedUntilTileChanges(t *testing.T) {
	directory, store := t.TempDir(), cache.New(t.TempDir(), "", 1<<20)
	path, red, blue := filepath.Join(directory, "a_0_0.png"), color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	writeLargeTile(t, path, red)
	mapPlan := buildPlan(t, directory, layout.Adjustments{})
	expectCenter := func(expected color.NRGBA) {
		t.Helper()
		p := New(store)
		defer p.Close()
		p.SetPlan(mapPlan, false)
		if img, status := waitForLevel(t, p, 1); img.RGBAAt(256, 128) != color.RGBA(expected) {
			t.Errorf("center = %v, expected %v; status %+v", img.RGBAAt(256, 128), expected, status)
		}
	}
	expectCenter(red)

	if err := os.Remove(path); err != nil { // so that only the cache can supply red
		t.Fatal(err)
	}
	expectCenter(red)

	writeLargeTile(t, path, blue) // same path, size and modification time
	mapPlan = buildPlan(t, directory, layout.Adjustments{})
	expectCenter(blue)
}

func TestPreloadedPlanIsCompleteAtOnce(t *testing.T) {
	directory, store, red := t.TempDir(), cache.New(t.TempDir(), "", 1<<20), color.NRGBA{R: 255, A: 255}
	writeLargeTile(t, filepath.Join(directory, "a_0_0.png"), red)
	for _, expectedPendingCount := range []int{1, 0} { // the first round fills the cache
		p := New(store)
		p.Preload(t.Context(), buildPlan(t, directory, layout.Adjustments{}))
		p.SetPlan(buildPlan(t, directory, layout.Adjustments{}), true)
		if patches, status := p.GetPatches(p.plan.GetFullBounds(), 1); status.PendingCount != expectedPendingCount || (len(patches) > 0) != (expectedPendingCount == 0) {
			t.Errorf("%d patches with %+v, expected %d pending", len(patches), status, expectedPendingCount)
		}
		p.SetPlan(p.plan, false)
		if img, _ := waitForLevel(t, p, 1); img.RGBAAt(256, 128) != color.RGBA(red) {
			t.Errorf("center = %v", img.RGBAAt(256, 128))
		}
		p.Close()
	}
}
