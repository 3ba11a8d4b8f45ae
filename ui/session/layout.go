package session

import (
	"cmp"
	"image"

	"diamondmerge/engine/layout"
)

// GetEffectiveLayout returns the user's layout options merged over the inferred ones.
func (m *Map) GetEffectiveLayout() layout.Options {
	if m == nil {
		return layout.Options{}
	}
	if m.Arrangement == nil {
		return m.Adjustments.Layout
	}
	options := m.Adjustments.Layout.WithDefaults(m.Arrangement.Layout)
	options.Margin = cmp.Or(options.Margin, m.Arrangement.Layout.Margin)
	return options
}

// SetLayoutOption parses text into the layout option name. Empty text resets diamond, margin and
// step to inferred values.
func (s *Session) SetLayoutOption(name, text string) error {
	if !s.Current.IsEditable() { // an open drop-down list can outlive its map
		return nil
	}
	options, effective := s.Current.Adjustments.Layout, s.Current.GetEffectiveLayout()
	switch {
	case text != "":
		if err := options.Set(name, text); err != nil {
			return err
		}
		if name == "diamond" { // retain the margin inferred with the previous diamond
			options.Margin = effective.Margin
		}
	case name == "diamond":
		options.Diamond, options.Margin = layout.Diamond{}, nil
	case name == "margin":
		options.Margin = nil
	case name == "columns":
		options.Columns = 0
	case name == "step":
		options.Step = layout.Step{}
	}
	s.setLayout(options, name)
	return nil
}

// SetRectangular selects a rectangular or a diamond lattice, and resets the cell size.
func (s *Session) SetRectangular(isRectangular bool) {
	if !s.Current.IsEditable() {
		return
	}
	options := s.Current.Adjustments.Layout
	options.Diamond, options.Margin, options.Axes, options.Stagger = layout.Diamond{}, nil, layout.Axes{}, ""
	if isRectangular {
		options.Axes = layout.Axes{N: layout.Right, M: layout.Down}
	}
	s.setLayout(options, nil)
}

// TransformAxes applies transform, such as layout.Axes.Rotate, to the axes.
func (s *Session) TransformAxes(transform func(layout.Axes) layout.Axes) {
	options, effective := s.Current.Adjustments.Layout, s.Current.GetEffectiveLayout()
	if options.Axes = transform(effective.Axes); effective.Stagger.IsStaggered() {
		options.Stagger = effective.Stagger
	}
	s.setLayout(options, nil)
}

// AlignPair sets the lattice so that pair's second tile lies at offset from its first. Consecutive
// calls with the same groupKey form one undo step.
func (s *Session) AlignPair(pair layout.Pair, offset image.Point, groupKey any) {
	options, effective := s.Current.Adjustments.Layout, s.Current.GetEffectiveLayout()
	options.Anchor = effective.Anchor
	s.setLayout(pair.ApplyOffset(options, offset), groupKey)
}

func (s *Session) setLayout(options layout.Options, groupKey any) {
	next := s.Current.Adjustments
	next.Layout = options
	s.setAdjustments(next, groupKey)
}
