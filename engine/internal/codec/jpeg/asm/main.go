// Command asm generates the assembly versions of package jpeg's inner loops.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"

	"diamondmerge/engine/internal/codec/jpeg/dct"
)

const (
	rowBytes   = 32
	blockBytes = 8 * rowBytes
)

func main() {
	Package("diamondmerge/engine/internal/codec/jpeg")
	transform()
	inverseTransform()
	writeBlock()
	readBlock()
	Generate()
}

// transform holds a row of a block in a register, so one pass of the cosine transform does all its columns.
func transform() {
	var m vector
	TEXT("transformAVX2", 0, "func(blocks *[3][64]int16, nonzero *[3]uint64, pixels *uint32, stride int, scales *[3][64]float32)")
	Doc("transformAVX2 is transformGo.")
	Pragma("noescape")
	samples := AllocLocal(3 * blockBytes)

	pixels, stride := Load(Param("pixels"), GP64()), Load(Param("stride"), GP64())
	for y := range 8 {
		var channels [3]Op
		for c := range channels {
			v := asmgen.Apply(VPSRLD, load(Mem{Base: pixels}), U8(8*c))
			v = asmgen.Apply(VPSUBD, asmgen.Apply(VPAND, v, asmgen.GetDwords(0xff)), asmgen.GetDwords(128))
			VCVTDQ2PS(v, v)
			channels[c] = v
		}
		luma, blue, red := dct.YCbCr(m, channels[0], channels[1], channels[2])
		for c, row := range []Op{luma, blue, red} {
			VMOVUPS(row, samples.Offset(c*blockBytes+y*rowBytes))
		}
		LEAQ(Mem{Base: pixels, Index: stride, Scale: 4}, pixels)
	}

	blocks, nonzero := Load(Param("blocks"), GP64()), Load(Param("nonzero"), GP64())
	scales, block, remaining := Load(Param("scales"), GP64()), GP64(), GP64()
	LEAQ(samples, block)
	MOVQ(U32(3), remaining)
	Label("component")
	var lines [8]Op
	for y := range lines {
		lines[y] = load(Mem{Base: block, Disp: y * rowBytes})
	}
	quantize(dct.Forward(m, transpose(dct.Forward(m, lines))), scales, blocks, nonzero)
	ADDQ(U32(blockBytes), block)
	ADDQ(U32(blockBytes), scales)
	ADDQ(U32(blockBytes/2), blocks)
	ADDQ(U8(8), nonzero)
	DECQ(remaining)
	JNZ(LabelRef("component"))
	VZEROUPPER()
	RET()
}

// quantize stores the lines as 16-bit numbers, and a bit for each that is not zero.
func quantize(lines [8]Op, scales, block, nonzero reg.Register) {
	for i, line := range lines {
		VMULPS(Mem{Base: scales, Disp: i * rowBytes}, line, line)
		VCVTPS2DQ(line, line)
	}
	// Packing works within each half of a register; this puts the halves back in order.
	inOrder := func(packed Op) Op { return asmgen.Apply(VPERMQ, packed, U8(0b11_01_10_00)) }
	zero := YMM()
	VPXOR(zero, zero, zero)
	for half := range 2 {
		var pairs [2]Op
		for i := range pairs {
			pair := 2*half + i
			pairs[i] = inOrder(asmgen.Apply(VPACKSSDW, lines[2*pair], lines[2*pair+1]))
			VMOVDQU(pairs[i], Mem{Base: block, Disp: pair * rowBytes})
		}
		mask := GP32()
		VPMOVMSKB(asmgen.Apply(VPCMPEQB, inOrder(asmgen.Apply(VPACKSSWB, pairs[0], pairs[1])), zero), mask)
		NOTL(mask)
		MOVL(mask, Mem{Base: nonzero, Disp: 4 * half})
	}
}

func transpose(in [8]Op) (out [8]Op) {
	var twos, fours [8]Op
	for i := 0; i < 8; i += 2 {
		twos[i], twos[i+1] = asmgen.Apply(VUNPCKLPS, in[i], in[i+1]), asmgen.Apply(VUNPCKHPS, in[i], in[i+1])
	}
	for i := range 4 {
		from := i/2*4 + i%2
		fours[2*i], fours[2*i+1] = asmgen.Apply(VUNPCKLPD, twos[from], twos[from+2]), asmgen.Apply(VUNPCKHPD, twos[from], twos[from+2])
	}
	for i := range 4 {
		out[i], out[i+4] = YMM(), YMM()
		VPERM2F128(U8(0x20), fours[i+4], fours[i], out[i])
		VPERM2F128(U8(0x31), fours[i+4], fours[i], out[i+4])
	}
	return out
}

// vector is the arithmetic of package dct on registers.
type vector struct{}

func (vector) Add(a, b Op) Op { return asmgen.Apply(VADDPS, a, b) }
func (vector) Sub(a, b Op) Op { return asmgen.Apply(VSUBPS, a, b) }

func (vector) Scale(a Op, k float32) Op {
	return asmgen.Apply(VMULPS, a, asmgen.GetDwords(math.Float32bits(k)))
}

func load(from Mem) Op {
	v := YMM()
	VMOVDQU(from, v)
	return v
}
