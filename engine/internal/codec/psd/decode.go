package psd

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A channelReader reads one channel of the merged image, row by row.
type channelReader struct {
	input      *bufio.Reader
	rowLengths []uint32 // of the remaining rows; nil if they are not compressed
	row        []byte
}

// A rowDecoder reads the merged image, whose channels follow one another in the file.
type rowDecoder struct {
	*header
	channels []channelReader
	planes   [4][]byte // the current row's red, green, blue and alpha, at 8 bits
}

func newDecoder(ref plan.TileRef) codec.Decoder {
	return samples.NewDecoder(ref, func(file *codec.File) (samples.RowReader, error) {
		h, err := parseHeader(file, raster.MaxSide)
		if err != nil {
			return nil, err
		}
		if h.Size != ref.Size {
			return nil, message.FileChanged.NewForPath(file.Path)
		}
		d := &rowDecoder{header: h}
		return d.readRow, d.openChannels(file)
	})
}

func (d *rowDecoder) openChannels(file *codec.File) error {
	const minBufferBytes = 256 << 10
	d.channels = make([]channelReader, d.countColorChannels())
	if d.HasAlpha {
		d.channels = append(d.channels, channelReader{})
	}
	d.planes[3] = bytes.Repeat([]byte{0xff}, d.Size.X)

	rowBytes, rowCount := d.Size.X*d.Depth/8, int64(d.Size.Y)
	var tableBytes int64 // of one channel's row lengths
	if d.compression == compressionPackBits {
		tableBytes = 2 * d.version * rowCount
	}
	offset := d.dataOffset + d.channelCount*tableBytes
	for i := range d.channels {
		channel, length := &d.channels[i], int64(rowBytes)*rowCount
		if tableBytes > 0 {
			table, err := samples.ReadSection(file, d.dataOffset+int64(i)*tableBytes, tableBytes)
			if err != nil {
				return err
			}
			channel.rowLengths, length = d.parseRowLengths(table)
		}
		section := samples.NewSectionReader(file, offset, length)
		if section.Size() < length {
			return io.ErrUnexpectedEOF
		}
		channel.input, channel.row = bufio.NewReaderSize(section, max(minBufferBytes, 4*rowBytes)), make([]byte, rowBytes)
		offset += length
	}
	return nil
}

func (h *header) parseRowLengths(table []byte) (rowLengths []uint32, total int64) {
	rowLengths = make([]uint32, h.Size.Y)
	for y := range rowLengths {
		if h.version == versionPSB {
			rowLengths[y] = binary.BigEndian.Uint32(table[4*y:])
		} else {
			rowLengths[y] = uint32(binary.BigEndian.Uint16(table[2*y:]))
		}
		total += int64(rowLengths[y])
	}
	return rowLengths, total
}

func (c *channelReader) readRow() error {
	if c.rowLengths == nil {
		_, err := io.ReadFull(c.input, c.row)
		return err
	}
	length := int(c.rowLengths[0])
	if c.rowLengths = c.rowLengths[1:]; length > c.input.Size() {
		return fmt.Errorf("a row of %d bytes has a compressed length of %d", len(c.row), length)
	}
	packed, err := c.input.Peek(length)
	if err == nil {
		_, err = samples.UnpackBits(c.row, packed)
	}
	_, _ = c.input.Discard(len(packed)) // cannot fail for buffered bytes
	return err
}

func (d *rowDecoder) readRow(dst []raster.Pixel) (raster.Span, error) {
	for i := range d.channels {
		channel := &d.channels[i]
		if err := channel.readRow(); err != nil {
			return raster.Span{}, err
		}
		row := channel.row
		if d.Depth == 16 {
			row = samples.ReduceTo8Bits(row, binary.BigEndian)
		}
		switch {
		case d.HasAlpha && i == len(d.channels)-1:
			d.planes[3] = row
		case d.Gray:
			d.planes[0], d.planes[1], d.planes[2] = row, row, row
		default:
			d.planes[i] = row
		}
	}

	alpha := d.planes[3]
	span := raster.Span{From: countLeadingBytes(alpha, 0), To: len(alpha)}
	for span.To-span.From >= 8 && binary.LittleEndian.Uint64(alpha[span.To-8:]) == 0 {
		span.To -= 8
	}
	interleavePlanes(dst[span.From:span.To], d.planes[0][span.From:], d.planes[1][span.From:], d.planes[2][span.From:], alpha[span.From:])
	if d.HasAlpha {
		d.removeMatte(dst, span)
	}
	return span, nil
}

// removeMatte converts the non-opaque pixels in span to straight color. Photoshop and GIMP blend
// the merged image onto white. ImageMagick does not, which shows in a color that is too dark for
// its alpha: from that row on, colors are taken as stored.
func (d *rowDecoder) removeMatte(row []raster.Pixel, span raster.Span) {
	const roundingTolerance = 2
	red, green, blue, alpha := d.planes[0], d.planes[1], d.planes[2], d.planes[3][:span.To]
	forEachNonOpaque := func(visit func(x int)) {
		for x := span.From; x < span.To; x++ {
			if alpha[x] != 0xff {
				visit(x)
			} else {
				x += countLeadingBytes(alpha[x:], 0xff) - 1
			}
		}
	}
	forEachNonOpaque(func(x int) {
		if alpha[x] != 0 && int(min(red[x], green[x], blue[x]))+int(alpha[x]) < samples.WhiteMatte-roundingTolerance {
			d.Matted = false
		}
	})
	forEachNonOpaque(func(x int) {
		if d.Matted || alpha[x] == 0 {
			row[x] = samples.RemoveMatte(row[x], samples.WhiteMatte)
		}
	})
}

// countLeadingBytes returns the length of the run of value at the start of data.
func countLeadingBytes(data []byte, value byte) (count int) {
	for count+8 <= len(data) && binary.LittleEndian.Uint64(data[count:]) == repeatByte(value) {
		count += 8
	}
	for count < len(data) && data[count] == value {
		count++
	}
	return count
}
