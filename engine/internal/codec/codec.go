// Package codec defines the interface between the engine and an image format.
// Each format is one subpackage that exports a Format, listed in package registry.
package codec

import (
	"context"
	"errors"
	"image"
	"os"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/raster/strips"
	"diamondmerge/engine/plan"
)

// MaxTileSide is the maximum width and height of a tile, in pixels.
const MaxTileSide = 32768

// A Format describes one file format. The decoding fields are nil for a format
// that is only written, and the encoding fields for one that is only read.
type Format struct {
	Name       string
	Extensions []string // in lower case, with the dot; the default first

	// MatchSignature reports whether a file that starts with prefix has this format.
	MatchSignature func(prefix []byte) bool
	// ReadHeader sets the fields of a TileRef from Size on. It refuses a side above maxSide.
	ReadHeader func(file *File, maxSide int) (plan.TileRef, error)
	// NewDecoder does no I/O.
	NewDecoder func(plan.TileRef) Decoder

	// NewStreamFactory is set if the format can be written incrementally, which --split requires.
	NewStreamFactory func(EncodeOptions) StreamFactory
	// Encode is set otherwise. path is an empty file, or an empty directory if DirectorySuffix is set.
	Encode func(ctx context.Context, pipeline raster.Pipeline, src raster.Source, options EncodeOptions, path string) error

	MaxSide         int    // of a result, in pixels; 0 if raster.MaxSide is the only limit
	Lossy           bool   // takes a Quality, has no alpha, and flattens onto Background itself
	DirectorySuffix string // ends the default name of a result that is a directory

	// EstimateBytes predicts the size of a full-scale result.
	EstimateBytes func(Content) float64
}

// Content is what is known about an image without decoding its tiles.
type Content struct {
	TileBytes         float64 // the total size of the tiles' files
	VisiblePixels     float64
	TransparentPixels float64
	Opaque            bool // flattened onto a background
}

// EncodeOptions is everything that an encoder needs besides the pixels.
type EncodeOptions struct {
	Title      string
	Opaque     bool // no pixel is transparent, so no alpha is written
	Metadata   plan.Metadata
	Quality    int          // from 1 to 100, for a Lossy format
	Background raster.Pixel // for a Lossy format
}

// A StreamFactory starts an encoded image of the given size.
type StreamFactory func(size image.Point) strips.Stream

// A Decoder reads one image from the top down, for one goroutine at a time.
// A defect in the file is a *message.Message, which every later call repeats.
type Decoder interface {
	// Read decodes the next row and stores its visible pixels at the start of dst,
	// which must be as long as the row and may be overwritten entirely. The first
	// and last pixels of the span have nonzero alpha.
	Read(dst []raster.Pixel) (raster.Span, error)

	// ReadGray is Read for a whole row of 16-bit luma, with white at 65535. Alpha is ignored.
	ReadGray(dst []uint16) error

	// Suspend closes the file handle until the next Read.
	Suspend()

	// Finish stops before the last row, and verifies the rows read so far.
	Finish() error

	// Close releases the file and the buffers. It is idempotent.
	Close()
}

// WriteFile opens the existing file at path, passes it to write, and closes it.
func WriteFile(path string, write func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// VerifyRows decodes an image of the given size to detect defects, and closes decoder.
// It returns nil early if ctx ends.
func VerifyRows(ctx context.Context, decoder Decoder, size image.Point) error {
	defer decoder.Close()
	row := make([]raster.Pixel, size.X)
	for y := 0; y < size.Y && ctx.Err() == nil; y++ {
		if _, err := decoder.Read(row); err != nil {
			return err
		}
	}
	return nil
}

// GetMinEncodedBytes is a lower bound on the size of a result in any format: three
// bytes per pixel at deflate's maximum ratio of 258 bytes in two bits.
func GetMinEncodedBytes(size image.Point) int64 {
	const maxDeflateRatio = 1032
	return 3 * int64(size.X) * int64(size.Y) / maxDeflateRatio
}
