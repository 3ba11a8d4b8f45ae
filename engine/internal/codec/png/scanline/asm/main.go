// Command asm generates the AVX2 routines of package scanline.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

func main() {
	addLeft()
	addAbove()
	generateWavefront()
	unpack()
	copyVisible()
	trim()
	Generate()
}

func beginFunction(name, signature string, doc ...string) {
	TEXT(name, NOSPLIT, signature)
	doc[0] = name + " " + doc[0]
	Doc(doc...)
	Pragma("noescape")
}

func endFunction() {
	VZEROUPPER()
	RET()
}

func newZeroVector() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func loadBase(slice string) Register { return Load(Param(slice).Base(), GP64()) }

// emitGroupLoop loops over a slice of cells. The body's at addresses the current group of any slice.
func emitGroupLoop(slice string, body func(address func(Register) Mem)) {
	x, n := GP64(), Load(Param(slice).Len(), GP64())
	XORL(x.As32(), x.As32())
	JMP(LabelRef("test"))
	Label("group")
	body(func(cells Register) Mem { return Mem{Base: cells, Index: x, Scale: 4} })
	ADDQ(U8(8), x)
	Label("test")
	CMPQ(x, n)
	JB(LabelRef("group"))
}

func addLeft() {
	beginFunction("addLeftAVX2", "func(cells []uint32, left uint32) uint32", "is addLeftGo for whole groups.")
	cells, left := loadBase("cells"), asmgen.BroadcastParameter(VPBROADCASTD, "left")
	emitGroupLoop("cells", func(address func(Register) Mem) {
		sums, t, total := YMM(), YMM(), YMM()
		Comment("Running sums within each half.")
		VMOVDQU(address(cells), sums)
		VPSLLQ(U8(32), sums, t)
		VPADDB(t, sums, sums)
		VPSLLDQ(U8(8), sums, t)
		VPSHUFD(U8(0b11_11_00_00), t, t)
		VPADDB(t, sums, sums)
		Comment("The upper half gains the lower's total, and left gains both.")
		VPSHUFD(U8(0xff), sums, total)
		VPERM2I128(U8(0x01), total, total, t)
		VPADDB(t, total, total)
		VPADDB(left, t, t)
		VPBLENDD(U8(0x0f), left, t, t)
		VPADDB(total, left, left)
		VPADDB(t, sums, sums)
		VMOVDQU(sums, address(cells))
	})
	last := GP32()
	VMOVD(left.AsX(), last)
	Store(last, ReturnIndex(0))
	endFunction()
}

func addAbove() {
	beginFunction("addAboveAVX2", "func(cells, above []uint32)", "is addAboveGo for whole groups.")
	cells, above := loadBase("cells"), loadBase("above")
	emitGroupLoop("cells", func(address func(Register) Mem) {
		v := YMM()
		VMOVDQU(address(cells), v)
		VPADDB(address(above), v, v)
		VMOVDQU(v, address(cells))
	})
	endFunction()
}

func unpack() {
	beginFunction("unpackAVX2", "func(cells []uint32, data *byte, stride int, shuffles *[2][16]byte)", "fills whole groups of cells from stored pixels.")
	cells, data, stride := loadBase("cells"), Load(Param("data"), GP64()), Load(Param("stride"), GP64())
	shuffles, masks := Load(Param("shuffles"), GP64()), [2]VecVirtual{YMM(), YMM()}
	for i, mask := range masks {
		VBROADCASTI128(Mem{Base: shuffles, Disp: 16 * i}, mask)
	}
	emitGroupLoop("cells", func(address func(Register) Mem) {
		pairs, third := [2]VecVirtual{YMM(), YMM()}, GP64()
		LEAQ(Mem{Base: data, Index: stride, Scale: 2}, third)
		for i, pixel := range []Register{data, third} {
			VMOVDQU(Mem{Base: pixel}, pairs[i].AsX())
			VINSERTI128(U8(1), Mem{Base: pixel, Index: stride, Scale: 4}, pairs[i], pairs[i])
			VPSHUFB(masks[i], pairs[i], pairs[i])
		}
		VPOR(pairs[0], pairs[1], pairs[0])
		VMOVDQU(pairs[0], address(cells))
		LEAQ(Mem{Base: data, Index: stride, Scale: 8}, data)
	})
	endFunction()
}

func copyVisible() {
	beginFunction("copyVisibleAVX2", "func(dst, cells []uint32, set uint32)", "is CopyVisible for the whole groups of dst.")
	dst, cells, set, zero := loadBase("dst"), loadBase("cells"), asmgen.BroadcastParameter(VPBROADCASTD, "set"), newZeroVector()
	emitGroupLoop("dst", func(address func(Register) Mem) {
		pixels, alpha := YMM(), YMM()
		VPOR(address(cells), set, pixels)
		VPSRLD(U8(24), pixels, alpha)
		VPCMPGTD(zero, alpha, alpha)
		VPAND(alpha, pixels, pixels)
		VMOVDQU(pixels, address(dst))
	})
	endFunction()
}

func trim() {
	beginFunction("trimAVX2", "func(data []byte, mask, value uint32) (from, to int)", "is trim, 32 bytes at a time.")
	data, to, from := loadBase("data"), Load(Param("data").Len(), GP64()), GP64()
	mask, value := asmgen.BroadcastParameter(VPBROADCASTD, "mask"), asmgen.BroadcastParameter(VPBROADCASTD, "value")
	XORL(from.As32(), from.As32())

	// skip moves one end inwards by some vectors at a time.
	skip := func(name string, edge Register, vectors, direction int) {
		left, differ, t := GP64(), YMM(), YMM()
		Label(name)
		MOVQ(to, left)
		SUBQ(from, left)
		CMPQ(left, U32(32*vectors))
		JB(LabelRef(name + "_done"))
		next := Mem{Base: data, Index: edge, Scale: 1, Disp: min(0, 32*vectors*direction)}
		VPXOR(next, value, differ)
		for i := 1; i < vectors; i++ {
			VPXOR(next.Offset(32*i), value, t)
			VPOR(t, differ, differ)
		}
		VPTEST(mask, differ)
		JNZ(LabelRef(name + "_done"))
		LEAQ(Mem{Base: edge, Disp: 32 * vectors * direction}, edge)
		JMP(LabelRef(name))
		Label(name + "_done")
	}
	skip("front_far", from, 8, +1)
	skip("front", from, 1, +1)
	skip("back_far", to, 8, -1)
	skip("back", to, 1, -1)
	Store(from, Return("from"))
	Store(to, Return("to"))
	endFunction()
}
