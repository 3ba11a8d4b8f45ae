package session

import (
	"bytes"
	"context"
	"sync"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

// A measurementCache loads and stores the layout measurements of one engine.Map.
type measurementCache struct {
	source *engine.Map
	load   sync.Once
	store  sync.Once
	key    []byte // nil if the tiles are too small to be worth caching
	loaded []byte // nil after a miss
}

// loadOnce imports the measurements from store, and reports whether they were cached.
func (c *measurementCache) loadOnce(store *cache.Store) bool {
	c.load.Do(func() {
		if !cache.IsWorthCaching(layout.GetMaxTileSize(c.source.Tiles)) {
			return
		}
		files := &plan.Plan{}
		for _, tile := range c.source.Tiles {
			files.Tiles = append(files.Tiles, plan.Tile{File: tile.Header})
		}
		c.key = cache.BuildKey("measurements", files)
		if data, ok := store.Get(c.key); ok && c.source.ImportMeasurements(data) {
			c.loaded = data
		}
	})
	return c.loaded != nil
}

// arrange is arrangeForDisplay with cached measurements. If they are not cached, it first passes a
// provisional arrangement to onOutline, which may be nil. It runs on a worker goroutine.
func (c *measurementCache) arrange(ctx context.Context, store *cache.Store, adjustments layout.Adjustments, onOutline func(*layout.Arrangement)) arrangeResult {
	if isCached := c.loadOnce(store); onOutline != nil && !isCached {
		if outline, ok := c.source.ArrangeOutline(ctx, adjustments); ok {
			onOutline(outline)
		}
	}
	result := arrangeForDisplay(ctx, c.source, adjustments)
	if result.err == nil && c.key != nil {
		c.store.Do(func() {
			if data, err := c.source.ExportMeasurements(); err == nil && !bytes.Equal(data, c.loaded) {
				store.Put(c.key, data)
			}
		})
	}
	return result
}

// LoadCachedPlan returns the plan that opening paths would display first, or nil if its
// measurements are not in store. Unlike a Session, it does not need the UI thread.
func LoadCachedPlan(ctx context.Context, store *cache.Store, paths ...string) *plan.Plan {
	if len(paths) == 0 {
		return nil
	}
	scan, err := engine.Scan(ctx, paths...)
	if err != nil {
		return nil
	}
	measurements := measurementCache{source: scan.Maps[0]}
	adjustments, err := measurements.source.Remembered()
	if err != nil || !measurements.loadOnce(store) {
		return nil
	}
	if result := arrangeForDisplay(ctx, measurements.source, adjustments); result.err == nil {
		return result.arrangement.Plan
	}
	return nil
}
