package viewer

import (
	"image"
	"image/color"
	"math"

	"diamondmerge/engine/plan"
)

// A pen strokes and fills cell outlines.
type pen struct {
	stroke, fill color.NRGBA
	width        float64 // of the line, before HiDPI scaling
}

// haloPen is drawn under a highlighted outline, for contrast on any color.
var haloPen = pen{stroke: color.NRGBA{0xff, 0xff, 0xff, 0xff}, width: 6}

// gridPens draw a light line over a dark one, so that one of them contrasts with any color.
var gridPens = []pen{
	{stroke: color.NRGBA{0x14, 0x12, 0x3c, 0x80}, width: 3},
	{stroke: color.NRGBA{0xe4, 0xe2, 0xff, 0xc0}, width: 1},
}

// placeholderPen outlines the cells while their tiles load.
var placeholderPen = pen{stroke: color.NRGBA{0x8a, 0x84, 0xf8, 0xd0}, width: 0.5}

var pens = map[Style]pen{
	Missing:    {color.NRGBA{0xe8, 0x96, 0x10, 0xff}, color.NRGBA{0xf5, 0xa6, 0x23, 0x30}, 1.5},
	Changed:    {color.NRGBA{0xec, 0x48, 0x99, 0xff}, color.NRGBA{0xec, 0x48, 0x99, 0x40}, 3},
	Damaged:    {color.NRGBA{0xe5, 0x48, 0x4d, 0xff}, color.NRGBA{0xe5, 0x48, 0x4d, 0x50}, 1.5},
	Selected:   {color.NRGBA{0x6a, 0x63, 0xf6, 0xff}, color.NRGBA{0x6a, 0x63, 0xf6, 0x28}, 3},
	DropTarget: {color.NRGBA{0x22, 0xc5, 0x5e, 0xff}, color.NRGBA{0x22, 0xc5, 0x5e, 0x40}, 3},
}

// A shape is a cell in screen coordinates. Its lattice defines its corners and its pixels.
type shape struct {
	plan.Lattice
	x, y  float64 // the center
	edges [2]edge // the other two are parallel to these
}

// An edge is a line at distance from a shape's center, with a unit normal.
type edge struct{ normalX, normalY, distance float64 }

// newShape returns a cell of lattice, whose size is in screen pixels, centered on x, y.
func newShape(lattice plan.Lattice, x, y float64) shape {
	s := shape{Lattice: lattice, x: x, y: y}
	corners := lattice.GetCorners()
	for index := range s.edges {
		direction := corners[index+1].Sub(corners[index])
		dx, dy := float64(direction.X)*s.Width/2, float64(direction.Y)*s.Height/2
		length := math.Hypot(dx, dy)
		s.edges[index] = edge{dy / length, -dx / length, s.GetArea() / length / 2}
	}
	return s
}

func (c camera) getCellShape(cell image.Point, lattice plan.Lattice) shape {
	x, y := c.toScreen(float64(cell.X)+lattice.Width/2, float64(cell.Y)+lattice.Height/2)
	lattice.Width, lattice.Height = c.zoom*lattice.Width, c.zoom*lattice.Height
	return newShape(lattice, x, y)
}

func (c camera) getRectShape(r image.Rectangle) shape {
	return c.getCellShape(r.Min, plan.Lattice{Width: float64(r.Dx()), Height: float64(r.Dy()), Rectangular: true})
}

// outset returns a lattice whose cell at slot 0, 0 is the shape with its edges moved outward by
// distance. A negative distance can make its size negative.
func (s *shape) outset(distance float64) plan.Lattice {
	l := s.Lattice
	l.Width, l.Height = l.Width*(1+distance/s.edges[1].distance), l.Height*(1+distance/s.edges[0].distance)
	l.ShiftX, l.ShiftY = s.x-l.Width/2, s.y-l.Height/2
	return l
}

// getSignedDistance returns the distance of the point x, y from the outline, negative inside it.
func (s *shape) getSignedDistance(x, y float64) float64 {
	distance := math.Inf(-1)
	for _, e := range s.edges {
		distance = max(distance, math.Abs((x-s.x)*e.normalX+(y-s.y)*e.normalY)-e.distance)
	}
	return distance
}

// draw visits only the pixels that it changes.
func (p pen) draw(dst *image.RGBA, s shape, pixelScale float64) {
	stroke, fill := toPixel(p.stroke), toPixel(p.fill)
	fade := p.width*pixelScale/2 + 0.5 // distance from the edge at which coverage reaches 0
	outer, inner := s.outset(fade), s.outset(-fade)
	size := dst.Rect.Size()
	for y := max(0, int(outer.ShiftY)); y < min(size.Y, int(outer.ShiftY+outer.Height)+1); y++ {
		span, interior := outer.GetRowSpan(image.Point{}, y), inner.GetRowSpan(image.Point{}, y)
		hasInterior := inner.Width > 0 && inner.Height > 0
		row := dst.Pix[y*dst.Stride:]
		for x := max(0, span.From); x < min(size.X, span.To); x++ {
			switch {
			case !hasInterior || x < interior.From || x >= interior.To:
				coverage := min(max(fade-math.Abs(s.getSignedDistance(float64(x)+0.5, float64(y)+0.5)), 0), 1)
				pixel(0).mix(stroke, pixel(256*coverage)).blendOver(row[4*x:])
			case fill != 0:
				fill.blendOver(row[4*x:])
			default:
				x = interior.To - 1
			}
		}
	}
}
