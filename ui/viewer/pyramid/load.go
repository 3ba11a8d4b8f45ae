package pyramid

import (
	"context"
	"fmt"
	"image"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"diamondmerge/engine"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

const (
	// maxLoaders bounds the memory of concurrent tile decoders.
	maxLoaders = 8

	// gpuBatchTimeout is how long the CPU leaves its cores to a batch on the GPU.
	gpuBatchTimeout = 2 * time.Second
)

// A Reducer renders thumbnails in batches on a GPU; see engine.TileReducer.
type Reducer interface {
	Prepare(ctx context.Context, p *plan.Plan, level int) bool
	Reduce(ctx context.Context, p *plan.Plan, level int) ([]*image.NRGBA, error)
}

// A loader loads thumbnails of one plan. Those that are not cached are rendered by the CPU from
// the first tile forward, and by the GPU from the last tile backward. The CPU skips only completed
// tiles, so it finishes the work of a GPU that is slow, hangs or fails.
type loader struct {
	pyramid *Pyramid
	plan    *plan.Plan
	level   int
	reducer Reducer

	cpuPause *sync.Mutex // held while the GPU renders, whose worker needs the cores
}

// A thumbnailRequest is a thumbnail to load.
type thumbnailRequest struct {
	tile       *plan.Tile
	inputs     *plan.Plan // see isolateTile
	cacheKey   []byte     // nil if the tile is not worth caching
	isComplete atomic.Bool
}

// listRequests returns the missing and outdated thumbnails, and sets p.pendingCount.
func (p *Pyramid) listRequests() (requests []*thumbnailRequest) {
	for t := range p.iterateTiles() {
		if th, inputs := p.thumbnails[t.File.Path], isolateTile(p.plan, t, p.baseLevel); th.err != nil || !reflect.DeepEqual(th.inputs, inputs) {
			requests = append(requests, &thumbnailRequest{tile: t, inputs: inputs})
		}
	}
	p.pendingCount = len(requests)
	return requests
}

// Preload reads the cached thumbnails of mapPlan and composites the coarse levels, for a later
// SetPlan with an equal plan. It uses only the calling goroutine, and must precede all other calls.
func (p *Pyramid) Preload(ctx context.Context, mapPlan *plan.Plan) {
	p.replacePlan(mapPlan)
	l := loader{pyramid: p, level: p.baseLevel}
	for _, r := range p.listRequests() {
		if ctx.Err() == nil {
			l.readFromCache(ctx, r)
		}
	}
	for key := range iterateBlocks(mapPlan.GetFullBounds(), topLevel) {
		p.getCoarseBlock(key, p.iterateTiles())
	}
}

// startLoading loads the result of listRequests in the background.
func (p *Pyramid) startLoading() context.CancelFunc {
	ctx, cancel := context.WithCancel(context.Background())
	l, requests := loader{p, p.plan, p.baseLevel, p.Reducer, new(sync.Mutex)}, p.listRequests()
	p.workers.Go(func() {
		l.runInParallel(ctx, requests, l.readFromCache)
		if l.reducer != nil {
			p.workers.Go(func() { l.renderOnGPU(ctx, requests) })
		}
		l.runInParallel(ctx, requests, l.renderOnCPU)
	})
	return cancel
}

// runInParallel calls run for each incomplete request, in order, until ctx is done.
func (l loader) runInParallel(ctx context.Context, requests []*thumbnailRequest, run func(context.Context, *thumbnailRequest)) {
	var group errgroup.Group
	group.SetLimit(l.pyramid.loaderCount)
	for _, r := range requests {
		group.Go(func() error {
			if ctx.Err() == nil && !r.isComplete.Load() {
				run(ctx, r)
			}
			return nil
		})
	}
	_ = group.Wait() // no goroutine returns an error
}

// readFromCache sets r.cacheKey, and completes r if its thumbnail is cached.
func (l loader) readFromCache(ctx context.Context, r *thumbnailRequest) {
	if !cache.IsWorthCaching(r.tile.Bounds.Size()) {
		return
	}
	r.cacheKey = cache.BuildKey(fmt.Sprint("thumbnail ", l.level), r.inputs)
	if img := l.pyramid.store.GetImage(r.cacheKey); img != nil {
		l.completeRequest(ctx, r, img, nil)
	}
}

func (l loader) renderOnCPU(ctx context.Context, r *thumbnailRequest) {
	l.cpuPause.Lock()
	isComplete := r.isComplete.Load()
	l.cpuPause.Unlock()
	if isComplete {
		return
	}
	bounds := scaleDown(r.inputs.Tiles[0].Bounds, l.level)
	rendered, err := engine.RenderSRGB(ctx, r.inputs, scaleUp(bounds, l.level), bounds.Size())
	if err != nil {
		l.completeRequest(ctx, r, nil, err)
		return
	}
	img := premultiply(rendered)
	l.completeRequest(ctx, r, img, nil)
	l.writeToCache(r, img)
}

// renderOnGPU renders batches of requests, the last first, until the CPU is faster or a batch
// fails. The CPU attributes any damage to its tile.
func (l loader) renderOnGPU(ctx context.Context, requests []*thumbnailRequest) {
	isUnavailable := func(r *thumbnailRequest) bool { return r.isComplete.Load() || !r.tile.IsPositionIndependent() }
	requests = slices.DeleteFunc(slices.Clone(requests), isUnavailable)
	slices.Reverse(requests)
	var timeout *time.Timer
	for batch := range slices.Chunk(requests, engine.ReductionBatchSize) {
		if batch = slices.DeleteFunc(batch, isUnavailable); len(batch) == 0 || !l.reducer.Prepare(ctx, l.buildBatchPlan(batch), l.level) || ctx.Err() != nil {
			return
		}
		if timeout == nil {
			l.cpuPause.Lock()
			resumeCPU := sync.OnceFunc(l.cpuPause.Unlock)
			defer resumeCPU()
			timeout = time.AfterFunc(gpuBatchTimeout, resumeCPU)
			defer timeout.Stop()
		}
		timeout.Reset(gpuBatchTimeout)
		if l.renderBatch(ctx, batch) != nil {
			return
		}
	}
}

// renderBatch completes batch on the GPU, and caches it in the background, also after cancellation.
func (l loader) renderBatch(ctx context.Context, batch []*thumbnailRequest) error {
	rendered, err := l.reducer.Reduce(ctx, l.buildBatchPlan(batch), l.level)
	if err != nil {
		return err
	}
	images := make([]*image.RGBA, len(batch))
	l.runInParallel(context.WithoutCancel(ctx), batch, func(_ context.Context, r *thumbnailRequest) {
		index := slices.Index(batch, r)
		images[index] = premultiply(rendered[index])
		l.completeRequest(ctx, r, images[index], nil)
	})
	l.pyramid.workers.Go(func() {
		for index, img := range images {
			if img != nil { // else the CPU has completed and cached it
				l.writeToCache(batch[index], img)
			}
		}
	})
	return nil
}

func (l loader) writeToCache(r *thumbnailRequest, img *image.RGBA) {
	if r.cacheKey != nil {
		l.pyramid.store.PutImage(r.cacheKey, img)
	}
}

func (l loader) buildBatchPlan(batch []*thumbnailRequest) *plan.Plan {
	batchPlan := *l.plan
	batchPlan.Tiles = nil
	for _, r := range batch {
		batchPlan.Tiles = append(batchPlan.Tiles, *r.tile)
	}
	return &batchPlan
}

// completeRequest passes the first outcome of r to the pyramid.
func (l loader) completeRequest(ctx context.Context, r *thumbnailRequest, img *image.RGBA, err error) {
	if r.isComplete.CompareAndSwap(false, true) {
		l.pyramid.storeThumbnail(ctx, r.tile, thumbnail{r.inputs, img, err})
	}
}
