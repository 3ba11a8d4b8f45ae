package session

import (
	"context"

	"diamondmerge/engine"
)

// CheckDevice runs the GPU self-test in the background, and calls report unless stop is called
// first.
func (s *Session) CheckDevice(report func(engine.DeviceReport)) (stop func()) {
	ctx, stop := context.WithCancel(s.ctx)
	s.workers.Go(func() {
		deviceReport := engine.CheckDevice(ctx)
		s.postUpdate(ctx, func() { report(deviceReport) })
	})
	return stop
}
