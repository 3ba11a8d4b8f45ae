// Package session owns the window's state, independent of widgets: the open maps, their
// adjustments, the output settings and the running job.
//
// All methods and fields belong to the UI thread. Slow operations run on worker goroutines, post
// their results to the UI thread, and then notify the Listener.
package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"diamondmerge/assets/sample"
	"diamondmerge/engine"
	"diamondmerge/engine/message"
	"diamondmerge/ui/cache"
)

// A Session is one window's state. Views read its fields, and change them only
// through its methods.
type Session struct {
	Paths     []string // the opened directories and tile files
	IsOpening bool
	Maps      []*Map
	Current   *Map // nil if none is open
	Ignored   []*message.Message

	Output   Output
	Estimate Estimate
	Crops    []Crop // the newest first; the window persists them

	Fusion Fusion

	Cache *cache.Store // may be nil; set it before the first Open

	Job     *Job     // nil if none runs
	Outcome *Outcome // of the last job; cleared by any change

	merger engine.Merger // keeps the GPU worker started between estimates and jobs

	listener Listener
	post     func(func())
	ctx      context.Context
	stop     context.CancelFunc
	workers  sync.WaitGroup
	ioQueue  serialQueue // orders scans after pending saves
	watcher  watcher

	rescanRequest *rescanRequest // nil unless an action waits for a rescan
	isViewLoading bool

	scanTask, arrangeTask, summaryTask, estimateTask, fusionTask, conflictTask task
}

// A Listener receives a session's events on the UI thread.
type Listener interface {
	OnChanged()
	OnOpened()
	OnOpenFailed(errs ...error)
	OnJobFinished(*Outcome)
}

// New returns an empty session. post schedules a function on the UI thread without blocking.
func New(listener Listener, post func(func())) *Session {
	s := &Session{listener: listener, post: post}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s
}

// Close cancels all workers, and blocks until adjustments are saved and partial outputs removed.
func (s *Session) Close() {
	s.stop()
	s.workers.Wait()
	s.merger.Close()
}

// Open replaces the open maps with those in paths. If the scan fails, the open maps are retained.
func (s *Session) Open(paths ...string) {
	s.IsOpening, s.rescanRequest = true, nil
	s.startScan(paths, func(result scanResult) {
		s.IsOpening = false
		if result.err != nil {
			s.listener.OnOpenFailed(result.listErrors()...)
			return
		}
		s.Paths, s.Maps, s.Output = paths, nil, s.Output.clearMapSpecific()
		s.applyScan(result)
		s.listener.OnOpened()
	})
	s.listener.OnChanged()
}

// OpenSample writes the sample map to directory and opens it.
func (s *Session) OpenSample(directory string) {
	s.IsOpening, s.rescanRequest = true, nil
	ctx := s.scanTask.restart(s.ctx)
	s.workers.Go(s.ioQueue.enqueue(func() {
		err := sample.Write(directory)
		s.postUpdate(ctx, func() {
			if s.IsOpening = false; err != nil {
				s.listener.OnOpenFailed(err)
			} else {
				s.Open(directory)
			}
		})
	}))
	s.listener.OnChanged()
}

// CloseMaps closes all maps.
func (s *Session) CloseMaps() {
	s.scanTask.cancel()
	s.Paths, s.Maps, s.IsOpening, s.rescanRequest = nil, nil, false, nil
	s.applyScan(scanResult{})
	s.listener.OnChanged()
}

// SelectMap makes m the current map.
func (s *Session) SelectMap(m *Map) {
	if m != s.Current {
		s.Current, s.Outcome, s.Estimate = m, nil, Estimate{}
		s.rearrange()
		s.listener.OnChanged()
	}
}

// SelectAdjacentMap selects the map that is offset entries after the current one, if there is one.
func (s *Session) SelectAdjacentMap(offset int) {
	if index := slices.Index(s.Maps, s.Current) + offset; index >= 0 && index < len(s.Maps) {
		s.SelectMap(s.Maps[index])
	}
}

// scanResult holds the scanned maps and the layout file of each.
type scanResult struct {
	engine.ScanResult
	files []layoutFile
	err   error
}

func (result scanResult) listErrors() []error {
	errs := []error{result.err}
	if errors.Is(result.err, message.NoTiles) {
		for _, reason := range result.Ignored {
			errs = append(errs, reason)
		}
	}
	return errs
}

func (s *Session) startScan(paths []string, onDone func(scanResult)) {
	ctx := s.scanTask.restart(s.ctx)
	s.workers.Go(s.ioQueue.enqueue(func() {
		scan, err := engine.Scan(ctx, paths...)
		result := scanResult{err: err}
		if scan != nil {
			result.ScanResult = *scan
		}
		for _, m := range result.Maps {
			adjustments, err := m.Remembered()
			result.files = append(result.files, layoutFile{adjustments, err})
		}
		s.postUpdate(ctx, func() { onDone(result) })
	}))
}

// applyScan replaces the map list with the scanned maps. Maps that were open retain their history.
func (s *Session) applyScan(result scanResult) {
	open := map[string]*Map{}
	for _, m := range s.Maps {
		open[m.GetLayoutPath()] = m
	}
	s.Maps, s.Ignored = nil, result.Ignored
	for i, source := range result.Maps {
		m := open[source.GetLayoutPath()]
		if m == nil {
			m = &Map{}
		}
		m.applyScan(source, result.files[i])
		s.Maps = append(s.Maps, m)
	}
	if !slices.Contains(s.Maps, s.Current) {
		s.Current, s.Outcome, s.Estimate = nil, nil, Estimate{}
		if len(s.Maps) > 0 {
			s.Current = s.Maps[0]
		}
	}
	s.updateWatcher()
	s.rearrange()
}

// postUpdate runs change on the UI thread, unless ctx is done by then.
func (s *Session) postUpdate(ctx context.Context, change func()) {
	s.post(func() {
		if ctx.Err() == nil {
			change()
			s.listener.OnChanged()
		}
	})
}
