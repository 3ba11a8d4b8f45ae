package pyramid

import (
	"context"
	"image"
	"maps"

	"diamondmerge/engine/plan"
)

// A thumbnail is one tile, reduced on the map's pixel grid so that the coverage of neighbors sums
// to 1 along a seam.
type thumbnail struct {
	inputs *plan.Plan  // see isolateTile
	image  *image.RGBA // nil if err is set
	err    error
}

// translateTo returns the image at t's position. A thumbnail with outdated inputs is off by less
// than a pixel, so it is used until its replacement loads.
func (th thumbnail) translateTo(t *plan.Tile, level int) *image.RGBA {
	if th.image == nil {
		return nil
	}
	moved := *th.image
	moved.Rect = moved.Rect.Add(scaleDown(t.Bounds, level).Min)
	return &moved
}

// isolateTile returns a plan of t alone, without the fields that do not affect its pixels at level.
func isolateTile(mapPlan *plan.Plan, t *plan.Tile, level int) *plan.Plan {
	isolated := *mapPlan
	isolated.Name, isolated.OutputBase, isolated.Diamond, isolated.Frame = "", "", image.Rectangle{}, ""
	isolated.Tiles = []plan.Tile{*t}
	if t.IsPositionIndependent() { // the pixels depend on the position only modulo one pixel of level
		tile := &isolated.Tiles[0]
		tile.Bounds = t.Bounds.Sub(scaleUp(scaleDown(t.Bounds, level), level).Min)
		tile.Cell, tile.Slot, isolated.Lattice = image.Point{}, image.Point{}, plan.Lattice{}
	}
	return &isolated
}

// storeThumbnail records the result for t, unless ctx, which ends with its plan, is done.
func (p *Pyramid) storeThumbnail(ctx context.Context, t *plan.Tile, loaded thumbnail) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	p.thumbnails[t.File.Path] = loaded
	p.overview = Patch{}
	p.pendingCount--
	for level := p.baseLevel; level <= topLevel; level++ {
		for key := range iterateBlocks(t.Bounds, level) {
			delete(p.coarse, key)
		}
	}
	if loaded.err != nil {
		damaged := map[string]DamagedTile{t.File.Path: {t.Cell, loaded.err}}
		maps.Copy(damaged, p.damaged)
		p.damaged = damaged
		p.clearFineBlocks()
	}
	p.notifyChanged()
}
