package engine

import (
	"context"
	"image"
	"path/filepath"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/internal/render/pansharpen"
	"diamondmerge/engine/message"
)

// A Fusion names a color image and a finer gray image of the same scene. Each has a format that
// tiles may have, or is raw: 8-bit RGB, and 16-bit little-endian gray. Zero values are inferred.
type Fusion struct {
	Colour, Grey         string      // paths
	ColourSize, GreySize image.Point // of raw files
	GreyRange            [2]int      // the values of black and white, in the file's own units
}

// Set parses the option that has the name of a fuse flag: a size from WxH, or
// the range from LOW,HIGH. Empty text leaves the value to be inferred.
func (f *Fusion) Set(name, text string) error { return (*pansharpen.Request)(f).Set(name, text) }

// Get returns the named option as Set reads it.
func (f Fusion) Get(name string) string { return pansharpen.Request(f).Get(name) }

// Resolve returns f with nothing left to infer, and notes on what it inferred.
// To find the range, it may read both images in full.
func (f Fusion) Resolve(ctx context.Context) (Fusion, []*message.Message, error) {
	p, notes, err := f.resolvePlan(ctx)
	if err != nil {
		return f, nil, err
	}
	return Fusion(p.BuildRequest()), notes, nil
}

func (f Fusion) resolvePlan(ctx context.Context) (*pansharpen.Plan, []*message.Message, error) {
	p, notes, err := pansharpen.Inspect(pansharpen.Request(f))
	if err != nil {
		return nil, nil, err
	}
	rangeNotes, err := p.ResolveRange(ctx, resolveThreadCount(0))
	return p, append(notes, rangeNotes...), err
}

// Fuse writes the color image with the gray image's size and lightness, as Merge
// writes a map. The default output directory is the color image's.
func Fuse(ctx context.Context, f Fusion, o Options) (*Result, error) {
	var m Merger
	defer m.Close()
	return m.Fuse(ctx, f, o)
}

// Fuse is the function Fuse, on the Merger's GPU worker.
func (m *Merger) Fuse(ctx context.Context, f Fusion, o Options) (*Result, error) {
	p, notes, err := pansharpen.Inspect(pansharpen.Request(f))
	if err != nil {
		return nil, err
	}
	if o, err = o.resolve(filepath.Join(filepath.Dir(f.Colour), p.GetName())); err != nil {
		return nil, err
	}
	if o.Export.Trim {
		findVisibleBounds := func(ctx context.Context, region image.Rectangle) (image.Rectangle, error) {
			return p.FindVisibleBounds(ctx, raster.Pipeline{Threads: resolveThreadCount(o.Threads)}, region)
		}
		if o.Export.Crop, err = job.ResolveRegion(ctx, o.Export, image.Rectangle{Max: p.Size()}, findVisibleBounds); err != nil {
			return nil, err
		}
	}
	_, size, err := o.Export.PredictSize(image.Rectangle{Max: p.Size()})
	if err != nil {
		return nil, err
	}

	target := atomicfile.Target{Inputs: []string{f.Colour, f.Grey}, Bytes: codec.GetMinEncodedBytes(size)}
	result, err := m.write(ctx, job.Job{Fusion: p}, target, o)
	if err != nil {
		return nil, err
	}
	result.Notes = append(notes, result.Notes...)
	return result, nil
}

// PreviewFusion returns the center of the result at 100%, at most longerSide pixels
// wide and high, and the same region of the color image, enlarged but not fused.
// Both are converted to sRGB, for display.
func PreviewFusion(ctx context.Context, f Fusion, longerSide int) (before, after *image.NRGBA, err error) {
	if f, _, err = f.Resolve(ctx); err != nil {
		return nil, nil, err
	}
	side := max(longerSide, 1)
	size := image.Pt(min(side, f.GreySize.X), min(side, f.GreySize.Y))
	return RenderFusion(ctx, f, image.Rectangle{Max: size}.Add(f.GreySize.Sub(size).Div(2)))
}

// RenderFusion is PreviewFusion for a non-empty region inside the result.
func RenderFusion(ctx context.Context, f Fusion, region image.Rectangle) (before, after *image.NRGBA, err error) {
	p, _, err := f.resolvePlan(ctx)
	if err != nil {
		return nil, nil, err
	}

	// Both are opened first, so that they decode concurrently.
	first, second := pansharpen.OpenInputs(p, region), pansharpen.OpenInputs(p, region)
	defer first.Close()
	defer second.Close()
	renderSRGB := func(src raster.Source) (*image.NRGBA, error) {
		return raster.ToImage(ctx, raster.Pipeline{Threads: resolveThreadCount(0)}, colorspace.WrapSource(src, p.GetMetadata().ICCProfile, nil))
	}
	if before, err = renderSRGB(first.NewEnlargedSource()); err != nil {
		return nil, nil, err
	}
	after, err = renderSRGB(second.NewFusedSource())
	return before, after, err
}
