// Command asm generates the AVX2 loops of package ycbcr. Both work on 16 lanes of 16 bits.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

const laneCount = 16

func main() {
	emitConvert()
	emitInterpolate()
	Generate()
}

func emitConvert() {
	TEXT("convertAVX2", NOSPLIT, "func(dst *uint32, luma, cb, cr *uint8, count int, coefficients *[6]int16)")
	Doc("convertAVX2 is Matrix.convertPixels. count is a positive multiple of 16.")
	Pragma("noescape")
	address := Load(Param("coefficients"), GP64())
	var coefficients [6]Op
	for i := range coefficients {
		coefficients[i] = YMM()
		VPBROADCASTW(Mem{Base: address, Disp: 2 * i}, coefficients[i])
	}
	center, half, alpha := asmgen.BroadcastConstant(VPBROADCASTW, 128), asmgen.BroadcastConstant(VPBROADCASTW, 16), asmgen.BroadcastConstant(VPBROADCASTW, 255)
	dst := Load(Param("dst"), GP64())
	planes := []reg.Register{Load(Param("luma"), GP64()), Load(Param("cb"), GP64()), Load(Param("cr"), GP64())}

	emitLoop(func(x reg.Register) {
		// VPMULHRSW drops 15 bits: this shift leaves 5 fraction bits from a factor's 13.
		loadSample := func(plane reg.Register, zero Op) Op {
			return asmgen.Apply(VPSLLW, asmgen.Apply(VPSUBW, loadWords(plane, x, 0), zero), U8(7))
		}
		luma := asmgen.Apply(VPADDW, asmgen.Apply(VPMULHRSW, loadSample(planes[0], coefficients[0]), coefficients[1]), half)
		cb, cr := loadSample(planes[1], center), loadSample(planes[2], center)
		addProduct := func(sum, sample Op, index int) Op {
			return asmgen.Apply(VPADDW, asmgen.Apply(VPMULHRSW, sample, coefficients[index]), sum)
		}
		r := asmgen.Apply(VPSRAW, addProduct(luma, cr, 2), U8(5))
		g := asmgen.Apply(VPSRAW, addProduct(addProduct(luma, cb, 3), cr, 4), U8(5))
		b := asmgen.Apply(VPSRAW, addProduct(luma, cb, 5), U8(5))

		rb, ga := asmgen.Apply(VPACKUSWB, r, b), asmgen.Apply(VPACKUSWB, g, alpha)
		rg, ba := asmgen.Apply(VPUNPCKLBW, rb, ga), asmgen.Apply(VPUNPCKHBW, rb, ga)
		low, high := asmgen.Apply(VPUNPCKLWD, rg, ba), asmgen.Apply(VPUNPCKHWD, rg, ba)
		for i, halves := range []U8{0x20, 0x31} {
			pixels := YMM()
			VPERM2I128(halves, high, low, pixels)
			VMOVDQU(pixels, Mem{Base: dst, Index: x, Scale: 4, Disp: 32 * i})
		}
	})
}

func emitInterpolate() {
	TEXT("interpolateAVX2", NOSPLIT, "func(dst, near, far *uint8, count int)")
	Doc("interpolateAVX2 is the loop of upsampleRow. count is a positive multiple of 16.")
	Pragma("noescape")
	seven, eight := asmgen.BroadcastConstant(VPBROADCASTW, 7), asmgen.BroadcastConstant(VPBROADCASTW, 8)
	dst, near, far := Load(Param("dst"), GP64()), Load(Param("near"), GP64()), Load(Param("far"), GP64())
	blend := func(triple, single Op) Op {
		return asmgen.Apply(VPADDW, asmgen.Apply(VPADDW, single, triple), asmgen.Apply(VPADDW, triple, triple))
	}

	emitLoop(func(x reg.Register) {
		left := blend(loadWords(near, x, 0), loadWords(far, x, 0))
		right := blend(loadWords(near, x, 1), loadWords(far, x, 1))
		first := asmgen.Apply(VPSRLW, asmgen.Apply(VPADDW, blend(left, right), seven), U8(4))
		second := asmgen.Apply(VPSRLW, asmgen.Apply(VPADDW, blend(right, left), eight), U8(4))
		VMOVDQU(asmgen.Apply(VPADDW, asmgen.Apply(VPSLLW, second, U8(8)), first), Mem{Base: dst, Index: x, Scale: 2})
	})
}

// emitLoop ends a function with a loop of x from 0 to its parameter count.
func emitLoop(emitBody func(x reg.Register)) {
	count, x := Load(Param("count"), GP64()), GP64()
	XORQ(x, x)
	Label("loop")
	emitBody(x)
	ADDQ(U8(laneCount), x)
	CMPQ(x, count)
	JLT(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

func loadWords(base, x reg.Register, offset int) Op {
	words := YMM()
	VPMOVZXBW(Mem{Base: base, Index: x, Scale: 1, Disp: offset}, words)
	return words
}
