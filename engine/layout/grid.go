package layout

import (
	"image"
	"math"

	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Grid converts between cells and pixels, in the coordinates of a plan. It
// extends beyond the map in every direction.
type Grid struct {
	Lattice plan.Lattice

	n, m    axis
	axes    Axes
	stagger Stagger
	extent  image.Rectangle // the bounding box of the map's cells, in the half cells of getRawSlot
}

// NewGrid returns the grid of tiles. o.Step and o.Axes must be set.
func NewGrid(tiles []Tile, o Options) (Grid, error) {
	g := Grid{n: newAxis(tiles, getN), m: newAxis(tiles, getM)}
	g.n.step, g.n.closesGaps = o.Step.N, o.Gaps == GapsClose
	g.m.step, g.m.closesGaps = o.Step.M, o.Gaps == GapsClose
	for _, tile := range tiles {
		if g.GetCell(g.GetIndexes(tile.Cell)) != tile.Cell {
			return Grid{}, message.NumberNotOnStep.NewForPath(tile.Path).With("Step", o.Step)
		}
	}
	g.Lattice = plan.Lattice{Width: o.Diamond.Width, Height: o.Diamond.Height, Rectangular: o.IsRectangular()}
	return g.Reorient(o.Axes, o.Stagger), nil
}

// Reorient returns a copy of g with other axes and another stagger.
func (g Grid) Reorient(axes Axes, stagger Stagger) Grid {
	g.axes, g.stagger, g.extent = axes, stagger, image.Rectangle{}
	// A staggered map reaches its extremes in the outer two rows and columns.
	countN, countM := g.CountCells()
	for _, i := range []int{0, min(1, countN-1), countN - 1} {
		for _, j := range []int{0, min(1, countM-1), countM - 1} {
			g.extent = g.extent.Union(image.Rect(0, 0, 2, 2).Add(g.getRawSlot(i, j)))
		}
	}
	return g
}

// CountCells returns the number of cells along n and along m.
func (g *Grid) CountCells() (n, m int) { return g.n.countCells(), g.m.countCells() }

// GetCell returns the cell at index i along n and index j along m.
func (g *Grid) GetCell(i, j int) Cell { return Cell{N: g.n.getNumber(i), M: g.m.getNumber(j)} }

// GetIndexes is the inverse of GetCell.
func (g *Grid) GetIndexes(cell Cell) (i, j int) { return g.n.getIndex(cell.N), g.m.getIndex(cell.M) }

// GetOutline returns a cell's four corners in pixels, clockwise.
func (g *Grid) GetOutline(cell Cell) [4]image.Point {
	corners := g.Lattice.GetCorners()
	for i, corner := range corners {
		corners[i] = g.Lattice.ToPixels(g.GetSlot(cell).Add(corner))
	}
	return corners
}

// FindCellAt returns the cell that contains pixel, which may be outside the map.
func (g *Grid) FindCellAt(pixel image.Point) Cell {
	// x and y are in half cells from the center of the cell at origin.
	origin := g.getRawSlot(0, 0)
	x := (float64(pixel.X)+0.5)*2/g.Lattice.Width + float64(g.extent.Min.X-origin.X-1)
	y := (float64(pixel.Y)+0.5)*2/g.Lattice.Height + float64(g.extent.Min.Y-origin.Y-1)
	round := func(value float64) int { return int(math.Round(value)) }
	offset := image.Pt(2*round(x/2), 2*round(y/2))
	if !g.Lattice.Rectangular {
		falling, rising := round((x+y)/2), round((x-y)/2)
		offset = image.Pt(falling+rising, falling-rising)
	}
	slot := g.stagger.invert(origin.Add(offset))
	project := func(d Direction) int {
		stride := d.getStride()
		return (slot.X*stride.X + slot.Y*stride.Y) / (stride.X*stride.X + stride.Y*stride.Y)
	}
	return g.GetCell(project(g.axes.N)-g.n.getParity(), project(g.axes.M)-g.m.getParity())
}

// GetSlot returns the top-left corner of a cell's bounding box, in half cells from that of the frame.
func (g *Grid) GetSlot(cell Cell) image.Point {
	return g.getRawSlot(g.GetIndexes(cell)).Sub(g.extent.Min)
}

// GetFrameSize returns the size of the bounding box of the map's cells, in half cells.
func (g *Grid) GetFrameSize() image.Point { return g.extent.Size() }

func (g *Grid) getRawSlot(i, j int) image.Point {
	alongN, alongM := g.axes.N.getStride().Mul(i+g.n.getParity()), g.axes.M.getStride().Mul(j+g.m.getParity())
	return g.stagger.apply(alongN.Add(alongM))
}
