// Package layout defines the input and output of arranging a map: its TileSet, the user's
// Adjustments and Options with their text forms, and the resulting Arrangement and Grid.
package layout

import (
	"cmp"
	"image"

	"diamondmerge/engine/plan"
)

// Options holds every setting that decides where tiles go and how they are drawn.
// A field at its zero value is inferred. The pointers' targets are immutable, so
// Options may be copied freely.
type Options struct {
	Diamond Diamond    `json:"diamond,omitzero"`
	Margin  *Margin    `json:"margin,omitzero"`
	Axes    Axes       `json:"axes,omitzero"`
	Stagger Stagger    `json:"stagger,omitzero"`
	Step    Step       `json:"step,omitzero"`
	Columns int        `json:"columns,omitzero"` // used only with NumberingSequence
	Gaps    Gaps       `json:"gaps,omitzero"`
	Frame   plan.Frame `json:"frame,omitzero"`
	Order   Order      `json:"order,omitzero"`
	Anchor  Anchor     `json:"anchor,omitzero"`
	Clip    *bool      `json:"clip,omitzero"`
	Key     Key        `json:"key,omitzero"`
	Blend   plan.Blend `json:"blend,omitzero"`
}

// WithDefaults returns o with its unset options taken from base. A margin depends on its
// diamond, and axes and stagger on each other, so base's value for one of them is
// dropped if o overrides the other.
func (o Options) WithDefaults(base Options) Options {
	if o.Diamond != (Diamond{}) {
		base.Margin = nil
	}
	if o.Axes != (Axes{}) && !o.Axes.IsOrthogonal() {
		base.Stagger = ""
	}
	if o.Stagger.IsStaggered() && !base.Axes.IsOrthogonal() {
		base.Axes = Axes{}
	}
	return Options{
		Diamond: cmp.Or(o.Diamond, base.Diamond),
		Margin:  cmp.Or(o.Margin, base.Margin),
		Axes:    cmp.Or(o.Axes, base.Axes),
		Stagger: cmp.Or(o.Stagger, base.Stagger),
		Step:    cmp.Or(o.Step, base.Step),
		Columns: cmp.Or(o.Columns, base.Columns),
		Gaps:    cmp.Or(o.Gaps, base.Gaps),
		Frame:   cmp.Or(o.Frame, base.Frame),
		Order:   cmp.Or(o.Order, base.Order),
		Anchor:  cmp.Or(o.Anchor, base.Anchor),
		Clip:    cmp.Or(o.Clip, base.Clip),
		Key:     cmp.Or(o.Key, base.Key),
		Blend:   cmp.Or(o.Blend, base.Blend),
	}
}

// IsRectangular reports whether o makes the cells rectangles.
func (o Options) IsRectangular() bool { return o.Axes.IsOrthogonal() && !o.Stagger.IsStaggered() }

// SpecifiesLattice reports whether o defines a lattice even if the art shows none.
func (o Options) SpecifiesLattice() bool { return o.Diamond != (Diamond{}) || o.IsRectangular() }

// Diamond is the size of a cell's bounding box, in pixels.
type Diamond struct{ Width, Height float64 }

// Margin is the offset of the diamond's bounding box in a tile's image.
type Margin image.Point

// The standard lattice, which is the prior for images large enough to hold it.
var (
	StandardDiamond = Diamond{6144, 3072}
	StandardMargin  = Margin{768, 792}
)

// Step is the difference between the numbers of adjacent cells, on each axis.
type Step struct{ N, M int }

// Gaps selects the treatment of numbers that no tile has.
type Gaps string

// The values of Gaps.
const (
	GapsKeep  Gaps = "keep"  // their cells stay empty
	GapsClose Gaps = "close" // a number's index is its rank
)

// Order is the draw order. Later tiles cover earlier ones.
type Order string

// The values of Order.
const (
	OrderScript Order = "script" // n descending, then m descending
	OrderDepth  Order = "depth"  // top to bottom, then left to right
)

// Anchor selects the alignment of images of differing sizes.
type Anchor string

// The values of Anchor.
const (
	AnchorTop    Anchor = "top"    // the margin applies to every image
	AnchorBottom Anchor = "bottom" // it applies to the tallest, and the others share its bottom edge
	AnchorArt    Anchor = "art"    // it applies to the tallest, and the others are aligned by their content
)

// Key selects whether the background color of flattened tiles is made transparent.
type Key string

// The values of Key.
const (
	KeyAuto Key = "auto" // in each tile that has one
	KeyNone Key = "none"
)

// Origin is where the resolved value of an option comes from.
type Origin string

// The values of Origin.
const (
	OriginGiven    Origin = "given"    // a flag or the layout file
	OriginMeasured Origin = "measured" // the tiles exclude every alternative
	OriginAssumed  Origin = "assumed"  // the tiles allow an alternative
)
