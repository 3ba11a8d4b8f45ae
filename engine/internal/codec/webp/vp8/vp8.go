// Package vp8 decodes a VP8 key frame (RFC 6386), which is WebP's lossy bitstream, a row
// of macroblocks at a time. It holds the compressed data, never the image.
package vp8

import (
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"diamondmerge/engine/internal/codec/ycbcr"
	"diamondmerge/engine/internal/raster"
)

// HeaderBytes is the length of the uncompressed start of a frame.
const HeaderBytes = 10

const (
	macroblockSide = 16
	// delayedRowCount is how many rows stay unread until the next macroblocks have been filtered.
	delayedRowCount = 8
	borderColumns   = 8 // on each side of the unfiltered samples
)

// A plane holds one component of the current row of macroblocks.
type plane struct {
	ycbcr.Plane         // filtered, after the delayed rows of the previous macroblocks
	side        int     // of a macroblock
	unfiltered  []uint8 // from which blocks are predicted, after the row above them
	stride      int     // of unfiltered
}

// A Decoder reads one frame from the top down.
type Decoder struct {
	frameHeader
	modes      partition
	partitions []partition // of coefficients
	planes     [3]plane
	columns    []column
	size       image.Point
	rowCount   int // of macroblocks, decoded so far
	y          int
}

// ParseSize returns the size of the frame that starts with header.
func ParseSize(header *[HeaderBytes]byte) (image.Point, error) {
	if header[0]&1 != 0 || string(header[3:6]) != "\x9d\x01\x2a" {
		return image.Point{}, errors.New("its lossy data is not a key frame")
	}
	return image.Pt(int(binary.LittleEndian.Uint16(header[6:])&0x3fff), int(binary.LittleEndian.Uint16(header[8:])&0x3fff)), nil
}

// EstimateBytes returns the heap that a Decoder holds besides the data.
func EstimateBytes(size image.Point) int64 { return int64(72*size.X) + 8<<10 }

// NewDecoder reads all of frame, whose size is that from ParseSize.
func NewDecoder(frame *io.SectionReader, size image.Point) (*Decoder, error) {
	var err error
	remainingBytes := frame.Size()
	readPadded := func(length int64) []byte {
		if remainingBytes -= length; err == nil && remainingBytes < 0 {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return make([]byte, PaddingBytes)
		}
		data := make([]byte, length+PaddingBytes)
		_, err = io.ReadFull(frame, data[:length])
		return data
	}
	readUint24 := func(data []byte) int64 { return int64(binary.LittleEndian.Uint32(data) & 0xffffff) }

	d := &Decoder{size: size, columns: make([]column, (size.X+macroblockSide-1)/macroblockSide)}
	d.modes = newPartition(readPadded(readUint24(readPadded(HeaderBytes)) >> 5))
	d.parse(&d.modes)
	lengths := readPadded(3 * int64(d.partitionCount-1))
	for i := range d.partitionCount - 1 {
		d.partitions = append(d.partitions, newPartition(readPadded(readUint24(lengths[3*i:]))))
	}
	d.partitions = append(d.partitions, newPartition(readPadded(max(remainingBytes, 0))))

	for i := range d.planes {
		factor := min(i+1, 2)
		p := &d.planes[i]
		p.side = macroblockSide / factor
		p.Plane = ycbcr.NewPlane(image.Pt(len(d.columns)*p.side, p.side+delayedRowCount/factor), size, image.Pt(factor, factor))
		p.FirstRow, p.stride = -p.side-delayedRowCount/factor, p.Stride+2*borderColumns
		p.unfiltered = make([]uint8, (1+p.side)*p.stride)
		fillSamples(p.unfiltered[:p.stride], 127)
		fillSamples(p.unfiltered[p.stride:], 129)
	}
	return d, err
}

// ReadRow fills dst, which is as long as a row, with opaque pixels.
func (d *Decoder) ReadRow(dst []raster.Pixel) error {
	if end := d.rowCount * macroblockSide; end < d.size.Y && d.y > end-delayedRowCount {
		if err := d.decodeMacroblockRow(); err != nil {
			return err
		}
	}
	ycbcr.LimitedRange.ConvertRow(dst, d.planes[0].GetRow(d.y), d.planes[1].UpsampleRow(d.y), d.planes[2].UpsampleRow(d.y))
	d.y++
	return nil
}

func (d *Decoder) decodeMacroblockRow() error {
	coefficients := &d.partitions[d.rowCount%len(d.partitions)]
	var left context
	for x := range d.columns {
		d.decodeMacroblock(coefficients, x, &left)
	}
	if min(d.modes.countUnreadBits(), coefficients.countUnreadBits()) < 0 {
		return io.ErrUnexpectedEOF
	}
	if (d.rowCount+1)*macroblockSide >= d.size.Y && (hasSurplusData(d.modes) || slices.ContainsFunc(d.partitions, hasSurplusData)) {
		return errors.New("its lossy data is not valid")
	}
	for i := range d.planes {
		d.planes[i].finishRow()
	}
	for x := range d.columns {
		d.filterMacroblock(x)
	}
	d.rowCount++
	return nil
}

// finishRow moves the macroblocks' samples to where they are filtered, and keeps their last row for prediction.
func (p *plane) finishRow() {
	delayed := copy(p.Samples, p.Samples[p.side*p.Stride:])
	for y := range p.side {
		copy(p.Samples[delayed+y*p.Stride:][:p.Stride], p.unfiltered[(1+y)*p.stride+borderColumns:])
	}
	p.FirstRow += p.side
	copy(p.unfiltered, p.unfiltered[p.side*p.stride:])
	fillSamples(p.unfiltered[borderColumns+p.Stride:p.stride], p.unfiltered[borderColumns+p.Stride-1])
}

func fillSamples(samples []uint8, value uint8) {
	for i := range samples {
		samples[i] = value
	}
}
