package jpeg

import (
	"errors"
	"io"
	"math/bits"
	"slices"
)

const (
	maxBlocksPerMCU = 10
	// maxSequentialExtraneousBytes allows for cameras that write a few bytes before a marker.
	maxSequentialExtraneousBytes = 32
)

var errInvalidScanHeader = errors.New("a scan header is not valid")

type scanComponent struct {
	*component
	dc, ac         *huffmanDecoder
	previousDCTerm int16
}

// A scanDecoder adds one scan's part of the coefficients to its components.
type scanDecoder struct {
	reader     scanReader
	components []scanComponent
	// decodeBlock takes an index in the component's blocks.
	decodeBlock func(s *scanDecoder, c *scanComponent, index int)

	first, last     uint32 // zigzag indexes
	shift           uint   // of the values, by successive approximation
	emptyBlockCount int    // blocks left in an end-of-band run

	restartInterval, restartCount int
	mcuCount                      int // since the last restart
}

// addScan adds the scan whose header s has read last. input holds its entropy-coded data.
func (d *frameDecoder) addScan(s *segments, input io.Reader) error {
	if len(s.scan) < 6 || len(s.scan) != 4+2*int(s.scan[0]) || len(d.scans) == maxScanCount {
		return errInvalidScanHeader
	}
	scan := &scanDecoder{decodeBlock: (*scanDecoder).decodeSequential, restartInterval: s.restartInterval}
	scan.reader.input, d.scans = input, append(d.scans, scan)
	usesTable := [2]bool{true, true}
	if parameters := s.scan[len(s.scan)-3:]; s.isProgressive {
		scan.first, scan.last, scan.shift = uint32(parameters[0]), uint32(parameters[1]), uint(parameters[2]&15)
		isDC, isRefinement := scan.first == 0, parameters[2]>>4 != 0
		usesTable = [2]bool{isDC && !isRefinement, !isDC}
		switch {
		case scan.first > scan.last || scan.last >= blockSide*blockSide || isDC != (scan.last == 0) || !isDC && s.scan[0] > 1:
			return errInvalidScanHeader
		case isDC && isRefinement:
			scan.decodeBlock = (*scanDecoder).refineDC
		case isDC:
			scan.decodeBlock = (*scanDecoder).decodeDC
		case isRefinement:
			scan.decodeBlock = (*scanDecoder).refineAC
		default:
			scan.decodeBlock = (*scanDecoder).decodeAC
		}
	} else {
		scan.reader.maxExtraneousBytes = maxSequentialExtraneousBytes
	}

	var decoders [2][4]*huffmanDecoder
	unused, blockCount := d.components, 0
	for fields := range slices.Chunk(s.scan[1:len(s.scan)-3], 2) {
		index := slices.IndexFunc(unused, func(c component) bool { return c.id == fields[0] })
		if index < 0 {
			return errInvalidScanHeader
		}
		c, ids := &unused[index], [2]byte{fields[1] >> 4 & 3, fields[1] & 3}
		unused, blockCount = unused[index+1:], blockCount+c.sampling.X*c.sampling.Y
		var err error
		if c.scales == nil {
			err = c.setScales(s.quantization[c.quantizationIndex], s.header.Depth)
		}
		for class, id := range ids {
			if usesTable[class] && decoders[class][id] == nil && err == nil {
				decoders[class][id], err = newHuffmanDecoder(s.huffman[class][id], class == 0)
			}
		}
		if err != nil {
			return err
		}
		scan.components = append(scan.components, scanComponent{component: c, dc: decoders[0][ids[0]], ac: decoders[1][ids[1]]})
	}
	if len(scan.components) > 1 && blockCount > maxBlocksPerMCU {
		return errInvalidScanHeader
	}
	return nil
}

func (s *scanDecoder) decodeMCURow(mcuRow int) error {
	first := &s.components[0]
	columnCount := first.Stride / blockSide
	if len(s.components) == 1 { // each block is an MCU, and none pads the image
		for y := range min(first.sampling.Y, first.blockCount.Y-mcuRow*first.sampling.Y) {
			for x := range first.blockCount.X {
				if err := s.startMCU(); err != nil {
					return err
				}
				s.decodeBlock(s, first, y*columnCount+x)
			}
		}
		return s.reader.checkConsumedBits()
	}
	for column := range columnCount / first.sampling.X {
		if err := s.startMCU(); err != nil {
			return err
		}
		for i := range s.components {
			c := &s.components[i]
			for y := range c.sampling.Y {
				for x := range c.sampling.X {
					s.decodeBlock(s, c, y*c.Stride/blockSide+column*c.sampling.X+x)
				}
			}
		}
	}
	return s.reader.checkConsumedBits()
}

