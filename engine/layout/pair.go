package layout

import (
	"cmp"
	"image"
	"slices"
)

// A Pair is two adjacent tiles. The offset of Second from First determines the lattice.
type Pair struct{ First, Second Tile }

// GuessOffset returns the offset of Second for cells that are as wide as the images.
func (p Pair) GuessOffset(o Options) image.Point {
	stride, size := p.getDirection(o).getStride(), p.First.Header.Size
	if o.Axes.IsOrthogonal() {
		return image.Pt(stride.X*size.X/2, stride.Y*size.Y/2+p.getAnchorOffset(o))
	}
	return image.Pt(stride.X*size.X/2, stride.Y*size.X/4+p.getAnchorOffset(o))
}

// ApplyOffset returns o with the diamond, margin, axes and anchor that put the top-left
// corner of Second at offset from that of First. A horizontal or vertical offset gives
// rectangles. A zero offset leaves o unchanged.
func (p Pair) ApplyOffset(o Options, offset image.Point) Options {
	offset.Y -= p.getAnchorOffset(o)
	directionIndex := slices.IndexFunc(strides, func(s image.Point) bool {
		return cmp.Compare(s.X, 0) == cmp.Compare(offset.X, 0) && cmp.Compare(s.Y, 0) == cmp.Compare(offset.Y, 0)
	})
	if directionIndex < 0 {
		return o
	}
	size, stride := GetMaxTileSize([]Tile{p.First, p.Second}), strides[directionIndex]
	cell := size
	if stride.X != 0 {
		cell.X = 2 * offset.X / stride.X
	}
	if stride.Y != 0 {
		cell.Y = 2 * offset.Y / stride.Y
	}
	margin := Margin(size.Sub(cell).Div(2))
	o.Axes, o.Stagger = o.Axes.rotate(directionIndex-p.getDirection(o).getIndex()), ""
	o.Diamond, o.Margin = Diamond{float64(cell.X), float64(cell.Y)}, &margin
	if o.Anchor != AnchorTop {
		o.Anchor = AnchorBottom
	}
	return o
}

// getDirection returns the direction from First to Second under o.
func (p Pair) getDirection(o Options) Direction {
	axes := cmp.Or(o.Axes, StandardAxes)
	if p.First.Cell.N != p.Second.Cell.N {
		return axes.N
	}
	return axes.M
}

// getAnchorOffset returns how far o.Anchor moves the image of Second down relative to that of First.
func (p Pair) getAnchorOffset(o Options) int {
	if o.Anchor == AnchorTop {
		return 0
	}
	return p.First.Header.Size.Y - p.Second.Header.Size.Y
}
