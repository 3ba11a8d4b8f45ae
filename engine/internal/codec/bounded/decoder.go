package bounded

import (
	"context"

	"golang.org/x/sync/semaphore"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

const (
	maxResidentBytes = 160 << 20
	maxSpillingBytes = 192 << 20 // also the most that one image may need
)

var (
	// residentBudget covers readers that stay open between rows. Every tile across one
	// output row has one, so waiting for it could deadlock: an image that does not
	// fit is decoded at once, and spilled to disk.
	residentBudget = semaphore.NewWeighted(maxResidentBytes)
	// spillingBudget covers the readers of those images, and blocks until others have ended.
	spillingBudget = semaphore.NewWeighted(maxSpillingBytes)
)

// NewDecoder implements codec.Format.NewDecoder.
func (parseHeader Format) NewDecoder(ref plan.TileRef) codec.Decoder {
	var decoder *samples.Decoder
	decoder = samples.NewDecoder(ref, func(file *codec.File) (samples.RowReader, error) {
		header, err := parseHeader(file)
		if err != nil {
			return nil, err
		}
		byteCount := header.countHeapBytes()
		if header.Orientation.transformSize(header.Size) != ref.Size || byteCount > maxSpillingBytes {
			return nil, message.FileChanged.NewForPath(file.Path)
		}
		if residentBudget.TryAcquire(byteCount) {
			decoder.OnClose = func() { residentBudget.Release(byteCount) }
			return header.openOrientedRows()
		}

		_ = spillingBudget.Acquire(context.Background(), byteCount) // fails only if its context ends
		defer spillingBudget.Release(byteCount)
		readRow, err := header.openOrientedRows()
		if err != nil {
			return nil, err
		}
		spilled := new(spilledRows)
		decoder.OnClose = spilled.release
		return spilled.readRow, spilled.writeRows(readRow, ref.Size)
	})
	return decoder
}
