package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat constants of package jpeg.
const (
	lookupBits     = 11
	maxCodeLength  = 16
	isCompleteFlag = 1 << 7
	endOfBlockRun  = 64
)

// codesPerRefill is how many complete entries fit in the 56 bits of a refill.
const codesPerRefill = 56 / lookupBits

// getFieldAddress returns a field of the struct at base, whose type is that of a parameter.
func getFieldAddress(parameter, field string, base reg.Register) Mem {
	component := Param(parameter).Dereference(base).Field(field)
	switch field {
	case "data", "entries", "limits", "offsets", "dc", "ac", "small":
		component = component.Index(0)
	case "symbols":
		component = component.Base()
	}
	resolved, err := component.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// A blockReader is a scanReader in registers. Only the low 6 bits of bitCount are valid.
type blockReader struct {
	reader, block, zigzag    reg.Register
	bits, bitCount, position reg.Register
	index, entry, scratch    reg.GPVirtual
}

func readBlock() {
	TEXT("readBlockBMI2", NOSPLIT, "func(r *scanReader, block *[64]int16, dc, ac *huffmanDecoder, zigzag *[64]uint8)")
	Doc("readBlockBMI2 is readBlockGo.")
	Pragma("noescape")
	r := blockReader{reader: Load(Param("r"), GP64()), block: Load(Param("block"), GP64()), zigzag: Load(Param("zigzag"), GP64())}
	state := Param("r").Dereference(r.reader)
	r.bits, r.bitCount, r.position = Load(state.Field("bits"), GP64()), Load(state.Field("bitCount"), GP64()), Load(state.Field("position"), GP64())
	r.index, r.entry, r.scratch = GP64(), GP64(), GP64()
	dc, ac := Load(Param("dc"), GP64()), Load(Param("ac"), GP64())
	XORL(r.index.As32(), r.index.As32())

	r.refillBits()
	r.readCoefficient(dc, "incompleteDC")
	Label("refill")
	r.refillBits()
	for range codesPerRefill {
		r.readCoefficient(ac, "incompleteAC")
	}
	JMP(LabelRef("refill"))

	r.completeEntry(dc, "DC")
	r.completeEntry(ac, "AC")

	Label("invalid")
	MOVB(U8(1), getFieldAddress("r", "sawInvalidCode", r.reader))
	Label("done")
	ANDQ(U8(63), r.bitCount)
	Store(r.bits, state.Field("bits"))
	Store(r.bitCount, state.Field("bitCount"))
	Store(r.position, state.Field("position"))
	RET()
}

func (r blockReader) refillBits() {
	MOVQ(getFieldAddress("r", "data", r.reader).Idx(r.position, 1), r.scratch)
	BSWAPQ(r.scratch)
	SHRXQ(r.bitCount, r.scratch, r.scratch)
	ORQ(r.scratch, r.bits)
	MOVQ(r.bitCount, r.scratch)
	NOTL(r.scratch.As32())
	ANDL(U8(56), r.scratch.As32())
	SHRL(U8(3), r.scratch.As32())
	ADDQ(r.scratch, r.position)
	ORQ(U8(56), r.bitCount)
}

func (r blockReader) readCoefficient(table reg.Register, incompleteLabel string) {
	MOVQ(r.bits, r.entry)
	SHRQ(U8(64-lookupBits), r.entry)
	MOVL(getFieldAddress("ac", "entries", table).Idx(r.entry, 4), r.entry.As32())
	TESTB(U8(isCompleteFlag), r.entry.As8())
	JZ(LabelRef(incompleteLabel))
	r.applyEntry()
}

// applyEntry consumes the bits of a complete entry, and stores its value.
func (r blockReader) applyEntry() {
	SHLXQ(r.entry, r.bits, r.bits)
	SUBQ(r.entry, r.bitCount)
	SHRL(U8(8), r.entry.As32())
	ADDB(r.entry.As8(), r.index.As8())
	SHRL(U8(8), r.entry.As32())
	CMPB(r.index.As8(), U8(63))
	JA(LabelRef("done"))
	MOVBLZX(Mem{Base: r.zigzag, Index: r.index, Scale: 1}, r.scratch.As32())
	MOVW(r.entry.As16(), Mem{Base: r.block, Index: r.scratch, Scale: 2})
	JE(LabelRef("done"))
	INCL(r.index.As32())
}

// completeEntry is the slow path of one table, which resumes with a refill.
func (r blockReader) completeEntry(table reg.Register, class string) {
	getLabel := func(name string) string { return name + class }
	length, size, value := GP64(), GP64(), r.scratch
	Label(getLabel("incomplete"))
	r.refillBits()
	MOVBLZX(r.entry.As8(), length.As32())
	SHRL(U8(8), r.entry.As32())
	TESTL(length.As32(), length.As32())
	JNZ(LabelRef(getLabel("symbol")))

	MOVL(U32(lookupBits), length.As32())
	MOVQ(r.bits, value)
	SHRQ(U8(64-maxCodeLength), value)
	Label(getLabel("length"))
	INCL(length.As32())
	CMPL(length.As32(), U8(maxCodeLength))
	JA(LabelRef("invalid"))
	CMPQ(value, getFieldAddress("ac", "limits", table).Idx(length, 8))
	JGE(LabelRef(getLabel("length")))
	MOVQ(length, size)
	NEGQ(size)
	SHRXQ(size, r.bits, value)
	ADDQ(getFieldAddress("ac", "offsets", table).Idx(length, 8), value)
	ADDQ(getFieldAddress("ac", "symbols", table), value)
	MOVBLZX(Mem{Base: value}, r.entry.As32())

	Label(getLabel("symbol")) // in entry
	MOVL(r.entry.As32(), size.As32())
	SHRL(U8(4), r.entry.As32())
	SHLL(U8(8), r.entry.As32())
	ORL(length.As32(), r.entry.As32())
	ANDL(U8(15), size.As32())
	JZ(LabelRef(getLabel("zero")))
	// A value whose first bit is 0 is negative, and its bits are those of its magnitude inverted.
	SHLXQ(length, r.bits, value)
	ADDL(size.As32(), r.entry.As32())
	sign := length
	MOVQ(value, sign)
	NOTQ(sign)
	SARQ(U8(63), sign)
	XORQ(sign, value)
	NEGQ(size)
	SHRXQ(size, value, value)
	XORQ(sign, value)
	SUBQ(sign, value)
	SHLL(U8(16), value.As32())
	ORL(value.As32(), r.entry.As32())
	Label(getLabel("apply"))
	r.applyEntry()
	JMP(LabelRef("refill"))

	Label(getLabel("zero"))
	if class == "AC" {
		CMPL(r.entry.As32(), U32(15<<8))
		JAE(LabelRef(getLabel("apply")))
		ADDL(U32(endOfBlockRun<<8), r.entry.As32())
	}
	JMP(LabelRef(getLabel("apply")))
}
