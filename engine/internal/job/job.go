// Package job runs the pipeline from a plan to a file. The same code runs in
// this process, on the CPU, and in the GPU worker.
package job

import (
	"context"
	"image"
	"slices"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/output"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/composite"
	"diamondmerge/engine/internal/render/pansharpen"
	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Job is plain data, so that it can be sent to the worker.
type Job struct {
	Plan    *plan.Plan
	Fusion  *pansharpen.Plan // instead of Plan
	Export  export.Options
	Path    string // an empty temporary file or directory
	Threads int
}

// Outcome describes what a job wrote.
type Outcome struct {
	Size   image.Point
	Origin image.Point     // where the diamond frame starts in it, before any scaling
	Frame  image.Rectangle // in the plan's coordinates, before any cropping
	Notes  []*message.Message

	Checksum string // see atomicfile.Pending
}

// Run renders the job on backend and writes it to j.Path.
func (j *Job) Run(ctx context.Context, backend Backend, progress func(done float64)) (Outcome, error) {
	if j.Fusion != nil {
		return j.runFusion(ctx, backend, progress)
	}
	store := prefetch.New(j.Plan, j.Threads)
	defer store.Close()
	final, err := store.ResolvePlan(ctx)
	if err != nil {
		return Outcome{}, err
	}
	frame := final.GetFrameBounds()
	region, err := ResolveRegion(ctx, j.Export, frame, store.FindVisibleBounds)
	if err != nil {
		return Outcome{}, err
	}
	store.Narrow(region)

	info := output.ImageInfo{Name: final.Name, Metadata: final.Metadata, Plan: final, Origin: region.Min}
	var src raster.Source
	if j.Export.Layered { // the encoder needs each tile's pixels, which a GPU would keep
		src = composite.NewLayeredSource(store, listLayers(final, region))
	} else {
		var release func()
		src, release = backend.Composite(ctx, store)
		defer release()
	}
	outcome, err := j.writeResult(ctx, src, info, progress)
	outcome.Frame = frame
	return outcome, err
}

func (j *Job) writeResult(ctx context.Context, src raster.Source, info output.ImageInfo, progress func(float64)) (Outcome, error) {
	size, err := j.Export.GetOutputSize(src.Size())
	if err != nil {
		return Outcome{}, err
	}
	checksum, err := output.Write(ctx, raster.Pipeline{Threads: j.Threads, Progress: progress}, src, j.Export, info, j.Path)
	return Outcome{Size: size, Origin: info.Origin.Mul(-1), Checksum: checksum}, atomicfile.TranslateError(j.Path, err)
}

// ResolveRegion returns the part of an image that is written: the frame, cropped, then trimmed.
func ResolveRegion(
	ctx context.Context, options export.Options, frame image.Rectangle,
	findVisibleBounds func(context.Context, image.Rectangle) (image.Rectangle, error),
) (image.Rectangle, error) {
	region, err := options.GetCropRegion(frame)
	if err != nil || !options.Trim {
		return region, err
	}
	if region, err = findVisibleBounds(ctx, region); err == nil && region.Empty() {
		err = message.NothingVisible.New()
	}
	return region, err
}

// StripTileMetadata returns the job without each tile's metadata, which gob would encode
// once per tile although the tiles share it in memory.
func (j *Job) StripTileMetadata() *Job {
	if j.Plan == nil {
		return j
	}
	stripped, p := *j, *j.Plan
	stripped.Plan, p.Tiles = &p, slices.Clone(p.Tiles)
	for i := range p.Tiles {
		p.Tiles[i].File.Metadata = plan.Metadata{}
	}
	return &stripped
}
