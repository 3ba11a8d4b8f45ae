package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

const (
	// lookupBits is the width of the table that resolves most codes with their values in one step.
	lookupBits    = 11
	maxCodeLength = 16

	// maxMCUBytes exceeds maxBlocksPerMCU blocks of 64 codes and values, and the reader's lookahead.
	maxMCUBytes      = 3 << 10
	scanBufferBytes  = 16 << 10
	endOfBlockRun    = 64 // plus the exponent of an end-of-band run
	invalidCodeEntry = endOfBlockRun<<8 | isCompleteFlag
	isCompleteFlag   = 1 << 7
)

var errInvalidScan = errors.New("its compressed data is not valid")

// A huffmanDecoder resolves the next bits of a scan to an entry. A complete entry has the
// bit count of a code and its value in bits 0-4, isCompleteFlag, the run of zeros in
// bits 8-15, and the value in bits 16-31. Any other has only a code's length and its symbol.
type huffmanDecoder struct {
	entries [1 << lookupBits]uint32
	isDC    bool

	// For codes above lookupBits, by length. limits are left-aligned in 16 bits.
	limits, offsets [maxCodeLength + 1]int
	symbols         []byte
}

// newHuffmanDecoder takes a table as a DHT segment has it: 16 counts, then the symbols.
func newHuffmanDecoder(table []byte, isDC bool) (*huffmanDecoder, error) {
	if table == nil {
		return nil, errors.New("a Huffman table is missing")
	}
	h := &huffmanDecoder{isDC: isDC, symbols: table[maxCodeLength:]}
	code, index := 0, 0
	for length := 1; length <= maxCodeLength; length++ {
		count := int(table[length-1])
		if code+count > 1<<length {
			return nil, errors.New("a Huffman table is not valid")
		}
		for i := 0; i < count && length <= lookupBits; i++ {
			h.fillEntries((code+i)<<(lookupBits-length), length, h.symbols[index+i])
		}
		h.offsets[length], h.limits[length] = index-code, (code+count)<<(maxCodeLength-length)
		code, index = (code+count)<<1, index+count
	}
	return h, nil
}

func (h *huffmanDecoder) fillEntries(first, length int, symbol byte) {
	for index := first; index < first+1<<(lookupBits-length); index++ {
		if h.entries[index] = uint32(length) | uint32(symbol)<<8; length+int(symbol&15) <= lookupBits {
			h.entries[index] = h.buildEntry(uint64(index)<<(64-lookupBits), length, symbol)
		}
	}
}

// buildEntry returns the complete entry of the code at the top of bits.
func (h *huffmanDecoder) buildEntry(bits uint64, length int, symbol byte) uint32 {
	run, size := uint32(symbol>>4), int(symbol&15)
	if size == 0 && run != 15 && !h.isDC {
		run += endOfBlockRun
	}
	value := int32(bits << length >> (64 - size))
	if value < 1<<size>>1 {
		value -= 1<<size - 1
	}
	return uint32(value)<<16 | run<<8 | isCompleteFlag | uint32(length+size)
}

// A scanReader reads the bits of one restart interval at a time, without their byte stuffing.
type scanReader struct {
	input   io.Reader
	stuffed []byte // the unread part of storage
	storage [scanBufferBytes]byte
	marker  byte // that ends the interval, once it is reached
	isAtEOF bool

	// data[:end] is unstuffed. Zeros follow it when the interval has ended.
	data          [scanBufferBytes + maxMCUBytes]byte
	position, end int

	bits     uint64 // left-aligned
	bitCount uint

	sawInvalidCode     bool
	maxExtraneousBytes int // nonzero ones that may follow the last MCU of an interval
}

// prepareMCU makes maxMCUBytes readable.
func (r *scanReader) prepareMCU() error {
	if r.marker != 0 || r.isAtEOF {
		return r.checkConsumedBits()
	}
	r.end, r.position = copy(r.data[:], r.data[r.position:r.end]), 0
	for r.end < scanBufferBytes/2 && r.marker == 0 && !r.isAtEOF {
		if err := r.unstuffRun(); err != nil {
			return err
		}
	}
	clear(r.data[r.end:][:maxMCUBytes])
	return nil
}