func (s *scanDecoder) startMCU() error {
	if s.mcuCount == s.restartInterval && s.restartInterval > 0 {
		if err := s.reader.startInterval(s.restartCount); err != nil {
			return err
		}
		s.restartCount, s.mcuCount, s.emptyBlockCount = s.restartCount+1, 0, 0
		for i := range s.components {
			s.components[i].previousDCTerm = 0
		}
	}
	if s.mcuCount++; s.reader.end-s.reader.position >= maxMCUBytes {
		return nil
	}
	return s.reader.prepareMCU()
}

func (s *scanDecoder) decodeSequential(c *scanComponent, index int) {
	block := &c.blocks[index]
	readBlock(&s.reader, block, c.dc, c.ac)
	block[0] += c.previousDCTerm
	c.previousDCTerm = block[0]
}

func (s *scanDecoder) decodeDC(c *scanComponent, index int) {
	c.previousDCTerm += int16(s.reader.readEntry(c.dc) >> 16)
	c.blocks[index][0] = c.previousDCTerm << s.shift
}

func (s *scanDecoder) refineDC(c *scanComponent, index int) {
	c.blocks[index][0] |= int16(s.reader.readBits(1)) << s.shift
}

// readEmptyBlockCount returns the length of the end-of-band run whose entry has the given run.
func (s *scanDecoder) readEmptyBlockCount(run uint32) int {
	return 1<<(run-endOfBlockRun) + int(s.reader.readBits(int(run-endOfBlockRun)))
}

func (s *scanDecoder) decodeAC(c *scanComponent, blockIndex int) {
	block, nonzero := &c.blocks[blockIndex], uint64(0)
	for index := s.first; index <= s.last && s.emptyBlockCount == 0; index++ {
		entry := s.reader.readEntry(c.ac)
		run, value := entry>>8&0xff, int16(entry>>16)
		if index += run; run >= endOfBlockRun {
			s.emptyBlockCount = s.readEmptyBlockCount(run)
		} else if value != 0 {
			block[zigzag[index&63]&63] = value << (s.shift & 15)
			nonzero |= 1 << (index & 63)
		}
	}
	c.nonzeroMasks[blockIndex] |= nonzero
	s.emptyBlockCount = max(s.emptyBlockCount-1, 0)
}

// refineAC reads the coefficients that become nonzero, and a correction bit for each that was.
func (s *scanDecoder) refineAC(c *scanComponent, blockIndex int) {
	block, remaining := &c.blocks[blockIndex], uint64(2)<<s.last-1<<s.first
	nonzero, corrections := c.nonzeroMasks[blockIndex]&remaining, uint64(0)
	for remaining != 0 {
		passed := remaining
		if s.emptyBlockCount == 0 {
			entry := s.reader.readEntry(c.ac)
			if run, value := entry>>8&0xff, int16(entry>>16); run >= endOfBlockRun {
				s.emptyBlockCount = s.readEmptyBlockCount(run)
			} else {
				zeros := remaining &^ nonzero
				for range run {
					zeros &= zeros - 1
				}
				if passed &= zeros ^ (zeros - 1); zeros != 0 && value != 0 {
					block[zigzag[bits.TrailingZeros64(zeros)&63]&63] = value << (s.shift & 15)
					c.nonzeroMasks[blockIndex] |= zeros & -zeros
				}
			}
		}
		count := bits.OnesCount64(passed & nonzero)
		for ; count > 32; count -= 32 {
			corrections = corrections<<32 | s.reader.readBits(32)
		}
		corrections = corrections<<(count&63) | s.reader.readBits(count)
		remaining &^= passed
	}
	s.emptyBlockCount = max(s.emptyBlockCount-1, 0)

	corrections <<= 64 - bits.OnesCount64(nonzero)
	for step := int16(1) << s.shift; nonzero != 0; nonzero, corrections = nonzero&(nonzero-1), corrections<<1 {
		coefficient := &block[zigzag[bits.TrailingZeros64(nonzero)&63]&63]
		*coefficient += (*coefficient>>15 | 1) * step & int16(int64(corrections)>>63)
	}
}
