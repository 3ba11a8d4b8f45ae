package pyramid

import (
	"bytes"
	"context"
	"image"
	"os"
	"testing"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

// A recordingReducer retains the thumbnails that its Reducer returns, by path, and its last error.
type recordingReducer struct {
	Reducer
	thumbnails map[string]thumbnail
	err        error
}

func (r *recordingReducer) Reduce(ctx context.Context, p *plan.Plan, level int) (images []*image.NRGBA, err error) {
	images, r.err = r.Reducer.Reduce(ctx, p, level)
	for index, img := range images {
		r.thumbnails[p.Tiles[index].File.Path] = thumbnail{image: premultiply(img)}
	}
	return images, r.err
}

// BenchmarkFirstOpening measures the scan, inference and thumbnails of the map in the directory
// $DIAMONDMERGE_TILES with an empty cache, for each engine. "cold" includes the start of the GPU
// worker, which is looked for beside the test binary. All thumbnails must equal the CPU's.
func BenchmarkFirstOpening(b *testing.B) {
	directory := os.Getenv("DIAMONDMERGE_TILES")
	if directory == "" {
		b.Skip("DIAMONDMERGE_TILES is not set")
	}
	expected := openUncached(b, directory, nil).thumbnails // also fills the operating system's cache
	for _, backend := range []engine.Backend{engine.CPU, engine.Auto, engine.CUDA} {
		var merger engine.Merger
		for _, state := range []string{"cold", "warm"} {
			b.Run(string(backend)+"/"+state, func(b *testing.B) {
				for b.Loop() {
					if state == "cold" {
						merger.Close()
						merger = engine.Merger{}
					}
					reducer := &recordingReducer{Reducer: engine.TileReducer{Merger: &merger, Engine: backend}, thumbnails: map[string]thumbnail{}}
					opening := openUncached(b, directory, reducer)
					if reducer.err != nil || backend == engine.CUDA && len(reducer.thumbnails) == 0 {
						b.Errorf("the GPU rendered %d tiles; error: %v", len(reducer.thumbnails), reducer.err)
					}
					verifyThumbnails(b, opening.thumbnails, expected)
					verifyThumbnails(b, expected, reducer.thumbnails)
					b.ReportMetric(opening.layoutDuration.Seconds(), "layout-s")
					b.ReportMetric(opening.totalDuration.Seconds(), "opening-s")
					b.ReportMetric(float64(len(reducer.thumbnails)), "gpu-tiles")
				}
			})
		}
		merger.Close()
	}
}

type opening struct {
	thumbnails                    map[string]thumbnail
	layoutDuration, totalDuration time.Duration
}

// openUncached opens the first map in directory as the window does, with an empty cache.
func openUncached(tb testing.TB, directory string, reducer Reducer) (o opening) {
	start := time.Now()
	p := New(cache.New(tb.TempDir(), "", 1<<30))
	defer p.Close()
	mapPlan := buildPlan(tb, directory, layout.Adjustments{})
	p.Reducer, o.layoutDuration = reducer, time.Since(start)
	p.SetPlan(mapPlan, false)
	waitForLevel(tb, p, topLevel)
	o.thumbnails, o.totalDuration = p.thumbnails, time.Since(start)
	p.workers.Wait() // for a batch that the CPU has overtaken
	return o
}

func verifyThumbnails(tb testing.TB, actual, expected map[string]thumbnail) {
	tb.Helper()
	for path, th := range expected {
		if other := actual[path]; th.err != nil || other.image == nil || other.image.Rect != th.image.Rect || !bytes.Equal(other.image.Pix, th.image.Pix) {
			tb.Errorf("the thumbnail of %s differs from the CPU's; errors: %v, %v", path, other.err, th.err)
		}
	}
}
