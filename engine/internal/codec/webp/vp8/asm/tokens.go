package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The strides of coefficientProbabilities.
const contextBytes, indexBytes = 16, 3 * 16

// A tokenReader is a partition in registers.
type tokenReader struct {
	value, interval, bitCount, position, lastPosition, probabilities reg.GPVirtual
	split, scratch                                                   reg.GPVirtual
}

func generateTokens() {
	TEXT("readCoefficientsBMI2", NOSPLIT,
		"func(p *partition, block *[16]int16, table *coefficientProbabilities, context, first int, steps *[2]int16, zigzag *[16]uint8, extraBits *[6][12]uint8) int")
	Doc("readCoefficientsBMI2 is partition.readCoefficientsGo.")
	Pragma("noescape")
	r := tokenReader{GP64(), GP64(), GP64(), GP64(), GP64(), GP64(), GP64(), GP64()}
	state := Dereference(Param("p"))
	Load(state.Field("window").Field("value"), r.value)
	Load(state.Field("window").Field("interval"), r.interval)
	Load(state.Field("window").Field("bitCount"), r.bitCount)
	Load(state.Field("data").Base(), r.position)
	LEAQ(Mem{Base: r.position, Index: Load(state.Field("data").Len(), GP64()), Scale: 1, Disp: -8}, r.lastPosition)
	ADDQ(Load(state.Field("position"), GP64()), r.position)
	index, row, magnitude := Load(Param("first"), GP64()), Load(Param("table"), GP64()), GP64()
	IMUL3Q(U8(indexBytes), index, r.scratch)
	ADDQ(r.scratch, row)
	Load(Param("context"), r.probabilities)
	SHLQ(U8(4), r.probabilities)
	ADDQ(row, r.probabilities)

	Label("token")
	r.refill()
	r.branch(0, "notEnd")
	JMP(LabelRef("done"))
	Label("notEnd")
	ADDQ(U8(indexBytes), row)
	r.branch(1, "nonzero")
	INCQ(index)
	CMPQ(index, U8(16))
	JE(LabelRef("done"))
	MOVQ(row, r.probabilities)
	r.refill()
	JMP(LabelRef("notEnd"))

	Label("nonzero")
	r.branch(2, "aboveOne")
	MOVL(U32(1), magnitude.As32())
	LEAQ(Mem{Base: row, Disp: contextBytes}, r.probabilities)
	JMP(LabelRef("sign"))
	Label("aboveOne")
	r.branch(3, "category")
	r.branch(4, "aboveTwo")
	MOVL(U32(2), magnitude.As32())
	JMP(LabelRef("large"))
	Label("aboveTwo")
	XORL(magnitude.As32(), magnitude.As32())
	r.appendBit(r.getProbability(5), magnitude)
	ADDL(U8(3), magnitude.As32())
	JMP(LabelRef("large"))

	Label("category")
	r.refill()
	r.branch(6, "highCategory")
	XORL(magnitude.As32(), magnitude.As32())
	r.appendBit(r.getProbability(7), magnitude)
	JMP(LabelRef("extraBits"))
	Label("highCategory")
	XORL(magnitude.As32(), magnitude.As32())
	r.appendBit(r.getProbability(8), magnitude)
	r.appendBit(r.getProbability(9).Idx(magnitude, 1), magnitude)
	ADDL(U8(2), magnitude.As32())
	Label("extraBits") // magnitude is the category, whose least value is 3 + 2<<category
	IMUL3Q(U8(12), magnitude, r.scratch)
	ADDQ(r.scratch, Load(Param("extraBits"), r.probabilities))
	base := AllocLocal(8)
	MOVL(U32(2), r.scratch.As32())
	SHLXQ(magnitude, r.scratch, r.scratch)
	MOVQ(r.scratch, base)
	XORL(magnitude.As32(), magnitude.As32())
	Label("extraBit")
	r.refill()
	r.appendBit(r.getProbability(0), magnitude)
	INCQ(r.probabilities)
	CMPB(r.getProbability(0), U8(0))
	JNE(LabelRef("extraBit"))
	ADDQ(base, magnitude)
	ADDL(U8(3), magnitude.As32())
	Label("large")
	LEAQ(Mem{Base: row, Disp: 2 * contextBytes}, r.probabilities)

	Label("sign")
	LEAQ(Mem{Base: r.interval, Disp: 1}, r.split)
	SHRL(U8(1), r.split.As32())
	r.selectHalf(func() {
		SBBL(r.scratch.As32(), r.scratch.As32()) // -1 if it is positive
		XORL(r.scratch.As32(), magnitude.As32())
		SUBL(magnitude.As32(), r.scratch.As32())
		MOVL(r.scratch.As32(), magnitude.As32())
	})
	Load(Param("steps"), r.scratch)
	CMPQ(index, U8(1))
	SBBQ(r.split, r.split)
	MOVWLSX(Mem{Base: r.scratch, Index: r.split, Scale: 2, Disp: 2}, r.split.As32())
	IMULL(r.split.As32(), magnitude.As32())
	MOVBLZX(Mem{Base: Load(Param("zigzag"), r.scratch), Index: index, Scale: 1}, r.split.As32())
	MOVW(magnitude.As16(), Mem{Base: Load(Param("block"), r.scratch), Index: r.split, Scale: 2})
	INCQ(index)
	CMPQ(index, U8(16))
	JNE(LabelRef("token"))

	Label("done")
	state = Dereference(Param("p"))
	Store(r.value, state.Field("window").Field("value"))
	Store(r.interval, state.Field("window").Field("interval"))
	Store(r.bitCount, state.Field("window").Field("bitCount"))
	SUBQ(Load(state.Field("data").Base(), r.scratch), r.position)
	Store(r.position, state.Field("position"))
	Store(index, ReturnIndex(0))
	RET()
}

