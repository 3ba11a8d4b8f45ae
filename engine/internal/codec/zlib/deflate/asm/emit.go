package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These mirror the type encodeTable.
const (
	distancesOffset     = 4 * 286
	lengthsOffset       = 4 * 316
	literalsOffset      = lengthsOffset + 4*260
	shuffleTablesOffset = literalsOffset + 8*256
	isGroupedOffset     = shuffleTablesOffset + 6*16
	maxMatchBytes       = 258
	minMatchBytes       = 3
)

// A writer is a bitWriter in registers. A Codeword's low byte is its length, and
// shifts ignore all but the low six bits, so whole codewords are added to count and
// only its low bits mean anything.
type writer struct{ out, pendingBits, count reg.GPVirtual }

func (w writer) put(bits, length reg.GPVirtual) {
	SHLXQ(w.count, bits, bits)
	ORQ(bits, w.pendingBits)
	ADDL(length.As32(), w.count.As32())
}

func (w writer) putCodeword(address Mem) { w.put(unpack(address)) }

func unpack(address Mem) (bits, length reg.GPVirtual) {
	bits, length = GP64(), GP64()
	MOVL(address, length.As32())
	MOVL(length.As32(), bits.As32())
	SHRL(U8(8), bits.As32())
	return bits, length
}

// flush stores eight bytes and keeps those that are not whole.
func (w writer) flush() {
	wholeBits := GP64()
	MOVQ(w.pendingBits, Mem{Base: w.out})
	MOVL(w.count.As32(), wholeBits.As32())
	ANDL(U8(56), wholeBits.As32())
	SHRXQ(wholeBits, w.pendingBits, w.pendingBits)
	SHRL(U8(3), wholeBits.As32())
	ADDQ(wholeBits, w.out)
	ANDL(U8(7), w.count.As32())
}

func generateEmit() {
	TEXT("emitSequencesAVX2", NOSPLIT, "func(w *bitWriter, b *encodeTable, sequences []sequence, data []byte)")
	Doc("emitSequencesAVX2 is emitSequencesGo. w.out must have capacity for the output and eight more bytes.")
	Pragma("noescape")
	w, state := writer{GP64(), GP64(), GP64()}, Dereference(Param("w"))
	Load(state.Field("out").Base(), w.out)
	ADDQ(Load(state.Field("out").Len(), GP64()), w.out)
	Load(state.Field("pendingBits"), w.pendingBits)
	Load(state.Field("count"), w.count)
	encodeTable := Load(Param("b"), GP64())
	sequence, last := Load(Param("sequences").Base(), GP64()), Load(Param("sequences").Len(), GP64())
	SHLQ(U8(4), last)
	ADDQ(sequence, last)
	grouped := newGroupedEncoder(encodeTable)
	JMP(LabelRef("more"))

	Label("sequence")
	w.putLiterals(grouped, encodeTable, sequence)
	w.putMatch(encodeTable, sequence)
	ADDQ(U8(sequenceBytes), sequence)
	Label("more")
	CMPQ(sequence, last)
	JB(LabelRef("sequence"))

	state = Dereference(Param("w"))
	SUBQ(Load(state.Field("out").Base(), GP64()), w.out)
	Store(w.out, state.Field("out").Len())
	Store(w.pendingBits, state.Field("pendingBits"))
	Store(w.count, state.Field("count"))
	VZEROUPPER()
	RET()
}

func (w writer) putLiterals(grouped *groupedEncoder, encodeTable, sequence reg.Register) {
	next, remaining := GP64(), GP32()
	MOVL(Mem{Base: sequence, Disp: start}, next.As32())
	ADDQ(Load(Param("data").Base(), GP64()), next)
	MOVL(Mem{Base: sequence, Disp: literals}, remaining)
	put := func(bytes int) {
		for i := range bytes {
			literal, bits := GP64(), GP64()
			MOVBLZX(Mem{Base: next, Disp: i}, literal.As32())
			SHLXQ(w.count, Mem{Base: encodeTable, Index: literal, Scale: 8, Disp: literalsOffset}, bits)
			ORQ(bits, w.pendingBits)
			ADDL(Mem{Base: encodeTable, Index: literal, Scale: 4}, w.count.As32())
		}
		w.flush()
		ADDQ(U8(bytes), next)
	}

	CMPB(Mem{Base: encodeTable, Disp: isGroupedOffset}, U8(0))
	JE(LabelRef("scalar"))
	CMPL(remaining, U8(vectorBytes))
	JB(LabelRef("scalar"))
	grouped.clearPendingWords()
	Label("vector")
	grouped.putVector(w, Mem{Base: next}, func() {
		ADDQ(U8(vectorBytes), next)
		SUBL(U8(vectorBytes), remaining)
		CMPL(remaining, U8(vectorBytes))
		JAE(LabelRef("vector"))
		JMP(LabelRef("pending"))
	})
	Label("pending")
	grouped.putWords(w, 1)

	Label("scalar")
	SUBL(U8(4), remaining)
	JB(LabelRef("fewer"))
	Label("four")
	put(4)
	SUBL(U8(4), remaining)
	JAE(LabelRef("four"))
	Label("fewer")
	ADDL(U8(4), remaining)
	JZ(LabelRef("written"))
	Label("one")
	put(1)
	DECL(remaining)
	JNZ(LabelRef("one"))
	Label("written")
}

func (w writer) putMatch(encodeTable, sequence reg.Register) {
	remaining := GP64()
	MOVL(Mem{Base: sequence, Disp: length}, remaining.As32())
	TESTQ(remaining, remaining)
	JZ(LabelRef("matched"))

	Comment("The distance's codeword and extra bits, as in splitValue.")
	n, extraBitCount, symbol := GP64(), GP64(), GP64()
	MOVL(Mem{Base: sequence, Disp: distance}, n.As32())
	DECQ(n)
	MOVQ(n, extraBitCount)
	SHRQ(U8(1), extraBitCount)
	ORQ(U8(1), extraBitCount)
	LZCNTL(extraBitCount.As32(), extraBitCount.As32())
	XORL(U8(31), extraBitCount.As32())
	SHRXQ(extraBitCount, n, symbol)
	LEAQ(Mem{Base: symbol, Index: extraBitCount, Scale: 2}, symbol)
	bits, size := unpack(Mem{Base: encodeTable, Index: symbol, Scale: 4, Disp: distancesOffset})
	BZHIQ(extraBitCount, n, n)
	SHLXQ(size, n, n)
	ORQ(n, bits)
	ADDQ(extraBitCount, size)

	Label("part")
	partLength, maxLength := GP64(), GP64()
	LEAQ(Mem{Base: remaining, Disp: -minMatchBytes}, partLength)
	MOVL(U32(maxMatchBytes), maxLength.As32())
	CMPQ(partLength, maxLength)
	CMOVQGT(maxLength, partLength)
	CMPQ(remaining, maxLength)
	CMOVQLE(remaining, partLength)
	SUBQ(partLength, remaining)
	w.putCodeword(Mem{Base: encodeTable, Index: partLength, Scale: 4, Disp: lengthsOffset})
	distanceBits := GP64()
	MOVQ(bits, distanceBits)
	w.put(distanceBits, size)
	w.flush()
	TESTQ(remaining, remaining)
	JNZ(LabelRef("part"))
	Label("matched")
}
