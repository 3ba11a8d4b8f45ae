package tiff

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"diamondmerge/engine/internal/codec/jpeg"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/codec/zlib/adler"
	"diamondmerge/engine/internal/codec/zlib/inflate"
	"diamondmerge/engine/internal/raster"
)

// Values of Compression.
const (
	compressionNone       = 1
	compressionLZW        = 5
	compressionJPEG       = 7
	compressionDeflate    = 8
	compressionPackBits   = 32773
	compressionOldDeflate = 32946
)

// predictedCompressions are those to which the Predictor field applies.
var predictedCompressions = []int{compressionLZW, compressionDeflate, compressionOldDeflate}

// A decompressor decodes one segment at a time, row by row.
type decompressor interface {
	start(segment *io.SectionReader) error
	readRow(dst []byte) error
	// finish verifies the segment's checksum, if it has one, after the last row that is read.
	finish() error
}

var decompressors = map[int]func(*header) decompressor{
	compressionNone:       func(*header) decompressor { return new(rawDecompressor) },
	compressionLZW:        newLZWDecompressor,
	compressionJPEG:       func(h *header) decompressor { return &jpegDecompressor{header: h} },
	compressionDeflate:    newZlibDecompressor,
	compressionOldDeflate: newZlibDecompressor,
	compressionPackBits: func(h *header) decompressor {
		return &packBitsDecompressor{input: bufio.NewReaderSize(nil, 4*h.countSegmentRowBytes()+inputBufferBytes)}
	},
}

const inputBufferBytes = 16 << 10

type noChecksum struct{}

func (noChecksum) finish() error { return nil }

type rawDecompressor struct {
	noChecksum
	input bufio.Reader
}

func (d *rawDecompressor) start(segment *io.SectionReader) error {
	d.input.Reset(segment)
	return nil
}

func (d *rawDecompressor) readRow(dst []byte) error {
	_, err := io.ReadFull(&d.input, dst)
	return err
}

type packBitsDecompressor struct {
	noChecksum
	input *bufio.Reader
}

func (d *packBitsDecompressor) start(segment *io.SectionReader) error {
	d.input.Reset(segment)
	return nil
}

func (d *packBitsDecompressor) readRow(dst []byte) error {
	packed, err := d.input.Peek(2 * len(dst)) // the worst case: a header for each byte
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	consumed, err := samples.UnpackBits(dst, packed)
	_, _ = d.input.Discard(consumed) // cannot fail for buffered bytes
	return err
}

// A zlibDecompressor uses the engine's inflater, which is tuned for runs of transparent pixels.
type zlibDecompressor struct {
	inflater      inflate.Reader
	rowBytes      int
	maxRowCount   int
	remainingRows int
	checksum      uint32
}

func newZlibDecompressor(h *header) decompressor {
	return &zlibDecompressor{rowBytes: h.countSegmentRowBytes(), maxRowCount: h.segmentSize.Y}
}

func (d *zlibDecompressor) start(segment *io.SectionReader) error {
	d.inflater.Reset(segment, d.rowBytes)
	d.checksum, d.remainingRows = adler.Initial, d.maxRowCount
	_, err := d.inflater.ReadUncompressed(2) // the zlib header
	return err
}

func (d *zlibDecompressor) readRow(dst []byte) error {
	row, err := d.inflater.Next(d.rowBytes)
	d.checksum = adler.Update(d.checksum, row)
	d.remainingRows--
	copy(dst, row)
	return err
}

// finish skips the rows that pad a tile below the image.
func (d *zlibDecompressor) finish() (err error) {
	for err == nil && d.remainingRows >= 0 {
		err = d.readRow(nil)
	}
	if !errors.Is(err, io.EOF) {
		return err // nil for surplus data, which libtiff tolerates too
	}
	trailer, err := d.inflater.ReadUncompressed(4)
	if err == nil && binary.BigEndian.Uint32(trailer) != d.checksum {
		return fmt.Errorf("the Adler-32 of a TIFF segment is %08x, expected %x", d.checksum, trailer)
	}
	return err
}

// A jpegDecompressor returns gray or RGB samples, also for YCbCr data.
type jpegDecompressor struct {
	noChecksum
	header        *header
	readPixels    samples.RowReader
	pixels        []raster.Pixel
	remainingRows int
}

func (d *jpegDecompressor) start(segment *io.SectionReader) error {
	const markerBytes = 2
	var input io.Reader = segment
	if tables, _ := d.header.readBytes(tagJPEGTables); len(tables) > markerBytes { // joined without EOI and SOI
		input = io.MultiReader(bytes.NewReader(tables[:len(tables)-markerBytes]), io.NewSectionReader(segment, markerBytes, segment.Size()))
	}
	size, readPixels, err := jpeg.OpenEmbedded(input, segment.Size(), d.header.segmentSize, d.header.photometric == photometricRGB)
	if d.readPixels, d.remainingRows = readPixels, size.Y; d.pixels == nil {
		d.pixels = make([]raster.Pixel, d.header.segmentSize.X)
	}
	return err
}

func (d *jpegDecompressor) readRow(dst []byte) error {
	if d.remainingRows--; d.remainingRows < 0 {
		return io.ErrUnexpectedEOF
	}
	_, err := d.readPixels(d.pixels)
	sampleCount := d.header.samplesPerPixel
	for x, pixel := range d.pixels {
		for i := range sampleCount {
			dst[x*sampleCount+i] = byte(pixel >> (8 * i))
		}
	}
	return err
}
