package raster

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// RunParallel calls work for each index below count, on up to threadCount goroutines. It stops at the first error.
func RunParallel(ctx context.Context, threadCount, count int, work func(ctx context.Context, index int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	var startedCount atomic.Int64
	for range min(threadCount, count) { // a goroutine for each index would grow a new stack each time
		group.Go(func() (err error) {
			for err == nil && groupCtx.Err() == nil {
				index := int(startedCount.Add(1)) - 1
				if index >= count {
					break
				}
				err = work(groupCtx, index)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
