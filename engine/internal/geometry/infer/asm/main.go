// Command asm generates the vector code of layout inference.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

func main() {
	generateFindSolid()
	generateClearKey()
	generateAccumulate()
	generateAverageBox()
	generateSumDistances()
	generateMultiplyDistances()
	Generate()
}

// broadcast returns a vector with value in each 64-bit lane.
func broadcast(name string, value uint64) reg.VecVirtual {
	vector := YMM()
	VPBROADCASTQ(ConstData(name, U64(value)), vector)
	return vector
}

// subtractAbsolute returns the absolute difference of each byte.
func subtractAbsolute(a, b reg.VecVirtual) reg.VecVirtual {
	return asmgen.Apply(VPOR, asmgen.Apply(VPSUBUSB, a, b), asmgen.Apply(VPSUBUSB, b, a))
}

// emitLoop emits body for each step of pixels in the slice parameter name, which must not be empty.
func emitLoop(name string, step uint64, body func(x reg.Register)) {
	x, count := GP64(), Load(Param(name).Len(), GP64())
	XORQ(x, x)
	Label("loop")
	body(x)
	ADDQ(Imm(step), x)
	CMPQ(x, count)
	JB(LabelRef("loop"))
}

func generateFindSolid() {
	TEXT("findSolidAVX2", NOSPLIT, "func(masks *uint64, pixels []uint32, minAlpha uint8)")
	Doc("findSolidAVX2 is findSolid for a positive multiple of 32 pixels.")
	Pragma("noescape")
	masks, pixels := Load(Param("masks"), GP64()), Load(Param("pixels").Base(), GP64())
	minAlpha, order := asmgen.BroadcastParameter(VPBROADCASTB, "minAlpha"), YMM()
	VPMOVZXBD(ConstData("packedOrder", U64(0x07030602_05010400)), order)
	emitLoop("pixels", 32, func(x reg.Register) {
		var groups [4]reg.VecVirtual
		for i := range groups {
			groups[i] = YMM()
			VMOVDQU(Mem{Base: pixels, Index: x, Scale: 4, Disp: 32 * i}, groups[i])
			VPSRLD(U8(24), groups[i], groups[i])
		}
		alphas := asmgen.Apply(VPERMD, order, asmgen.Apply(VPACKUSWB, asmgen.Apply(VPACKUSDW, groups[0], groups[1]), asmgen.Apply(VPACKUSDW, groups[2], groups[3])))
		mask := GP32()
		VPMOVMSKB(asmgen.Apply(VPCMPEQB, alphas, asmgen.Apply(VPMAXUB, alphas, minAlpha)), mask)
		MOVL(mask, Mem{Base: masks})
		ADDQ(U8(4), masks)
	})
	VZEROUPPER()
	RET()
}

func generateClearKey() {
	TEXT("clearKeyAVX2", NOSPLIT, "func(pixels []uint32, key uint32, tolerance uint8)")
	Doc("clearKeyAVX2 clears the pixels whose channels are all within tolerance of key. len(pixels) is a positive multiple of eight.")
	Pragma("noescape")
	pixels, zero := Load(Param("pixels").Base(), GP64()), YMM()
	key, tolerance := asmgen.BroadcastParameter(VPBROADCASTD, "key"), asmgen.BroadcastParameter(VPBROADCASTB, "tolerance")
	VPXOR(zero, zero, zero)
	emitLoop("pixels", 8, func(x reg.Register) {
		address, group := Mem{Base: pixels, Index: x, Scale: 4}, YMM()
		VMOVDQU(address, group)
		isKey := asmgen.Apply(VPCMPEQD, asmgen.Apply(VPSUBUSB, subtractAbsolute(group, key), tolerance), zero)
		VMOVDQU(asmgen.Apply(VPANDN, isKey, group), address)
	})
	VZEROUPPER()
	RET()
}

