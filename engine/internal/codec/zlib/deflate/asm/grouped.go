package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

const (
	vectorBytes = 32

	// maxWordBits is what one put takes beside seven pending bits.
	maxWordBits = 56
)

type vector = reg.VecVirtual

// A groupedEncoder writes literals under a grouped code. It concatenates the complements of their
// codewords first bit highest, where each fits a byte, and reverses the bits of the result.
type groupedEncoder struct {
	lengthTables, offsetTables [3]vector
	reversedLow, reversedHigh  vector // the reversed complement of a nibble, as the high and the low one
	spill                      Mem    // two vectors of words, then two of their lengths
}

func newGroupedEncoder(table reg.Register) *groupedEncoder {
	g := &groupedEncoder{spill: AllocLocal(4 * vectorBytes)}
	loadTable := func(source Mem) vector {
		v := YMM()
		VBROADCASTI128(source, v)
		return v
	}
	for part := range 3 {
		g.lengthTables[part] = loadTable(Mem{Base: table, Disp: shuffleTablesOffset + 16*part})
		g.offsetTables[part] = loadTable(Mem{Base: table, Disp: shuffleTablesOffset + 16*(3+part)})
	}
	var high [2]uint64
	for nibble := range 16 {
		high[nibble/8] |= uint64(bits.Reverse8(^uint8(nibble)&15)) << (nibble % 8 * 8)
	}
	g.reversedLow, g.reversedHigh = loadTable(asmgen.GetLanes(high[0], high[1])), loadTable(asmgen.GetLanes(high[0]>>4, high[1]>>4))
	return g
}

// extractByte returns byte index of each 32-bit lane of v.
func extractByte(v vector, index uint64) vector {
	const twoLanes = 0x80808004_80808000
	return asmgen.Apply(VPSHUFB, v, asmgen.GetLanes(twoLanes+index*0x1_00000001, twoLanes+(index+8)*0x1_00000001))
}

// lookUp returns the length and the complemented codeword of each literal.
func (g *groupedEncoder) lookUp(source Mem) (lengths, codes vector) {
	literals := YMM()
	VMOVDQU(source, literals)
	// Saturation sets the top bit of an index outside its group, so that the shuffle yields 0.
	indexes := [3]vector{
		asmgen.Apply(VPADDUSB, literals, asmgen.GetBytes(0x70)),
		asmgen.Apply(VPADDUSB, asmgen.Apply(VPXOR, literals, asmgen.GetBytes(0xf0)), asmgen.GetBytes(0x70)),
		asmgen.Apply(VPAND, asmgen.Apply(VPSRLW, literals, U8(4)), asmgen.GetBytes(0x0f)),
	}
	shuffle := func(tables [3]vector) vector {
		result := asmgen.Apply(VPSHUFB, tables[0], indexes[0])
		for part := 1; part < len(tables); part++ {
			VPOR(asmgen.Apply(VPSHUFB, tables[part], indexes[part]), result, result)
		}
		return result
	}
	return shuffle(g.lengthTables), asmgen.Apply(VPSUBB, shuffle(g.offsetTables), literals)
}

// putVector encodes the 32 literals at source, and then emits done, which must jump. Their words stay
// pending in the spill area until the next vector, so that scalar code does not wait for the vector latency.
func (g *groupedEncoder) putVector(w writer, source Mem, done func()) {
	lengths, codes := g.lookUp(source)
	concat32 := func(first uint64) vector {
		return asmgen.Apply(VPOR, asmgen.Apply(VPSLLVD, extractByte(codes, first), extractByte(lengths, first+1)), extractByte(codes, first+1))
	}
	concat64 := func(first, second, secondLength vector) vector {
		return asmgen.Apply(VPOR, asmgen.Apply(VPSLLVQ, first, secondLength), second)
	}
	getEven := func(v vector) vector { return asmgen.Apply(VPAND, v, asmgen.GetQuadwords(0xffffffff)) }
	getOdd := func(v vector) vector { return asmgen.Apply(VPSRLQ, v, U8(32)) }

	firstPairs, secondPairs := concat32(0), concat32(2)
	secondLengths := asmgen.Apply(VPMADDUBSW, lengths, asmgen.GetQuadwords(0x01010000_01010000))
	VPSRLD(U8(16), secondLengths, secondLengths)
	even := concat64(getEven(firstPairs), getEven(secondPairs), getEven(secondLengths))
	odd := concat64(getOdd(firstPairs), getOdd(secondPairs), getOdd(secondLengths))
	totalLengths := asmgen.Apply(VPSADBW, lengths, asmgen.GetBytes(0))
	oddLengths := asmgen.Apply(VPSADBW, getOdd(lengths), asmgen.GetBytes(0))
	g.putWords(w, 1)

	overflow := GP32()
	VPMOVMSKB(asmgen.Apply(VPCMPGTD, totalLengths, asmgen.GetQuadwords(maxWordBits)), overflow)
	TESTL(overflow, overflow)
	JNZ(LabelRef("quads"))
	g.spillWords(0, concat64(even, odd, oddLengths), totalLengths)
	done()

	Label("quads")
	Comment("Eight codewords are too long for one word, and four never are.")
	g.spillWords(0, even, asmgen.Apply(VPSUBQ, totalLengths, oddLengths))
	g.spillWords(1, odd, oddLengths)
	g.putWords(w, 2)
	g.clearPendingWords()
	done()
}

// spillWords reverses and complements four words, and stores them with their lengths as vector index.
func (g *groupedEncoder) spillWords(index int, words, lengths vector) {
	words = asmgen.Apply(VPSHUFB, words, asmgen.GetLanes(0x00010203_04050607, 0x08090a0b_0c0d0e0f))
	low := asmgen.Apply(VPSHUFB, g.reversedLow, asmgen.Apply(VPAND, words, asmgen.GetBytes(0x0f)))
	high := asmgen.Apply(VPSHUFB, g.reversedHigh, asmgen.Apply(VPAND, asmgen.Apply(VPSRLW, words, U8(4)), asmgen.GetBytes(0x0f)))
	wordBits := YMM()
	VMOVDQU(asmgen.GetQuadwords(64), wordBits)
	VMOVDQU(asmgen.Apply(VPSRLVQ, asmgen.Apply(VPOR, low, high), asmgen.Apply(VPSUBQ, wordBits, lengths)), g.spill.Offset(index*vectorBytes))
	VMOVDQU(lengths, g.spill.Offset((2+index)*vectorBytes))
}

// putWords writes the words of vectorCount spilled vectors, interleaved.
func (g *groupedEncoder) putWords(w writer, vectorCount int) {
	for lane := range 4 {
		for index := range vectorCount {
			word, shifted := g.spill.Offset(index*vectorBytes+8*lane), GP64()
			SHLXQ(w.count, word, shifted)
			ORQ(shifted, w.pendingBits)
			ADDL(word.Offset(2*vectorBytes), w.count.As32())
			w.flush()
		}
	}
}

// clearPendingWords makes the first spilled vector four words of no bits.
func (g *groupedEncoder) clearPendingWords() {
	zero := YMM()
	VPXOR(zero, zero, zero)
	VMOVDQU(zero, g.spill)
	VMOVDQU(zero, g.spill.Offset(2*vectorBytes))
}
