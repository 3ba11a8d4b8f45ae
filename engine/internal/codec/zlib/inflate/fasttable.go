package inflate

import "diamondmerge/engine/internal/codec/zlib/inflate/entry"

const width = entry.FastBits

// A step that handles matches takes twice the instructions of one that does not, and avoids a
// branch misprediction for each match. It is faster if one in minMatchFrequency symbols is a match.
const minMatchFrequency = 32

// A tableBuilder holds the scratch memory for a block's tables. It builds the fast entries in order of their bit count.
type tableBuilder struct {
	*entry.Tables
	literals, distances code

	// Codewords by their number of bits. Their values are literals, first lowest, or a length.
	singles      [width + 1][]codeword
	shortest     int // of the singles
	lengths      [width + 1][entry.MaxFastMatch]codeword
	lengthCounts [width + 1]int

	// Only pairs that can end a triple are kept. None is the start of another, so they fit.
	pairs    [1 << (width - 1)]codeword
	pairEnds [width + 1]int
}

func (b *tableBuilder) buildFastTable(t *entry.Tables) {
	clear(b.singles[:])
	clear(b.lengthCounts[:])
	b.Tables, b.shortest = t, 0
	matchIndexCount := 0 // of all indexes, those that start a short match
	for n := 1; n <= width; n++ {
		b.classifyWords(b.literals.getWordsOfLength(n), n)
		if b.shortest == 0 && len(b.singles[n]) > 0 {
			b.shortest = n
		}
		matchIndexCount = 2*matchIndexCount + b.lengthCounts[n]
	}
	t.HasFastMatches = matchIndexCount*minMatchFrequency >= 1<<width

	// The table doubles with each bit, as in fillTable.
	t.FastEntries[0], t.FastBitCounts[0] = 0, 0
	for n := 1; n <= width; n++ {
		half := 1 << (n - 1)
		copy(t.FastEntries[half:], t.FastEntries[:half])
		copy(t.FastBitCounts[half:], t.FastBitCounts[:half])
		b.addLiterals(n)
		if t.HasFastMatches {
			b.addMatches(n)
		}
	}
}

// classifyWords sorts the codewords of n bits into literals and lengths. A length's extra bits become part of its codeword.
func (b *tableBuilder) classifyWords(words []codeword, n int) {
	for i, w := range words {
		value, extra := w.value>>entry.BaseShift, int(w.value&entry.Bits)
		switch {
		case w.value&entry.Literal != 0:
			words[i].value, b.singles[n] = value, words[:i+1]
		case w.value&entry.Stop == 0 && n+extra < width:
			for more := uint32(0); more < 1<<extra && value+more <= entry.MaxFastMatch; more++ {
				b.lengths[n+extra][b.lengthCounts[n+extra]] = codeword{w.bits | more<<n, value + more}
				b.lengthCounts[n+extra]++
			}
		}
	}
}

// addLiterals inserts the one, two or three literals that take n bits.
func (b *tableBuilder) addLiterals(n int) {
	b.insertLiterals(codeword{}, b.singles[n], 1, n)
	end := b.pairEnds[n-1]
	for first := 1; first < n; first++ {
		singles, rest := b.singles[first], n-first
		if len(singles) == 0 {
			continue
		}
		for _, second := range b.singles[rest] {
			second = second.shiftPast(first)
			b.insertLiterals(second, singles, 2, n)
			if n+b.shortest <= width {
				for _, w := range singles {
					b.pairs[end] = codeword{w.bits | second.bits, w.value | second.value}
					end++
				}
			}
		}
		for _, pair := range b.pairs[b.pairEnds[rest-1]:b.pairEnds[rest]] {
			b.insertLiterals(pair.shiftPast(first), singles, 3, n)
		}
	}
	b.pairEnds[n] = end
}

// shiftPast returns w moved past a preceding literal of n bits.
func (w codeword) shiftPast(n int) codeword {
	return codeword{w.bits << (n & entry.MaxCode), w.value << 8}
}

// insertLiterals inserts each of singles followed by rest, which make count literals in n bits.
func (b *tableBuilder) insertLiterals(rest codeword, singles []codeword, count uint32, n int) {
	t, fastEntry := b.Tables, entry.NewFastLiterals(count)|entry.FastEntry(rest.value)
	for _, w := range singles {
		i := (w.bits | rest.bits) % (1 << width)
		t.FastEntries[i], t.FastBitCounts[i] = fastEntry|entry.FastEntry(w.value), uint8(n)
	}
}

// addMatches inserts the matches that take n bits before their distance's extra bits.
func (b *tableBuilder) addMatches(n int) {
	for first := 1; first < n; first++ {
		for _, length := range b.lengths[first][:b.lengthCounts[first]] {
			for _, distance := range b.distances.getWordsOfLength(n - first) {
				// An invalid distance has a base of 1, so it is left out too.
				if base := distance.value >> entry.BaseShift; base >= length.value {
					i := length.bits | distance.bits<<first
					b.FastEntries[i] = entry.NewFastMatch(n, length.value, base)
					b.FastBitCounts[i] = uint8(n) + uint8(distance.value&entry.Bits)
				}
			}
		}
	}
}
