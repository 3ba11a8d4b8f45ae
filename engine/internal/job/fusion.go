package job

import (
	"context"
	"image"

	"diamondmerge/engine/internal/output"
	"diamondmerge/engine/internal/render/pansharpen"
)

// runFusion resolves the range itself, so that the gray image is scanned while the
// device starts, and only once the result is known to be writable.
func (j *Job) runFusion(ctx context.Context, backend Backend, progress func(float64)) (Outcome, error) {
	p := *j.Fusion
	region, err := j.Export.GetCropRegion(image.Rectangle{Max: p.Size()})
	if err != nil {
		return Outcome{}, err
	}
	notes, err := p.ResolveRange(ctx, j.Threads)
	if err != nil {
		return Outcome{}, err
	}
	inputs := pansharpen.OpenInputs(&p, region)
	defer inputs.Close()

	if p.HasAlpha() {
		backend = CPU{} // the GPU kernel is opaque only, and serial decoding bounds the speed anyway
	}
	src, release := backend.Pansharpen(inputs)
	defer release()
	outcome, err := j.writeResult(ctx, src, output.ImageInfo{Name: p.GetName(), Opaque: !p.HasAlpha(), Metadata: p.GetMetadata(), Origin: region.Min}, progress)
	outcome.Notes = notes
	return outcome, err
}
