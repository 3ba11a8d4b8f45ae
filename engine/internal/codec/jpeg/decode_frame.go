package jpeg

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"slices"

	"diamondmerge/engine/internal/codec/jpeg/dct"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/codec/ycbcr"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorspace"
)

const (
	maxComponentCount = 4
	maxScanCount      = 128 // libjpeg writes 10, and accepts scripts of up to 100
)

var errInvalidFrame = errors.New("its frame header is not valid")

type block = [blockSide * blockSide]int16

// A component holds the coefficients of one row of MCUs, and the samples of two.
type component struct {
	ycbcr.Plane
	id, quantizationIndex byte
	sampling              image.Point // blocks in one MCU
	blockCount            image.Point // in the image, without those that only pad an MCU
	blocks                []block
	nonzeroMasks          []uint64 // of each block's AC coefficients in a progressive image, by zigzag index
	scales                *[blockSide * blockSide]float32
}

// A frameDecoder decodes one row of MCUs at a time. All scans of a progressive image
// advance together, so that it holds the file but never the image's coefficients.
type frameDecoder struct {
	components        []component
	scans             []*scanDecoder
	size, mcuSize     image.Point
	mcuRowCount       int // decoded so far
	y                 int
	hasColorTransform bool
	convertInks       func([]raster.Pixel) // for four components
}

func (s *segments) hasOneScan() bool {
	return !s.isProgressive && len(s.scan) > 0 && s.scan[0] == s.frame[5]
}

func (s *segments) estimateReaderBytes(fileBytes int64) int64 {
	const scanBytes, typicalScanCount, bytesPerColumn, inkCacheBytes = 64 << 10, 10, 128, 512 << 10
	byteCount := scanBytes + bytesPerColumn*int64(s.header.Size.X)
	if s.frame[5] == maxComponentCount {
		byteCount += inkCacheBytes
	}
	if !s.hasOneScan() {
		byteCount += fileBytes + typicalScanCount*scanBytes
	}
	return byteCount
}

// newRowReader consumes s. byteCount is at least the length of the remaining input.
func (s *segments) newRowReader(byteCount int64) (samples.RowReader, error) {
	d := &frameDecoder{size: s.header.Size, hasColorTransform: s.hasColorTransform}
	if err := d.addComponents(s.frame[6:]); err != nil {
		return nil, err
	}
	if len(d.components) == maxComponentCount {
		d.convertInks = colorspace.NewCMYKConverter(s.header.Metadata.ICCProfile)
	}
	if s.hasOneScan() {
		return d.readRow, d.addScan(s, s.input)
	}
	data := bytes.NewBuffer(make([]byte, 0, byteCount+bytes.MinRead))
	if _, err := data.ReadFrom(s.input); err != nil {
		return nil, err
	}
	return d.readRow, d.addAllScans(s, data.Bytes())
}

// addComponents takes three bytes for each component, as the frame header has them.
func (d *frameDecoder) addComponents(data []byte) error {
	var maxSampling image.Point
	for fields := range slices.Chunk(data, 3) {
		c := component{id: fields[0], sampling: image.Pt(int(fields[1]>>4), int(fields[1]&15)), quantizationIndex: fields[2] & 3}
		if len(data) == 3 {
			c.sampling = image.Pt(1, 1)
		}
		maxSampling = image.Pt(max(maxSampling.X, c.sampling.X), max(maxSampling.Y, c.sampling.Y))
		d.components = append(d.components, c)
	}
	d.mcuSize = maxSampling.Mul(blockSide)
	for i := range d.components {
		c := &d.components[i]
		if !c.sampling.In(image.Rect(1, 1, 5, 5)) || maxSampling.X%c.sampling.X != 0 || maxSampling.Y%c.sampling.Y != 0 {
			return errInvalidFrame
		}
		factor := image.Pt(maxSampling.X/c.sampling.X, maxSampling.Y/c.sampling.Y)
		columnCount := divideRoundingUp(d.size.X, d.mcuSize.X) * c.sampling.X
		c.blockCount = image.Pt(divideRoundingUp(d.size.X, factor.X*blockSide), divideRoundingUp(d.size.Y, factor.Y*blockSide))
		c.Plane = ycbcr.NewPlane(image.Pt(columnCount, 2*c.sampling.Y).Mul(blockSide), d.size, factor)
		c.blocks, c.nonzeroMasks = make([]block, columnCount*c.sampling.Y), make([]uint64, columnCount*c.sampling.Y)
	}
	return nil
}

func divideRoundingUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

// addAllScans takes the stream from the data of its first scan on.
func (d *frameDecoder) addAllScans(s *segments, data []byte) error {
	for {
		length := measureScanData(data)
		if err := d.addScan(s, bytes.NewReader(data[:min(length+2, len(data))])); err != nil {
			return err
		}
		remaining := bytes.NewReader(data[length:])
		input := bufio.NewReader(remaining)
		for s.scan = nil; s.scan == nil; {
			marker, segment, err := readSegment(input)
			if marker == endOfImage {
				if slices.ContainsFunc(d.components, func(c component) bool { return c.scales == nil }) {
					return errors.New("a component has no scan")
				}
				return nil
			} else if err == nil {
				err = s.addSegment(marker, segment)
			}
			if err != nil {
				return err
			}
		}
		data = data[len(data)-remaining.Len()-input.Buffered():]
	}
}

