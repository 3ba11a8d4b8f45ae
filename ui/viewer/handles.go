package viewer

import (
	"image"
	"image/color"

	"diamondmerge/engine/plan"
)

// handleSide is in pixels before HiDPI scaling.
const handleSide = 10

var handlePen = pen{stroke: pens[Selected].stroke, fill: color.NRGBA{0xff, 0xff, 0xff, 0xff}, width: 2}

// drawHandles draws a handle on each corner of region, and in the middle of each edge.
func (r frameRequest) drawHandles(dst *image.RGBA, region image.Rectangle) {
	outline := r.getRectShape(region)
	square := plan.Lattice{Width: handleSide * r.pixelScale, Height: handleSide * r.pixelScale, Rectangular: true}
	for _, direction := range []image.Point{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}} {
		handle := newShape(square, outline.x+float64(direction.X)*outline.Width/2, outline.y+float64(direction.Y)*outline.Height/2)
		handlePen.draw(dst, handle, r.pixelScale)
	}
}