func generateAccumulate() {
	TEXT("accumulateAVX2", NOSPLIT, "func(sums *uint64, pixels []uint32)")
	Doc("accumulateAVX2 is accumulate for a positive multiple of four pixels.")
	Pragma("noescape")
	sums, pixels := Load(Param("sums"), GP64()), Load(Param("pixels").Base(), GP64())
	opaque, unit := broadcast("opaque", 0x00ff_00ff_00ff_00ff), broadcast("unit", 0x0100_0100_0100_0100)
	emitLoop("pixels", 4, func(x reg.Register) {
		channels, factors := YMM(), YMM()
		VPMOVZXBW(Mem{Base: pixels, Index: x, Scale: 4}, channels)
		VPSHUFLW(U8(0xff), channels, factors)
		VPSHUFHW(U8(0xff), factors, factors)
		Comment("The factor is 256 for an opaque pixel, and for alpha itself.")
		factors = asmgen.Apply(VPSUBW, factors, asmgen.Apply(VPCMPEQW, factors, opaque))
		VPBLENDW(U8(0x88), unit, factors, factors)
		VPMULLW(factors, channels, channels)
		VPSRLW(U8(8), channels, channels)
		sum := Mem{Base: sums, Index: x, Scale: 8}
		VMOVDQU(asmgen.Apply(VPADDW, channels, sum), sum)
	})
	VZEROUPPER()
	RET()
}

func generateAverageBox() {
	TEXT("averageBoxAVX2", NOSPLIT, "func(pixels *uint32, rowStride, width, height int, reciprocal float32) uint32")
	Doc("averageBoxAVX2 is averageBoxGo for a box that is not empty.")
	Pragma("noescape")
	column, rowStride, width := Load(Param("pixels"), GP64()), Load(Param("rowStride"), GP64()), Load(Param("width"), GP64())
	sums, zero, indexes := YMM(), YMM(), YMM()
	VPXOR(sums, sums, sums)
	VPXOR(zero, zero, zero)
	VPMOVZXBD(ConstData("columnIndexes", U64(0x03030202_01010000)), indexes)

	Label("columns")
	pixel, columnSums, channels := GP64(), YMM(), YMM()
	rowCount := Load(Param("height"), GP64())
	MOVQ(column, pixel)
	VPXOR(columnSums, columnSums, columnSums)
	Label("row")
	VPMOVZXBW(Mem{Base: pixel}, channels)
	VPADDW(channels, columnSums, columnSums)
	LEAQ(Mem{Base: pixel, Index: rowStride, Scale: 4}, pixel)
	DECQ(rowCount)
	JNZ(LabelRef("row"))
	widths := YMM()
	VMOVQ(width, widths.AsX())
	VPBROADCASTD(widths.AsX(), widths)
	VPAND(asmgen.Apply(VPCMPGTD, widths, indexes), columnSums, columnSums)
	VPADDD(asmgen.Apply(VPADDD, asmgen.Apply(VPUNPCKLWD, columnSums, zero), asmgen.Apply(VPUNPCKHWD, columnSums, zero)), sums, sums)
	ADDQ(U8(16), column)
	SUBQ(U8(4), width)
	JG(LabelRef("columns"))

	reciprocal, mean := YMM(), GP32()
	VBROADCASTSS(NewParamAddr("reciprocal", 32), reciprocal)
	VCVTDQ2PS(asmgen.Apply(VPADDD, sums, asmgen.Apply(VPERMQ, sums, U8(0x4e))), sums)
	VCVTTPS2DQ(asmgen.Apply(VMULPS, asmgen.Apply(VADDPS, sums, broadcast("half", 0x3f000000_3f000000)), reciprocal), sums)
	VMOVD(asmgen.Apply(VPACKUSWB, asmgen.Apply(VPACKUSDW, sums, zero), zero).AsX(), mean)
	VZEROUPPER()
	Store(mean, ReturnIndex(0))
	RET()
}

