package vp8

// Block types, which select the probabilities of coefficients.
const (
	lumaAfterY2 = iota
	y2Block
	chromaBlock
	lumaWithDC
)

const maxSegmentCount = 4

// A segment is the settings that a set of macroblocks shares.
type segment struct {
	lumaSteps, y2Steps, chromaSteps [2]int16        // DC, then AC
	filters                         [2]filterLimits // by whether the macroblock has subblock modes
}

// A frameHeader is the start of the first partition.
type frameHeader struct {
	segments                 [maxSegmentCount]segment
	segmentProbabilities     []uint8 // nil if every macroblock is in segment 0
	isFilterSimple           bool
	partitionCount           int
	coefficientProbabilities [4]coefficientProbabilities // by block type
	hasSkipFlags             bool
	skipProbability          uint8
}

func (h *frameHeader) parse(p *partition) {
	p.readUnsigned(2) // the color space and the clamping type, which change nothing
	var quantizers, levels [maxSegmentCount]int
	baseFactor := 1 // 0 if the segments' values are absolute
	if p.readFlag() {
		hasMap, hasValues := p.readFlag(), p.readFlag()
		if hasValues {
			baseFactor -= p.readUnsigned(1)
			for i := range quantizers {
				quantizers[i] = p.readOptionalSigned(7)
			}
			for i := range levels {
				levels[i] = p.readOptionalSigned(6)
			}
		}
		if hasMap {
			h.segmentProbabilities = []uint8{255, 255, 255}
			for i := range h.segmentProbabilities {
				if p.readFlag() {
					h.segmentProbabilities[i] = uint8(p.readUnsigned(8))
				}
			}
		}
	}

	h.isFilterSimple = p.readFlag()
	baseLevel, sharpness := p.readUnsigned(6), p.readUnsigned(3)
	var levelDeltas [8]int // four by reference frame, then four by mode; a key frame uses the first of each
	if hasDeltas := p.readFlag(); hasDeltas && p.readFlag() {
		for i := range levelDeltas {
			levelDeltas[i] = p.readOptionalSigned(6)
		}
	}
	h.partitionCount = 1 << p.readUnsigned(2)

	baseQuantizer := p.readUnsigned(7)
	var lumaDC, y2DC, y2AC, chromaDC, chromaAC int
	for _, delta := range []*int{&lumaDC, &y2DC, &y2AC, &chromaDC, &chromaAC} {
		*delta = p.readOptionalSigned(4)
	}
	for i := range h.segments {
		s := &h.segments[i]
		getStep := func(steps *[128]int16, delta int) int16 {
			return steps[min(max(baseFactor*baseQuantizer+quantizers[i]+delta, 0), len(steps)-1)]
		}
		s.lumaSteps = [2]int16{getStep(&dcSteps, lumaDC), getStep(&acSteps, 0)}
		s.y2Steps = [2]int16{2 * getStep(&dcSteps, y2DC), max(int16(int(getStep(&acSteps, y2AC))*155/100), 8)}
		s.chromaSteps = [2]int16{min(getStep(&dcSteps, chromaDC), 132), getStep(&acSteps, chromaAC)}
		if level := baseFactor*baseLevel + levels[i] + levelDeltas[0]; baseLevel > 0 {
			s.filters = [2]filterLimits{newFilterLimits(level, sharpness), newFilterLimits(level+levelDeltas[4], sharpness)}
		}
	}

	p.readFlag() // whether the probabilities outlast this frame
	h.parseCoefficientProbabilities(p)
	if h.hasSkipFlags = p.readFlag(); h.hasSkipFlags {
		h.skipProbability = uint8(p.readUnsigned(8))
	}
}

func (h *frameHeader) parseCoefficientProbabilities(p *partition) {
	const bandCount, contextCount, nodeCount = 8, 3, 11
	probabilities := defaultCoefficientProbabilities
	for i := range probabilities {
		if p.readBool(coefficientUpdateProbabilities[i]) {
			probabilities[i] = uint8(p.readUnsigned(8))
		}
	}
	for blockType := range h.coefficientProbabilities {
		for index, band := range [16]int{0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7} {
			for context := range contextCount {
				copy(h.coefficientProbabilities[blockType][index][context][:nodeCount], probabilities[((blockType*bandCount+band)*contextCount+context)*nodeCount:])
			}
		}
	}
}
