package prefetch

import (
	"image"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/replay"
	"diamondmerge/engine/internal/render/colorkey"
	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/plan"
)

// tileOwner says what decodes a tile.
type tileOwner int

const (
	ownerCPU tileOwner = iota
	ownerDevice
	ownerNone // whichever takes it first
	ownerCount
)

// A tile is the decoding state of one plan.Tile. Rows are in plan coordinates.
type tile struct {
	*plan.Tile
	index      int // in Plan.Tiles
	budget     *decoderBudget
	owner      tileOwner
	decoder    codec.Decoder
	decoderRow int // the row that the decoder returns next
	storedEnd  int // the first row that the store has not received
	dueRow     int // the first row that cannot be read until this tile advances
	isFinished bool

	deviceTile  *DeviceTile
	deviceError error // see DeviceTile.Err
}

// NewTileDecoder returns the decoder of t's pixels as they are drawn, apart from clipping.
// It consumes the recording of t's file, if there is one.
func NewTileDecoder(p *plan.Plan, t *plan.Tile) codec.Decoder {
	return wrapFileDecoder(replay.NewDecoder(t.File), p, t)
}

func wrapFileDecoder(decoder codec.Decoder, p *plan.Plan, t *plan.Tile) codec.Decoder {
	return colorspace.WrapTileDecoder(colorkey.WrapTileDecoder(decoder, p.Lattice, t), p, t)
}

// setDecoder gives t, which has none, a decoder at the top of its file.
func (t *tile) setDecoder(decoder codec.Decoder) {
	t.decoder = decoder
	t.budget.openCount.Add(1)
}

// closeDecoder makes the next decodeStrip start from the top of the file.
func (t *tile) closeDecoder() {
	if t.decoder != nil {
		t.decoder.Close()
		t.budget.openCount.Add(-1)
		t.decoder, t.decoderRow = nil, t.Bounds.Min.Y
	}
}

// decodeStrip decodes the tile's next strip. Rows above region or storedEnd are decoded and discarded.
func (t *tile) decodeStrip(p *plan.Plan, region image.Rectangle) (*strip, error) {
	if t.decoder == nil {
		t.setDecoder(NewTileDecoder(p, t.Tile))
	}
	firstRow, endRow := max(t.storedEnd, region.Min.Y), min(t.Bounds.Max.Y, region.Max.Y)
	s := newStrip(t.Bounds.Size(), t.budget)
	s.tileIndex, s.top = t.index, max(t.decoderRow, firstRow)

	width := t.Bounds.Dx()
	for limit := min(endRow, t.decoderRow+maxDecodedPixelsPerStrip/width); t.decoderRow < limit && len(s.getFreeSpace()) >= width; t.decoderRow++ {
		span, err := t.decoder.Read(s.getFreeSpace())
		if err != nil {
			return nil, err
		}
		if t.decoderRow < firstRow {
			continue
		}
		span = span.Shift(t.Bounds.Min.X)
		drawn := span
		if t.Clip {
			drawn = findVisibleSpanWithin(s.getFreeSpace(), span, p.GetDrawnSpan(t.Tile, t.decoderRow))
		}
		s.addRow(span, drawn)
	}

	if t.decoderRow < endRow {
		t.decoder.Suspend() // thousands of tiles can be open, far more than there are file handles
		return s, nil
	}
	err := t.deviceError // the last row's checksums were valid
	if t.decoderRow < t.Bounds.Max.Y {
		err = t.decoder.Finish()
	}
	t.closeDecoder()
	t.isFinished = true
	return s, err
}

// getUnreadBounds returns the part of the tile below both storedEnd and decoderRow.
func (t *tile) getUnreadBounds() image.Rectangle {
	bounds := t.Bounds
	bounds.Min.Y = max(t.decoderRow, t.storedEnd)
	return bounds
}
