package job

import (
	"image"
	"testing"

	"diamondmerge/engine/export"
	"diamondmerge/engine/plan"
)

// planMap returns side × side full-size tiles whose files have tileBytes each.
func planMap(side int, tileBytes int64, depth int) *plan.Plan {
	p := &plan.Plan{Diamond: image.Rect(0, 0, 6144*side, 3072*side), Lattice: plan.Lattice{Width: 6144, Height: 3072}}
	file := plan.TileRef{Format: "png", Bytes: tileBytes, Size: image.Pt(7680, 4656), Depth: depth}
	for i := range side * side {
		n, m := i/side, i%side
		origin := image.Pt((n+m)*3072-768, (side-1-n+m)*1536-792)
		p.Tiles = append(p.Tiles, plan.Tile{File: file, Bounds: image.Rectangle{origin, origin.Add(file.Size)}})
	}
	return p
}

func TestBackendChoice(t *testing.T) {
	const painted, flat = 20 << 20, 300 << 10
	large, small := GPU{MultiprocessorCount: 132, StartsDuringInference: true}, GPU{MultiprocessorCount: 10}
	late, started := GPU{MultiprocessorCount: 132}, GPU{MultiprocessorCount: 132, IsStarted: true}
	for name, c := range map[string]struct {
		job         Job
		gpu         GPU
		isGPUFaster bool
	}{
		"large map":                  {Job{Plan: planMap(10, painted, 8), Threads: 4}, large, true},
		"large map, many cores":      {Job{Plan: planMap(10, painted, 8), Threads: 16}, large, true},
		"unknown GPU is tried":       {Job{Plan: planMap(10, painted, 8), Threads: 16}, GPU{}, true},
		"small GPU, many cores":      {Job{Plan: planMap(10, painted, 8), Threads: 16}, small, false},
		"small GPU, two cores":       {Job{Plan: planMap(10, painted, 8), Threads: 2}, small, true},
		"one tile":                   {Job{Plan: planMap(1, painted, 8), Threads: 4}, large, false},
		"small files":                {Job{Plan: planMap(5, flat, 8), Threads: 4}, large, false},
		"same pixels, large files":   {Job{Plan: planMap(5, painted, 8), Threads: 4}, large, true},
		"small map":                  {Job{Plan: planMap(3, painted, 8), Threads: 16}, large, false},
		"small map, few cores":       {Job{Plan: planMap(3, painted, 8), Threads: 4}, large, true},
		"medium map, many cores":     {Job{Plan: planMap(6, painted, 8), Threads: 16}, large, true},
		"medium map, late start":     {Job{Plan: planMap(6, painted, 8), Threads: 16}, late, false},
		"four tiles":                 {Job{Plan: planMap(2, painted, 8), Threads: 2}, large, false},
		"four tiles, started worker": {Job{Plan: planMap(2, painted, 8), Threads: 2}, started, true},
		"preview":                    {Job{Plan: planMap(10, painted, 8), Threads: 4, Export: export.Options{Fit: 4096}}, large, true},
		"preview of 16-bit tiles":    {Job{Plan: planMap(10, painted, 16), Threads: 4, Export: export.Options{Fit: 4096}}, large, false},
		"small crop of a large map":  {Job{Plan: planMap(10, painted, 8), Threads: 8, Export: export.Options{Crop: image.Rect(30_000, 15_000, 30_500, 15_500)}}, large, false},
		"layers are kept on the CPU": {Job{Plan: planMap(10, painted, 8), Threads: 2, Export: export.Options{Layered: true}}, started, false},
	} {
		if actual := IsGPUFaster(&c.job, c.gpu); actual != c.isGPUFaster {
			t.Errorf("%s: IsGPUFaster is %v", name, actual)
		}
	}
}
