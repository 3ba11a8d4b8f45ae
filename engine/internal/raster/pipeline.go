package raster

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Pipeline processes the bands of a source in parallel, and delivers the results in order.
type Pipeline struct {
	Threads  int                // goroutines that work on bands; at least 1
	Progress func(done float64) // from 0 to 1; called in order, and may be nil
}

// Work turns rows [top, bottom) into a result, such as compressed bytes.
// It belongs to one goroutine, so it may keep scratch memory between calls.
// reusable is the zero value or a delivered result whose memory may be reused.
type Work[R any] func(band Band, top, bottom int, reusable R) (R, error)

// Run works through src in bands of the given height, with one Work from
// newWork for each goroutine. It calls deliver once for each band, in order and
// never concurrently. At most twice Threads results exist at a time.
func Run[R any](ctx context.Context, p Pipeline, src Source, height int, newWork func() Work[R], deliver func(R) error) error {
	total := src.Size().Y
	if total > 0 && total <= height {
		return runSingleBand(ctx, p, src, newWork(), deliver)
	}
	threadCount := min(p.Threads, (total+height-1)/height)
	group, ctx := errgroup.WithContext(ctx)

	// A slot is one result's memory. Slots queue in the order of their bands.
	type slot struct {
		result R
		bottom int
		ready  chan struct{}
	}
	free, queue := make(chan *slot, 2*threadCount), make(chan *slot, 2*threadCount)
	for range cap(free) {
		free <- &slot{ready: make(chan struct{}, 1)}
	}

	var openMutex sync.Mutex
	next := 0
	open := func(s *slot) (Band, int) {
		openMutex.Lock()
		defer openMutex.Unlock()
		top := next
		if top == total {
			return nil, 0
		}
		next = min(top+height, total)
		s.bottom = next
		queue <- s
		return src.Open(ctx, top, next), top
	}

	for range threadCount {
		group.Go(func() error {
			work := newWork()
			for {
				s, err := receive(ctx, free)
				if err != nil {
					return err
				}
				band, top := open(s)
				if band == nil {
					free <- s
					return nil
				}
				s.result, err = work(band, top, s.bottom, s.result)
				band.Close()
				if err != nil {
					return err
				}
				s.ready <- struct{}{}
			}
		})
	}
	group.Go(func() error {
		for done := 0; done < total; {
			s, err := receive(ctx, queue)
			if err != nil {
				return err
			}
			if _, err := receive(ctx, s.ready); err != nil {
				return err
			}
			if err := deliver(s.result); err != nil {
				return err
			}
			done = s.bottom
			free <- s
			if p.Progress != nil {
				p.Progress(float64(done) / float64(total))
			}
		}
		return nil
	})
	return group.Wait()
}

// runSingleBand is Run without goroutines, whose stacks cost much of the time of a small image.
func runSingleBand[R any](ctx context.Context, p Pipeline, src Source, work Work[R], deliver func(R) error) error {
	var result R
	band := src.Open(ctx, 0, src.Size().Y)
	result, err := work(band, 0, src.Size().Y, result)
	band.Close()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if err = deliver(result); err == nil && p.Progress != nil {
		p.Progress(1)
	}
	return err
}

func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}
