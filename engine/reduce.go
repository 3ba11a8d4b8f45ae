package engine

import (
	"context"
	"image"
	"os"
	"time"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/plan"
)

const (
	// ReductionBatchSize is the tile count that keeps a GPU's decoders busy for one TileReducer.Reduce.
	ReductionBatchSize = 64

	maxAtlasWidth = 1 << 19

	// reductionGracePeriod is how long a canceled reduction may still run. Canceling a request
	// kills the worker, which the next merge would have to start again.
	reductionGracePeriod = 2 * time.Second
)

// A TileReducer downscales the tiles of a plan separately, on the GPU worker of Merger. Its
// methods require plans whose tiles all satisfy IsPositionIndependent. A level is the base-2
// logarithm of the divisor.
type TileReducer struct {
	Merger *Merger
	Engine Backend
}

// Prepare reports whether Reduce should be used for p instead of RenderSRGB. If a started GPU
// would be faster, it starts the worker.
func (r TileReducer) Prepare(ctx context.Context, p *plan.Plan, level int) bool {
	j, _ := buildAtlasJob(p, level)
	backend, _ := r.Merger.ChooseBackend(ctx, j.Plan, Options{Engine: r.Engine, Export: j.Export})
	return backend == CUDA
}

// Reduce returns one image for each tile of p: what RenderSRGB returns for that tile alone, with
// its bounds rounded outward to multiples of the divisor. The images share their pixels' array.
func (r TileReducer) Reduce(ctx context.Context, p *plan.Plan, level int) ([]*image.NRGBA, error) {
	ctx, cancel := delayCancellation(ctx, reductionGracePeriod)
	defer cancel()
	j, regions := buildAtlasJob(p, level)
	file, err := os.CreateTemp("", "diamondmerge-atlas-")
	if err != nil {
		return nil, err
	}
	j.Path = file.Name()
	defer os.Remove(j.Path)
	if err := file.Close(); err != nil {
		return nil, err
	}
	if _, err := r.Merger.runJob(ctx, j, CUDA, nil); err != nil {
		return nil, err
	}

	ref, err := registry.ReadImageHeader(j.Path)
	if err != nil {
		return nil, err
	}
	bounds := image.Rectangle{Max: ref.Size}
	atlas, err := RenderSRGB(ctx, &plan.Plan{Tiles: []plan.Tile{{File: ref, Bounds: bounds}}, Metadata: p.Metadata}, bounds, ref.Size)
	if err != nil {
		return nil, err
	}
	images := make([]*image.NRGBA, len(regions))
	for index, region := range regions {
		images[index] = atlas.SubImage(region).(*image.NRGBA)
	}
	return images, nil
}

// buildAtlasJob returns a job that renders the tiles of p side by side, so that they are decoded
// concurrently, and the region of each in its result. A tile retains its offset modulo the divisor.
func buildAtlasJob(p *plan.Plan, level int) (j *job.Job, regions []image.Rectangle) {
	divisor := 1 << level
	atlas := *p
	atlas.Tiles, atlas.Diamond, atlas.Frame = nil, image.Rectangle{}, plan.FrameDiamond
	var origin image.Point
	for _, tile := range p.Tiles {
		offset := tile.Bounds.Min.Mod(image.Rect(0, 0, divisor, divisor))
		size := offset.Add(tile.Bounds.Size()).Add(image.Pt(divisor-1, divisor-1)).Div(divisor).Mul(divisor)
		if origin.X+size.X > maxAtlasWidth {
			origin = image.Pt(0, atlas.Diamond.Max.Y)
		}
		slot := image.Rectangle{Max: size}.Add(origin)
		tile.Bounds = image.Rectangle{Max: tile.Bounds.Size()}.Add(origin.Add(offset))
		atlas.Tiles, atlas.Diamond = append(atlas.Tiles, tile), atlas.Diamond.Union(slot)
		regions = append(regions, image.Rectangle{Min: slot.Min.Div(divisor), Max: slot.Max.Div(divisor)})
		origin.X = slot.Max.X
	}
	return &job.Job{Plan: &atlas, Export: export.Options{Format: export.PNG, Scale: 1 / float64(divisor)}, Threads: resolveThreadCount(0)}, regions
}

// delayCancellation returns a context that is canceled delay after parent.
func delayCancellation(parent context.Context, delay time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(delay, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}
