package layout

import "image"

// A Seam is the shared edge of two cells at which the art does not continue.
type Seam struct {
	First, Second Cell
	Midpoint      image.Point // in the coordinates of the plan
	Score         float64     // the evidence of a misplaced or outdated tile, on a logarithmic scale; above 0
}
