package vp8

import (
	"encoding/binary"
	"math/bits"
)

// PaddingBytes is the number of zeros that must follow a partition.
const PaddingBytes = 24

// A window is the state of the boolean decoder. It is passed by value, so that it stays in registers.
type window struct {
	value    uint64 // left-aligned
	interval uint64 // from 128 to 255
	bitCount uint64 // of value
}

// normalizingShifts holds the shift that makes an interval at least 128.
var normalizingShifts = func() (table [256]uint8) {
	for interval := range table {
		table[interval] = uint8(bits.LeadingZeros8(uint8(interval)))
	}
	return table
}()

// decode takes the probability of false, out of 256. Seven calls may follow one refill.
func (w window) decode(probability uint8) (window, bool) {
	split := (w.interval-1)*uint64(probability)>>8 + 1
	bit := w.value>>56 >= split
	if bit {
		w.value, split = w.value-split<<56, w.interval-split
	}
	shift := uint64(normalizingShifts[uint8(split)] & 63)
	return window{w.value << shift, split << shift, w.bitCount - shift}, bit
}

// A partition is one boolean-coded stream.
type partition struct {
	window
	data     []byte // with PaddingBytes
	position int
}

func newPartition(data []byte) partition { return partition{interval: 255, data: data} }

func (p *partition) refill(w window) window {
	w.value |= binary.BigEndian.Uint64(p.data[p.position:p.position+8]) >> (w.bitCount & 63)
	p.position = min(p.position+int(w.bitCount^63)>>3, len(p.data)-8)
	w.bitCount |= 56
	return w
}

// countUnreadBits is negative if more bits were consumed than the partition has.
func (p *partition) countUnreadBits() int {
	return 8*(len(p.data)-PaddingBytes-p.position) + int(p.bitCount)
}

// hasSurplusData is the only sign of most damage after the last macroblock, since the format has no checksum.
func hasSurplusData(p partition) bool {
	const maxUnreadBytes = 16 // libvpx flushes its encoder with 32 further bits
	return p.countUnreadBits() > 8*maxUnreadBytes
}

func (p *partition) readBool(probability uint8) (bit bool) {
	p.window, bit = p.refill(p.window).decode(probability)
	return bit
}

func (p *partition) readFlag() bool { return p.readBool(128) }

func (p *partition) readUnsigned(bitCount int) (value int) {
	for range bitCount {
		value = 2*value + convertToInt(p.readFlag())
	}
	return value
}

// readOptionalSigned reads a flag, and if that is set a magnitude and a sign.
func (p *partition) readOptionalSigned(bitCount int) int {
	if !p.readFlag() {
		return 0
	}
	return p.readUnsigned(bitCount) * (1 - 2*p.readUnsigned(1))
}

// A tree has a node for each probability. A child above 0 is a node's index; any other is a negated value.
type tree [][2]int8

func (p *partition) readTree(nodes tree, probabilities []uint8) uint8 {
	w, node := p.refill(p.window), int8(0)
	var bit bool
	for {
		w, bit = w.decode(probabilities[node])
		if node = nodes[node][convertToInt(bit)]; node <= 0 {
			p.window = w
			return uint8(-node)
		}
	}
}

func convertToInt(bit bool) (value int) {
	if bit {
		value = 1
	}
	return value
}

// coefficientProbabilities is indexed by zigzag index, with one entry of padding, then by context.
type coefficientProbabilities [17][3][16]uint8

var zigzag = [16]uint8{0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15}

// readCoefficientsGo sets the nonzero coefficients of block from the zigzag index first
// on, multiplied by the DC or the AC step. It returns the index after the last token.
func (p *partition) readCoefficientsGo(block *[16]int16, table *coefficientProbabilities, context, first int, steps *[2]int16) int {
	w, probabilities := p.window, &table[first][context]
	var bit bool
	for index := first; index < 16; index++ {
		if w, bit = p.refill(w).decode(probabilities[0]); !bit {
			p.window = w
			return index
		}
		for w, bit = w.decode(probabilities[1]); !bit; w, bit = p.refill(w).decode(probabilities[1]) {
			if index++; index == 16 {
				p.window = w
				return 16
			}
			probabilities = &table[index][0]
		}
		magnitude, next := 1, &table[index+1][1]
		if w, bit = w.decode(probabilities[2]); bit {
			next = &table[index+1][2]
			if w, bit = w.decode(probabilities[3]); bit {
				w, magnitude = p.readCategory(w, probabilities)
			} else if w, bit = w.decode(probabilities[4]); bit {
				w, bit = w.decode(probabilities[5])
				magnitude = 3 + convertToInt(bit)
			} else {
				magnitude = 2
			}
		}
		w, bit = w.decode(128)
		block[zigzag[index]&15] = int16(magnitude*(1-2*convertToInt(bit))) * steps[min(index, 1)]
		probabilities = next
	}
	p.window = w
	return 16
}

// readCategory reads the rest of a magnitude above 4.
func (p *partition) readCategory(w window, probabilities *[16]uint8) (window, int) {
	w, bit := p.refill(w).decode(probabilities[6])
	category, node := 0, 7
	if bit {
		w, bit = w.decode(probabilities[8])
		category, node = 2+2*convertToInt(bit), 9+convertToInt(bit)
	}
	w, bit = w.decode(probabilities[node])
	category += convertToInt(bit)
	extra := 0
	for i := 0; extraBitProbabilities[category][i] != 0; i++ {
		w, bit = p.refill(w).decode(extraBitProbabilities[category][i])
		extra = 2*extra + convertToInt(bit)
	}
	return w, 3 + 2<<category + extra
}

// extraBitProbabilities has a list for each category, which ends with 0.
var extraBitProbabilities = [6][12]uint8{
	{159},
	{165, 145},
	{173, 148, 140},
	{176, 155, 140, 135},
	{180, 157, 141, 134, 130},
	{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129},
}
