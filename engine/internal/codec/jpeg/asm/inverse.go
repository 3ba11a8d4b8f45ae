package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"diamondmerge/engine/internal/codec/jpeg/dct"
	"diamondmerge/engine/internal/cpu/asmgen"
)

func inverseTransform() {
	var m vector
	TEXT("inverseTransformAVX2", NOSPLIT, "func(samples *uint8, stride int, block *[64]int16, scales *[64]float32)")
	Doc("inverseTransformAVX2 is inverseTransformGo.")
	Pragma("noescape")
	block, scales := Load(Param("block"), GP64()), Load(Param("scales"), GP64())
	var lines [8]Op
	for i := range lines {
		line := YMM()
		VPMOVSXWD(Mem{Base: block, Disp: i * rowBytes / 2}, line)
		VCVTDQ2PS(line, line)
		lines[i] = asmgen.Apply(VMULPS, line, Mem{Base: scales, Disp: i * rowBytes})
	}
	lines = transpose(dct.Inverse(m, lines))
	lines[0] = m.Add(lines[0], asmgen.GetDwords(math.Float32bits(128)))
	lines = dct.Inverse(m, lines)

	samples, stride := Load(Param("samples"), GP64()), Load(Param("stride"), GP64())
	for _, line := range lines {
		VCVTPS2DQ(line, line)
	}
	for y := 0; y < 8; y += 4 {
		// Each half of packed has four samples of four rows: the left ones, or the right ones.
		packed, right := YMM(), XMM()
		VPACKUSWB(asmgen.Apply(VPACKSSDW, lines[y+2], lines[y+3]), asmgen.Apply(VPACKSSDW, lines[y], lines[y+1]), packed)
		VEXTRACTI128(U8(1), packed, right)
		for _, interleave := range []func(...Op){VPUNPCKLDQ, VPUNPCKHDQ} {
			rows := XMM()
			interleave(right, packed.AsX(), rows)
			VMOVQ(rows, Mem{Base: samples})
			VMOVHPS(rows, Mem{Base: samples, Index: stride, Scale: 1})
			LEAQ(Mem{Base: samples, Index: stride, Scale: 2}, samples)
		}
	}
	zero := YMM()
	VPXOR(zero, zero, zero)
	for i := range 4 {
		VMOVDQU(zero, Mem{Base: block, Disp: i * rowBytes})
	}
	VZEROUPPER()
	RET()
}
