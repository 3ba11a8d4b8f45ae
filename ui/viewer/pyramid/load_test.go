package pyramid

import (
	"context"
	"errors"
	"image"
	"image/color"
	"sync"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// A mockReducer renders on the CPU, or fails with err.
type mockReducer struct{ err error }

func (mockReducer) Prepare(context.Context, *plan.Plan, int) bool { return true }

func (r mockReducer) Reduce(ctx context.Context, p *plan.Plan, level int) (images []*image.NRGBA, err error) {
	for index := range p.Tiles {
		inputs := isolateTile(p, &p.Tiles[index], level)
		bounds := scaleDown(inputs.Tiles[0].Bounds, level)
		img, renderErr := engine.RenderSRGB(ctx, inputs, scaleUp(bounds, level), bounds.Size())
		images, err = append(images, img), errors.Join(err, renderErr)
	}
	if r.err != nil {
		return nil, r.err
	}
	return images, err
}

func TestGPUThumbnailsEqualCPUThumbnails(t *testing.T) {
	const side = 9 // more tiles than one batch
	directory := t.TempDir()
	for index := range side * side {
		fill := color.NRGBA{R: uint8(index), A: 255}
		enginetest.WriteTile(t, directory, "a", index/side, index%side, enginetest.DrawDiamond(image.Pt(71, 41), image.Rect(3, 5, 65, 36), fill))
	}
	mapPlan, expected := buildPlan(t, directory, layout.Adjustments{}), openUncached(t, directory, nil).thumbnails
	for reducerErr, expectedCount := range map[error]int{nil: side * side, errors.New("device fault"): 0} {
		p := New(nil)
		p.SetPlan(mapPlan, true)
		var requests []*thumbnailRequest
		for tile := range p.iterateTiles() {
			requests = append(requests, &thumbnailRequest{tile: tile, inputs: isolateTile(mapPlan, tile, p.baseLevel)})
		}
		loader{p, mapPlan, p.baseLevel, mockReducer{reducerErr}, new(sync.Mutex)}.renderOnGPU(t.Context(), requests)
		p.workers.Wait()
		if len(p.thumbnails) != expectedCount {
			t.Errorf("with the error %v: %d thumbnails, expected %d", reducerErr, len(p.thumbnails), expectedCount)
		}
		verifyThumbnails(t, expected, p.thumbnails)
		verifyThumbnails(t, openUncached(t, directory, mockReducer{reducerErr}).thumbnails, expected)
	}
}
