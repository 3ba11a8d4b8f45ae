package infer

import (
	"cmp"
	"context"
	"image"
	"maps"
	"math"
	"slices"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// A Resolution completes a Solution for the tiles that are drawn.
type Resolution struct {
	Options layout.Options // with every option set
	Origins map[string]layout.Origin
	Grid    layout.Grid
	Damaged map[string]error // the tiles that failed to decode, by path

	// DeferredPaths holds the tiles that are assumed to have no overhang; see plan.Tile.AssumesNoOverhang.
	DeferredPaths map[string]bool

	// These are indexed like the tiles.
	Margins []image.Point // where the tile's cell starts in its image
	Keys    []plan.ColorKey
}

// A resolver builds one Resolution.
type resolver struct {
	*Resolution
	solution *Solution
	tiles    []layout.Tile
	cache    *measurementCache

	isProvisional bool
}

// Resolve sets the remaining options for tiles, which must be readable. The grid spans
// cells, a superset of tiles. It decodes tiles that may need their own offset or
// color key, and caches the results. If isProvisional, it may set DeferredPaths.
func (s *Solver) Resolve(
	ctx context.Context, solution *Solution, tiles, cells []layout.Tile, given layout.Options, isProvisional bool,
) (*Resolution, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r := resolver{solution: solution, tiles: tiles, cache: &s.cache, isProvisional: isProvisional, Resolution: &Resolution{
		Options: given, Origins: map[string]layout.Origin{}, Damaged: map[string]error{},
		Margins: make([]image.Point, len(tiles)), Keys: make([]plan.ColorKey, len(tiles)),
	}}
	o := &r.Options
	o.Axes, o.Stagger, o.Columns = solution.Options.Axes, solution.Options.Stagger, solution.Options.Columns
	o.Step = cmp.Or(o.Step, solution.Options.Step.Reduce(cells))
	o.Gaps, o.Frame, o.Clip = cmp.Or(o.Gaps, layout.GapsKeep), cmp.Or(o.Frame, plan.FrameAuto), cmp.Or(o.Clip, new(false))
	r.markMeasured(true, solution.Measured...)

	var err error
	if r.Grid, err = layout.NewGrid(cells, *o); err != nil {
		return nil, err
	}
	if o.IsRectangular() {
		r.resolveRectangles()
	} else if err := r.resolveDiamonds(ctx, given); err != nil {
		return nil, err
	}
	o.Order, o.Key, o.Blend = cmp.Or(o.Order, layout.OrderDepth), cmp.Or(o.Key, layout.KeyNone), cmp.Or(o.Blend, plan.BlendOver)

	for _, name := range layout.ListOptionNames() {
		switch {
		case o.Get(name) == "":
			delete(r.Origins, name)
		case given.Get(name) != "", name == "stagger" && given.Axes != (layout.Axes{}): // axes alone mean no stagger
			r.Origins[name] = layout.OriginGiven
		case name == "diamond", name == "margin", slices.Contains(numberingOptionNames, name):
			r.Origins[name] = cmp.Or(r.Origins[name], layout.OriginAssumed)
		}
	}
	return r.Resolution, nil
}

func (r *resolver) markMeasured(isMeasured bool, names ...string) {
	for _, name := range names {
		if isMeasured {
			r.Origins[name] = layout.OriginMeasured
		}
	}
}

func (r *resolver) resolveDiamonds(ctx context.Context, given layout.Options) error {
	const maxRelativeSizeError = 0.1
	o, fit := &r.Options, r.solution.Fit
	if fit != nil {
		width, height := float64(fit.Size.X), float64(fit.Size.Y)
		o.Diamond = cmp.Or(o.Diamond, layout.Diamond{Width: width, Height: height})
		if max(math.Abs(o.Diamond.Width/width-1), math.Abs(o.Diamond.Height/height-1)) > maxRelativeSizeError {
			fit = nil // the given diamond is not the one in the art
		}
	}
	r.Grid.Lattice.Width, r.Grid.Lattice.Height = o.Diamond.Width, o.Diamond.Height

	if fit != nil {
		if err := r.alignWithFit(ctx, fit); err != nil {
			return err
		}
		if fit.HasSoftSeams && r.solution.SampledKeys.Majority.Color == 0 && !*o.Clip {
			o.Blend = cmp.Or(o.Blend, plan.BlendSeamless)
		}
		r.markMeasured(fit.IsExact, "diamond")
		r.markMeasured(fit.IsExact && fit.IsMarginExact, "margin")
		r.markMeasured(fit.Edges.Support > 0, "anchor", "blend")
	} else {
		o.Margin = cmp.Or(o.Margin, &layout.Margin{})
		if o.Anchor == "" && r.isStandard() {
			o.Anchor = layout.AnchorTop
		}
		o.Anchor = cmp.Or(o.Anchor, layout.AnchorBottom)
		r.Margins = r.getAnchoredMargins(o.Anchor, *o.Margin)
	}

	// A given clip is the user's own treatment of backgrounds.
	if o.Key == layout.KeyAuto || o.Key == "" && given.Clip == nil {
		if err := r.findKeys(ctx); err != nil {
			return err
		}
		if slices.ContainsFunc(r.Keys, func(key plan.ColorKey) bool { return key.Color != 0 }) {
			o.Key = layout.KeyAuto
		}
		r.markMeasured(true, "key")
	}
	if o.Order == "" && r.isStandard() {
		isHidden, err := r.findOverhangHiddenByScript(ctx)
		if err != nil {
			return err
		}
		if r.markMeasured(true, "order"); !isHidden {
			o.Order = layout.OrderScript
		}
	}
	return nil
}

func (r *resolver) isStandard() bool {
	o := r.Options
	return o.Axes == layout.StandardAxes && o.Diamond == layout.StandardDiamond && o.Margin != nil && *o.Margin == layout.StandardMargin
}

// alignWithFit sets the margins, the anchor and the subpixel shift of the lattice.
func (r *resolver) alignWithFit(ctx context.Context, fit *diamondFit) error {
	o, lattice := &r.Options, &r.Grid.Lattice
	// reference is the margin of an image of fit.referenceSize. A given diamond is concentric with the fitted one.
	reference := fit.Margin.Add(image.Pt(int(float64(fit.Size.X)-o.Diamond.Width), int(float64(fit.Size.Y)-o.Diamond.Height)).Div(2))
	lattice.ShiftX, lattice.ShiftY = math.Round(4*(fit.X-float64(fit.Margin.X)))/4, math.Round(4*(fit.Y-float64(fit.Margin.Y)))/4

	tallestIndex := 0
	for i, tile := range r.tiles {
		if tile.Header.Size.Y > r.tiles[tallestIndex].Header.Size.Y {
			tallestIndex = i
		}
	}
	margin := layout.Margin(reference)
	switch o.Anchor {
	case layout.AnchorTop:
	case layout.AnchorBottom:
		margin.Y += r.tiles[tallestIndex].Header.Size.Y - fit.ReferenceSize.Y
	default:
		offsets, err := r.measureOffsets(ctx, fit)
		if err != nil {
			return err
		}
		margin = layout.Margin(reference.Sub(offsets[tallestIndex]))
		for i, offset := range offsets {
			r.Margins[i] = image.Point(*cmp.Or(o.Margin, &margin)).Add(offsets[tallestIndex]).Sub(offset)
		}
	}
	if o.Margin = cmp.Or(o.Margin, &margin); *o.Margin != margin {
		lattice.ShiftX, lattice.ShiftY = 0, 0
	}

	anchors := []layout.Anchor{layout.AnchorBottom, layout.AnchorTop}
	if r.isStandard() {
		slices.Reverse(anchors)
	}
	r.selectAnchor(anchors...)
	return nil
}

// selectAnchor applies a given top or bottom anchor to Margins. If none is given,
// it chooses the first of anchors that reproduces Margins, or else AnchorArt.
func (r *resolver) selectAnchor(anchors ...layout.Anchor) {
	o := &r.Options
	for _, anchor := range anchors {
		if margins := r.getAnchoredMargins(anchor, *o.Margin); o.Anchor == anchor || o.Anchor == "" && slices.Equal(margins, r.Margins) {
			o.Anchor, r.Margins = anchor, margins
		}
	}
	o.Anchor = cmp.Or(o.Anchor, layout.AnchorArt)
}

func (r *resolver) getAnchoredMargins(anchor layout.Anchor, margin layout.Margin) []image.Point {
	margins, maxHeight := make([]image.Point, len(r.tiles)), layout.GetMaxTileSize(r.tiles).Y
	for i, tile := range r.tiles {
		if margins[i] = image.Point(margin); anchor != layout.AnchorTop {
			margins[i].Y -= maxHeight - tile.Header.Size.Y
		}
	}
	return margins
}

// resolveRectangles sets the spacing and the margins. If the images of each column
// have one width and those of each row one height, as in a sliced image, each
// image starts where the previous one ends, less their overlap.
func (r *resolver) resolveRectangles() {
	o, overlap := &r.Options, r.solution.Overlap
	var lengths [2]map[int]int // the width of each column, and the height of each row
	slots, isSliced := make([]image.Point, len(r.tiles)), true
	lengths[0], lengths[1] = map[int]int{}, map[int]int{}
	for i, tile := range r.tiles {
		slot, size := r.Grid.GetSlot(tile.Cell).Div(2), tile.Header.Size
		isSliced = isSliced && cmp.Or(lengths[0][slot.X], size.X) == size.X && cmp.Or(lengths[1][slot.Y], size.Y) == size.Y
		slots[i], lengths[0][slot.X], lengths[1][slot.Y] = slot, size.X, size.Y
	}
	pitch := layout.GetMaxTileSize(r.tiles).Sub(overlap)
	measured := layout.Diamond{Width: float64(pitch.X), Height: float64(pitch.Y)}
	o.Diamond, o.Margin = cmp.Or(o.Diamond, measured), cmp.Or(o.Margin, &layout.Margin{})
	r.Grid.Lattice.Width, r.Grid.Lattice.Height = o.Diamond.Width, o.Diamond.Height
	r.markMeasured(r.solution.IsRectangleProven, "diamond", "margin", "anchor")

	r.Margins = r.getAnchoredMargins(layout.AnchorBottom, *o.Margin)
	if isSliced && o.Diamond == measured {
		lags := [2]map[int]int{accumulateLags(lengths[0], pitch.X+overlap.X), accumulateLags(lengths[1], pitch.Y+overlap.Y)}
		for i, slot := range slots {
			r.Margins[i] = image.Point(*o.Margin).Add(image.Pt(lags[0][slot.X], lags[1][slot.Y]))
		}
		isUniform := !slices.ContainsFunc(r.tiles, func(tile layout.Tile) bool { return tile.Header.Size != pitch })
		if !isUniform {
			o.Anchor = cmp.Or(o.Anchor, layout.AnchorArt)
		}
	}
	r.selectAnchor(layout.AnchorBottom, layout.AnchorTop)
}

// accumulateLags returns, for each column or row, how far the earlier ones together fall short of fullLength.
func accumulateLags(lengths map[int]int, fullLength int) map[int]int {
	lags, lag := map[int]int{}, 0
	for _, index := range slices.Sorted(maps.Keys(lengths)) {
		lags[index] = lag
		lag += fullLength - lengths[index]
	}
	return lags
}
