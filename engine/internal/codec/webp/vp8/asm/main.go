// Command asm generates the assembly versions of package vp8's inner loops.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

func main() {
	Package("diamondmerge/engine/internal/codec/webp/vp8")
	generateTokens()
	generateResidual()
	generateFilter("filterLeftEdgeAVX2", true, true)
	generateFilter("filterInnerColumnAVX2", true, false)
	generateFilter("filterTopEdgeAVX2", false, true)
	generateFilter("filterInnerRowAVX2", false, false)
	Generate()
}

// generateResidual holds a row of the block in the low half of each register.
func generateResidual() {
	TEXT("addResidualAVX2", NOSPLIT, "func(samples *uint8, stride int, block *[16]int16)")
	Doc("addResidualAVX2 is addResidualGo.")
	Pragma("noescape")
	samples, stride, block := Load(Param("samples"), GP64()), Load(Param("stride"), GP64()), Load(Param("block"), GP64())
	add := func(a, b Op) Op { return asmgen.Apply(VPADDD, a, b) }
	subtract := func(a, b Op) Op { return asmgen.Apply(VPSUBD, a, b) }
	scale := func(a Op, factor uint32) Op {
		return asmgen.Apply(VPSRAD, asmgen.Apply(VPMULLD, a, asmgen.GetDwords(factor)), U8(16))
	}
	transformAndTranspose := func(in [4]Op) [4]Op {
		const cosineLessOne, sine = 20091, 35468
		sum, difference := add(in[0], in[2]), subtract(in[0], in[2])
		outer := add(add(in[1], scale(in[1], cosineLessOne)), scale(in[3], sine))
		inner := subtract(scale(in[1], sine), add(in[3], scale(in[3], cosineLessOne)))
		lines := []Op{add(sum, outer), add(difference, inner), subtract(difference, inner), subtract(sum, outer)}
		return [4]Op(interleave(interleave(lines, VPUNPCKLDQ, VPUNPCKHDQ), VPUNPCKLDQ, VPUNPCKHDQ))
	}
	var lines [4]Op
	for y := range lines {
		line := YMM()
		VPMOVSXWD(Mem{Base: block, Disp: 8 * y}, line.AsX())
		lines[y] = line
	}
	lines = transformAndTranspose(lines)
	lines[0] = add(lines[0], asmgen.GetDwords(4))
	for _, line := range transformAndTranspose(lines) {
		row := XMM()
		VPMOVZXBD(Mem{Base: samples}, row)
		VPADDD(asmgen.Apply(VPSRAD, line, U8(3)).AsX(), row, row)
		VPACKSSDW(row, row, row)
		VPACKUSWB(row, row, row)
		VMOVD(row, Mem{Base: samples})
		ADDQ(stride, samples)
	}
	zero := YMM()
	VPXOR(zero, zero, zero)
	VMOVDQU(zero, Mem{Base: block})
	VZEROUPPER()
	RET()
}

// interleave is one step of a transposition, which takes log2(len(lines)) of them.
func interleave(lines []Op, low, high func(...Op)) (result []Op) {
	for i, line := range lines[:len(lines)/2] {
		other := lines[i+len(lines)/2]
		result = append(result, asmgen.Apply(low, line, other), asmgen.Apply(high, line, other))
	}
	return result
}

