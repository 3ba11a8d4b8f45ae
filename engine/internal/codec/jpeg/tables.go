package jpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
)

// tables is how coefficients are quantized and coded: [0] for luma, [1] for chroma.
type tables struct {
	segments []byte // that declare them
	scales   scales
	codes    [2]blockCodes
}

const smallValueBits = 6

// blockCodes holds the codes of one component, by symbol. avo cannot address an alias, hence uint32.
type blockCodes struct {
	dc, ac [256]uint32
	// small holds an AC code followed by its value, by the run of zeros and then by the value, centered on 0.
	small [16 << smallValueBits]uint32
}

func (c *blockCodes) fillSmall() {
	for i := range c.small {
		magnitude := code(magnitudes[(i%(1<<smallValueBits)-1<<smallValueBits/2)&(len(magnitudes)-1)])
		size := magnitude & 15
		symbol := c.ac[code(i>>smallValueBits<<4)|size]
		c.small[i] = (symbol>>8<<size|magnitude>>4)<<8 | (symbol&0xff + size)
	}
}

// scales turns what dct gives for each component into quantized coefficients.
type scales [components][blockSide * blockSide]float32

// A code is its bits, and in the low byte their number.
type code = uint32

// newTables takes the standard's example tables, scaled for a quality as libjpeg
// scales them, from the header of a tiny image written by image/jpeg.
func newTables(quality int) *tables {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), &jpeg.Options{Quality: quality}) // a Buffer cannot fail
	t := new(tables)
	for rest := sample.Bytes()[2:]; rest[1] != startOfScan; {
		segment := rest[:2+binary.BigEndian.Uint16(rest[2:])]
		rest = rest[len(segment):]
		switch segment[1] {
		case quantizationTables:
			t.readQuantizationSteps(segment[4:])
		case huffmanTables:
			t.readCodes(segment[4:])
		default:
			continue
		}
		t.segments = append(t.segments, segment...)
	}
	for i := range t.codes {
		t.codes[i].fillSmall()
	}
	return t
}

// readQuantizationSteps reads two tables, each a byte that names it and 64 steps in zigzag order.
func (t *tables) readQuantizationSteps(data []byte) {
	gain := func(frequency uint8) float64 { // of dct
		if frequency == 0 {
			return math.Sqrt(blockSide)
		}
		return 4 * math.Cos(float64(frequency)*math.Pi/16)
	}
	for component := range t.scales {
		steps := data[getTableIndex(component)*(1+len(zigzag))+1:]
		for k, index := range zigzag {
			t.scales[component][index] = float32(1 / (float64(steps[k]) * gain(index/blockSide) * gain(index%blockSide)))
		}
	}
}

// readCodes reads tables that are each a byte that names it, the number of codes
// of each length, and their symbols.
func (t *tables) readCodes(data []byte) {
	for len(data) > 0 {
		table, counts := &t.codes[data[0]&1].dc, data[1:17]
		if data[0]>>4 == 1 {
			table = &t.codes[data[0]&1].ac
		}
		data = data[17:]
		next := code(0)
		for i, count := range counts {
			for _, symbol := range data[:count] {
				table[symbol] = next<<8 | code(i+1)
				next++
			}
			data, next = data[count:], next<<1
		}
	}
}

func getTableIndex(component int) int { return min(component, 1) }

// zigzag gives the position in a block of each coefficient in coding order.
var zigzag = func() (order [blockSide * blockSide]uint8) {
	k := 0
	for diagonal := range 2*blockSide - 1 {
		for i := max(0, diagonal-blockSide+1); i <= min(diagonal, blockSide-1); i++ {
			across, down := i, diagonal-i
			if diagonal%2 == 1 {
				across, down = down, across
			}
			order[k] = uint8(across*blockSide + down)
			k++
		}
	}
	return order
}()
