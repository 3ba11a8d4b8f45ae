package session

import (
	"context"
	"maps"
	"slices"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
)

// saveDelay debounces writes of the layout file during a drag.
const saveDelay = 250 * time.Millisecond

// SwapTiles exchanges the tiles of cells a and b. Either cell may be empty.
func (s *Session) SwapTiles(a, b layout.Cell) { s.setPlacements(s.Current.Arrangement.Swap(a, b)) }

// ExcludeTile removes the tile in cell from the map.
func (s *Session) ExcludeTile(cell layout.Cell) {
	s.setPlacements(s.Current.Adjustments.ExcludeCell(cell))
}

// RestoreTile reverts ExcludeTile for cell.
func (s *Session) RestoreTile(cell layout.Cell) {
	placed := maps.Clone(s.Current.Adjustments.CellOverrides)
	delete(placed, cell)
	s.setPlacements(layout.Adjustments{CellOverrides: placed})
}

// ListExcludedCells returns the cells whose tiles are not placed anywhere in the map.
func (m *Map) ListExcludedCells() (cells []layout.Cell) {
	moved := slices.Collect(maps.Values(m.Adjustments.CellOverrides))
	for _, tile := range m.ListScannedTiles() {
		if path, ok := m.Adjustments.CellOverrides[tile.Cell]; ok && path == "" && !slices.Contains(moved, tile.Path) {
			cells = append(cells, tile.Cell)
		}
	}
	return cells
}

// HandleDrop adds the paths that are tiles of the current map, and assigns any other single image
// to targetCell if that is not nil. All other paths are opened.
func (s *Session) HandleDrop(paths []string, targetCell *layout.Cell) {
	if !s.Current.IsEditable() {
		s.Open(paths...)
		return
	}
	placed := map[layout.Cell]string{}
	maps.Copy(placed, s.Current.Adjustments.CellOverrides)
	for _, path := range paths {
		switch cell, isTile := s.Current.ParseTilePath(path); {
		case isTile:
			placed[cell] = path
		case len(paths) == 1 && targetCell != nil && engine.HasTileExtension(path):
			placed[*targetCell] = path
		default:
			s.Open(paths...)
			return
		}
	}
	s.setPlacements(layout.Adjustments{CellOverrides: placed})
}

// setPlacements applies adjustments.CellOverrides, omitting entries that equal the default placement.
func (s *Session) setPlacements(adjustments layout.Adjustments) {
	placed := maps.Clone(adjustments.CellOverrides)
	for _, tile := range s.Current.ListScannedTiles() {
		if placed[tile.Cell] == tile.Path {
			delete(placed, tile.Cell)
		}
	}
	next := s.Current.Adjustments
	next.CellOverrides = placed
	s.setAdjustments(next, nil)
}

// ResetAdjustments clears the current map's adjustments as one undo step.
func (s *Session) ResetAdjustments() { s.setAdjustments(layout.Adjustments{}, nil) }

// Undo reverts the last change to the current map.
func (s *Session) Undo() {
	s.shiftHistory(func(h *History) (from, to *[]historyEntry) { return &h.undoStack, &h.redoStack })
}

// Redo reapplies the last reverted change.
func (s *Session) Redo() {
	s.shiftHistory(func(h *History) (from, to *[]historyEntry) { return &h.redoStack, &h.undoStack })
}

func (s *Session) setAdjustments(next layout.Adjustments, groupKey any) {
	if m := s.Current; m.IsEditable() && !equalAdjustments(next, m.Adjustments) {
		m.push(next, groupKey)
		s.onAdjusted(m)
	}
}

func (s *Session) onAdjusted(changed ...*Map) {
	s.Outcome = nil
	for _, m := range changed {
		s.saveLayoutFile(m)
	}
	s.updateWatcher()
	s.rearrange()
	s.listener.OnChanged()
}

// saveLayoutFile writes m's layout file after saveDelay, or immediately when the session closes.
func (s *Session) saveLayoutFile(m *Map) {
	saveCtx, source, adjustments := m.saveTask.restart(context.Background()), m.Map, m.Adjustments
	s.workers.Go(s.ioQueue.enqueue(func() {
		select {
		case <-saveCtx.Done():
		case <-s.ctx.Done():
		case <-time.After(saveDelay):
		}
		if saveCtx.Err() != nil {
			return
		}
		err := source.SaveAdjustments(adjustments)
		s.postUpdate(s.ctx, func() {
			if m.SaveErr = err; err != nil {
				return
			}
			previous := m.file.adjustments
			m.file.adjustments = adjustments
			if !slices.Equal(m.listStackedMaps(previous.Stack), m.listStackedMaps(adjustments.Stack)) {
				s.Rescan() // a stacked map leaves the map list
			}
		})
	}))
}
