// Command asm generates the assembly version of Layout.ConvertRow.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func main() {
	TEXT("shufflePixelsAVX2", NOSPLIT, "func(dst *uint32, src *byte, count, step int, indexes *[16]int8, alpha *uint32)")
	Doc("shufflePixelsAVX2 converts count pixels, four from each step bytes of src.")
	Pragma("noescape")
	dst, src := Mem{Base: Load(Param("dst"), GP64())}, Mem{Base: Load(Param("src"), GP64())}
	count, step := Load(Param("count"), GP64()), Load(Param("step"), GP64())
	indexes, alpha, pixels, isVisible := XMM(), XMM(), XMM(), XMM()
	VMOVDQU(Mem{Base: Load(Param("indexes"), GP64())}, indexes)
	VPBROADCASTD(Mem{Base: Load(Param("alpha"), GP64())}, alpha)
	Label("loop")
	VMOVDQU(src, pixels)
	VPSHUFB(indexes, pixels, pixels)
	VPOR(alpha, pixels, pixels)
	VPSRLD(U8(24), pixels, isVisible)
	VPSIGND(isVisible, pixels, pixels)
	VMOVDQU(pixels, dst)
	ADDQ(step, src.Base)
	ADDQ(U8(16), dst.Base)
	SUBQ(U8(4), count)
	JNZ(LabelRef("loop"))
	RET()
	Generate()
}
