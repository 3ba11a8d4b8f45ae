// Command asm generates the vector code of package pansharpen.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"diamondmerge/engine/internal/cpu/asmgen"
)

// The layouts of pixelGroup and groupTaps, in bytes.
const (
	red, blue, green, greenToWhite, groupBytes = 0, 32, 64, 96, 128
	weights, shuffle, halfOffsets, tapsBytes   = 0, 64, 96, 104
)

func main() {
	generateEnlargeRow()
	generateFuseRow()
	Generate()
}

type vector = reg.VecVirtual

func broadcastBits(bits uint32) vector { return asmgen.BroadcastConstant(VPBROADCASTD, bits) }

func broadcastFloat(value float32) vector { return broadcastBits(math.Float32bits(value)) }

func broadcastParam(name string) vector {
	v := YMM()
	Load(Param(name), v.AsX())
	VBROADCASTSS(v.AsX(), v)
	return v
}

func interpolate(a, b Op, first, second vector) vector {
	return asmgen.Apply(VADDPS, asmgen.Apply(VMULPS, first, a), asmgen.Apply(VMULPS, second, b))
}

// emitLoop runs body count times, and returns from the function.
func emitLoop(count reg.Register, body func()) {
	Label("group")
	DECQ(count)
	JL(LabelRef("done"))
	body()
	JMP(LabelRef("group"))
	Label("done")
	VZEROUPPER()
	RET()
}

func generateEnlargeRow() {
	TEXT("enlargeRowAVX2", NOSPLIT, "func(dst *float32, groupCount int, taps *float32, row *byte, pixelBytes int)")
	Doc("enlargeRowAVX2 is enlargeRowGo, given the first field of each slice.")
	Pragma("noescape")
	dst, taps := Mem{Base: Load(Param("dst"), GP64())}, Mem{Base: Load(Param("taps"), GP64())}
	row, next := Load(Param("row"), GP64()), Load(Param("pixelBytes"), GP64())
	ADDQ(row, next)
	lowByte, white := broadcastBits(0xff), broadcastFloat(255)

	emitLoop(Load(Param("groupCount"), GP64()), func() {
		low, high := GP64(), GP64()
		MOVL(taps.Offset(halfOffsets), low.As32())
		MOVL(taps.Offset(halfOffsets+4), high.As32())
		loadChannels := func(from reg.Register) (rgb [3]vector) {
			pixels := YMM()
			VMOVDQU(Mem{Base: from, Index: low, Scale: 1}, pixels.AsX())
			VINSERTI128(U8(1), Mem{Base: from, Index: high, Scale: 1}, pixels, pixels)
			VPSHUFB(taps.Offset(shuffle), pixels, pixels)
			for i := range rgb {
				if rgb[i] = YMM(); i > 0 {
					VPSRLD(U8(8), pixels, pixels)
				}
				VPAND(lowByte, pixels, rgb[i])
				VCVTDQ2PS(rgb[i], rgb[i])
			}
			return rgb
		}
		a, b := loadChannels(row), loadChannels(next)
		first, second := YMM(), YMM()
		VMOVUPS(taps.Offset(weights), first)
		VMOVUPS(taps.Offset(weights+32), second)
		VMOVUPS(interpolate(asmgen.Apply(VSUBPS, a[0], a[1]), asmgen.Apply(VSUBPS, b[0], b[1]), first, second), dst.Offset(red))
		VMOVUPS(interpolate(asmgen.Apply(VSUBPS, a[2], a[1]), asmgen.Apply(VSUBPS, b[2], b[1]), first, second), dst.Offset(blue))
		VMOVUPS(interpolate(a[1], b[1], first, second), dst.Offset(green))
		VMOVUPS(interpolate(asmgen.Apply(VSUBPS, white, a[1]), asmgen.Apply(VSUBPS, white, b[1]), first, second), dst.Offset(greenToWhite))
		ADDQ(U32(groupBytes), dst.Base)
		ADDQ(U32(tapsBytes), taps.Base)
	})
}

func generateFuseRow() {
	TEXT("fuseRowAVX2", NOSPLIT,
		"func(dst *uint32, groupCount int, above, below *float32, gray *byte, first, second, black, gain, minHeadroom, noiseFloor float32)")
	Doc("fuseRowAVX2 is fuseRowGo for whole groups, given the first field of each slice.")
	Pragma("noescape")
	loadPointer := func(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }
	dst, above, below, gray := loadPointer("dst"), loadPointer("above"), loadPointer("below"), loadPointer("gray")
	first, second := broadcastParam("first"), broadcastParam("second")
	black, gain, minHeadroom := broadcastParam("black"), broadcastParam("gain"), broadcastParam("minHeadroom")
	noiseFloor := AllocLocal(32)
	VMOVUPS(broadcastParam("noiseFloor"), noiseFloor)
	zero, half, white, opaque := broadcastBits(0), broadcastFloat(0.5), broadcastFloat(255), broadcastBits(0xff<<24)
	interpolatePlane := func(offset int) vector { return interpolate(above.Offset(offset), below.Offset(offset), first, second) }

	emitLoop(Load(Param("groupCount"), GP64()), func() {
		r, b := interpolatePlane(red), interpolatePlane(blue)
		maximum := asmgen.Apply(VMAXPS, asmgen.Apply(VMAXPS, r, b), zero)
		midrange := asmgen.Apply(VMULPS, asmgen.Apply(VADDPS, maximum, asmgen.Apply(VMINPS, asmgen.Apply(VMINPS, r, b), zero)), half)
		headroom := asmgen.Apply(VMINPS, asmgen.Apply(VADDPS, interpolatePlane(green), midrange), asmgen.Apply(VSUBPS, interpolatePlane(greenToWhite), midrange))

		lightness := YMM()
		VPMOVZXWD(gray, lightness)
		VCVTDQ2PS(lightness, lightness)
		lightness = asmgen.Apply(VMULPS, asmgen.Apply(VSUBPS, lightness, black), gain)
		lightness = asmgen.Apply(VMINPS, asmgen.Apply(VMAXPS, lightness, zero), white)
		newHeadroom := asmgen.Apply(VMINPS, lightness, asmgen.Apply(VSUBPS, white, lightness))
		scale := asmgen.Apply(VDIVPS, newHeadroom, asmgen.Apply(VMAXPS, asmgen.Apply(VMAXPS, headroom, minHeadroom), asmgen.Apply(VMINPS, newHeadroom, noiseFloor)))
		lightness = asmgen.Apply(VADDPS, lightness, half)

		pixels := opaque
		for i, value := range []vector{r, zero, b} {
			channel := asmgen.Apply(VADDPS, asmgen.Apply(VMULPS, asmgen.Apply(VSUBPS, value, midrange), scale), lightness)
			VCVTTPS2DQ(channel, channel)
			if i > 0 {
				VPSLLD(U8(8*i), channel, channel)
			}
			VPOR(pixels, channel, channel)
			pixels = channel
		}
		VMOVDQU(pixels, dst)
		ADDQ(U32(32), dst.Base)
		ADDQ(U32(groupBytes), above.Base)
		ADDQ(U32(groupBytes), below.Base)
		ADDQ(U32(16), gray.Base)
	})
}
