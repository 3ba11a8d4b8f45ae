package tiff

import (
	"encoding/binary"
	"errors"
	"fmt"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
)

// The tags that the decoder reads, as TIFF 6.0 and its supplements number them.
const (
	tagImageWidth      = 256
	tagImageLength     = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagXResolution     = 282
	tagYResolution     = 283
	tagPlanarConfig    = 284
	tagResolutionUnit  = 296
	tagPredictor       = 317
	tagColorMap        = 320
	tagTileWidth       = 322
	tagTileLength      = 323
	tagTileOffsets     = 324
	tagTileByteCounts  = 325
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagJPEGTables      = 347
	tagICCProfile      = 34675
)

// maxFieldBytes bounds one field that is read: the offsets of 16 million strips or tiles.
const maxFieldBytes = 128 << 20

// fieldTypes maps a type code to the size of its integers and their number per value.
var fieldTypes = map[int64]struct{ integerBytes, integerCount int64 }{
	1: {1, 1}, 3: {2, 1}, 4: {4, 1}, 5: {4, 2}, 7: {1, 1}, 16: {8, 1},
}

// A fieldReader reads the fields of a file's first image file directory on demand.
// It keeps the first error, after which every field reads as absent.
type fieldReader struct {
	file        *codec.File
	order       binary.ByteOrder
	offsetBytes int64            // 4, or 8 in a BigTIFF
	entries     map[int64][]byte // by tag: type, count, and the value or its offset
	err         error
}

func newFieldReader(file *codec.File) *fieldReader {
	const bigTIFFVersion = 43
	r := &fieldReader{file: file, order: binary.BigEndian, offsetBytes: 4, entries: map[int64][]byte{}}
	if string(r.readSection(0, 2)) == "II" {
		r.order = binary.LittleEndian
	}
	countBytes := int64(2)
	if r.parseInteger(r.readSection(2, 2)) == bigTIFFVersion {
		r.offsetBytes, countBytes = 8, 8
	}
	offset := r.parseInteger(r.readSection(r.offsetBytes, r.offsetBytes))
	entryCount, entryBytes := r.parseInteger(r.readSection(offset, countBytes)), 4+2*r.offsetBytes
	for table := r.readSection(offset+countBytes, min(max(entryCount, 0), 1<<16)*entryBytes); len(table) > 0; table = table[entryBytes:] {
		r.entries[r.parseInteger(table[:2])] = table[2:entryBytes]
		// No field has type 0. A default in place of the lost field would give wrong pixels.
		if r.parseInteger(table[2:4]) == 0 {
			r.err = errors.New("a TIFF field has no type")
		}
	}
	return r
}

func (r *fieldReader) readSection(offset, length int64) (data []byte) {
	if r.err == nil {
		data, r.err = samples.ReadSection(r.file, offset, length)
	}
	return data
}

// parseInteger decodes an unsigned integer of up to 8 bytes.
func (r *fieldReader) parseInteger(data []byte) (value int64) {
	for i, b := range data {
		if r.order == binary.LittleEndian {
			value |= int64(b) << (8 * i)
		} else {
			value = value<<8 | int64(b)
		}
	}
	return value
}

// readBytes returns a field's data and the size of its integers, or nil if it is absent.
func (r *fieldReader) readBytes(tag int64) (data []byte, integerBytes int64) {
	entry := r.entries[tag]
	if entry == nil || r.err != nil {
		return nil, 1
	}
	fieldType, known := fieldTypes[r.parseInteger(entry[:2])]
	if !known {
		return nil, 1
	}
	count, value := r.parseInteger(entry[2:][:r.offsetBytes]), entry[2+r.offsetBytes:]
	length := count * fieldType.integerBytes * fieldType.integerCount
	switch {
	case count < 0 || count > maxFieldBytes || length > maxFieldBytes:
		r.err = fmt.Errorf("TIFF tag %d has %d values, over the limit of %d bytes", tag, count, maxFieldBytes)
		return nil, 1
	case length <= r.offsetBytes:
		return value[:length], fieldType.integerBytes
	}
	return r.readSection(r.parseInteger(value), length), fieldType.integerBytes
}

// readIntegers returns a field's values. A rational is two integers.
func (r *fieldReader) readIntegers(tag int64) []int64 {
	data, integerBytes := r.readBytes(tag)
	values := make([]int64, int64(len(data))/integerBytes)
	for i := range values {
		values[i] = r.parseInteger(data[int64(i)*integerBytes:][:integerBytes])
	}
	return values
}

// readInteger returns a field's first value, or defaultValue if it is absent.
func (r *fieldReader) readInteger(tag int64, defaultValue int) int {
	if values := r.readIntegers(tag); len(values) > 0 {
		return int(values[0])
	}
	return defaultValue
}
