package vp8

// filterLimits are the largest differences between samples that the loop filter smooths.
type filterLimits struct {
	edge     [2]int16 // across an inner edge and a macroblock's edge; 0 disables the filter
	interior int16
	variance int16 // above it, only the two samples at the edge change
}

func newFilterLimits(level, sharpness int) filterLimits {
	if level = min(level, 63); level <= 0 {
		return filterLimits{}
	}
	interior := level
	if sharpness > 0 {
		interior = max(min(level>>(1+convertToInt(sharpness > 4)), 9-sharpness), 1)
	}
	edge := int16(2*(2*level+interior) + 1)
	return filterLimits{[2]int16{edge, edge + 8}, int16(interior), int16(convertToInt(level >= 15) + convertToInt(level >= 40))}
}

// An edge is two blocks of 8×8 samples, each split in the middle by the edge.
type edge struct {
	blocks                   [2][]uint8
	stride                   int
	isVertical, isMacroblock bool
}

// filterMacroblock filters the vertical edges, then the horizontal ones, of the macroblock in column x.
func (d *Decoder) filterMacroblock(x int) {
	column := &d.columns[x]
	if column.limits.interior == 0 {
		return
	}
	for planeIndex := range 2 - convertToInt(d.isFilterSimple) { // both chroma planes go together
		p := &d.planes[planeIndex]
		origin := len(p.Samples) - p.side*p.Stride + x*p.side
		for _, isVertical := range [2]bool{true, false} {
			across, along, isFirst := p.Stride, 1, d.rowCount == 0
			if isVertical {
				across, along, isFirst = 1, p.Stride, x == 0
			}
			for offset := 4 * convertToInt(isFirst); offset < p.side && (offset == 0 || column.hasInnerEdges); offset += 4 {
				start := origin + (offset-4)*across
				e := edge{[2][]uint8{p.Samples[start:]}, p.Stride, isVertical, offset == 0}
				if planeIndex == 0 {
					e.blocks[1] = p.Samples[start+8*along:]
				} else {
					e.blocks[1] = d.planes[2].Samples[start:]
				}
				if d.isFilterSimple {
					e.filterGo(column.limits, true)
				} else {
					e.filter(column.limits)
				}
			}
		}
	}
}

func (e *edge) filterGo(limits *filterLimits, isSimple bool) {
	across, along := e.stride, 1
	if e.isVertical {
		across, along = 1, e.stride
	}
	for _, block := range e.blocks {
		for i := range 8 {
			var line [8]int
			for j := range line {
				line[j] = int(block[i*along+j*across])
			}
			for j, change := range computeChanges(&line, limits, e.isMacroblock, isSimple) {
				block[i*along+(1+j)*across] = clampSample(line[1+j] + change)
			}
		}
	}
}

// computeChanges returns what the filter adds to the middle six of the samples across an edge.
func computeChanges(line *[8]int, limits *filterLimits, isMacroblock, isSimple bool) [6]int {
	getDistance := func(i, j int) int16 { return int16(max(line[i]-line[j], line[j]-line[i])) }
	clampSigned := func(value int) int { return min(max(value, -128), 127) }
	variance := max(getDistance(2, 3), getDistance(4, 5))
	if 4*getDistance(3, 4)+getDistance(2, 5) > limits.edge[convertToInt(isMacroblock)] ||
		!isSimple && max(variance, getDistance(0, 1), getDistance(1, 2), getDistance(5, 6), getDistance(6, 7)) > limits.interior {
		return [6]int{}
	}
	step, isNarrow := 3*(line[4]-line[3]), isSimple || variance > limits.variance
	if isNarrow || isMacroblock {
		step += clampSigned(line[2] - line[5])
	}
	step = clampSigned(step)
	before, after := min(step+3, 127)>>3, min(step+4, 127)>>3
	switch {
	case isNarrow:
		return [6]int{2: before, 3: -after}
	case isMacroblock:
		near, middle, far := (27*step+63)>>7, (18*step+63)>>7, (9*step+63)>>7
		return [6]int{far, middle, near, -near, -middle, -far}
	}
	return [6]int{1: (after + 1) >> 1, 2: before, 3: -after, 4: -((after + 1) >> 1)}
}
