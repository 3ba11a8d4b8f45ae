package engine

import (
	"context"
	"errors"
	"slices"

	"diamondmerge/engine/internal/geometry/arrange"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// ArrangeForMerge is Arrange, except that the draw order is provisional until Merger.MergeMap
// has confirmed it. Proving that no tile overhangs takes decoding, which the merge does anyway.
func (m *Map) ArrangeForMerge(ctx context.Context, adjustments layout.Adjustments) (*layout.Arrangement, error) {
	return arrange.Arrange(ctx, &m.TileSet, &m.solver, adjustments, true)
}

// MergeMap merges a, which is from source.ArrangeForMerge or source.Arrange, with the same outcome as
// Arrange followed by Merge. It also returns the final arrangement, which is nil if Arrange fails.
func (m *Merger) MergeMap(ctx context.Context, source *Map, a *layout.Arrangement, o Options) (*layout.Arrangement, *Result, error) {
	var mergeErr error
	if slices.ContainsFunc(a.Plan.Tiles, func(tile plan.Tile) bool { return tile.AssumesNoOverhang }) {
		if o.Export.Crop.Empty() { // a crop does not decode every tile
			strict := o
			strict.SkipDamaged = false // omitting a tile can change the order
			result, err := m.Merge(ctx, a.Plan, strict)
			if err == nil {
				return a, result, nil
			}
			if isRetryable := errors.Is(err, message.OverhangFound) || IsDamaged(err) && o.SkipDamaged; !isRetryable {
				mergeErr = err
			}
		}
		var err error
		if a, err = source.Arrange(ctx, a.Adjustments); err != nil {
			return nil, nil, err
		}
	}
	if mergeErr != nil {
		return a, nil, mergeErr
	}
	result, err := m.Merge(ctx, a.Plan, o)
	return a, result, err
}
