package deflate

import (
	"encoding/binary"
	"slices"
)

const (
	hashBits  = 13
	hashPrime = 0x9e3779b185ebca87

	// After 1<<skipShift bytes without a match, the search tries every second pixel, then
	// every third, and so on. fastSkipShift applies after a row that is mostly literals, and
	// fastestSkipShift if that row has longRowBytes, which makes it unlikely that the next one differs.
	thoroughSkipShift = 9
	fastSkipShift     = 5
	fastestSkipShift  = 3

	longRowBytes = 8 << 10
)

// A matcher finds repeated pixels, greedily. The assembly depends on its layout.
type matcher struct {
	// hashTables hold the last position, modulo 2^16, by the hash of 4, 2, 1 and 10 pixels.
	// The last two are used only if singles are matched. An entry must be verified.
	hashTables [4][1 << hashBits]uint16

	channels    int
	minPosition int // no match starts before this
	skipShift   int
}

// findMatches appends the sequences for data[from:], which is followed by paddingBytes.
func (m *matcher) findMatches(sequences []sequence, data []byte, from int, matchSingles bool) []sequence {
	n := len(sequences)
	sequences = slices.Grow(sequences, (len(data)-from)/m.channels+1)
	sequences = sequences[:n+searchMatches(m, sequences[n:cap(sequences)], data, from, matchSingles)]

	literalStart, literals := from, 0
	for _, s := range sequences[n:] {
		literals += int(s.literals)
		literalStart = int(s.start + s.literals + s.length)
	}
	if remaining := len(data) - literalStart; remaining > 0 {
		sequences = append(sequences, sequence{start: uint32(literalStart), literals: uint32(remaining)})
		literals += remaining
	}
	if size := len(data) - from; size >= 1<<thoroughSkipShift {
		switch {
		case literals <= size-size/4:
			m.skipShift = thoroughSkipShift
		case size < longRowBytes:
			m.skipShift = fastSkipShift
		default:
			m.skipShift = fastestSkipShift
		}
	}
	return sequences
}

// searchMatchesGo fills matches with the sequences that end in a match, and returns their count.
func searchMatchesGo(m *matcher, matches []sequence, data []byte, from int, matchSingles bool) int {
	size, end, count := m.channels, len(data), 0
	data = data[:end+paddingBytes]
	loadPair := func(position int) uint64 { return binary.LittleEndian.Uint64(data[position:]) << (64 - 16*size) }

	// insertHashes records position x in each table, and returns the positions that it replaces.
	insertHashes := func(x int) (candidates [4]int) {
		pairHash := loadPair(x) * hashPrime
		quadHash := (pairHash + loadPair(x+2*size)) * hashPrime
		longHash := quadHash
		for offset := 4; offset < 10 && matchSingles; offset += 2 {
			longHash = (longHash + loadPair(x+offset*size)) * hashPrime
		}
		for i, hash := range [...]uint64{quadHash, pairHash, loadPair(x) << (8 * size) * hashPrime, longHash} {
			if entry := &m.hashTables[i][hash>>(64-hashBits)]; i < 2 || matchSingles {
				candidates[i], *entry = x-1-(x-1-int(*entry))&(windowBytes-1), uint16(x)
			}
		}
		return candidates
	}

	insertCount := 1 // of the pixels at the end of a match
	if matchSingles {
		insertCount = 8
	}
	for x, literalStart := from, from; x+2*size <= end; {
		candidates, matchSource := insertHashes(x), 0
		switch {
		case matchSingles && loadPair(candidates[3]) == loadPair(x):
			matchSource = candidates[3]
		case loadPair(candidates[0]) == loadPair(x):
			matchSource = candidates[0]
		case loadPair(candidates[1]) == loadPair(x):
			matchSource = candidates[1]
		case matchSingles && (loadPair(candidates[2])^loadPair(x))<<(8*size) == 0:
			matchSource = candidates[2]
		}
		if matchSource < m.minPosition {
			x += size * (1 + (x-literalStart)>>m.skipShift)
			continue
		}

		distance, matchEnd := x-matchSource, x
		for matchEnd < end && data[matchEnd] == data[matchEnd-distance] {
			matchEnd++
		}
		matchEnd -= (matchEnd - x) % size
		for x > literalStart && x-distance-size >= m.minPosition && (loadPair(x-size)^loadPair(x-size-distance))<<(8*size) == 0 {
			x -= size
		}
		matches[count] = sequence{uint32(literalStart), uint32(x - literalStart), uint32(matchEnd - x), uint32(distance)}
		count++
		for position := max(matchEnd-insertCount*size, x+size); position < matchEnd; position += size {
			insertHashes(position)
		}
		x, literalStart = matchEnd, matchEnd
	}
	return count
}
