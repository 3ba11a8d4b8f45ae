// Package deflate compresses rows of pixels as RFC 1951 data, several times as
// fast as a general compressor: matches are whole pixels, and transparent runs
// are never searched.
//
// An Encoder writes segments that end on a byte boundary and refer to no earlier data.
// ZlibHeader, any number of segments and AppendZlibTrailer make one zlib stream.
package deflate

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"diamondmerge/engine/internal/codec/zlib/adler"
	"diamondmerge/engine/internal/raster"
)

//go:generate go run ./asm -out deflate_amd64.s -stubs deflate_amd64.go -pkg deflate

// ZlibHeader opens a zlib stream.
const ZlibHeader = "\x78\x01"

// AppendZlibTrailer appends the end of a zlib stream whose data has the given Adler-32 sum.
func AppendZlibTrailer(dst []byte, sum uint32) []byte {
	return binary.BigEndian.AppendUint32(append(dst, 0b011, 0), sum) // an empty final block
}

const (
	// blockBytes is how much data shares a Huffman code. It stays in the cache
	// between being matched and being written.
	blockBytes = 448 << 10

	// paddingBytes is how far past the end of the data vector code may read or write.
	paddingBytes = 64
)

// A sequence is a range of literals, followed by a match unless length is 0.
type sequence struct {
	start, literals  uint32 // a range of Encoder.data
	length, distance uint32
}

// An Encoder compresses one segment at a time. Its zero value is ready for Start.
type Encoder struct {
	// MatchSinglePixels enables matches of one pixel. They shrink the output when pixels
	// come from a small palette, and enlarge it when they are small residuals.
	MatchSinglePixels bool

	rowBytes  int
	writer    bitWriter
	sum       uint32
	data      []byte // windowBytes of padding, then this block
	sequences []sequence
	matcher   matcher
}

// Start begins a segment that is appended to dst. A pixel is 4 bytes of the stream,
// or its first 3 if channels is 3.
func (e *Encoder) Start(dst []byte, channels int) {
	e.rowBytes = 0
	e.writer, e.sum, e.MatchSinglePixels = bitWriter{out: dst}, adler.Initial, false
	e.matcher = matcher{channels: channels, skipShift: thoroughSkipShift}
	e.data = slices.Grow(e.data[:0], windowBytes+blockBytes+blockBytes/4) // growing in steps would touch each copy
	e.startBlock()
}

// SetRowWidth states the width of a row in pixels, until the next Start. If the row above is
// outside deflate's window, nothing is matched across AddZeros, which is then faster. MatchSinglePixels overrides that.
func (e *Encoder) SetRowWidth(width int) { e.rowBytes = width * e.matcher.channels }

func (e *Encoder) startBlock() {
	e.data, e.sequences, e.matcher.minPosition = e.data[:windowBytes], e.sequences[:0], windowBytes
}

// AddByte adds one byte, such as a PNG row's filter type.
func (e *Encoder) AddByte(b byte) {
	e.reserve(1)
	e.sequences = append(e.sequences, sequence{start: uint32(len(e.data)), literals: 1})
	e.data = append(e.data, b)
	e.sum = adler.Update(e.sum, e.data[len(e.data)-1:])
}

// AddZeros adds n pixels that are 0.
func (e *Encoder) AddZeros(n int) {
	bytes := n * e.matcher.channels
	if bytes == 0 {
		return
	}
	// The zeros are stored only to keep the distances of matches across them right.
	storedBytes := bytes
	if bytes >= windowBytes || e.rowBytes > windowBytes && !e.MatchSinglePixels {
		storedBytes = min(bytes, minMatchBytes)
	}
	e.reserve(storedBytes)
	run := sequence{start: uint32(len(e.data)), literals: 1, length: uint32(bytes - 1), distance: 1}
	if run.length < minMatchBytes {
		run.literals, run.length = uint32(bytes), 0
	}
	e.data, e.sequences = e.data[:len(e.data)+storedBytes], append(e.sequences, run)
	clear(e.data[run.start:])
	if storedBytes < bytes {
		e.matcher.minPosition = len(e.data)
	}
	e.sum = adler.UpdateZeros(e.sum, int64(bytes))
}

// ReservePixels returns a buffer for the next n pixels, to be filled and then passed to
// CommitPixels. Its capacity has eight more pixels, which vector code may overwrite.
func (e *Encoder) ReservePixels(n int) []raster.Pixel {
	e.reserve(4 * n)
	reserved := e.data[len(e.data):cap(e.data)]
	return unsafe.Slice((*raster.Pixel)(unsafe.Pointer(&reserved[0])), len(reserved)/4)[:n] // unaligned, which Go's 64-bit ports allow
}

// reserve makes space for more data, starting a new block if this one is full.
func (e *Encoder) reserve(bytes int) {
	if len(e.data) > windowBytes+blockBytes {
		e.writeBlock()
	}
	e.data = slices.Grow(e.data, bytes+paddingBytes)
}

// CommitPixels adds the first n pixels of the reserved buffer.
func (e *Encoder) CommitPixels(n int) {
	from := len(e.data)
	e.data = e.packPixels(n)
	e.sequences = e.matcher.findMatches(e.sequences, e.data, from, e.MatchSinglePixels)
	e.sum = adler.Update(e.sum, e.data[from:])
}

// packPixels returns e.data extended by n reserved pixels, with channels bytes each.
func (e *Encoder) packPixels(n int) []byte {
	if e.matcher.channels == 3 {
		packRGB(e.data[len(e.data):][:4*n])
	}
	data := e.data[:len(e.data)+n*e.matcher.channels]
	clear(data[len(data):][:paddingBytes]) // hashes read it, so stale bytes would change the output
	return data
}

// EstimateBits estimates the compressed size of n reserved pixels, for comparing filters. It
// overwrites the reserved buffer and adds nothing. Later pixels cannot match earlier ones.
func (e *Encoder) EstimateBits(n int) int {
	data := e.packPixels(n)
	e.matcher.minPosition, e.matcher.skipShift = len(e.data), thoroughSkipShift
	trial := e.matcher.findMatches(e.sequences[len(e.sequences):], data, len(e.data), e.MatchSinglePixels)
	e.matcher.skipShift = thoroughSkipShift

	var counts Histogram
	literals, _ := sumLengths(trial)
	counts.addSample(trial, data, literals)
	return counts.estimateBits()
}

// Finish ends the segment, and returns dst with it and the Adler-32 of its data.
func (e *Encoder) Finish() (dst []byte, sum uint32) {
	e.writeBlock()
	e.writer.writeSyncMarker()
	dst, e.writer.out = e.writer.out, nil
	return dst, e.sum
}

// packRGBGo drops every fourth byte, in place.
func packRGBGo(pixels []byte) {
	for i := range len(pixels) / 4 {
		copy(pixels[3*i:], pixels[4*i:][:3])
	}
}