// unstuffRun copies input up to its next 0xff, or else interprets that byte.
func (r *scanReader) unstuffRun() error {
	if len(r.stuffed) < 2 {
		kept := copy(r.storage[:], r.stuffed)
		n, err := r.input.Read(r.storage[kept:])
		if r.stuffed = r.storage[:kept+n]; n > 0 || !errors.Is(err, io.EOF) {
			return ignoreEOF(err)
		}
		if r.isAtEOF = kept == 0 || r.stuffed[0] == 0xff; r.isAtEOF {
			return nil
		}
	}
	run := r.stuffed[:min(len(r.stuffed), scanBufferBytes-r.end)]
	switch length := bytes.IndexByte(run, 0xff); {
	case length != 0:
		if length > 0 {
			run = run[:length]
		}
		r.end, r.stuffed = r.end+copy(r.data[r.end:], run), r.stuffed[len(run):]
	case r.stuffed[1] == 0:
		r.data[r.end], r.end, r.stuffed = 0xff, r.end+1, r.stuffed[2:]
	case r.stuffed[1] == 0xff: // padding before a marker
		r.stuffed = r.stuffed[1:]
	default:
		r.marker, r.stuffed = r.stuffed[1], r.stuffed[2:]
	}
	return nil
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// checkConsumedBits fails if they held an invalid code, or are more than the interval has.
func (r *scanReader) checkConsumedBits() error {
	switch isOverrun := 8*r.position-int(r.bitCount) > 8*r.end; {
	case isOverrun && r.isAtEOF:
		return io.ErrUnexpectedEOF
	case isOverrun || r.sawInvalidCode:
		return errInvalidScan
	}
	return nil
}

// finishInterval skips to the marker after the last MCU of an interval. JPEG has no checksum,
// so unread data is the usual sign of damage. Zeros before a marker are padding, whereas
// zeros up to the end of the file are what an interrupted download leaves.
func (r *scanReader) finishInterval() error {
	if err := r.checkConsumedBits(); err != nil {
		return err
	}
	unreadCount, zeroCount := 0, 0
	for start := max(r.position-int(r.bitCount/8), 0); ; start = 0 {
		unreadCount, zeroCount = unreadCount+r.end-start, zeroCount+bytes.Count(r.data[start:r.end], []byte{0})
		if r.marker != 0 || r.isAtEOF {
			break
		}
		r.end = 0
		if err := r.unstuffRun(); err != nil {
			return err
		}
	}
	switch {
	case unreadCount-zeroCount > r.maxExtraneousBytes:
		return errInvalidScan
	case r.isAtEOF && zeroCount > 0:
		return io.ErrUnexpectedEOF
	}
	return nil
}

// startInterval skips to the restart marker that has the given index, and past it.
func (r *scanReader) startInterval(index int) error {
	if err := r.finishInterval(); err != nil {
		return err
	}
	if r.isAtEOF {
		return io.ErrUnexpectedEOF
	}
	if int(r.marker) != firstRestart+index%8 {
		return errInvalidScan
	}
	r.marker, r.position, r.end, r.bits, r.bitCount = 0, 0, 0, 0, 0
	return nil
}

// refillBits makes at least 56 bits available.
func (r *scanReader) refillBits() {
	r.bits |= binary.BigEndian.Uint64(r.data[r.position:r.position+8]) >> (r.bitCount & 63)
	r.position, r.bitCount = r.position+int(r.bitCount^63)>>3, r.bitCount|56
}

// readBits reads from 0 to 32 bits.
func (r *scanReader) readBits(count int) (value uint64) {
	r.refillBits()
	value, r.bits, r.bitCount = r.bits>>1>>(^count&63), r.bits<<(count&63), r.bitCount-uint(count)
	return value
}

// readEntry reads a code and its value, and returns their complete entry.
func (r *scanReader) readEntry(h *huffmanDecoder) uint32 {
	r.refillBits()
	entry := h.entries[r.bits>>(64-lookupBits)]
	if entry&isCompleteFlag == 0 {
		entry = r.completeEntry(h, entry)
	}
	r.bits, r.bitCount = r.bits<<(entry&63), r.bitCount-uint(entry&63)
	return entry
}

// completeEntry is the slow path, for the entry that h holds for the next bits.
func (r *scanReader) completeEntry(h *huffmanDecoder, entry uint32) uint32 {
	if entry != 0 {
		return h.buildEntry(r.bits, int(entry&31), byte(entry>>8))
	}
	for length := lookupBits + 1; length <= maxCodeLength; length++ {
		if int(r.bits>>(64-maxCodeLength)) < h.limits[length] {
			return h.buildEntry(r.bits, length, h.symbols[h.offsets[length]+int(r.bits>>(64-length))])
		}
	}
	r.sawInvalidCode = true
	return invalidCodeEntry
}

// readBlockGo sets the nonzero coefficients of a sequential block.
// The DC term is a difference from the previous block's.
func readBlockGo(r *scanReader, block *block, dc, ac *huffmanDecoder) {
	for index, table := uint32(0), dc; index < 64; index, table = index+1, ac {
		entry := r.readEntry(table)
		if index += entry >> 8 & 0xff; index < 64 {
			block[zigzag[index]&63] = int16(entry >> 16)
		}
	}
}