// measureScanData returns the offset of the next segment in data, or the length of data.
func measureScanData(data []byte) int {
	for offset := 0; ; offset++ {
		index := bytes.IndexByte(data[offset:], 0xff)
		if offset += index; index < 0 || offset+1 == len(data) {
			return len(data)
		}
		if isSegmentMarker(data[offset+1]) {
			return offset
		}
	}
}

// inverseScales is the factor of each frequency that dct.Inverse expects.
var inverseScales = func() (scales [blockSide]float64) {
	for frequency := range scales {
		scales[frequency] = math.Cos(float64(frequency)*math.Pi/16) / 2
	}
	scales[0] = 1 / math.Sqrt(8)
	return scales
}()

// setScales takes the quantization steps, and the bits per sample, which it scales to 8.
func (c *component) setScales(steps []byte, depth int) error {
	if steps == nil {
		return errors.New("a quantization table is missing")
	}
	c.scales = new([blockSide * blockSide]float32)
	for i, position := range zigzag {
		step := uint16(steps[i])
		if len(steps) > len(zigzag) {
			step = binary.BigEndian.Uint16(steps[2*i:])
		}
		c.scales[position] = float32(math.Ldexp(float64(step), 8-depth) * inverseScales[position/blockSide] * inverseScales[position%blockSide])
	}
	return nil
}

func (d *frameDecoder) readRow(dst []raster.Pixel) (raster.Span, error) {
	// Upsampling needs the samples of the next row too.
	for d.mcuRowCount*d.mcuSize.Y <= min(d.y+1, d.size.Y-1) {
		if err := d.decodeMCURow(); err != nil {
			return raster.Span{}, err
		}
	}
	d.convertRow(dst[:d.size.X])
	d.y++
	return raster.Span{To: d.size.X}, nil
}

func (d *frameDecoder) decodeMCURow() error {
	for _, scan := range d.scans {
		err := scan.decodeMCURow(d.mcuRowCount)
		if err == nil && (d.mcuRowCount+1)*d.mcuSize.Y >= d.size.Y {
			err = scan.reader.finishInterval()
		}
		if err != nil {
			return err
		}
	}
	for i := range d.components {
		c := &d.components[i]
		columnCount := c.Stride / blockSide
		for y := range c.sampling.Y {
			row := c.GetRow((d.mcuRowCount*c.sampling.Y + y) * blockSide)
			for x := range columnCount {
				inverseTransform(row[x*blockSide:], c.Stride, &c.blocks[y*columnCount+x], c.scales)
			}
		}
		clear(c.nonzeroMasks)
	}
	d.mcuRowCount++
	return nil
}

func (d *frameDecoder) convertRow(dst []raster.Pixel) {
	var rows [maxComponentCount][]uint8
	for i := range d.components {
		rows[i] = d.components[i].UpsampleRow(d.y)
	}
	switch {
	case len(d.components) == 1:
		for x := range dst {
			dst[x] = raster.Pixel(rows[0][x])*0x010101 | raster.Opaque
		}
	case d.hasColorTransform:
		ycbcr.FullRange.ConvertRow(dst, rows[0], rows[1], rows[2])
	default:
		for x := range dst {
			dst[x] = raster.Pixel(rows[0][x]) | raster.Pixel(rows[1][x])<<8 | raster.Pixel(rows[2][x])<<16 | raster.Opaque
		}
	}
	if d.convertInks == nil {
		return
	}
	// Adobe stores every ink inverted, and the transform to YCCK inverts three of them again.
	inversion := ^raster.Pixel(0)
	if d.hasColorTransform {
		inversion = raster.Opaque
	}
	for x := range dst {
		dst[x] = (dst[x]&^raster.Opaque | raster.Pixel(rows[3][x])<<24) ^ inversion
	}
	d.convertInks(dst)
}

// inverseTransformGo writes the 8×8 samples of block, in rows that start stride apart, and clears block.
func inverseTransformGo(samples []uint8, stride int, block *[blockSide * blockSide]int16, scales *[blockSide * blockSide]float32) {
	var columns [blockSide][blockSide]float32 // by column, then frequency down
	for down := range blockSide {
		var line [blockSide]float32
		for across := range line {
			line[across] = float32(float32(block[across*blockSide+down]) * scales[across*blockSide+down])
		}
		for x, value := range dct.Inverse(scalar{}, line) {
			columns[x][down] = value
		}
	}
	for x, column := range columns {
		column[0] += 128
		for y, value := range dct.Inverse(scalar{}, column) {
			samples[y*stride+x] = uint8(math.RoundToEven(float64(min(max(value, 0), 255))))
		}
	}
	clear(block[:])
}
