package pansharpen

import (
	"context"
	"image"
)

// A Tap locates the center of a result pixel along one axis of the color image: between
// pixels First and First+1, with these weights. Past the center of an edge pixel, the second weight is 0.
type Tap struct {
	First   int32
	Weights [2]float32
}

// computeTap is exact up to its one division, so even a tiny weight has 24 significant bits.
func computeTap(index, colorLength, grayLength int) Tap {
	denominator := 2 * grayLength
	position := min(max((2*index+1)*colorLength-grayLength, 0), (colorLength-1)*denominator)
	remainder := position % denominator
	return Tap{int32(position / denominator), [2]float32{float32(denominator-remainder) / float32(denominator), float32(remainder) / float32(denominator)}}
}

// Inputs are the two images, open for one region of the result. Both backends
// read through them. Coordinates are relative to Region.Min.
type Inputs struct {
	Plan   *Plan
	Region image.Rectangle

	color, gray rowProvider
	grayAlpha   rowProvider // the gray image as RGBA; nil if it has no alpha
}

// OpenInputs starts reading for a region of p. The caller closes the result.
func OpenInputs(p *Plan, region image.Rectangle) *Inputs {
	in := &Inputs{Plan: p, Region: region, gray: p.convertTones(p.Gray.openProvider(region.Min.Y, region.Max.Y))}
	in.color = p.Color.openProvider(in.GetColorRows(0, region.Dy()))
	if p.Gray.HasAlpha {
		in.grayAlpha = (&Input{TileRef: p.Gray.TileRef, Role: colorRole}).openProvider(region.Min.Y, region.Max.Y)
	}
	return in
}

// Size is the size of the region.
func (in *Inputs) Size() image.Point { return in.Region.Size() }

// GetColumnTap returns the tap of column x.
func (in *Inputs) GetColumnTap(x int) Tap {
	return computeTap(in.Region.Min.X+x, in.Plan.Color.Size.X, in.Plan.Gray.Size.X)
}

// GetRowTap returns the tap of row y.
func (in *Inputs) GetRowTap(y int) Tap {
	return computeTap(in.Region.Min.Y+y, in.Plan.Color.Size.Y, in.Plan.Gray.Size.Y)
}

// GetColorRows returns the rows of the color image that rows [top, bottom) depend on.
func (in *Inputs) GetColorRows(top, bottom int) (from, to int) {
	return int(in.GetRowTap(top).First), min(int(in.GetRowTap(bottom-1).First)+2, in.Plan.Color.Size.Y)
}

// OpenCursors opens the input rows that rows [top, bottom) depend on, in the order that
// raster.Source requires. The cursors read whole rows, whatever the region.
func (in *Inputs) OpenCursors(ctx context.Context, top, bottom int) (color, gray Cursor) {
	from, to := in.GetColorRows(top, bottom)
	return in.color.Open(ctx, from, to), in.gray.Open(ctx, in.Region.Min.Y+top, in.Region.Min.Y+bottom)
}

// Close stops reading. No cursor may be open.
func (in *Inputs) Close() {
	in.color.Close()
	in.gray.Close()
	if in.grayAlpha != nil {
		in.grayAlpha.Close()
	}
}
