package deflate

import (
	"math"
	"math/bits"
)

// The alphabets and limits of RFC 1951.
const (
	endOfBlock      = 256
	literalSymbols  = 286 // bytes, the end of a block, and match lengths
	distanceSymbols = 30
	minMatchBytes   = 3
	maxMatchBytes   = 258
	windowBytes     = 32 << 10

	// SymbolCount is the literal and length alphabet followed by the distance alphabet.
	SymbolCount = literalSymbols + distanceSymbols

	// maxCodeBits is one less than deflate allows, so that a pixel's four codewords
	// and seven pending bits fit in 64.
	maxCodeBits = 14
)

// A Histogram counts each symbol of a block, except for the end of block.
type Histogram [SymbolCount]uint32

// Code is the Huffman code of a block.
type Code [SymbolCount]Codeword

// getLengthSymbol splits a match length in bytes into its symbol and extra bits.
func getLengthSymbol(length uint32) (symbol uint32, extra Codeword) {
	if length == maxMatchBytes {
		return literalSymbols - 1, 0
	}
	symbol, extra = splitValue(length-minMatchBytes, 2)
	return endOfBlock + 1 + symbol, extra
}

// getDistanceSymbol does the same for a distance.
func getDistanceSymbol(distance uint32) (symbol uint32, extra Codeword) {
	symbol, extra = splitValue(distance-1, 1)
	return literalSymbols + symbol, extra
}

// splitValue is deflate's floating-point format: symbol holds the exponent and the first
// mantissa bits of n, and extra holds the other bits.
func splitValue(n uint32, mantissa int) (symbol uint32, extra Codeword) {
	extraBitCount := uint32(bits.Len32(n >> (mantissa + 1)))
	return extraBitCount<<mantissa + n>>extraBitCount, Codeword(n&(1<<extraBitCount-1))<<8 | Codeword(extraBitCount)
}

// Build makes c the optimal length-limited code for counts.
func (c *Code) Build(counts *Histogram) {
	literals := [literalSymbols]uint32(counts[:literalSymbols])
	literals[endOfBlock] = 1
	assignCodewords(c[:literalSymbols], literals[:], maxCodeBits)
	assignCodewords(c[literalSymbols:], counts[literalSymbols:], maxCodeBits)
}

// countExtraBits returns the number of extra bits that follow symbol.
func countExtraBits(symbol int) int {
	switch {
	case symbol >= literalSymbols:
		return max((symbol-literalSymbols)/2-1, 0)
	case symbol > endOfBlock && symbol < literalSymbols-1:
		return max((symbol-endOfBlock-1)/4-1, 0)
	}
	return 0
}

// CountBits returns the size of the counted symbols under c, with their extra bits.
func (c *Code) CountBits(counts *Histogram) (total int) {
	for symbol, count := range counts {
		total += int(count) * (int(c[symbol].length()) + countExtraBits(symbol))
	}
	return total
}

// estimateBits approximates CountBits under the optimal code by the entropy, which is quicker than building it.
func (c *Histogram) estimateBits() (bitCount int) {
	for _, alphabet := range [...][]uint32{c[:literalSymbols], c[literalSymbols:]} {
		var total uint32
		for _, count := range alphabet {
			total += count
		}
		logTotal := approximateLog2(total)
		for _, count := range alphabet {
			bitCount += int(count) * max(logTotal-approximateLog2(count), 1<<logFractionBits)
		}
	}
	bitCount >>= logFractionBits
	for symbol := endOfBlock; symbol < SymbolCount; symbol++ {
		bitCount += int(c[symbol]) * countExtraBits(symbol)
	}
	return bitCount
}

const logFractionBits = 23 // those of a float32

// approximateLog2 returns 127 plus the logarithm of a positive x in fixed point, within 0.01.
// The bits of a float interpolate it linearly, and a parabola corrects them.
func approximateLog2(x uint32) int {
	const one = 1 << logFractionBits
	linear := int(math.Float32bits(float32(x)))
	fraction := linear % one
	return linear + fraction*(one-fraction)*355>>(logFractionBits+10)
}

// BuildFraming returns the bytes around the symbols of a single-block segment, for an
// encoder that writes only the symbols. They start at bit start of head and take symbolBits.
// tail ends the segment as Encoder.Finish does. The bits of the symbols are 0 in both.
func (c *Code) BuildFraming(symbolBits int) (head []byte, start int, tail []byte) {
	var w bitWriter
	c.writeHeader(&w)
	start = 8*len(w.out) + int(w.count)
	w.alignToByte()
	head, w = w.out, bitWriter{count: uint(start+symbolBits) % 8}
	w.writeCodeword(c[endOfBlock])
	w.writeSyncMarker()
	return head, start, w.out
}

// writeHeader starts a block that uses c and is not the last.
func (c *Code) writeHeader(w *bitWriter) {
	const repeat, shortZeroRun, longZeroRun = 16, 17, 18
	type step struct {
		symbol uint
		extra  Codeword
	}
	var storage [SymbolCount]step
	steps := storage[:0]
	for i := 0; i < SymbolCount; {
		length, run := c[i].length(), 1
		for i+run < SymbolCount && c[i+run].length() == length && run < 138 {
			run++
		}
		switch {
		case length == 0 && run >= 11:
			steps = append(steps, step{longZeroRun, Codeword(run-11)<<8 | 7})
		case length == 0 && run >= 3:
			steps = append(steps, step{shortZeroRun, Codeword(run-3)<<8 | 3})
		case i > 0 && c[i-1].length() == length && run >= 3:
			run = min(run, 6)
			steps = append(steps, step{repeat, Codeword(run-3)<<8 | 2})
		default:
			run = 1
			steps = append(steps, step{length, 0})
		}
		i += run
	}

	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var counts [len(order)]uint32
	var words [len(order)]Codeword
	for _, s := range steps {
		counts[s.symbol]++
	}
	assignCodewords(words[:], counts[:], 7)

	w.write(0b100, 3) // not final, dynamic codes
	w.write(literalSymbols-257, 5)
	w.write(distanceSymbols-1, 5)
	w.write(uint64(len(order)-4), 4)
	for _, symbol := range order {
		w.write(uint64(words[symbol].length()), 3)
	}
	for _, s := range steps {
		w.writeCodeword(words[s.symbol])
		w.writeCodeword(s.extra)
	}
}