func generateSumDistances() {
	TEXT("sumDistancesAVX2", NOSPLIT, "func(first []uint32, second *uint32) int")
	Doc("sumDistancesAVX2 sums the color distance of each pair. len(first) is a positive multiple of eight.")
	Pragma("noescape")
	first, second, sums := Load(Param("first").Base(), GP64()), Load(Param("second"), GP64()), YMM()
	VPXOR(sums, sums, sums)
	emitLoop("first", 8, func(x reg.Register) {
		colors := YMM()
		VMOVDQU(Mem{Base: first, Index: x, Scale: 4}, colors)
		VPADDQ(asmgen.Apply(VPSADBW, colors, Mem{Base: second, Index: x, Scale: 4}), sums, sums)
	})
	VPADDQ(asmgen.Apply(VPERMQ, sums, U8(0x4e)), sums, sums)
	VPADDQ(asmgen.Apply(VPSHUFD, sums, U8(0x4e)), sums, sums)
	sum := GP64()
	VMOVQ(sums.AsX(), sum)
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}

func generateMultiplyDistances() {
	TEXT("multiplyDistancesAVX2", NOSPLIT, "func(first []uint32, second *uint32, addend uint32) (mantissa float32, exponent int32)")
	Doc("multiplyDistancesAVX2 returns the product of addend plus the color distance of each pair, as",
		"mantissa×2^exponent. len(first) is a positive multiple of eight, and addend is from 1 to 1024.")
	Pragma("noescape")
	first, second := Load(Param("first").Base(), GP64()), Load(Param("second"), GP64())
	byteOnes, wordOnes := broadcast("byteOnes", 0x01010101_01010101), broadcast("wordOnes", 0x00010001_00010001)
	floatOne, mantissaMask := broadcast("floatOne", 0x3f800000_3f800000), broadcast("mantissaMask", 0x007fffff_007fffff)
	addend, product, exponents := asmgen.BroadcastParameter(VPBROADCASTD, "addend"), YMM(), YMM()
	VMOVDQA(floatOne, product)
	VPXOR(exponents, exponents, exponents)
	normalize := func() {
		exponent := asmgen.Apply(VPSUBD, product, floatOne)
		VPSRLD(U8(23), exponent, exponent)
		VPADDD(exponent, exponents, exponents)
		VPOR(asmgen.Apply(VPAND, product, mantissaMask), floatOne, product)
	}
	emitLoop("first", 8, func(x reg.Register) {
		a, b := YMM(), YMM()
		VMOVDQU(Mem{Base: first, Index: x, Scale: 4}, a)
		VMOVDQU(Mem{Base: second, Index: x, Scale: 4}, b)
		differences := subtractAbsolute(a, b)
		factors := asmgen.Apply(VPADDD, asmgen.Apply(VPMADDWD, asmgen.Apply(VPMADDUBSW, differences, byteOnes), wordOnes), addend)
		VCVTDQ2PS(factors, factors)
		VMULPS(factors, product, product)
		Comment("Eight factors of 11 bits cannot overflow.")
		TESTQ(U32(7*8), x)
		JNZ(LabelRef("next"))
		normalize()
		Label("next")
	})
	normalize()

	for i, shuffle := range []U8{0x4e, 0x4e, 0xb1} { // swaps halves of 128, 64 and 32 bits
		swap := func(v reg.VecVirtual) reg.VecVirtual {
			if i == 0 {
				return asmgen.Apply(VPERMQ, v, shuffle)
			}
			return asmgen.Apply(VPSHUFD, v, shuffle)
		}
		product, exponents = asmgen.Apply(VMULPS, product, swap(product)), asmgen.Apply(VPADDD, exponents, swap(exponents))
	}
	exponent := GP32()
	VMOVD(exponents.AsX(), exponent)
	VZEROUPPER()
	Store(product.AsX(), Return("mantissa"))
	Store(exponent, Return("exponent"))
	RET()
}
