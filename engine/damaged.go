package engine

import (
	"context"
	"image"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// IsDamaged reports whether err is a defect in one tile's file, so that
// Options.SkipDamaged would merge the rest.
func IsDamaged(err error) bool { return codec.IsDamaged(err) }

// MeasureIntactFrame is MeasureFrame for a merge with SkipDamaged. The notes name the
// omitted tiles, if it decoded a damaged one.
func MeasureIntactFrame(ctx context.Context, p *plan.Plan) (frame image.Rectangle, notes []*message.Message, err error) {
	if frame, err = MeasureFrame(ctx, p); IsDamaged(err) {
		p, notes = removeDamagedTiles(ctx, p, resolveThreadCount(0))
		frame, err = MeasureFrame(ctx, p)
	}
	return frame, notes, err
}

// removeDamagedTiles decodes every tile, so that a single retry suffices for any number
// of damaged tiles. It returns p and no notes if none or all are damaged.
func removeDamagedTiles(ctx context.Context, p *plan.Plan, threadCount int) (*plan.Plan, []*message.Message) {
	decodeErrors := make([]error, len(p.Tiles))
	_ = raster.RunParallel(ctx, threadCount, len(p.Tiles), func(ctx context.Context, i int) error { // the caller checks ctx
		file := p.Tiles[i].File
		decodeErrors[i] = codec.VerifyRows(ctx, registry.NewDecoder(file), file.Size)
		return nil
	})

	intact := *p
	intact.Tiles = nil
	var notes []*message.Message
	for i, err := range decodeErrors {
		if IsDamaged(err) {
			notes = append(notes, message.DamagedTileSkipped.NewForPath(p.Tiles[i].File.Path).With("Problem", err))
		} else {
			intact.Tiles = append(intact.Tiles, p.Tiles[i])
		}
	}
	if len(intact.Tiles) == 0 {
		return p, nil
	}
	return &intact, notes
}
