package inflate

import (
	"math/bits"
	"slices"
	"sync"

	"diamondmerge/engine/internal/codec/zlib/inflate/entry"
)

// The entry for each symbol of an alphabet (RFC 1951, 3.2.5 and 3.2.7), before
// the length of its code is added.
var (
	literalAlphabet = slices.Concat(buildLiteralEntries(), []uint32{entry.EndOfBlock}, buildNumberEntries(28, 3, 4),
		[]uint32{258 << entry.BaseShift, entry.Invalid, entry.Invalid})
	distanceAlphabet   = append(buildNumberEntries(30, 1, 2), entry.Invalid, entry.Invalid)
	codeLengthAlphabet = buildNumberEntries(19, 0, 19)
)

func buildLiteralEntries() []uint32 {
	entries := make([]uint32, 256)
	for b := range entries {
		entries[b] = uint32(b)<<entry.BaseShift | entry.Literal
	}
	return entries
}

// buildNumberEntries covers the numbers from base up with n symbols. After the
// first two groups of symbols, each group takes one more extra bit.
func buildNumberEntries(n int, base uint32, group int) []uint32 {
	entries := make([]uint32, n)
	for symbol := range entries {
		extra := uint32(max(0, symbol/group-1))
		entries[symbol] = base<<entry.BaseShift | extra
		base += 1 << extra
	}
	return entries
}

// A codeword is a string of input bits, first bit lowest, and its decoded value.
type codeword struct{ bits, value uint32 }

// A code is a Huffman code. The values of its words are from its alphabet.
type code struct {
	words [288]codeword          // by length, then by symbol
	ends  [entry.MaxCode + 1]int // where those of each length end
}

// getWordsOfLength returns the words of n bits, where n is at least 1.
func (c *code) getWordsOfLength(n int) []codeword { return c.words[c.ends[n-1]:c.ends[n]] }

// assignCodewords gives each symbol a word of its length, and reports whether they make a code.
func (c *code) assignCodewords(alphabet []uint32, lengths []uint8) bool {
	var counts, starts [entry.MaxCode + 1]int
	var ranks [len(c.words)]int // of each symbol among those of its length
	for symbol, n := range lengths {
		ranks[symbol] = counts[n&entry.MaxCode]
		counts[n&entry.MaxCode]++
	}
	used, kraftSum := 0, 0
	for n := 1; n <= entry.MaxCode; n++ {
		starts[n], used, kraftSum = used, used+counts[n], 2*kraftSum+counts[n]
		c.ends[n] = used
	}
	// As in zlib, only an empty code or a lone one-bit code may be incomplete.
	if kraftSum != 1<<entry.MaxCode && (used > 1 || used != counts[1]) {
		return false
	}
	starts[0] = used // unused symbols go last, which saves a branch
	for symbol, n := range lengths {
		c.words[starts[n&entry.MaxCode]+ranks[symbol]].value = alphabet[symbol]
	}
	var first uint16 // the next word, first bit highest
	for n := 1; n <= entry.MaxCode; n++ {
		words := c.getWordsOfLength(n)
		for i := range words {
			words[i].bits = uint32(bits.Reverse16(first))
			first += 1 << 15 >> (n - 1)
		}
	}
	return true
}

// fillTable makes the table that decodes one symbol from an index of width bits.
func (c *code) fillTable(table []uint32, width int) {
	const perBit = 1<<entry.CodeShift | 1 // what each bit of a word adds to its entry

	// A table of n bits is two copies of the table of n-1, with the words of n bits put in.
	table[0] = entry.Invalid
	for n := 1; n <= width; n++ {
		copy(table[1<<(n-1):], table[:1<<(n-1)])
		for _, w := range c.getWordsOfLength(n) {
			table[w.bits] = w.value + uint32(n)*perBit
		}
	}

	size, nextSubtable := uint32(1)<<(entry.MaxCode-width), uint32(1)<<width
	for n := width + 1; n <= entry.MaxCode; n++ {
		for _, w := range c.getWordsOfLength(n) {
			link := &table[w.bits&(1<<width-1)]
			if *link == entry.Invalid {
				*link = nextSubtable<<entry.BaseShift | entry.Link | uint32(width)
				nextSubtable += size
			}
			subtable := table[*link>>entry.BaseShift:][:size]
			for i := w.bits >> width; i < size; i += 1 << (n - width) {
				subtable[i] = w.value + uint32(n-width)*perBit
			}
		}
	}
}

var builderPool = sync.Pool{New: func() any { return new(tableBuilder) }}

// buildTables fills t from the lengths of a block's two codes, and reports whether they are valid.
func buildTables(t *entry.Tables, literalLengths, distanceLengths []uint8) bool {
	b := builderPool.Get().(*tableBuilder)
	defer builderPool.Put(b)
	literals, distances := &b.literals, &b.distances
	if !literals.assignCodewords(literalAlphabet, literalLengths) || !distances.assignCodewords(distanceAlphabet, distanceLengths) {
		return false
	}
	literals.fillTable(t.Literals[:], entry.LiteralBits)
	distances.fillTable(t.Distances[:], entry.DistanceBits)
	b.buildFastTable(t)
	return true
}
