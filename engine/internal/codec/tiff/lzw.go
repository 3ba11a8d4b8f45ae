package tiff

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"
)

const (
	lzwClearCode, lzwEndCode = 256, 257
	lzwMaxCodeBits           = 12
	lzwCodeCount             = 1 << lzwMaxCodeBits
	// maxLZWHistoryBytes exceeds the output of the codes between two clear codes, each a byte longer than the last.
	maxLZWHistoryBytes = lzwCodeCount * lzwCodeCount / 2
	lzwCopyBytes       = 16
)

var errInvalidLZW = errors.New("its LZW data is not valid")

// An lzwString is a range of an lzwDecompressor's history.
type lzwString struct{ offset, length uint32 }

// An lzwDecompressor copies each string from its earlier output. x/image follows a
// chain of prefixes for each byte, which takes three times as long.
type lzwDecompressor struct {
	noChecksum
	table    [lzwCodeCount + 1]lzwString // the extra entry is written once the table is full
	nextCode uint

	segment               io.Reader
	input                 [inputBufferBytes + 4]byte
	bitPosition, bitCount uint

	history  []byte // each byte value, then the output since the last clear code
	rowStart int    // in history
}

func newLZWDecompressor(*header) decompressor {
	d := new(lzwDecompressor)
	for code := range uint32(lzwClearCode) {
		d.table[code], d.history = lzwString{code, 1}, append(d.history, byte(code))
	}
	return d
}

func (d *lzwDecompressor) start(segment *io.SectionReader) error {
	d.segment, d.bitPosition, d.bitCount, d.rowStart = segment, 0, 0, len(d.history)
	d.clearTable()
	return nil
}

// clearTable also drops the history before the current row.
func (d *lzwDecompressor) clearTable() {
	d.history = slices.Delete(d.history, lzwClearCode, d.rowStart)
	d.nextCode, d.rowStart = lzwEndCode+1, lzwClearCode
}

func (d *lzwDecompressor) readRow(dst []byte) error {
	for len(d.history) < d.rowStart+len(dst) {
		codeBits := uint(min(bits.Len(d.nextCode), lzwMaxCodeBits)) // TIFF widens codes one code early
		if d.bitPosition+codeBits > d.bitCount {
			kept := copy(d.input[:], d.input[d.bitPosition/8:d.bitCount/8])
			n, err := io.ReadAtLeast(d.segment, d.input[kept:inputBufferBytes], 1)
			if err != nil {
				return err
			}
			d.bitPosition, d.bitCount = d.bitPosition%8, 8*uint(kept+n)
			continue
		}
		codeCount := (d.bitCount - d.bitPosition) / codeBits
		if d.nextCode < lzwCodeCount {
			codeCount = min(codeCount, 1<<codeBits-d.nextCode)
		} else if codeCount = 1; d.rowStart > maxLZWHistoryBytes {
			return errInvalidLZW
		}
		d.history = slices.Grow(d.history, len(dst)+lzwCodeCount+lzwCopyBytes)
		switch code := d.decodeCodes(codeCount, codeBits, d.rowStart+len(dst)); code {
		case lzwClearCode:
			d.clearTable()
		case lzwEndCode:
			return errInvalidLZW
		}
	}
	d.rowStart += copy(dst, d.history[d.rowStart:])
	return nil
}

// decodeCodes decodes up to codeCount codes, until history has minLength bytes. It returns
// lzwClearCode after that code, lzwEndCode after that or an undefined code, and otherwise 0.
func (d *lzwDecompressor) decodeCodes(codeCount, codeBits uint, minLength int) (stopCode uint) {
	nextCode, position, length := d.nextCode, d.bitPosition, uint(len(d.history))
	history, endCode := d.history[:cap(d.history)], nextCode+codeCount
	for ; nextCode < endCode && length < uint(minLength); nextCode++ {
		code := uint(binary.BigEndian.Uint32(d.input[position/8%inputBufferBytes:])<<(position%8)>>(-codeBits%32)) % lzwCodeCount
		if position += codeBits; code-lzwClearCode <= 1 || code >= nextCode {
			stopCode = min(code, lzwEndCode)
			break
		}
		// A string is defined before its last byte is known: that is the first byte of the next one.
		source, count := uint(d.table[code].offset), uint(d.table[code].length)
		d.table[nextCode] = lzwString{uint32(length), uint32(count + 1)}
		if count <= lzwCopyBytes && source+count <= length {
			*(*[lzwCopyBytes]byte)(history[length : length+lzwCopyBytes]) = [lzwCopyBytes]byte(history[source : source+lzwCopyBytes])
		} else {
			copy(history[length:], history[source:source+count-1])
			history[length+count-1] = history[source+count-1]
		}
		length += count
	}
	d.nextCode, d.bitPosition, d.history = min(nextCode, lzwCodeCount), position, history[:length]
	return stopCode
}
