package cut

import (
	"context"
	"image"
	"maps"
	"slices"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// maxPendingBytes bounds the edits that wait in memory. Fewer are applied only after the
// comparison, when the tiles can be rewritten in parallel.
var maxPendingBytes = 96 << 20

// editTiles writes each tile that the image changes, and returns their finished editors by tile index.
func (j *Job) editTiles(ctx context.Context, pipeline raster.Pipeline, directory Directory) (*Difference, map[int]*tileEditor, error) {
	const runOverheadBytes = 64
	editors, pendingBytes := map[int]*tileEditor{}, 0
	defer func() {
		for _, editor := range editors {
			editor.close()
		}
	}()
	forEachEditor := func(apply func(context.Context, *tileEditor) error) error {
		list := slices.Collect(maps.Values(editors))
		return raster.RunParallel(ctx, pipeline.Threads, len(list), func(ctx context.Context, i int) error { return apply(ctx, list[i]) })
	}
	countThreadsPerTile := func() int { return (pipeline.Threads-1)/len(editors) + 1 }

	difference, err := j.compareBands(ctx, pipeline, func(band *bandEdits) error {
		if band.outsidePixels > 0 && !directory.IgnoreOutside {
			return j.NewOutsideError(band.firstOutside)
		}
		for _, run := range band.runs {
			if editors[run.tileIndex] == nil {
				path, err := directory.preparePath(directory.Names[run.tileIndex])
				if err != nil {
					return err
				}
				editors[run.tileIndex] = newTileEditor(j, run.tileIndex, path)
			}
			editors[run.tileIndex].addRun(run)
			pendingBytes += runOverheadBytes + 4*cap(run.pixels)
		}
		if pendingBytes < maxPendingBytes {
			return nil
		}
		pendingBytes = 0
		return forEachEditor(func(ctx context.Context, e *tileEditor) error {
			return e.writeRows(ctx, countThreadsPerTile(), band.bottom)
		})
	})
	if err == nil {
		err = forEachEditor(func(ctx context.Context, e *tileEditor) error { return e.finish(ctx, countThreadsPerTile()) })
	}
	return difference, editors, err
}

// NewOutsideError returns the error for paint that no tile can hold, at a position in the image.
func (j *Job) NewOutsideError(position image.Point) *message.Message {
	return message.PaintOutsideTiles.NewForPath(j.Image.Path).With("X", position.X).With("Y", position.Y)
}
