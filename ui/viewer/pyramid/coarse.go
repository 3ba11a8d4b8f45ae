package pyramid

import (
	"image"
	"iter"
	"slices"

	"diamondmerge/engine/plan"
)

// getCoarseBlock returns a block at or above the base level, or nil if none of candidates, which
// are in draw order, intersects it.
func (p *Pyramid) getCoarseBlock(key blockKey, candidates iter.Seq[*plan.Tile]) *image.RGBA {
	if block, ok := p.coarse[key]; ok {
		return block
	}
	area := key.getArea()
	var tiles []*plan.Tile
	for t := range candidates {
		if t.Bounds.Overlaps(area) && p.thumbnails[t.File.Path].image != nil {
			tiles = append(tiles, t)
		}
	}
	var block *image.RGBA
	if len(tiles) > 0 {
		block = image.NewRGBA(key.getBounds())
		if key.level == p.baseLevel {
			for _, t := range tiles {
				addCoverage(block, p.thumbnails[t.File.Path].translateTo(t, p.baseLevel))
			}
		} else {
			for quarter := range iterateBlocks(area, key.level-1) {
				downsampleInto(block, p.getCoarseBlock(quarter, slices.Values(tiles)))
			}
		}
	}
	p.coarse[key] = block
	return block
}
