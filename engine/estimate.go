package engine

import (
	"context"
	"image"
	"os"
	"path/filepath"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/plan"
)

const (
	// The sample that RefineEstimate encodes is wide, because deflate finds repeats along a row.
	sampleWidth, sampleHeight = 5120, 512
	samplePixels              = sampleWidth * sampleHeight
	// maxSampleTileCount shortens the sample of tiny tiles, each of which is a file to open.
	maxSampleTileCount = 2000

	// minSampleResultHeight is the scaled height below which a sample is mostly the format's overhead.
	minSampleResultHeight = 64
)

// RefineEstimate returns the byte count of Estimate, corrected by encoding a sample of the map. That
// matters for small tiles, whose files overlap or compress unlike their merge. Tiles that are
// larger than the sample would be slow to decode, so for them it returns Estimate's count.
func RefineEstimate(ctx context.Context, p *plan.Plan, frame image.Rectangle, e export.Options) (int64, error) {
	size, estimate, err := Estimate(p, frame, e)
	if err != nil {
		return 0, err
	}
	region, _ := e.GetCropRegion(frame) // Estimate has validated the options
	sample, ok := selectSample(p, region)
	scale := float64(size.X) / float64(region.Dx())
	if !ok || sample != region && scale*float64(sample.Dy()) < minSampleResultHeight {
		return estimate, nil
	}

	diamondPlan := *p // whose frame is known without decoding
	diamondPlan.Frame, diamondPlan.Diamond = plan.FrameDiamond, sample
	options, _ := e.Resolve("")
	options.Crop, options.Scale, options.Fit, options.MaxBytes, options.Split = image.Rectangle{}, scale, 0, 0, 0
	sampleBytes, sampleSize, err := measureResult(ctx, job.Job{Plan: &diamondPlan, Export: options, Threads: resolveThreadCount(0)})
	if err != nil {
		return estimate, ctx.Err() // a merge reports a damaged tile, or skips it
	}
	correction := float64(sampleBytes) / float64(max(options.Estimate(p, sample, sampleSize), 1))
	if estimate = int64(correction * float64(options.Estimate(p, region, size))); e.MaxBytes != 0 {
		estimate = min(estimate, e.MaxBytes)
	}
	return estimate, nil
}

// selectSample returns region if it is small, or else a strip through its most central tile.
func selectSample(p *plan.Plan, region image.Rectangle) (sample image.Rectangle, ok bool) {
	getArea := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	getCenter := func(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
	var center image.Point
	minDistance := -1
	for i := range p.Tiles {
		bounds := p.Tiles[i].Bounds
		if getArea(bounds) > samplePixels {
			return sample, false
		}
		offset := getCenter(bounds).Sub(getCenter(region))
		if distance := offset.X*offset.X + offset.Y*offset.Y; minDistance < 0 || distance < minDistance {
			center, minDistance = getCenter(bounds), distance
		}
	}
	if getArea(region) <= 2*samplePixels {
		return region, true
	}
	height := min(max(maxSampleTileCount*(getArea(region)/max(len(p.Tiles), 1))/sampleWidth, 2*minSampleResultHeight), sampleHeight)
	sample = image.Rect(-sampleWidth/2, -height/2, sampleWidth/2, height/2).Add(center).Intersect(region)
	return sample, !sample.Empty()
}

// measureResult runs j in a temporary directory, and returns the size of what it wrote.
func measureResult(ctx context.Context, j job.Job) (bytes int64, size image.Point, err error) {
	directory, err := os.MkdirTemp("", "diamondmerge-estimate-")
	if err != nil {
		return 0, size, err
	}
	defer os.RemoveAll(directory)
	if j.Path = directory; !j.Export.IsDirectory() {
		j.Path = filepath.Join(directory, "sample")
		if err := os.WriteFile(j.Path, nil, 0o600); err != nil {
			return 0, size, err
		}
	}
	outcome, err := j.Run(ctx, job.CPU{}, nil)
	if err != nil {
		return 0, size, err
	}
	err = filepath.Walk(directory, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return err
	})
	return bytes, outcome.Size, err
}
