package session

import (
	"context"
	"errors"
	"image"
	"path/filepath"
	"reflect"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A Map is an open map.
type Map struct {
	*engine.Map
	History
	Summary

	// Arrangement omits damaged tiles. It is nil until the first arrangement completes, and while Err
	// is set.
	Arrangement    *layout.Arrangement
	NeedsAlignment bool // no lattice was inferred; Arrangement is the initial state for manual alignment
	IsProvisional  bool // Arrangement is an outline from the headers, displayed during inference
	Err            error
	SaveErr        error // from writing the layout file

	file         layoutFile        // as last read or written
	measurements *measurementCache // of Map
	saveTask     task
	frame        image.Rectangle // of Arrangement's result; empty until measured
	fileStem     string          // user-selected output name without extension
	cropFileStem string          // replaces fileStem while a crop is set
}

type layoutFile struct {
	adjustments layout.Adjustments
	err         error
}

// GetOpenedPath returns the directory or zip file that was opened, or for single tiles
// the directory of the current map, which must not be nil.
func (s *Session) GetOpenedPath() string {
	if path, err := filepath.Abs(s.Paths[0]); err == nil && len(s.Paths) == 1 && !engine.HasTileExtension(path) {
		return path
	}
	return s.Current.Directory
}

// IsReady reports whether the map can be merged with its current arrangement.
func (m *Map) IsReady() bool {
	return m != nil && m.Arrangement != nil && !m.NeedsAlignment && !m.IsProvisional
}

// IsEditable reports whether the map accepts adjustments. An unreadable layout file is never
// overwritten.
func (m *Map) IsEditable() bool { return m != nil && m.file.err == nil }

// applyScan updates the map from a rescan. If no tile has changed, it retains the previous
// engine.Map, which caches the inferred lattice.
func (m *Map) applyScan(source *engine.Map, file layoutFile) {
	switch {
	case m.Map == nil:
		m.Adjustments = file.adjustments
	case !equalAdjustments(file.adjustments, m.file.adjustments):
		m.push(file.adjustments, nil)
	}
	m.file = file
	if m.Map == nil || !m.hasSameFiles(source) {
		m.Map, m.measurements, m.Status = source, &measurementCache{source: source}, ""
	}
}

func equalTiles(a, b layout.Tile) bool {
	return a.Path == b.Path && a.Header.GetVersion() == b.Header.GetVersion()
}

type arrangeResult struct {
	arrangement    *layout.Arrangement
	needsAlignment bool
	isProvisional  bool
	err            error
}

func (m *Map) setArrangement(a arrangeResult) {
	if a.arrangement == nil || m.Arrangement == nil || a.arrangement.Plan != m.Arrangement.Plan {
		m.frame = image.Rectangle{}
	}
	m.Arrangement, m.NeedsAlignment, m.IsProvisional, m.Err = a.arrangement, a.needsAlignment, a.isProvisional, a.err
}

// rearrange recomputes the current map's arrangement in the background.
func (s *Session) rearrange() {
	ctx, m := s.arrangeTask.restart(s.ctx), s.Current
	if m == nil || m.file.err != nil {
		if m != nil {
			m.setArrangement(arrangeResult{err: m.file.err})
		}
		s.updateEstimate()
		return
	}
	measurements, adjustments, old := m.measurements, m.Adjustments, m.Arrangement
	s.workers.Go(func() {
		var onOutline func(*layout.Arrangement)
		if old == nil {
			onOutline = func(outline *layout.Arrangement) {
				s.postUpdate(ctx, func() { m.setArrangement(arrangeResult{arrangement: outline, isProvisional: true}) })
			}
		}
		a := measurements.arrange(ctx, s.Cache, adjustments, onOutline)
		if a.err == nil && old != nil && reflect.DeepEqual(old.Plan, a.arrangement.Plan) {
			a.arrangement.Plan = old.Plan // pointer identity prevents another render and measurement
		}
		s.postUpdate(ctx, func() {
			m.setArrangement(a)
			s.updateEstimate()
		})
	})
}

func arrangeForDisplay(ctx context.Context, source *engine.Map, adjustments layout.Adjustments) (a arrangeResult) {
	adjustments.SkipDamaged = true
	a.arrangement, a.err = source.Arrange(ctx, adjustments)
	if !errors.Is(a.err, message.NoLattice) {
		return a
	}
	if pair, ok := source.FindNeighborPair(adjustments); ok {
		adjustments.Layout = pair.ApplyOffset(adjustments.Layout, pair.GuessOffset(adjustments.Layout))
		a.arrangement, a.err = source.Arrange(ctx, adjustments)
		a.needsAlignment = a.err == nil
	}
	return a
}
