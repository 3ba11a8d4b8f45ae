package bmp

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math/bits"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
)

// blockBytes is about how much of a file is read at once.
const blockBytes = 64 << 10

// A rowSource returns the stored bytes of the next row.
type rowSource func() ([]byte, error)

func newRowReader(file *codec.File, h headers, size image.Point, isReversed bool) (samples.RowReader, error) {
	readStoredRow := newRawSource(file, &h, size.Y, isReversed)
	palette, err := readPalette(file, &h)
	switch {
	case h.isRunLengthCoded():
		readStoredRow = newRunLengthSource(file, h)
		h.BitsPerPixel = 8
	case h.BitsPerPixel == 32 && h.Masks == bgrMasks:
		// Most programs store alpha in the fourth byte without declaring it.
		h.Masks[3], err = findUndeclaredAlphaMask(newRawSource(file, &h, size.Y, false), size.Y)
	}
	return func(dst []raster.Pixel) (raster.Span, error) {
		stored, err := readStoredRow()
		if err == nil {
			h.convertRow(dst[:size.X], stored, palette)
		}
		return raster.Span{To: size.X}, err
	}, err
}

func readPalette(file *codec.File, h *headers) (palette *[256]raster.Pixel, err error) {
	if h.BitsPerPixel > 8 {
		return nil, nil
	}
	length, entryBytes := 1<<h.BitsPerPixel, 4
	if h.PaletteLength != 0 {
		length = min(length, int(h.PaletteLength))
	}
	if h.InfoBytes == coreInfoBytes {
		entryBytes = 3
	}
	data, err := samples.ReadSection(file, fileHeaderBytes+int64(h.InfoBytes), int64(length*entryBytes))
	palette = new([256]raster.Pixel)
	getBGRLayout(entryBytes).ConvertRow(palette[:], append(data, make([]byte, 4*len(palette))...))
	return palette, err
}

// findUndeclaredAlphaMask returns 0 if the fourth byte of every pixel is 0.
func findUndeclaredAlphaMask(readStoredRow rowSource, rowCount int) (uint32, error) {
	for range rowCount {
		row, err := readStoredRow()
		if err != nil {
			return 0, err
		}
		for i := 3; i < len(row); i += 4 {
			if row[i] != 0 {
				return raster.Opaque, nil
			}
		}
	}
	return 0, nil
}

func newRawSource(file *codec.File, h *headers, rowCount int, isReversed bool) rowSource {
	rowBytes, start := h.countRowBytes(), int64(h.PixelOffset)
	end, buffer := start+int64(rowCount)*rowBytes, make([]byte, (blockBytes/rowBytes+1)*rowBytes)
	var block []byte
	return func() (row []byte, err error) {
		if len(block) == 0 {
			block = buffer[:min(int64(len(buffer)), end-start)]
			if isReversed {
				end -= int64(len(block))
				err = file.ReadAt(block, end)
			} else {
				err = file.ReadAt(block, start)
				start += int64(len(block))
			}
		}
		if last := int64(len(block)) - rowBytes; isReversed {
			row, block = block[last:], block[:last]
		} else {
			row, block = block[:rowBytes], block[rowBytes:]
		}
		return row, err
	}
}

// newRunLengthSource returns rows with a byte for each index. A pixel that the data skips has index 0.
func newRunLengthSource(file *codec.File, h headers) rowSource {
	const endOfRow, endOfImage, skip = 0, 1, 2
	input := bufio.NewReaderSize(samples.NewSectionReader(file, int64(h.PixelOffset), file.Bytes), blockBytes)
	row, depth := make([]byte, h.Width), int(h.BitsPerPixel)
	var x, skippedRowCount int
	var buffer [256]byte
	var err error
	readBytes := func(count int) []byte {
		if err == nil {
			_, err = io.ReadFull(input, buffer[:count])
		}
		return buffer[:count]
	}
	appendIndexes := func(count int, packed []byte) {
		for i := range min(count, len(row)-x) {
			row[x+i] = packed[i*depth/8%len(packed)] << (i * depth % 8) >> (8 - depth)
		}
		x += count
	}
	return func() ([]byte, error) {
		clear(row)
		for skippedRowCount == 0 && err == nil {
			switch pair := readBytes(2); {
			case x > len(row)+4: // some programs encode the padding of a row
				err = errors.New("a run exceeds its row")
			case pair[0] > 0:
				appendIndexes(int(pair[0]), pair[1:])
			case pair[1] == endOfRow:
				x, skippedRowCount = 0, 1
			case pair[1] == endOfImage:
				skippedRowCount = int(max(h.Height, -h.Height))
			case pair[1] == skip:
				pair = readBytes(2)
				x, skippedRowCount = x+int(pair[0]), int(pair[1])
			default:
				count := int(pair[1])
				appendIndexes(count, readBytes((count*depth+15)/16*2))
			}
		}
		skippedRowCount--
		return row, err
	}
}

var bgrMasks, bgraMasks = [4]uint32{0xff0000, 0xff00, 0xff}, [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000}

func getBGRLayout(stride int) samples.Layout {
	return samples.Layout{Stride: stride, Offsets: [4]int8{2, 1, 0, samples.NoAlpha}}
}

func (h *headers) convertRow(dst []raster.Pixel, stored []byte, palette *[256]raster.Pixel) {
	switch depth := int(h.BitsPerPixel); {
	case depth <= 8:
		for x := range dst {
			dst[x] = palette[stored[x*depth/8]<<(x*depth%8)>>(8-depth)]
		}
	case depth == 24 || depth == 32 && h.Masks == bgrMasks:
		getBGRLayout(depth/8).ConvertRow(dst, stored)
	case depth == 32 && h.Masks == bgraMasks:
		samples.BGRA.ConvertRow(dst, stored)
	default:
		for x := range dst {
			var value [4]byte
			copy(value[:depth/8], stored[x*depth/8:])
			dst[x] = extractChannels(binary.LittleEndian.Uint32(value[:]), &h.Masks)
		}
	}
}

func extractChannels(value uint32, masks *[4]uint32) (pixel raster.Pixel) {
	for channel, mask := range masks {
		if shift := bits.TrailingZeros32(mask); mask != 0 {
			maximum := uint64(mask >> shift)
			pixel |= raster.Pixel((uint64(value&mask>>shift)*255+maximum/2)/maximum) << (8 * channel)
		} else if channel == 3 {
			pixel |= raster.Opaque
		}
	}
	return samples.ClearTransparent(pixel)
}
