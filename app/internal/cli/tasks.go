package cli

import (
	"context"
	"errors"
	"slices"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A mapTask is the per-map step of a command.
type mapTask func(ctx context.Context, t mapContext, r *report) error

// A mapContext is one arranged map and the threads allocated to it.
type mapContext struct {
	*layout.Arrangement
	source      *engine.Map
	adjustments layout.Adjustments
	threads     int
	progress    func(engine.Progress)
}

// runForEachMap runs task for every map, continuing after failures, and prints
// the reports in order.
func (s *selection) runForEachMap(ctx context.Context, c *console, title string, maps []*engine.Map, threads int, task mapTask) error {
	setProgress, closeBar := c.startProgressBar(title, len(maps))
	defer closeBar()
	pool := newThreadPool(threads, len(maps))

	var failures []error
	runOrdered(len(maps), pool.threadCount, func(i int) *report {
		defer setProgress(i, 1)
		progress := func(p engine.Progress) { setProgress(i, p.Done) }
		return s.runTask(ctx, maps[i], pool, progress, task)
	}, func(r *report) {
		c.printReport(r)
		if r.err != nil {
			failures = append(failures, r.err)
		}
	})

	if slices.ContainsFunc(failures, engine.IsDamaged) && s.hasSkipDamagedFlag && !s.skipDamaged {
		c.printError(message.CanSkipDamaged.New())
	}
	if len(maps) > len(failures) && slices.ContainsFunc(failures, func(err error) bool { return errors.Is(err, message.NoLattice) }) {
		c.printError(message.CanStack.New())
	}
	if len(failures) > 0 {
		return errReported
	}
	return nil
}

func (s *selection) runTask(ctx context.Context, m *engine.Map, pool *threadPool, progress func(engine.Progress), task mapTask) *report {
	r := newMapReport(m)
	adjustments, err := s.loadAdjustments(m)
	if err != nil {
		return r.setError(err)
	}
	arrangeMap := m.Arrange
	if s.isProvisional {
		arrangeMap = m.ArrangeForMerge
	}
	arrangement, err := arrangeMap(ctx, adjustments)
	if err != nil {
		return r.setError(err)
	}
	r.setArrangement(arrangement)

	threads, release, err := pool.acquireThreads(ctx, arrangement.Plan)
	if err != nil {
		return r.setError(err)
	}
	defer release()
	return r.setError(task(ctx, mapContext{arrangement, m, adjustments, threads, progress}, r))
}
