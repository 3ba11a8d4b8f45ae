package cut

import (
	"image"
	"math"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// FindTopVertex returns the x coordinate, in half cells, at which a cell's top vertex should lie on
// the image's top edge. If the image starts with a tip, as a merged map does, that is the tip's.
func FindTopVertex(ref plan.TileRef, lattice plan.Lattice) (int, error) {
	decoder := registry.NewDecoder(ref)
	defer decoder.Close()
	span, err := decoder.Read(make([]raster.Pixel, ref.Size.X))
	if lattice.Rectangular || span.Empty() || float64(span.Len()) >= lattice.Width/2 {
		return 1, err
	}
	return int(math.Round(float64(span.From+span.To) / lattice.Width)), err
}

// CountHalfCells returns how many half cells cover size.
func CountHalfCells(size image.Point, lattice plan.Lattice) image.Point {
	return image.Pt(int(math.Ceil(2*float64(size.X)/lattice.Width)), int(math.Ceil(2*float64(size.Y)/lattice.Height)))
}

// ListCoveringCells returns the cells of grid whose bounding boxes overlap region, which is in half cells.
func ListCoveringCells(grid *layout.Grid, region image.Rectangle) (cells []layout.Cell) {
	countN, countM := grid.CountCells()
	for i := range countN {
		for j := range countM {
			if cell := grid.GetCell(i, j); image.Rect(0, 0, 2, 2).Add(grid.GetSlot(cell)).Overlaps(region) {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}
