// Package pyramid caches a map's pixels at every zoom level as square blocks, in bounded memory.
// Level n is the map reduced by a factor of 2ⁿ.
//
// Coarse levels are composited from tile thumbnails, so moving tiles decodes nothing. Fine levels
// are rendered by the merge pipeline for the visible region only, with coarse blocks as
// placeholders.
package pyramid

import (
	"context"
	"image"
	"iter"
	"reflect"
	"runtime"
	"sync"

	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

const (
	blockBits = 8  // a block is 256 px square
	topLevel  = 13 // one block spans the largest map

	// thumbnailBudget is the total pixel count of all thumbnails. Coarse blocks add at most a third.
	thumbnailBudget = 24 << 20
)

// A Patch is the finest available image of a region of the map.
type Patch struct {
	Area  image.Rectangle // in the plan's pixels
	Level int
	Image *image.RGBA // immutable; its bounds are in the level's pixels
}

// Status reports loading progress.
type Status struct {
	PendingCount int                    // tiles without a thumbnail yet
	IsRefining   bool                   // fine blocks are being rendered
	Damaged      map[string]DamagedTile // by path; immutable
}

// A DamagedTile is a tile that failed to decode.
type DamagedTile struct {
	Cell image.Point
	Err  error
}

// A Pyramid serves one plan at a time.
type Pyramid struct {
	Reducer Reducer // may be nil; SetPlan reads it

	store       *cache.Store
	loaderCount int
	changed     chan struct{}
	workers     sync.WaitGroup

	mu           sync.Mutex
	plan         *plan.Plan
	baseLevel    int // the level of the thumbnails, and the finest of the coarse ones
	thumbnails   map[string]thumbnail
	coarse       map[blockKey]*image.RGBA // nil for an empty block
	fine         map[blockKey]*image.RGBA
	overview     Patch // zero until requested
	pendingCount int
	damaged      map[string]DamagedTile
	stopLoading  context.CancelFunc // nil while paused
	fineRender   fineRender
}

// blockKey identifies a block by level, column and row.
type blockKey struct {
	level int
	image.Point
}

// New returns a pyramid with no plan, which caches thumbnails in store.
func New(store *cache.Store) *Pyramid {
	return &Pyramid{store: store, loaderCount: min(runtime.NumCPU(), maxLoaders), changed: make(chan struct{}, 1)}
}

// Changed returns a channel that is signaled when GetPatches has new pixels.
func (p *Pyramid) Changed() <-chan struct{} { return p.changed }

// SetPlan sets the plan, which may be nil. Thumbnails load in the background unless paused.
func (p *Pyramid) SetPlan(plan *plan.Plan, paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	isNew := !reflect.DeepEqual(plan, p.plan)
	if p.stopLoading != nil && (paused || isNew) {
		p.stopLoading()
		p.stopLoading = nil
	}
	if isNew {
		p.replacePlan(plan)
	}
	p.plan = plan // so that the next comparison is of pointers
	if p.stopLoading == nil && !paused && plan != nil {
		p.stopLoading = p.startLoading()
	}
}

// Close stops all work and waits for it.
func (p *Pyramid) Close() {
	p.SetPlan(nil, true)
	p.workers.Wait()
}

// GetPatches returns the available pixels for region at level, and requests the missing ones.
func (p *Pyramid) GetPatches(region image.Rectangle, level int) ([]Patch, Status) {
	p.mu.Lock()
	defer p.mu.Unlock()
	level = min(level, topLevel)
	var patches []Patch
	var missing image.Rectangle
	for key := range iterateBlocks(region, level) {
		source := key
		img, isFine := p.fine[key]
		if !isFine {
			if level < p.baseLevel {
				missing = missing.Union(key.getArea())
			}
			source, img = p.findFallbackBlock(key)
		}
		if img != nil {
			patches = append(patches, Patch{Area: key.getArea(), Level: source.level, Image: img})
		}
	}
	isRefining := p.requestFineBlocks(region, missing, level)
	return patches, Status{PendingCount: p.pendingCount, IsRefining: isRefining, Damaged: p.damaged}
}

// GetThumbnail returns t's thumbnail at t's position, if it is loaded.
func (p *Pyramid) GetThumbnail(t *plan.Tile) (Patch, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	img := p.thumbnails[t.File.Path].translateTo(t, p.baseLevel)
	return Patch{Area: t.Bounds, Level: p.baseLevel, Image: img}, img != nil
}

// findFallbackBlock returns the finest available block that covers key.
func (p *Pyramid) findFallbackBlock(key blockKey) (blockKey, *image.RGBA) {
	for ; key.level < p.baseLevel; key = (blockKey{key.level + 1, image.Pt(key.X>>1, key.Y>>1)}) {
		if img, ok := p.fine[key]; ok {
			return key, img
		}
	}
	return key, p.getCoarseBlock(key, p.iterateTiles())
}

// replacePlan discards all blocks, and the thumbnails of tiles that are not in plan.
func (p *Pyramid) replacePlan(plan *plan.Plan) {
	old, oldLevel := p.thumbnails, p.baseLevel
	p.overview = Patch{}
	p.plan, p.thumbnails, p.coarse, p.damaged = plan, map[string]thumbnail{}, map[blockKey]*image.RGBA{}, nil
	p.clearFineBlocks()
	if plan == nil {
		return
	}
	var pixels int64
	for t := range p.iterateTiles() {
		pixels += int64(t.Bounds.Dx()) * int64(t.Bounds.Dy())
	}
	// Level 0 is always a fine level, so that 100% shows the result's exact pixels.
	for p.baseLevel = 1; pixels>>(2*p.baseLevel) > thumbnailBudget; {
		p.baseLevel++
	}
	for t := range p.iterateTiles() {
		if retained, ok := old[t.File.Path]; ok && oldLevel == p.baseLevel {
			p.thumbnails[t.File.Path] = retained
		}
	}
}

func (p *Pyramid) iterateTiles() iter.Seq[*plan.Tile] {
	return func(yield func(*plan.Tile) bool) {
		for i := range p.plan.Tiles {
			if !yield(&p.plan.Tiles[i]) {
				return
			}
		}
	}
}

func (p *Pyramid) notifyChanged() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// iterateBlocks yields the blocks of level that intersect region.
func iterateBlocks(region image.Rectangle, level int) iter.Seq[blockKey] {
	grid := scaleDown(region, level+blockBits)
	return func(yield func(blockKey) bool) {
		for y := grid.Min.Y; y < grid.Max.Y; y++ {
			for x := grid.Min.X; x < grid.Max.X; x++ {
				if !yield(blockKey{level, image.Pt(x, y)}) {
					return
				}
			}
		}
	}
}

// getBounds returns the block's bounds in its level's pixels.
func (key blockKey) getBounds() image.Rectangle {
	return scaleUp(image.Rect(key.X, key.Y, key.X+1, key.Y+1), blockBits)
}

// getArea returns the block's bounds in plan pixels.
func (key blockKey) getArea() image.Rectangle { return scaleUp(key.getBounds(), key.level) }

// scaleDown divides r by 2ⁿ, rounding outward.
func scaleDown(r image.Rectangle, n int) image.Rectangle {
	if r.Empty() {
		return image.Rectangle{}
	}
	return image.Rect(r.Min.X>>n, r.Min.Y>>n, (r.Max.X-1)>>n+1, (r.Max.Y-1)>>n+1)
}

// scaleUp multiplies r by 2ⁿ.
func scaleUp(r image.Rectangle, n int) image.Rectangle {
	return image.Rectangle{Min: r.Min.Mul(1 << n), Max: r.Max.Mul(1 << n)}
}
