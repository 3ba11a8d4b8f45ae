// Package vp8l decodes WebP's lossless bitstream (RFC 9649) a row at a time. It holds the
// compressed data and a window of a megapixel, never a larger image. A pixel is 0xAARRGGBB.
package vp8l

import (
	"image"
	"io"
	"slices"

	"diamondmerge/engine/internal/raster"
)

// PaddingBytes is the number of zeros that must follow the data.
const PaddingBytes = 24

// maxUnreadBytes may follow the last pixel. The format has no checksum, so more is the only sign of most damage.
const maxUnreadBytes = 8

// A Decoder reads one image from the top down.
type Decoder struct {
	entropy    *entropyDecoder
	transforms []inverseTransform // in the order of the stream
}

// An inverseTransform changes row y in place.
type inverseTransform func(row []uint32, y int)

// EstimateBytes returns the heap that a Decoder of a typical image holds besides the data.
func EstimateBytes(size image.Point) int64 {
	const pixelsPerAuxiliaryByte = 2 // block maps and prefix codes
	return int64(4*countWindowPixels(size)+size.X*size.Y/pixelsPerAuxiliaryByte) + 32<<10
}

// NewDecoder takes the bitstream from its first transform on, followed by PaddingBytes.
func NewDecoder(data []byte, size image.Point) (_ *Decoder, err error) {
	const predictorType, crossColorType, subtractGreenType, paletteType = 0, 1, 2, 3
	d, r := new(Decoder), &bitReader{data: data, end: 8 * uint(len(data)-PaddingBytes)}
	var isUsed [4]bool
	for err == nil && r.readBits(1) == 1 {
		var transform inverseTransform
		var blocks blockMap
		transformType, width := r.readBits(2), size.X
		if isUsed[transformType] {
			return nil, errInvalidData
		}
		switch isUsed[transformType] = true; transformType {
		case predictorType:
			blocks, err = r.readBlockMap(size)
			transform = newPredictor(blocks, width)
		case crossColorType:
			blocks, err = r.readBlockMap(size)
			transform = blocks.addCrossColor
		case subtractGreenType:
			transform = addGreen
		case paletteType:
			transform, size.X, err = r.readPalette(width)
		}
		d.transforms = append(d.transforms, func(row []uint32, y int) { transform(row[:width], y) })
	}
	if err == nil {
		d.entropy, err = newEntropyDecoder(r, size, true)
	}
	if r.position > r.end {
		return nil, io.ErrUnexpectedEOF
	}
	return d, err
}

// ReadRow fills dst, which is as long as a row.
func (d *Decoder) ReadRow(dst []uint32) error {
	y := d.entropy.y
	if err := d.entropy.readRow(dst[:d.entropy.size.X]); err != nil {
		return err
	}
	if d.entropy.y == d.entropy.size.Y && d.entropy.end-d.entropy.position > 8*maxUnreadBytes {
		return errInvalidData
	}
	for _, transform := range slices.Backward(d.transforms) {
		transform(dst, y)
	}
	return nil
}

// readPalette also returns the stored width: up to eight indexes share the green of one pixel.
func (r *bitReader) readPalette(width int) (_ inverseTransform, storedWidth int, err error) {
	deltas, err := r.readImage(image.Pt(r.readBits(8)+1, 1))
	var palette [256]uint32
	var color uint32
	for i, delta := range deltas {
		color = raster.AddChannels(color, delta)
		palette[i] = color
	}
	indexBits, shift := uint(8), uint(0)
	for indexBits > 1 && len(deltas) <= 1<<(indexBits/2) {
		indexBits, shift = indexBits/2, shift+1
	}
	indexMask := uint8(1<<indexBits - 1)
	return func(row []uint32, _ int) {
		for x := len(row) - 1; x >= 0; x-- {
			row[x] = palette[uint8(row[x>>(shift&3)]>>(8+uint(x)*indexBits%8))&indexMask]
		}
	}, (width-1)>>shift + 1, err
}

func addGreen(row []uint32, _ int) {
	for x, pixel := range row {
		row[x] = pixel&0xff00ff00 | (pixel&0xff00ff+pixel>>8&0xff*0x10001)&0xff00ff
	}
}

func (m blockMap) addCrossColor(row []uint32, y int) {
	for _, factors := range m.getRow(y)[:m.stride] {
		block := row[:min(len(row), 1<<m.shift)]
		if row = row[len(block):]; factors<<8 == 0 {
			continue
		}
		greenToRed, greenToBlue, redToBlue := int32(int8(factors)), int32(int8(factors>>8)), int32(int8(factors>>16))
		for x, pixel := range block {
			green := int32(int8(pixel >> 8))
			red := uint8(pixel>>16) + uint8(green*greenToRed>>5)
			blue := uint8(pixel) + uint8(green*greenToBlue>>5+int32(int8(red))*redToBlue>>5)
			block[x] = pixel&0xff00ff00 | uint32(red)<<16 | uint32(blue)
		}
	}
}
