package jpeg

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	endOfBlock   = 0x00
	sixteenZeros = 0xf0

	// maxUnitBytes is the most bytes that a unit takes, at 27 bits a coefficient, and one store more.
	maxUnitBytes = components*blockSide*blockSide*27/8 + 16
)

// A bitWriter Huffman-codes the units of one restart interval.
type bitWriter struct {
	out     []byte
	pending uint64 // its low count bits are not yet in out
	count   uint
	lastDC  [components]int16
}

func (w *bitWriter) reset() { *w = bitWriter{out: w.out[:0]} }

// finish pads the last byte with ones.
func (w *bitWriter) finish() []byte {
	if w.count > 0 {
		w.out = append(w.out, byte(w.pending<<(8-w.count))|0xff>>w.count)
	}
	return w.out
}

// put needs eight bytes of capacity. It stores them all and keeps the whole ones, without a branch.
func (w *bitWriter) put(value uint32, length uint) {
	w.pending = w.pending<<(length&63) | uint64(value)
	w.count += length
	end := len(w.out)
	binary.BigEndian.PutUint64(w.out[end:end+8], w.pending<<(-w.count&63))
	w.out, w.count = w.out[:end+int(w.count/8)], w.count%8
}

func (w *bitWriter) writeSymbol(c code) { w.put(c>>8, uint(c&0xff)) }

// writeCoefficient writes the code of zeros and the size of n, and then n.
func (w *bitWriter) writeCoefficient(codes *[256]code, zeros int, n int16) {
	m := magnitudes[n&(1<<12-1)]
	size := uint(m & 15)
	c := codes[uint8(zeros<<4)|uint8(size)]
	w.put(c>>8<<size|uint32(m>>4), uint(c&0xff)+size)
}

func (w *bitWriter) writeUnit(t *tables, u *unit) {
	w.out = slices.Grow(w.out, maxUnitBytes)
	for c := range u.blocks {
		writeBlock(w, &t.codes[getTableIndex(c)], &u.blocks[c], u.nonzero[c], int(u.blocks[c][0]-w.lastDC[c]))
		w.lastDC[c] = u.blocks[c][0]
	}
}

// writeBlockGo takes a bit for each position in block that is not zero.
func writeBlockGo(w *bitWriter, codes *blockCodes, block *block, nonzero uint64, dcDifference int) {
	w.writeCoefficient(&codes.dc, 0, int16(dcDifference))
	last := 0
	for remaining := toZigzagOrder(nonzero &^ 1); remaining != 0; remaining &= remaining - 1 {
		zigzagIndex := bits.TrailingZeros64(remaining)
		zeros := zigzagIndex - last - 1
		for ; zeros >= 16; zeros -= 16 {
			w.writeSymbol(codes.ac[sixteenZeros])
		}
		w.writeCoefficient(&codes.ac, zeros, block[zigzag[zigzagIndex]])
		last = zigzagIndex
	}
	if last < len(block)-1 {
		w.writeSymbol(codes.ac[endOfBlock])
	}
}

// writeRepeatedUnit writes a unit of one flat color n times. After the first, all are the same few bits.
func (w *bitWriter) writeRepeatedUnit(t *tables, uniform *unit, n int) {
	if n == 0 {
		return
	}
	w.writeUnit(t, uniform)
	var repeatedCode code
	for c := range components {
		for _, next := range [...]code{t.codes[getTableIndex(c)].dc[0], t.codes[getTableIndex(c)].ac[endOfBlock]} {
			repeatedCode = (repeatedCode>>8<<(next&0xff)|next>>8)<<8 | (repeatedCode+next)&0xff
		}
	}
	w.out = slices.Grow(w.out, 3*n+8)
	for range n - 1 {
		w.writeSymbol(repeatedCode)
	}
}

// magnitudes holds, by the low 12 bits of a number, the bits that stand for it
// and, in the low four, how many they are.
var magnitudes = func() (table [1 << 12]uint16) {
	for n := 1; n < len(table)/2; n++ {
		size := bits.Len(uint(n))
		table[n] = uint16(n<<4 | size)
		table[len(table)-n] = uint16((1<<size-1-n)<<4 | size)
	}
	return table
}()

// zigzagBits maps each byte of a set of positions to the set of their zigzag indexes.
var zigzagBits = func() (table [blockSide][256]uint64) {
	for k, index := range zigzag {
		for set := range 256 {
			table[index/blockSide][set] |= uint64(set>>(index%blockSide)&1) << k
		}
	}
	return table
}()

func toZigzagOrder(positions uint64) uint64 {
	t := &zigzagBits
	return t[0][uint8(positions)] | t[1][uint8(positions>>8)] | t[2][uint8(positions>>16)] | t[3][uint8(positions>>24)] |
		t[4][uint8(positions>>32)] | t[5][uint8(positions>>40)] | t[6][uint8(positions>>48)] | t[7][uint8(positions>>56)]
}

// appendStuffed follows each 0xff with a zero, so that it is not taken for a marker.
func appendStuffed(out, coded []byte) []byte {
	for {
		i := bytes.IndexByte(coded, 0xff)
		if i < 0 {
			return append(out, coded...)
		}
		out, coded = append(append(out, coded[:i+1]...), 0), coded[i+1:]
	}
}
