package pyramid

import (
	"context"
	"fmt"
	"image"
	"image/draw"

	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

// GetOverview returns the whole map from the coarse levels, at most maxSide pixels a side. The
// image is the same pointer until a thumbnail or the plan changes.
func (p *Pyramid) GetOverview(maxSide int) Patch {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.overview.Image != nil {
		return p.overview
	}
	full, level := p.plan.GetFullBounds(), p.baseLevel
	for level < topLevel && max(full.Dx(), full.Dy())>>level > maxSide {
		level++
	}
	img := image.NewRGBA(scaleDown(full, level))
	for key := range iterateBlocks(full, level) {
		if block := p.getCoarseBlock(key, p.iterateTiles()); block != nil {
			draw.Draw(img, block.Rect, block, block.Rect.Min, draw.Src)
		}
	}
	p.overview = Patch{Area: scaleUp(img.Rect, level), Level: level, Image: img}
	img.Rect = img.Rect.Sub(img.Rect.Min) // Fyne draws only images whose origin is 0, 0
	return p.overview
}

// RenderOverview returns an image of mapPlan of at most maxSide pixels a side, or nil if ctx is
// done first. It decodes one tile at a time on the CPU, and leaves every tile's thumbnail in store.
func RenderOverview(ctx context.Context, mapPlan *plan.Plan, store *cache.Store, reducer Reducer, maxSide int) *image.RGBA {
	key := cache.BuildKey(fmt.Sprint("overview ", maxSide), mapPlan)
	if img := store.GetImage(key); img != nil {
		return img
	}
	p := New(store)
	defer p.Close()
	p.loaderCount, p.Reducer = 1, reducer
	p.SetPlan(mapPlan, false)
	_, status := p.GetPatches(image.Rectangle{}, 0)
	for status.PendingCount > 0 {
		select {
		case <-ctx.Done():
			return nil
		case <-p.Changed():
			_, status = p.GetPatches(image.Rectangle{}, 0)
		}
	}
	img := p.GetOverview(maxSide).Image
	if len(status.Damaged) == 0 { // a read error may be transient
		store.PutImage(key, img)
	}
	return img
}
