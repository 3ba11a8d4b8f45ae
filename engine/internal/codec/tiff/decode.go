package tiff

import (
	"fmt"
	"slices"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/plan"
)

// A rowDecoder keeps one decompressor for each segment that crosses the current
// row, so its memory does not depend on the height of a strip or a tile.
type rowDecoder struct {
	*header
	offsets, byteCounts []int64        // of the segments: by plane, then row, then column
	segments            []decompressor // by plane, then column
	colorTable          [256]raster.Pixel
	segmentRow          []byte // as stored
	pixelSamples        []byte // one segment's row, interleaved, a byte for each sample
	gray                *grayDecoder
	convertInks         func([]raster.Pixel) // for CMYK
	y                   int
}

// newInputFormat returns a format whose readers give the rows of 16-bit gray images to gray.
func newInputFormat(gray *grayDecoder) bounded.Format {
	return func(file *codec.File) (bounded.Header, error) {
		h, err := parseHeader(file)
		if err != nil {
			return bounded.Header{}, err
		}
		profile, _ := h.readBytes(tagICCProfile)
		header := bounded.Header{
			Size: h.size, Depth: h.depth, Gray: h.photometric <= photometricBlackIsZero,
			HasAlpha: h.alphaIndex > 0, Matted: h.premultiplied,
			Metadata:    plan.Metadata{ICCProfile: profile, PixelsPerInch: h.readResolution()},
			Orientation: h.orientation,
			OpenRows: func() (samples.RowReader, error) {
				d := &rowDecoder{header: h, gray: gray}
				if h.photometric == photometricCMYK {
					d.convertInks = colorspace.NewCMYKConverter(profile)
				}
				return d.readRow, d.initialize()
			},
		}
		if !h.keepsWideGray() { // which must not be spilled
			header.ReaderBytes = h.estimateReaderBytes()
		}
		return header, h.err
	}
}

// estimateReaderBytes is at most 128 MiB, so that a very wide tiled image is not refused for a worst case.
func (h *header) estimateReaderBytes() int64 {
	const decompressorBytes = 96 << 10
	byteCount := decompressorBytes + 4*h.countSegmentRowBytes()
	if h.compression == compressionLZW {
		byteCount += min(h.segmentSize.Y*h.countSegmentRowBytes(), maxLZWHistoryBytes)
	}
	return min(int64(h.countColumns()*h.planeCount)*int64(byteCount), 128<<20)
}

func (h *header) keepsWideGray() bool {
	return h.depth == 16 && h.countColorSamples() == 1 && h.orientation == bounded.Orientation{}
}

func newDecoder(ref plan.TileRef) codec.Decoder {
	gray := new(grayDecoder)
	gray.Decoder = newInputFormat(gray).NewDecoder(ref)
	return gray
}

// A grayDecoder keeps all bits of a 16-bit grayscale image in ReadGray.
type grayDecoder struct {
	codec.Decoder
	wideRow []uint16 // the current row; nil until ReadGray is called
	isWide  bool     // wideRow is being filled
}

func (g *grayDecoder) ReadGray(dst []uint16) error {
	g.wideRow = slices.Grow(g.wideRow[:0], len(dst))[:len(dst)]
	err := g.Decoder.ReadGray(dst)
	if g.isWide {
		copy(dst, g.wideRow)
	}
	return err
}

// keepWideGray copies the first sample of each pixel in the row of a 16-bit segment to d.gray.
func (d *rowDecoder) keepWideGray(row []byte, column int) {
	if d.gray.isWide = d.gray.wideRow != nil && d.keepsWideGray(); !d.gray.isWide {
		return
	}
	left, stride := column*d.segmentSize.X, 2*d.samplesPerPixel/d.planeCount
	for x := range min(d.segmentSize.X, d.size.X-left) {
		if d.gray.wideRow[left+x] = d.order.Uint16(row[x*stride:]); d.photometric == photometricWhiteIsZero {
			d.gray.wideRow[left+x] ^= 0xffff
		}
	}
}

