package engine

import (
	"context"
	"image"

	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/engine/plan"
)

// MeasureFrame returns the region of p that a merge renders, in p's coordinates. For the
// frame "auto" it decodes the tiles that cross the diamond frame.
func MeasureFrame(ctx context.Context, p *plan.Plan) (image.Rectangle, error) {
	final, err := resolvePlan(ctx, p)
	if err != nil {
		return image.Rectangle{}, err
	}
	return final.GetFrameBounds(), nil
}

func resolvePlan(ctx context.Context, p *plan.Plan) (*plan.Plan, error) {
	store := prefetch.New(p, resolveThreadCount(0))
	defer store.Close()
	return store.ResolvePlan(ctx)
}
