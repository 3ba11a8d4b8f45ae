package output

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strconv"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/raster/strips"
)

// writeParts splits src into squares, smaller along its right and bottom edges.
// Their names sort in reading order.
func writeParts(ctx context.Context, p raster.Pipeline, src raster.Source, partSide int, format *codec.Format, encoding codec.EncodeOptions, directory string) error {
	imageBounds := image.Rectangle{Max: src.Size()}
	side := min(partSide, max(imageBounds.Dx(), imageBounds.Dy()))
	count := strips.CountSquares(imageBounds.Max, side)
	digits := len(strconv.Itoa(max(count.X, count.Y)))
	newStream := format.NewStreamFactory(encoding)

	parts := make([]strips.Chunk, count.X)
	return strips.Walk(ctx, p, src, side, func(strip *strips.Strip) error {
		row := strip.Bounds.Min.Y / side
		for column := range parts {
			part := &parts[column]
			bounds := image.Rect(0, 0, side, side).Add(image.Pt(column, row).Mul(side)).Intersect(imageBounds)
			if bounds.Min.Y == strip.Bounds.Min.Y {
				name := fmt.Sprintf("%s_row%0*d_column%0*d%s", encoding.Title, digits, row+1, digits, column+1, format.Extensions[0])
				part.Path, part.Stream = filepath.Join(directory, name), newStream(bounds.Size())
			}
			bounds = bounds.Intersect(strip.Bounds)
			part.Rows = strips.NewSource(bounds.Size(), strip.NewRowReader(bounds.Min))
		}
		return strips.Append(ctx, p.Threads, parts)
	})
}
