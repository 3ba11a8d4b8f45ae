package worker_test

import (
	"context"
	"encoding/gob"
	"image"
	"os"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/testutil/plantest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/internal/testutil/workertest"
	"diamondmerge/engine/plan"
)

// serveOnCPU is a worker that runs each job on the CPU backend.
func serveOnCPU() {
	type reply struct{ Outcome job.Outcome }
	decoder, encoder := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var request struct{ Job *job.Job }
		var result reply
		err := decoder.Decode(&request)
		if err == nil && request.Job != nil {
			result.Outcome, err = request.Job.Run(context.Background(), job.CPU{}, func(float64) {})
		}
		if err != nil || encoder.Encode(struct{ Reply *reply }{&result}) != nil {
			return
		}
	}
}

func TestReducedTilesEqualThoseRenderedAlone(t *testing.T) {
	startCount, fixture := workertest.SetRole(t, "cpu"), workertest.NewFixture(t)
	var tiles plantest.Map
	tileDirectory, temporaryDirectory := t.TempDir(), t.TempDir()
	for index, position := range []image.Point{{0, 0}, {-13, 5}, {7, -22}} {
		tiles.Add(t, tileDirectory, rastertest.GenerateImage(image.Pt(61+9*index, 50-7*index), uint64(index)), position)
	}
	t.Setenv("TMPDIR", temporaryDirectory)
	canceled, cancel := context.WithCancel(t.Context())
	cancel() // within the grace period, so the worker is not killed
	for level := 1; level <= 3; level++ {
		images, err := engine.TileReducer{Merger: &fixture.Merger, Engine: engine.CUDA}.Reduce([]context.Context{t.Context(), canceled}[level/3], &tiles.Plan, level)
		if err != nil {
			t.Fatal(err)
		}
		for index, tile := range tiles.Tiles {
			origin, size := image.Pt(tile.Bounds.Min.X>>level<<level, tile.Bounds.Min.Y>>level<<level), images[index].Rect.Size()
			region := image.Rectangle{Max: size.Mul(1 << level)}.Add(origin)
			expected, err := engine.RenderSRGB(t.Context(), &plan.Plan{Tiles: []plan.Tile{tile}}, region, size)
			if err == nil {
				err = rastertest.CompareImages(images[index], expected, 0)
			}
			if err != nil || !tile.Bounds.In(region) {
				t.Errorf("level %d, tile %v in %v: %v", level, tile.Bounds, region, err)
			}
		}
	}
	if entries, _ := os.ReadDir(temporaryDirectory); len(entries) > 0 || startCount.Load() != 1 {
		t.Errorf("started %d workers, and %v remains", startCount.Load(), entries)
	}
}

func TestReducerRequiresFasterDevice(t *testing.T) {
	for _, c := range []struct {
		role                  string
		backend               engine.Backend
		isGPUFaster, expected bool
	}{
		{"cpu", engine.Auto, true, true},
		{"cpu", engine.Auto, false, false},
		{"cpu", engine.CPU, true, false},
		{"no device", engine.Auto, true, false},
	} {
		t.Run(c.role, func(t *testing.T) {
			workertest.SetRole(t, c.role)
			workertest.Override(t, &job.IsGPUFaster, func(*job.Job, job.GPU) bool { return c.isGPUFaster })
			fixture := workertest.NewFixture(t)
			if actual := (engine.TileReducer{Merger: &fixture.Merger, Engine: c.backend}).Prepare(t.Context(), &fixture.Map.Plan, 2); actual != c.expected {
				t.Errorf("Prepare = %t for %+v", actual, c)
			}
		})
	}
}
