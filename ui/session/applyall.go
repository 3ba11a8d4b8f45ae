package session

import "diamondmerge/engine/layout"

// ApplyLayoutToAll copies the current map's layout options to every editable map, as one undo
// step. The lattice is copied only to maps with the same tile size, even if it was inferred.
func (s *Session) ApplyLayoutToAll() {
	source, effective := s.Current, s.Current.GetEffectiveLayout()
	group := &undoGroup{maps: []*Map{source}}
	for _, m := range s.Maps {
		options := source.Adjustments.Layout
		options.Axes, options.Diamond, options.Margin = effective.Axes, m.Adjustments.Layout.Diamond, m.Adjustments.Layout.Margin
		if layout.GetMaxTileSize(m.Tiles) == layout.GetMaxTileSize(source.Tiles) {
			options.Diamond, options.Margin = effective.Diamond, effective.Margin
			options.Stagger, options.Anchor = effective.Stagger, effective.Anchor
		}
		next := m.Adjustments
		next.Layout = options
		if m != source && m.IsEditable() && !equalAdjustments(next, m.Adjustments) {
			m.push(next, group)
			group.maps = append(group.maps, m)
		}
	}
	if len(group.maps) > 1 {
		source.push(source.Adjustments, group) // so that Undo works without selecting another map
		s.onAdjusted(group.maps...)
	}
}

// An undoGroup is the group key of a change that spans several maps.
type undoGroup struct{ maps []*Map }

// shiftHistory undoes or redoes the current map's top change, in every map where it is still the
// top change. getStacks returns the stack to pop and the stack to push.
func (s *Session) shiftHistory(getStacks func(*History) (from, to *[]historyEntry)) {
	getTopKey := func(m *Map) (groupKey any, ok bool) {
		if from, _ := getStacks(&m.History); m.IsEditable() && len(*from) > 0 {
			return (*from)[len(*from)-1].groupKey, true
		}
		return nil, false
	}
	if s.Current == nil {
		return
	}
	groupKey, _ := getTopKey(s.Current)
	candidates := []*Map{s.Current}
	if group, ok := groupKey.(*undoGroup); ok {
		candidates = group.maps
	}
	var changed []*Map
	for _, m := range candidates {
		if key, ok := getTopKey(m); ok && key == groupKey {
			m.shift(getStacks(&m.History))
			changed = append(changed, m)
		}
	}
	s.onAdjusted(changed...)
}