func (r tokenReader) getProbability(node int) Mem { return Mem{Base: r.probabilities, Disp: node} }

func (r tokenReader) refill() {
	MOVQ(Mem{Base: r.position}, r.scratch)
	BSWAPQ(r.scratch)
	SHRXQ(r.bitCount, r.scratch, r.scratch)
	ORQ(r.scratch, r.value)
	MOVL(r.bitCount.As32(), r.scratch.As32())
	XORL(U8(63), r.scratch.As32())
	SHRL(U8(3), r.scratch.As32())
	ADDQ(r.scratch, r.position)
	CMPQ(r.position, r.lastPosition)
	CMOVQHI(r.lastPosition, r.position)
	ORQ(U8(56), r.bitCount)
}

func (r tokenReader) computeSplit(probability Mem) {
	MOVBLZX(probability, r.scratch.As32())
	LEAL(Mem{Base: r.interval, Disp: -1}, r.split.As32())
	IMULL(r.scratch.As32(), r.split.As32())
	SHRL(U8(8), r.split.As32())
	INCL(r.split.As32())
}

// normalize shifts source into interval.
func (r tokenReader) normalize(source reg.GPVirtual) {
	LZCNTL(source.As32(), r.scratch.As32())
	SUBL(U8(24), r.scratch.As32())
	SHLXQ(r.scratch, source, r.interval)
	SHLXQ(r.scratch, r.value, r.value)
	SUBQ(r.scratch, r.bitCount)
}

// branch decodes a bit, and jumps to label if it is set.
func (r tokenReader) branch(node int, label string) {
	r.computeSplit(r.getProbability(node))
	RORXQ(U8(8), r.split, r.scratch)
	CMPQ(r.value, r.scratch)
	JB(LabelRef(label + "Clear"))
	SUBQ(r.scratch, r.value)
	SUBQ(r.split, r.interval)
	r.normalize(r.interval)
	JMP(LabelRef(label))
	Label(label + "Clear")
	r.normalize(r.split)
}

// selectHalf decodes the bit of split without a branch. useBit finds its complement in the carry flag.
func (r tokenReader) selectHalf(useBit func()) {
	reduced := GP64()
	SUBQ(r.split, r.interval)
	RORXQ(U8(8), r.split, r.scratch)
	MOVQ(r.value, reduced)
	SUBQ(r.scratch, reduced)
	CMOVQCC(reduced, r.value)
	CMOVQCS(r.split, r.interval)
	useBit()
	r.normalize(r.interval)
}

// appendBit doubles number, and adds a decoded bit.
func (r tokenReader) appendBit(probability Mem, number reg.GPVirtual) {
	r.computeSplit(probability)
	r.selectHalf(func() {
		CMC()
		ADCL(number.As32(), number.As32())
	})
}
