package vp8l

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

const (
	lookupBits    = 10
	maxCodeLength = 15
	// longCodeEntry marks the prefix of codes above lookupBits. No symbol is that large.
	longCodeEntry = 0xffff
)

var errInvalidCode = errors.New("a prefix code of its lossless data is not valid")

// A bitReader reads from the least significant bit on. Past the end it reads zeros.
type bitReader struct {
	data          []byte // with PaddingBytes
	position, end uint   // in bits
}

// peekBits returns at least 57 bits from position on.
func peekBits(data []byte, position uint) uint64 {
	return binary.LittleEndian.Uint64(data[position/8:position/8+8]) >> (position % 8)
}

func (r *bitReader) skipBits(count uint) { r.position = min(r.position+count, r.end+1) }

func (r *bitReader) readBits(count int) int {
	value := int(peekBits(r.data, r.position) & (1<<count - 1))
	r.skipBits(uint(count))
	return value
}

// A prefixCode resolves bits to an entry: the code's length in bits 0-3, and its symbol above.
type prefixCode struct {
	mask    uint64 // narrower for short codes, which then touch less of the cache
	entries [1 << lookupBits]uint16

	// For codes above lookupBits, by length. limits are left-aligned in 16 bits.
	limits, offsets [maxCodeLength + 1]int32
	symbols         []uint16
}

func (c *prefixCode) lookUp(input uint64) (entry uint16) {
	entry = c.entries[input&c.mask]
	if entry == longCodeEntry {
		return c.lookUpLong(input)
	}
	return
}

func (c *prefixCode) lookUpLong(input uint64) uint16 {
	code, length := int32(bits.Reverse16(uint16(input))), lookupBits+1
	for code >= c.limits[length] {
		length++
	}
	return c.symbols[c.offsets[length]+code>>(16-length)]<<4 | uint16(length)
}

// build makes the canonical code that has the given length for each symbol.
func (c *prefixCode) build(lengths []uint8) error {
	var counts, nextCodes [maxCodeLength + 1]int32
	var maxLength, lastSymbol int
	for symbol, length := range lengths {
		if counts[length]++; length > 0 {
			maxLength, lastSymbol = max(maxLength, int(length)), symbol
		}
	}
	if int(counts[0]) == len(lengths)-1 {
		c.mask, c.entries[0] = 0, uint16(lastSymbol)<<4 // a single symbol takes no bits
		return nil
	}
	var code, longCount int32
	for length := 1; length <= maxCodeLength; length++ {
		nextCodes[length], c.offsets[length] = code, longCount-code
		c.limits[length], code = (code+counts[length])<<(16-length), (code+counts[length])<<1
		if length > lookupBits {
			longCount += counts[length]
		}
	}
	if code != 1<<16 {
		return errInvalidCode
	}
	c.mask, c.symbols = 1<<min(maxLength, lookupBits)-1, make([]uint16, longCount)
	for symbol, length := range lengths {
		code := nextCodes[length]
		nextCodes[length]++
		switch reversed := uint64(bits.Reverse16(uint16(code << (16 - length)))); {
		case length > lookupBits:
			c.entries[reversed&c.mask], c.symbols[c.offsets[length]+code] = longCodeEntry, uint16(symbol)
		case length > 0:
			for ; reversed <= c.mask; reversed += 1 << length {
				c.entries[reversed] = uint16(symbol)<<4 | uint16(length)
			}
		}
	}
	return nil
}

// readCode reads the description of a code of symbolCount symbols into c.
func (r *bitReader) readCode(c *prefixCode, symbolCount int) error {
	lengths := make([]uint8, symbolCount)
	if isSimple := r.readBits(1) == 1; !isSimple {
		if err := r.readCodeLengths(c, lengths); err != nil {
			return err
		}
		return c.build(lengths)
	}
	count, symbolBits := 1+r.readBits(1), 1+7*r.readBits(1)
	for range count {
		if symbol := r.readBits(symbolBits); symbol < symbolCount {
			lengths[symbol] = 1
		}
		symbolBits = 8
	}
	return c.build(lengths)
}

// readCodeLengths overwrites lengthCode with the code that lengths are stored in.
func (r *bitReader) readCodeLengths(lengthCode *prefixCode, lengths []uint8) error {
	const repeatPrevious = 16 // the two symbols after it repeat 0
	order := [...]uint8{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	var codeLengths [len(order)]uint8
	for _, symbol := range order[:4+r.readBits(4)] {
		codeLengths[symbol] = uint8(r.readBits(3))
	}
	if err := lengthCode.build(codeLengths[:]); err != nil {
		return err
	}
	tokenCount := len(lengths)
	if r.readBits(1) == 1 {
		if tokenCount = 2 + r.readBits(2+2*r.readBits(3)); tokenCount > len(lengths) {
			return errInvalidCode
		}
	}
	for previous := uint8(8); len(lengths) > 0 && tokenCount > 0; tokenCount-- {
		entry := lengthCode.lookUp(peekBits(r.data, r.position))
		r.skipBits(uint(entry & 15))
		length, count := uint8(entry>>4), 1
		switch length {
		case 0:
		case repeatPrevious:
			length, count = previous, 3+r.readBits(2)
		case repeatPrevious + 1:
			length, count = 0, 3+r.readBits(3)
		case repeatPrevious + 2:
			length, count = 0, 11+r.readBits(7)
		default:
			previous = length
		}
		if count > len(lengths) {
			return errInvalidCode
		}
		for i := range count {
			lengths[i] = length
		}
		lengths = lengths[count:]
	}
	return nil
}
