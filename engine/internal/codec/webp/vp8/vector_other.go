//go:build !amd64

package vp8

var addResidual = addResidualGo

func (e *edge) filter(limits *filterLimits) { e.filterGo(limits, false) }

func (p *partition) readCoefficients(block *[16]int16, table *coefficientProbabilities, context, first int, steps *[2]int16) int {
	return p.readCoefficientsGo(block, table, context, first, steps)
}
