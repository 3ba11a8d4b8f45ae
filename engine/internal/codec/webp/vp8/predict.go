package vp8

import "encoding/binary"

// Prediction modes. A whole block has one of the first four, or modeSubblocks.
const (
	modeDC = iota
	modeTrueMotion
	modeVertical
	modeHorizontal
	modeRightDown
	modeVerticalRight
	modeLeftDown
	modeVerticalLeft
	modeHorizontalDown
	modeHorizontalUp
	modeSubblocks
)

// predictBlock fills the square at origin from the samples above it and to its left.
func (p *plane) predictBlock(origin, side int, mode uint8, hasLeft, hasAbove bool) {
	above, corner := p.unfiltered[origin-p.stride:][:side], int(p.unfiltered[origin-p.stride-1])
	var mean uint8 = 128
	if count := side * (convertToInt(hasLeft) + convertToInt(hasAbove)); mode == modeDC && count > 0 {
		sum := count / 2
		for i, sample := range above {
			sum += convertToInt(hasAbove)*int(sample) + convertToInt(hasLeft)*int(p.unfiltered[origin+i*p.stride-1])
		}
		mean = uint8(uint32(sum) / uint32(count))
	}
	for y := range side {
		row, left := p.unfiltered[origin+y*p.stride:][:side], p.unfiltered[origin+y*p.stride-1]
		switch mode {
		case modeVertical:
			copy(row, above)
		case modeTrueMotion:
			for x, sample := range above {
				row[x] = clampSample(int(sample) + int(left) - corner)
			}
		case modeDC:
			left = mean
			fallthrough
		default:
			for x := 0; x < side; x += 4 {
				binary.LittleEndian.PutUint32(row[x:], uint32(left)*0x01010101)
			}
		}
	}
}

// averageTwo returns (a + b + 1) / 2 for each byte.
func averageTwo(a, b uint64) uint64 { return (a | b) - (a^b)&0xfefefefefefefefe>>1 }

// averageThree returns (a + 2b + c + 2) / 4 for each byte.
func averageThree(a, b, c uint64) uint64 { return averageTwo(a&c+(a^c)&0xfefefefefefefefe>>1, b) }

// predictSubblock fills the 4×4 samples at origin. Each row is the low bytes of a word.
func (p *plane) predictSubblock(origin int, mode uint8) {
	if mode <= modeTrueMotion {
		p.predictBlock(origin, 4, mode, true, true)
		return
	}
	// edge runs up the left side, through the corner, and along the top.
	above := binary.LittleEndian.Uint64(p.unfiltered[origin-p.stride:])
	edge := above << 40
	for i := range 5 {
		edge |= uint64(p.unfiltered[origin+(3-i)*p.stride-1]) << (8 * i)
	}
	next, last := edge>>8|above>>24<<56, above>>56
	edgeTwo, edgeThree := averageTwo(edge, next), averageThree(edge, next, next>>8)
	aboveThree := averageThree(above, above>>8, above>>16|last<<48)
	getByte := func(word uint64, index int) uint64 { return word >> (8 * index) & 0xff }
	bottom := averageThree(edge>>8, edge, edge) & 0xff

	var rows [4]uint64
	switch mode {
	case modeVertical:
		row := averageThree(above<<8|getByte(edge, 4), above, above>>8)
		rows = [4]uint64{row, row, row, row}
	case modeHorizontal:
		const ones = 0x01010101
		rows = [4]uint64{getByte(edgeThree, 2) * ones, getByte(edgeThree, 1) * ones, getByte(edgeThree, 0) * ones, bottom * ones}
	case modeRightDown:
		rows = [4]uint64{edgeThree >> 24, edgeThree >> 16, edgeThree >> 8, edgeThree}
	case modeVerticalRight:
		rows = [4]uint64{edgeTwo >> 32, edgeThree >> 24, edgeTwo>>32<<8 | getByte(edgeThree, 2), edgeThree>>24<<8 | getByte(edgeThree, 1)}
	case modeLeftDown:
		rows = [4]uint64{aboveThree, aboveThree >> 8, aboveThree >> 16, aboveThree >> 24}
	case modeVerticalLeft:
		aboveTwo := averageTwo(above, above>>8)
		rows = [4]uint64{aboveTwo, aboveThree, aboveTwo>>8&0xffffff | aboveThree>>32<<24, aboveThree>>8&0xffffff | aboveThree>>40<<24}
	case modeHorizontalDown:
		var sequence uint64
		for i := range 4 {
			sequence |= (getByte(edgeTwo, i) | getByte(edgeThree, i)<<8) << (16 * i)
		}
		rows = [4]uint64{sequence>>48 | edgeThree>>32<<16, sequence >> 32, sequence >> 16, sequence}
	case modeHorizontalUp:
		repeated := edge & 0xff * 0x01010101
		sequence := getByte(edgeTwo, 2) | getByte(edgeThree, 1)<<8 | getByte(edgeTwo, 1)<<16 | getByte(edgeThree, 0)<<24 |
			getByte(edgeTwo, 0)<<32 | bottom<<40 | repeated<<48
		rows = [4]uint64{sequence, sequence >> 16, sequence >> 32, repeated}
	}
	for y, row := range rows {
		binary.LittleEndian.PutUint32(p.unfiltered[origin+y*p.stride:], uint32(row))
	}
}
