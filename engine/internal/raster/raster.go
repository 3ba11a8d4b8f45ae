// Package raster is the interface between sources, operations and encoders: an image that is
// read row by row, in bands, by several goroutines at once.
package raster

import (
	"context"
	"image"
	"unsafe"
)

// A Pixel is 8-bit RGBA with straight alpha, red in the low byte, so that in
// memory it reads R, G, B, A. A pixel of alpha 0 is always 0.
type Pixel = uint32

// MaxSide is the longest side of any image, in pixels: the default limit of libpng.
const MaxSide = 1_000_000

// Opaque is the alpha bits of a Pixel.
const Opaque Pixel = 0xff << 24

// Bytes views pixels as R, G, B, A bytes.
func Bytes(pixels []Pixel) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(pixels))), 4*len(pixels))
}

// AddChannels adds the four bytes of a and b, without carries between them.
func AddChannels(a, b uint32) uint32 {
	const highBits = 0x80808080
	return (a&^highBits + b&^highBits) ^ (a^b)&highBits
}

// Span is the columns [From, To) of a row outside which all is transparent.
// It may hold transparent pixels too. The empty span is the zero value.
type Span struct{ From, To int }

// Columns is the span of a rectangle.
func Columns(r image.Rectangle) Span { return Span{r.Min.X, r.Max.X} }

// Len is the number of columns.
func (s Span) Len() int { return s.To - s.From }

// Empty reports whether the span has no columns.
func (s Span) Empty() bool { return s.To <= s.From }

// Union is the smallest span that holds both.
func (s Span) Union(t Span) Span {
	switch {
	case s.Empty():
		return t
	case t.Empty():
		return s
	}
	return Span{min(s.From, t.From), max(s.To, t.To)}
}

// Intersect is the columns in both.
func (s Span) Intersect(t Span) Span {
	if overlap := (Span{max(s.From, t.From), min(s.To, t.To)}); !overlap.Empty() {
		return overlap
	}
	return Span{}
}

// Shift moves the span right by dx.
func (s Span) Shift(dx int) Span { return Span{s.From + dx, s.To + dx} }

// ClearOutside makes the rest of row transparent, for callers that require whole rows.
func (s Span) ClearOutside(row []Pixel) {
	clear(row[:s.From])
	clear(row[s.To:])
}

// FindVisibleSpan is the span from a whole row's first visible pixel to its last.
func FindVisibleSpan(row []Pixel) Span {
	span := Span{0, len(row)}
	for span.To > 0 && row[span.To-1] == 0 {
		span.To--
	}
	for span.From < span.To && row[span.From] == 0 {
		span.From++
	}
	return span
}

// Overlap is how many rows at the end of a band the next band may read again.
const Overlap = 2

// A Source is an image that is read once, from the top down.
type Source interface {
	Size() image.Point

	// Open starts on the rows [top, bottom) and does not block. Bands are opened
	// one at a time and in order: top is at least the last bottom less Overlap.
	// They are then read concurrently.
	Open(ctx context.Context, top, bottom int) Band
}

// A Band is a range of rows, read by one goroutine.
type Band interface {
	// Read puts the next row in dst, which is as long as the image is wide.
	// Only dst[From:To] is set; the rest of dst is undefined.
	Read(dst []Pixel) (Span, error)

	// Close lets the source release the rows, read or not.
	Close()
}
