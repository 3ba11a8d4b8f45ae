package vp8

// A context is what a macroblock's edge tells its neighbor below or to the right.
type context struct {
	subblockModes [4]uint8
	hasTokens     [3][4]uint8 // by plane and block
	hasY2Tokens   uint8
}

// A column is the state that one macroblock leaves for filtering, and for the one below it.
type column struct {
	context
	limits        *filterLimits
	hasInnerEdges bool
}

var (
	segmentTree  = tree{{1, 2}, {0, -1}, {-2, -3}}
	lumaTree     = tree{{-modeSubblocks, 1}, {2, 3}, {-modeDC, -modeVertical}, {-modeHorizontal, -modeTrueMotion}}
	chromaTree   = tree{{-modeDC, 1}, {-modeVertical, 2}, {-modeHorizontal, -modeTrueMotion}}
	subblockTree = tree{
		{-modeDC, 1},
		{-modeTrueMotion, 2},
		{-modeVertical, 3},
		{4, 6},
		{-modeHorizontal, 5},
		{-modeRightDown, -modeVerticalRight},
		{-modeLeftDown, 7},
		{-modeVerticalLeft, 8},
		{-modeHorizontalDown, -modeHorizontalUp},
	}
	lumaProbabilities   = []uint8{145, 156, 163, 128}
	chromaProbabilities = []uint8{142, 114, 183}
)

// readSubblockModes sets modes, and the edges of both contexts. lumaMode implies them unless it is modeSubblocks.
func (d *Decoder) readSubblockModes(modes *[16]uint8, lumaMode uint8, above, left *context) {
	const nodeCount = 9
	for i := range modes {
		aboveMode, leftMode := &above.subblockModes[i%4], &left.subblockModes[i/4]
		if modes[i] = lumaMode; lumaMode == modeSubblocks {
			modes[i] = d.modes.readTree(subblockTree, subblockProbabilities[(int(*aboveMode)*modeSubblocks+int(*leftMode))*nodeCount:])
		}
		*aboveMode, *leftMode = modes[i], modes[i]
	}
}

// decodeMacroblock sets the unfiltered samples of the macroblock in column x.
func (d *Decoder) decodeMacroblock(tokens *partition, x int, left *context) {
	above, s := &d.columns[x], &d.segments[0]
	if d.segmentProbabilities != nil {
		s = &d.segments[d.modes.readTree(segmentTree, d.segmentProbabilities)]
	}
	isSkipped := d.hasSkipFlags && d.modes.readBool(d.skipProbability)
	mode := d.modes.readTree(lumaTree, lumaProbabilities)
	var subblockModes [16]uint8
	d.readSubblockModes(&subblockModes, mode, &above.context, left)
	chromaMode := d.modes.readTree(chromaTree, chromaProbabilities)
	above.limits, above.hasInnerEdges = &s.filters[convertToInt(mode == modeSubblocks)], mode == modeSubblocks

	var dcTerms, block [16]int16
	blockType, steps := lumaWithDC, &s.lumaSteps
	if mode != modeSubblocks {
		tokenCount := 0
		if blockType = lumaAfterY2; !isSkipped {
			tokenCount = tokens.readCoefficients(&dcTerms, &d.coefficientProbabilities[y2Block], int(above.hasY2Tokens+left.hasY2Tokens), 0, &s.y2Steps)
			invertWalshHadamard(&dcTerms)
		}
		above.hasY2Tokens = uint8(min(tokenCount, 1))
		left.hasY2Tokens = above.hasY2Tokens
	}

	for planeIndex := range d.planes {
		p := &d.planes[planeIndex]
		if planeIndex == 1 {
			mode, blockType, steps, dcTerms = chromaMode, chromaBlock, &s.chromaSteps, [16]int16{}
		}
		origin := p.stride + borderColumns + x*p.side
		if mode != modeSubblocks {
			p.predictBlock(origin, p.side, mode, x > 0, d.rowCount > 0)
		} else {
			for y := 3; y < 15; y += 4 { // the subblocks on the right all use the samples above the next macroblock
				*(*[4]uint8)(p.unfiltered[origin+y*p.stride+macroblockSide:]) = [4]uint8(p.unfiltered[origin-p.stride+macroblockSide:])
			}
		}
		first, table := convertToInt(blockType == lumaAfterY2), &d.coefficientProbabilities[blockType]
		for row := range p.side / 4 {
			for column := range p.side / 4 {
				offset, end := origin+4*(row*p.stride+column), first
				aboveFlag, leftFlag := &above.hasTokens[planeIndex][column], &left.hasTokens[planeIndex][row]
				if mode == modeSubblocks {
					p.predictSubblock(offset, subblockModes[4*row+column])
				}
				if block[0] = dcTerms[4*row+column]; !isSkipped {
					end = tokens.readCoefficients(&block, table, int(*aboveFlag+*leftFlag), first, steps)
				}
				*aboveFlag = uint8(convertToInt(end > first))
				if *leftFlag = *aboveFlag; end > 1 || block[0] != 0 {
					addResidual(p.unfiltered[offset:], p.stride, &block)
					above.hasInnerEdges = true
				}
			}
		}
	}
}

// invertWalshHadamard turns the Y2 block into the DC terms of the luma blocks.
func invertWalshHadamard(block *[16]int16) {
	transform := func(a, b, c, d int) [4]int { return [4]int{a + d + b + c, a - d + b - c, a + d - b - c, a - d - b + c} }
	var columns [4][4]int
	for x := range columns {
		columns[x] = transform(int(block[x]), int(block[4+x]), int(block[8+x]), int(block[12+x]))
	}
	for y := range 4 {
		for x, value := range transform(columns[0][y]+3, columns[1][y], columns[2][y], columns[3][y]) {
			block[4*y+x] = int16(value >> 3)
		}
	}
}

// addResidualGo adds the inverse DCT of block to 4×4 samples, and clears block.
func addResidualGo(samples []uint8, stride int, block *[16]int16) {
	const cosineLessOne, sine = 20091, 35468 // of π/8, times √2, in 16 fractional bits
	transform := func(a, b, c, d int32) [4]int32 {
		outer, inner := b+b*cosineLessOne>>16+d*sine>>16, b*sine>>16-d-d*cosineLessOne>>16
		return [4]int32{a + c + outer, a - c + inner, a - c - inner, a + c - outer}
	}
	var columns [4][4]int32
	for x := range columns {
		columns[x] = transform(int32(block[x]), int32(block[4+x]), int32(block[8+x]), int32(block[12+x]))
	}
	for y := range 4 {
		for x, value := range transform(columns[0][y]+4, columns[1][y], columns[2][y], columns[3][y]) {
			samples[y*stride+x] = clampSample(int(samples[y*stride+x]) + int(value>>3))
		}
	}
	clear(block[:])
}

func clampSample(value int) uint8 { return uint8(min(max(value, 0), 255)) }
