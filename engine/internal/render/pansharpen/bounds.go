package pansharpen

import (
	"context"
	"image"

	"diamondmerge/engine/internal/raster"
)

// FindVisibleBounds returns the bounding box of the result's visible pixels within region.
func (p *Plan) FindVisibleBounds(ctx context.Context, pipeline raster.Pipeline, region image.Rectangle) (image.Rectangle, error) {
	const bandHeight = 16
	if !p.HasAlpha() {
		return region, nil
	}
	inputs := OpenInputs(p, region)
	defer inputs.Close()
	newWork := func() raster.Work[image.Rectangle] {
		row := make([]raster.Pixel, region.Dx())
		return func(band raster.Band, top, bottom int, _ image.Rectangle) (bounds image.Rectangle, err error) {
			for y := top; y < bottom && err == nil; y++ {
				_, err = band.Read(row)
				span := raster.FindVisibleSpan(row)
				bounds = bounds.Union(image.Rect(span.From, y, span.To, y+1))
			}
			return bounds, err
		}
	}
	var visible image.Rectangle
	err := raster.Run(ctx, pipeline, inputs.NewEnlargedSource(), bandHeight, newWork, func(bounds image.Rectangle) error {
		visible = visible.Union(bounds)
		return nil
	})
	return visible.Add(region.Min), err
}
