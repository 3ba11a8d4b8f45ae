package deflate

import (
	"math/bits"
	"slices"
)

// A Codeword is one symbol's Huffman code: its bits, first bit lowest, shifted left
// by 8, and their number in the low byte. An unused symbol's is 0.
type Codeword uint32

func (w Codeword) bits() uint64 { return uint64(w >> 8) }
func (w Codeword) length() uint { return uint(uint8(w)) }

// concat returns w followed by next. Together they have at most 24 bits.
func (w Codeword) concat(next Codeword) Codeword {
	return w + next>>8<<(8+w.length()) + Codeword(next.length())
}

// assignCodewords fills words with the canonical Huffman code for counts, in which no
// code is longer than limit bits. The code is always complete, as zlib requires.
func assignCodewords(words []Codeword, counts []uint32, limit int) {
	assignLengths(words, counts, limit)
	assignCanonicalBits(words)
}

// assignLengths sets only the length of each codeword.
func assignLengths(words []Codeword, counts []uint32, limit int) {
	var storage [literalSymbols]uint64
	used := sortUsedSymbols(&storage, counts)
	for symbol := 0; len(used) < 2; symbol++ {
		if counts[symbol] == 0 {
			used = slices.Insert(used, 0, uint64(symbol))
		}
	}

	// Raising the rarest counts flattens the tree until it fits the limit.
	var weights [literalSymbols]uint64
	var depths [literalSymbols]int
	for minWeight := max(1, used[len(used)-1]>>symbolBits>>limit); ; minWeight *= 2 {
		for i, key := range used {
			weights[i] = max(key>>symbolBits, minWeight)
		}
		if computeLeafDepths(depths[:len(used)], weights[:len(used)]); depths[0] <= limit {
			break
		}
	}

	clear(words)
	for i, key := range used {
		words[key&(1<<symbolBits-1)] = Codeword(depths[i])
	}
}

// assignCanonicalBits completes codewords that have only their length set.
func assignCanonicalBits(words []Codeword) {
	var perLength, next [16]uint16
	for _, length := range words {
		perLength[length]++
	}
	for length := 2; length < len(next); length++ {
		next[length] = (next[length-1] + perLength[length-1]) << 1
	}
	for symbol, length := range words {
		if length > 0 {
			words[symbol] |= Codeword(bits.Reverse16(next[length])>>(16-length)) << 8
			next[length]++
		}
	}
}

// computeLeafDepths builds a Huffman tree over weights, which ascend, and sets each
// leaf's depth. The first leaf is the deepest.
func computeLeafDepths(depths []int, weights []uint64) {
	// Inner nodes are created in ascending weight, so they and the leaves are two sorted queues.
	var inner [literalSymbols]struct {
		weight uint64
		parent int
	}
	leaf, node, root := 0, 0, len(weights)-2
	for innerCount := range root + 1 {
		for range 2 {
			if leaf < len(weights) && (node == innerCount || weights[leaf] <= inner[node].weight) {
				inner[innerCount].weight += weights[leaf]
				depths[leaf] = innerCount
				leaf++
			} else {
				inner[innerCount].weight += inner[node].weight
				inner[node].parent = innerCount
				node++
			}
		}
	}
	var innerDepths [literalSymbols]int
	for node := root - 1; node >= 0; node-- {
		innerDepths[node] = innerDepths[inner[node].parent] + 1
	}
	for leaf, parent := range depths {
		depths[leaf] = innerDepths[parent] + 1
	}
}

// symbolBits is the width of the symbol in a sort key, below its count.
const symbolBits = 9

// sortUsedSymbols returns the keys of the symbols with a nonzero count, in ascending order.
// Most counts are small, and a counting sort orders those without mispredicted branches.
func sortUsedSymbols(keys *[literalSymbols]uint64, counts []uint32) []uint64 {
	const largeCount = 255
	var offsets [largeCount + 2]uint16
	for _, count := range counts {
		offsets[min(count, largeCount)+1]++
	}
	for count := range largeCount {
		offsets[count+1] += offsets[count]
	}
	usedStart, largeStart := offsets[1], offsets[largeCount]
	for symbol, count := range counts {
		offset := &offsets[min(count, largeCount)]
		keys[*offset] = uint64(count)<<symbolBits | uint64(symbol)
		*offset++
	}
	slices.Sort(keys[largeStart:len(counts)])
	return keys[usedStart:len(counts)]
}