func (d *rowDecoder) initialize() error {
	offsetsTag, byteCountsTag := int64(tagStripOffsets), int64(tagStripByteCounts)
	if d.tiled {
		offsetsTag, byteCountsTag = tagTileOffsets, tagTileByteCounts
	}
	d.offsets, d.byteCounts = d.readIntegers(offsetsTag), d.readIntegers(byteCountsTag)
	colorMap := d.readIntegers(tagColorMap)
	actualCount, expectedCount := min(len(d.offsets), len(d.byteCounts)), d.planeCount*d.countRows()*d.countColumns()
	switch {
	case d.err != nil:
		return d.err
	case actualCount < expectedCount:
		return fmt.Errorf("TIFF lists %d strips or tiles, expected %d", actualCount, expectedCount)
	case d.photometric == photometricPalette && len(colorMap) < 3<<d.depth:
		return fmt.Errorf("TIFF ColorMap has %d values, expected %d", len(colorMap), 3<<d.depth)
	}
	d.fillColorTable(colorMap)
	for range d.planeCount * d.countColumns() {
		d.segments = append(d.segments, decompressors[d.compression](d.header))
	}
	d.segmentRow, d.pixelSamples = make([]byte, d.countSegmentRowBytes()), make([]byte, d.segmentSize.X*d.samplesPerPixel)
	return nil
}

// countRows returns the number of segments down the image.
func (d *rowDecoder) countRows() int { return (d.size.Y-1)/d.segmentSize.Y + 1 }

// fillColorTable sets the color of each gray level or palette index.
func (d *rowDecoder) fillColorTable(colorMap []int64) {
	levelCount := 1 << min(d.depth, 8)
	for index := range levelCount {
		d.colorTable[index] = raster.Pixel(index*255/(levelCount-1)) * 0x010101
		switch d.photometric {
		case photometricWhiteIsZero:
			d.colorTable[index] ^= 0xffffff
		case photometricPalette:
			d.colorTable[index] = 0
			for channel := range 3 {
				d.colorTable[index] |= raster.Pixel(uint16(colorMap[channel*levelCount+index])>>8) << (8 * channel)
			}
		}
	}
}

func (d *rowDecoder) readRow(dst []raster.Pixel) (raster.Span, error) {
	for column := range d.countColumns() {
		interleaved := d.pixelSamples
		for plane := range d.planeCount {
			row, err := d.readSegmentRow(plane, column)
			if err != nil {
				return raster.Span{}, err
			}
			if d.planeCount == 1 {
				interleaved = row
				break
			}
			for x, sample := range row {
				interleaved[x*d.planeCount+plane] = sample
			}
		}
		left := column * d.segmentSize.X
		d.convertPixels(dst[left:min(left+d.segmentSize.X, d.size.X)], interleaved)
	}
	d.y++
	return raster.Span{To: d.size.X}, nil
}

// readSegmentRow returns the current row of one segment, with a byte for each sample.
func (d *rowDecoder) readSegmentRow(plane, column int) ([]byte, error) {
	segment := d.segments[plane*d.countColumns()+column]
	if d.y%d.segmentSize.Y == 0 {
		index := (plane*d.countRows()+d.y/d.segmentSize.Y)*d.countColumns() + column
		if err := segment.start(samples.NewSectionReader(d.file, d.offsets[index], d.byteCounts[index])); err != nil {
			return nil, err
		}
	}
	row := d.segmentRow
	if err := segment.readRow(row); err != nil {
		return nil, err
	}
	if (d.y+1)%d.segmentSize.Y == 0 || d.y+1 == d.size.Y {
		if err := segment.finish(); err != nil {
			return nil, err
		}
	}
	if d.differenced {
		d.reversePredictor(row)
	}
	switch {
	case d.depth == 16:
		if plane == 0 {
			d.keepWideGray(row, column)
		}
		return samples.ReduceTo8Bits(row, d.order), nil
	case d.depth < 8:
		for x := range d.pixelSamples {
			bit := x * d.depth
			d.pixelSamples[x] = row[bit/8] << (bit % 8) >> (8 - d.depth)
		}
		return d.pixelSamples, nil
	}
	return row, nil
}
