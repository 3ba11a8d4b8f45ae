// Package bounded adapts a format's row reader to codec.Decoder. It applies the image's
// orientation, and keeps the memory of all open readers within a process-wide budget.
package bounded

import (
	"errors"
	"math"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Format reads the metadata of a file, and none of its pixels.
type Format func(file *codec.File) (Header, error)

// A Header is what a file states about its image. Size is as stored, before Orientation applies.
type Header struct {
	plan.TileRef
	Orientation Orientation
	// OpenRows returns a new reader of the stored rows, from the first.
	OpenRows func() (samples.RowReader, error)
	// ReaderBytes is the heap that one such reader holds.
	ReaderBytes int64
}

func (h *Header) countHeapBytes() int64 { return h.ReaderBytes + h.Orientation.countBandBytes(h.Size) }

// ReadHeader implements codec.Format.ReadHeader.
func (parseHeader Format) ReadHeader(file *codec.File, maxSide int) (plan.TileRef, error) {
	header, err := parseHeader(file)
	switch size := header.Size; {
	case err != nil:
		return plan.TileRef{}, err
	case min(size.X, size.Y) < 1:
		return plan.TileRef{}, errors.New("its width or height is 0")
	case max(size.X, size.Y) > maxSide:
		return plan.TileRef{}, message.ImageTooLarge.NewForPath(file.Path).With("Width", size.X).With("Height", size.Y).With("Limit", maxSide)
	case header.countHeapBytes() > maxSpillingBytes:
		maxMegapixels := int64(size.X) * int64(size.Y) / 1000 * maxSpillingBytes / header.countHeapBytes() / 1000
		return plan.TileRef{}, message.TooLargeToDecode.NewForPath(file.Path).With("Width", size.X).With("Height", size.Y).With("Limit", maxMegapixels)
	}
	header.Size = header.Orientation.transformSize(header.Size)
	return header.TileRef, nil
}

// SetResolution sets Metadata.PixelsPerInch from pixels per unit, unless that is out of range.
func (h *Header) SetResolution(x, y, unitsPerInch float64) {
	resolution := samples.ValidateResolution([2]float64{x * unitsPerInch, y * unitsPerInch})
	for axis, exact := range resolution {
		// Whole pixels per meter turn 300 into 299.9994.
		if math.Abs(math.Round(exact)-exact) <= 0.0254 {
			resolution[axis] = math.Round(exact)
		}
	}
	h.Metadata.PixelsPerInch = resolution
}

// ReadProfile sets Metadata.ICCProfile from a range of file.
func (h *Header) ReadProfile(file *codec.File, offset, length int64) (err error) {
	if length > maxMetadataBytes {
		return message.ProfileTooLarge.NewForPath(file.Path).With("Limit", maxMetadataBytes/1_000_000)
	}
	h.Metadata.ICCProfile, err = samples.ReadSection(file, offset, length)
	return err
}

// maxMetadataBytes is about the most that JPEG's 255 profile segments can hold.
const maxMetadataBytes = 16_000_000
