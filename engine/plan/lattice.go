package plan

import (
	"image"
	"math"

	"diamondmerge/engine/internal/raster"
)

// Lattice is the shape of one cell. Positions are counted in half cells, so
// that they stay exact when a cell is not a whole number of pixels.
type Lattice struct {
	Width, Height float64
	Rectangular   bool // a rectangle, not a diamond

	// ShiftX and ShiftY move the cells' edges by a fraction of a pixel, to where
	// the art has them: pixel art often draws its diamond half a row high.
	ShiftX, ShiftY float64
}

// epsilon absorbs floating-point error, by which 20 × 50.05 falls short of 1001.
const epsilon = 1e-7

// GetCorners returns the vertices of a cell, clockwise from the top, in half cells from its slot.
func (l Lattice) GetCorners() [4]image.Point {
	if l.Rectangular {
		return [4]image.Point{{0, 0}, {2, 0}, {2, 2}, {0, 2}}
	}
	return [4]image.Point{{1, 0}, {2, 1}, {1, 2}, {0, 1}}
}

// GetArea returns the area of a cell, in pixels.
func (l Lattice) GetArea() float64 {
	corners := l.GetCorners()
	a, b := corners[1].Sub(corners[0]), corners[3].Sub(corners[0])
	return float64(a.X*b.Y-a.Y*b.X) * l.Width * l.Height / 4
}

// ToPixels rounds a position in half cells down to pixels.
func (l Lattice) ToPixels(halfCells image.Point) image.Point {
	x, y := l.convertToPixels(halfCells)
	return image.Pt(int(math.Floor(x+epsilon)), int(math.Floor(y+epsilon)))
}

// GetPixelSize rounds a size in half cells up to pixels. It may be too large for an int.
func (l Lattice) GetPixelSize(halfCells image.Point) (width, height float64) {
	x, y := l.convertToPixels(halfCells)
	return math.Ceil(x - epsilon), math.Ceil(y - epsilon)
}

func (l Lattice) convertToPixels(halfCells image.Point) (x, y float64) {
	return float64(halfCells.X) * l.Width / 2, float64(halfCells.Y) * l.Height / 2
}

// GetRowSpan returns the pixels of row y whose centers lie in the cell at slot. Neighbors
// compute their common edge from the same operands, so every pixel belongs to
// exactly one cell.
func (l Lattice) GetRowSpan(slot image.Point, y int) raster.Span {
	v := (float64(y) + 0.5 - l.ShiftY) * 2 / l.Height
	getColumn := func(line int, offset float64) int {
		return int(math.Ceil((float64(line)+offset)*l.Width/2 + l.ShiftX - 0.5))
	}
	if l.Rectangular {
		if v < float64(slot.Y) || v >= float64(slot.Y+2) {
			return raster.Span{}
		}
		return raster.Span{From: getColumn(slot.X, 0), To: getColumn(slot.X+2, 0)}
	}
	rising, falling := slot.X+slot.Y+2, slot.X-slot.Y // the diagonals through the cell's center
	between := raster.Span{From: getColumn(rising-1, -v), To: getColumn(rising+1, -v)}
	return between.Intersect(raster.Span{From: getColumn(falling-1, v), To: getColumn(falling+1, v)})
}
