package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat constants of package jpeg.
const (
	sixteenZeros   = 0xf0
	smallValueBits = 6
)

// A writer is a bitWriter in registers.
type writer struct{ out, pending, count reg.GPVirtual }

func writeBlock() {
	TEXT("writeBlockBMI2", NOSPLIT,
		"func(w *bitWriter, codes *blockCodes, block *[64]int16, nonzero uint64, dcDifference int, zigzagBits *[8][256]uint64, zigzag *[64]uint8, magnitudes *[4096]uint16)")
	Doc("writeBlockBMI2 is writeBlockGo.")
	Pragma("noescape")
	w, state := writer{GP64(), GP64(), GP64()}, Dereference(Param("w"))
	Load(state.Field("out").Base(), w.out)
	ADDQ(Load(state.Field("out").Len(), GP64()), w.out)
	Load(state.Field("pending"), w.pending)
	Load(state.Field("count"), w.count)

	remaining, nonzero, zigzagBits := GP64(), Load(Param("nonzero"), GP64()), Load(Param("zigzagBits"), GP64())
	XORL(remaining.As32(), remaining.As32())
	for i := range 8 {
		positions := GP64()
		MOVBLZX(nonzero.(reg.GPVirtual).As8(), positions.As32())
		SHRQ(U8(8), nonzero)
		ORQ(Mem{Base: zigzagBits, Index: positions, Scale: 8, Disp: i * 256 * 8}, remaining)
	}

	codes, block, zigzag := Load(Param("codes"), GP64()), Load(Param("block"), GP64()), Load(Param("zigzag"), GP64())
	acCodes := getFieldAddress("codes", "ac", codes)
	zeros, value, previous := GP64(), GP64(), GP64()
	XORL(zeros.As32(), zeros.As32())
	XORL(previous.As32(), previous.As32())
	w.putValue(getFieldAddress("codes", "dc", codes), zeros, Load(Param("dcDifference"), value).(reg.GPVirtual))
	w.flush()
	ANDQ(I8(-2), remaining)
	JZ(LabelRef("end"))

	// Two codes of up to 27 bits fit between flushes. zeros is 1 too high until the lookup.
	Label("coefficient")
	for i := range 2 {
		TZCNTQ(remaining, value)
		MOVL(value.As32(), zeros.As32())
		SUBL(previous.As32(), zeros.As32())
		CMPL(zeros.As32(), U8(16))
		JA(LabelRef("gap"))
		MOVL(value.As32(), previous.As32())
		MOVBLZX(Mem{Base: zigzag, Index: value, Scale: 1}, value.As32())
		MOVWLSX(Mem{Base: block, Index: value, Scale: 2}, value.As32())
		ADDL(U8(1<<smallValueBits/2), value.As32())
		CMPL(value.As32(), U8(1<<smallValueBits))
		JAE(LabelRef("large"))
		SHLL(U8(smallValueBits), zeros.As32())
		ADDL(zeros.As32(), value.As32())
		w.putCode(getFieldAddress("codes", "small", codes).Offset(-4<<smallValueBits).Idx(value, 4))
		if i == 0 {
			BLSRQ(remaining, remaining)
			JZ(LabelRef("flush"))
		}
	}
	Label("flush")
	w.flush()
	BLSRQ(remaining, remaining)
	JNZ(LabelRef("coefficient"))

	Label("end")
	CMPL(previous.As32(), U8(63))
	JE(LabelRef("store"))
	w.putCode(acCodes)
	w.flush()
	Label("store")
	state = Dereference(Param("w"))
	SUBQ(Load(state.Field("out").Base(), GP64()), w.out)
	Store(w.out, state.Field("out").Len())
	Store(w.pending, state.Field("pending"))
	Store(w.count, state.Field("count"))
	RET()

	Label("gap")
	w.putCode(acCodes.Offset(4 * sixteenZeros))
	w.flush()
	ADDL(U8(16), previous.As32())
	JMP(LabelRef("coefficient"))

	Label("large")
	SUBL(U8(1<<smallValueBits/2), value.As32())
	DECL(zeros.As32())
	w.putValue(acCodes, zeros, value)
	JMP(LabelRef("flush"))
}

// putCode adds the whole code to count, of which only the low byte is valid until flush.
func (w writer) putCode(address Mem) {
	code := GP64()
	MOVL(address, code.As32())
	SHLXQ(code, w.pending, w.pending)
	ADDL(code.As32(), w.count.As32())
	SHRL(U8(8), code.As32())
	ORQ(code, w.pending)
}

// putValue is bitWriter.writeCoefficient. It overwrites its arguments.
func (w writer) putValue(codes Mem, zeros, value reg.GPVirtual) {
	size := GP64()
	ANDL(U32(1<<12-1), value.As32())
	MOVWLZX(Mem{Base: Load(Param("magnitudes"), size), Index: value, Scale: 2}, value.As32())
	MOVL(value.As32(), size.As32())
	ANDL(U8(15), size.As32())
	SHRL(U8(4), value.As32())
	SHLL(U8(4), zeros.As32())
	ORL(size.As32(), zeros.As32())
	w.putCode(codes.Idx(zeros, 4))
	SHLXQ(size, w.pending, w.pending)
	ORQ(value, w.pending)
	ADDL(size.As32(), w.count.As32())
}

func (w writer) flush() {
	aligned := GP64()
	MOVBLZX(w.count.As8(), w.count.As32())
	MOVL(w.count.As32(), aligned.As32())
	NEGL(aligned.As32())
	SHLXQ(aligned, w.pending, aligned)
	BSWAPQ(aligned)
	MOVQ(aligned, Mem{Base: w.out})
	MOVL(w.count.As32(), aligned.As32())
	SHRL(U8(3), aligned.As32())
	ADDQ(aligned, w.out)
	ANDL(U8(7), w.count.As32())
}