// generateFilter holds a row of each block in one half of a register, in 16-bit lanes.
func generateFilter(name string, isVertical, isMacroblock bool) {
	TEXT(name, NOSPLIT, "func(first, second *uint8, stride int, edgeLimit, interiorLimit, varianceLimit *int16)")
	Doc(name + " is edge.filterGo for one kind of edge.")
	Pragma("noescape")
	first, second, stride := Load(Param("first"), GP64()), Load(Param("second"), GP64()), Load(Param("stride"), GP64())
	offset := GP64()
	XORQ(offset, offset)
	transpose := func(lines []Op) []Op {
		for i := 0; i < 3 && isVertical; i++ {
			lines = interleave(lines, VPUNPCKLWD, VPUNPCKHWD)
		}
		return lines
	}
	var lines []Op
	for range 8 {
		line := YMM()
		VMOVQ(Mem{Base: first, Index: offset, Scale: 1}, line.AsX())
		VMOVHPS(Mem{Base: second, Index: offset, Scale: 1}, line.AsX(), line.AsX())
		VPMOVZXBW(line.AsX(), line)
		ADDQ(stride, offset)
		lines = append(lines, line)
	}
	lines = transpose(lines)
	filterLines(lines, isMacroblock)
	XORQ(offset, offset)
	for _, line := range transpose(lines) {
		packed, high := asmgen.Apply(VPACKUSWB, line, line), XMM()
		VEXTRACTI128(U8(1), packed, high)
		VMOVQ(packed.AsX(), Mem{Base: first, Index: offset, Scale: 1})
		VMOVQ(high, Mem{Base: second, Index: offset, Scale: 1})
		ADDQ(stride, offset)
	}
	VZEROUPPER()
	RET()
}

// filterLines is computeChanges, and applies its result.
func filterLines(lines []Op, isMacroblock bool) {
	add := func(a, b Op) Op { return asmgen.Apply(VPADDW, a, b) }
	subtract := func(a, b Op) Op { return asmgen.Apply(VPSUBW, a, b) }
	getDistance := func(i, j int) Op {
		difference := subtract(lines[i], lines[j])
		VPABSW(difference, difference)
		return difference
	}
	exceeds := func(value Op, parameter string) reg.VecVirtual {
		limit := YMM()
		VPBROADCASTW(Mem{Base: Load(Param(parameter), GP64())}, limit)
		return asmgen.Apply(VPCMPGTW, value, limit)
	}
	limitAbove := func(value Op) Op { return asmgen.Apply(VPMINSW, value, asmgen.GetWords(127)) }
	clampSigned := func(value Op) Op { return asmgen.Apply(VPMAXSW, limitAbove(value), asmgen.GetWords(-128)) }
	shiftRight := func(value Op, count int) Op { return asmgen.Apply(VPSRAW, value, U8(count)) }
	moveTogether := func(i int, before, after Op) {
		lines[i], lines[7-i] = add(lines[i], before), subtract(lines[7-i], after)
	}

	largest := asmgen.Apply(VPMAXSW, getDistance(2, 3), getDistance(4, 5))
	isNarrow := exceeds(largest, "varianceLimit")
	for _, i := range []int{0, 1, 5, 6} {
		largest = asmgen.Apply(VPMAXSW, largest, getDistance(i, i+1))
	}
	isSkipped := asmgen.Apply(VPOR, exceeds(largest, "interiorLimit"), exceeds(add(asmgen.Apply(VPSLLW, getDistance(3, 4), U8(2)), getDistance(2, 5)), "edgeLimit"))

	outer := clampSigned(subtract(lines[2], lines[5]))
	if !isMacroblock {
		outer = asmgen.Apply(VPAND, outer, isNarrow)
	}
	step := asmgen.Apply(VPANDN, isSkipped, clampSigned(add(asmgen.Apply(VPMULLW, subtract(lines[4], lines[3]), asmgen.GetWords(3)), outer)))
	if isMacroblock {
		wideStep := asmgen.Apply(VPANDN, isNarrow, step)
		step = asmgen.Apply(VPAND, isNarrow, step)
		for i := 1; i <= 3; i++ {
			change := shiftRight(add(asmgen.Apply(VPMULLW, wideStep, asmgen.GetWords(int16(9*i))), asmgen.GetWords(63)), 7)
			moveTogether(i, change, change)
		}
	}
	after := shiftRight(limitAbove(add(step, asmgen.GetWords(4))), 3)
	moveTogether(3, shiftRight(limitAbove(add(step, asmgen.GetWords(3))), 3), after)
	if !isMacroblock {
		change := asmgen.Apply(VPANDN, isNarrow, shiftRight(add(after, asmgen.GetWords(1)), 1))
		moveTogether(2, change, change)
	}
}
