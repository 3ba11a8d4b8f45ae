// Command asm generates the AVX2 version of package flatten's inner loop.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

func main() {
	TEXT("blendAVX2", NOSPLIT, "func(pixels []uint32, background uint32)")
	Doc("blendAVX2 is blendGo for a multiple of eight pixels, above zero.")
	Pragma("noescape")
	pixels := Load(Param("pixels").Base(), GP64())
	remaining := Load(Param("pixels").Len(), GP64())

	zero := YMM()
	VPXOR(zero, zero, zero)
	background := asmgen.BroadcastParameter(VPBROADCASTD, "background")
	VPUNPCKLBW(zero, background, background)
	opaque, full := asmgen.BroadcastConstant(VPBROADCASTD, 0xff000000), asmgen.BroadcastConstant(VPBROADCASTD, 0x00ff00ff)
	half, by255 := asmgen.BroadcastConstant(VPBROADCASTD, 0x00800080), asmgen.BroadcastConstant(VPBROADCASTD, 0x01010101)

	Label("loop")
	group, low, high := YMM(), YMM(), YMM()
	VMOVDQU(Mem{Base: pixels}, group)
	VPUNPCKLBW(zero, group, low)
	VPUNPCKHBW(zero, group, high)
	for _, channels := range []reg.VecVirtual{low, high} {
		weight := YMM()
		VPSHUFLW(U8(0xff), channels, weight)
		VPSHUFHW(U8(0xff), weight, weight)
		VPMULLW(weight, channels, channels)
		VPXOR(full, weight, weight)
		VPMULLW(background, weight, weight)
		VPADDW(weight, channels, channels)
		VPADDW(half, channels, channels)
		VPMULHUW(by255, channels, channels) // (n + 128) × 257 >> 16 is n/255, rounded
	}
	VPACKUSWB(high, low, group)
	VPOR(opaque, group, group)
	VMOVDQU(group, Mem{Base: pixels})
	ADDQ(U8(32), pixels)
	SUBQ(U8(8), remaining)
	JNZ(LabelRef("loop"))
	VZEROUPPER()
	RET()
	Generate()
}
