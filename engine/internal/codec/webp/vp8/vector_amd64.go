package vp8

import "diamondmerge/engine/internal/cpu"

//go:generate go run ./asm -out blocks_amd64.s -stubs blocks_amd64.go -pkg vp8

func addResidual(samples []uint8, stride int, block *[16]int16) {
	if cpu.HasVector {
		addResidualAVX2(&samples[:3*stride+4][0], stride, block)
		return
	}
	addResidualGo(samples, stride, block)
}

func (e *edge) filter(limits *filterLimits) {
	first, second := &e.blocks[0][:7*e.stride+8][0], &e.blocks[1][:7*e.stride+8][0]
	switch {
	case !cpu.HasVector:
		e.filterGo(limits, false)
	case e.isVertical && e.isMacroblock:
		filterLeftEdgeAVX2(first, second, e.stride, &limits.edge[1], &limits.interior, &limits.variance)
	case e.isVertical:
		filterInnerColumnAVX2(first, second, e.stride, &limits.edge[0], &limits.interior, &limits.variance)
	case e.isMacroblock:
		filterTopEdgeAVX2(first, second, e.stride, &limits.edge[1], &limits.interior, &limits.variance)
	default:
		filterInnerRowAVX2(first, second, e.stride, &limits.edge[0], &limits.interior, &limits.variance)
	}
}

func (p *partition) readCoefficients(block *[16]int16, table *coefficientProbabilities, context, first int, steps *[2]int16) int {
	if cpu.HasVector {
		return readCoefficientsBMI2(p, block, table, context, first, steps, &zigzag, &extraBitProbabilities)
	}
	return p.readCoefficientsGo(block, table, context, first, steps)
}
