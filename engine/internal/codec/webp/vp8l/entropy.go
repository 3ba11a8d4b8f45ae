package vp8l

import (
	"cmp"
	"errors"
	"image"
	"io"
	"math/bits"
	"slices"
)

const (
	literalCount, lengthCodeCount, distanceCodeCount = 256, 24, 40

	maxWindowPixels = 1 << 20 // exceeds every distance
	maxCacheBits    = 11
	maxGroupCount   = 4096 // libwebp writes at most 2,600
)

var errInvalidData = errors.New("its lossless data is not valid")

type codeGroup struct{ green, red, blue, alpha, distance prefixCode }

// An entropyDecoder decodes the rows of an image as they are before its inverse transforms.
type entropyDecoder struct {
	*bitReader
	size       image.Point
	groups     []codeGroup
	groupMap   blockMap // of indexes in groups
	cache      []uint32 // of recent colors; nil if there is none
	cacheShift uint

	window     []uint32 // a ring buffer whose length is a power of two
	pixelCount int      // decoded so far, which a copy may take past the current row
	y          int
}

func countWindowPixels(size image.Point) int {
	return min(1<<bits.Len(uint(size.X*size.Y-1)), maxWindowPixels)
}

// newEntropyDecoder reads the codes of an image. Only the main one may have several groups.
func newEntropyDecoder(r *bitReader, size image.Point, isMain bool) (_ *entropyDecoder, err error) {
	d := &entropyDecoder{bitReader: r, size: size, window: make([]uint32, countWindowPixels(size))}
	if r.readBits(1) == 1 {
		cacheBits := r.readBits(4)
		if cacheBits < 1 || cacheBits > maxCacheBits {
			return nil, errInvalidData
		}
		d.cache, d.cacheShift = make([]uint32, 1<<cacheBits), uint(32-cacheBits)
	}
	d.groupMap = blockMap{values: []uint32{0}, shift: 31}
	if isMain && r.readBits(1) == 1 {
		if d.groupMap, err = r.readBlockMap(size); err != nil {
			return nil, err
		}
		for i, pixel := range d.groupMap.values {
			d.groupMap.values[i] = pixel >> 8 & 0xffff
		}
	}
	groupCount := slices.Max(d.groupMap.values) + 1
	if groupCount > maxGroupCount {
		return nil, errInvalidData
	}
	d.groups = make([]codeGroup, groupCount)
	for i := range d.groups {
		g := &d.groups[i]
		if err := cmp.Or(
			r.readCode(&g.green, literalCount+lengthCodeCount+len(d.cache)),
			r.readCode(&g.red, literalCount), r.readCode(&g.blue, literalCount), r.readCode(&g.alpha, literalCount),
			r.readCode(&g.distance, distanceCodeCount),
		); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// readImage reads a whole auxiliary image.
func (r *bitReader) readImage(size image.Point) ([]uint32, error) {
	d, err := newEntropyDecoder(r, size, false)
	pixels := make([]uint32, size.X*size.Y)
	for y := 0; y < size.Y && err == nil; y++ {
		err = d.readRow(pixels[y*size.X:][:size.X])
	}
	return pixels, err
}

// A blockMap has a value for each square block of an image.
type blockMap struct {
	values []uint32
	stride int
	shift  uint // from pixels to blocks
}

func (m *blockMap) getRow(y int) []uint32 { return m.values[y>>m.shift*m.stride:] }

func (r *bitReader) readBlockMap(size image.Point) (m blockMap, err error) {
	m.shift = uint(2 + r.readBits(3))
	m.stride = (size.X-1)>>m.shift + 1
	m.values, err = r.readImage(image.Pt(m.stride, (size.Y-1)>>m.shift+1))
	return m, err
}

// readRow fills dst, which is as long as a row.
func (d *entropyDecoder) readRow(dst []uint32) error {
	start, groupIndexes := d.y*d.size.X, d.groupMap.getRow(d.y)
	for d.pixelCount < start+d.size.X {
		column := (d.pixelCount - start) >> d.groupMap.shift
		if err := d.decodePixels(&d.groups[groupIndexes[column]], start+min((column+1)<<d.groupMap.shift, d.size.X)); err != nil {
			return err
		}
	}
	copy(dst[copy(dst, d.window[start%len(d.window):]):], d.window)
	if d.y++; d.position > d.end {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// decodePixels decodes with the codes of g until pixelCount is at least end.
func (d *entropyDecoder) decodePixels(g *codeGroup, end int) error {
	position := d.position
	for ; d.pixelCount < end; d.pixelCount++ {
		if position > d.end {
			return io.ErrUnexpectedEOF
		}
		input := peekBits(d.data, position)
		green := g.green.lookUp(input)
		position += uint(green & 15)

		var pixel uint32
		switch symbol := int(green >> 4); {
		case symbol < literalCount:
			input >>= green & 15
			red := g.red.lookUp(input)
			blue := g.blue.lookUp(input >> (red & 15))
			position += uint(red&15 + blue&15)
			alpha := g.alpha.entries[0]
			if g.alpha.mask != 0 {
				alpha = g.alpha.lookUp(peekBits(d.data, position))
				position += uint(alpha & 15)
			}
			pixel = uint32(alpha>>4)<<24 | uint32(red>>4)<<16 | uint32(symbol)<<8 | uint32(blue>>4)
		case symbol >= literalCount+lengthCodeCount:
			pixel = d.cache[symbol-literalCount-lengthCodeCount]
		default:
			d.position = position
			return d.copyPixels(g, symbol-literalCount)
		}
		d.window[d.pixelCount&(len(d.window)-1)] = pixel
		d.addToCache(pixel)
	}
	d.position = position
	return nil
}

func (d *entropyDecoder) addToCache(pixel uint32) {
	const hashMultiplier = 0x1e35a7bd
	if d.cache != nil {
		d.cache[pixel*hashMultiplier>>(d.cacheShift&31)] = pixel
	}
}

// copyPixels reads the rest of a backward reference, and applies it.
func (d *entropyDecoder) copyPixels(g *codeGroup, lengthCode int) error {
	length := d.readPrefixedValue(lengthCode)
	entry := g.distance.lookUp(peekBits(d.data, d.position))
	d.skipBits(uint(entry & 15))
	distance := d.readPrefixedValue(int(entry >> 4))
	if distance <= len(neighborOffsets) {
		offset := int(neighborOffsets[distance-1])
		distance = max(offset>>4*d.size.X+8-offset&15, 1)
	} else {
		distance -= len(neighborOffsets)
	}
	if d.position > d.end {
		return io.ErrUnexpectedEOF
	} else if distance > d.pixelCount || d.pixelCount+length > d.size.X*d.size.Y {
		return errInvalidData
	}

	// The copy has the period distance, so its last period alone determines the cache.
	mask, end := len(d.window)-1, d.pixelCount+length
	for source := d.pixelCount - distance; d.pixelCount < end; {
		from, to := d.window[source&mask:], d.window[d.pixelCount&mask:]
		count := copy(to[:min(len(to), end-d.pixelCount, d.pixelCount-source)], from)
		if d.pixelCount += count; count%distance != 0 {
			source += count
		}
	}
	for i := end - min(length, distance); i < end && d.cache != nil; i++ {
		d.addToCache(d.window[i&mask])
	}
	return nil
}

func (r *bitReader) readPrefixedValue(code int) int {
	if code < 4 {
		return code + 1
	}
	extraBits := code/2 - 1
	return (2+code%2)<<extraBits + r.readBits(extraBits) + 1
}

// neighborOffsets holds, for the shortest distance codes, the rows up in the high
// nibble and 8 less the columns to the left in the low one.
var neighborOffsets = [120]uint8{
	0x18, 0x07, 0x17, 0x19, 0x28, 0x06, 0x27, 0x29, 0x16, 0x1a, 0x26, 0x2a, 0x38, 0x05, 0x37, 0x39, 0x15, 0x1b, 0x36, 0x3a,
	0x25, 0x2b, 0x48, 0x04, 0x47, 0x49, 0x14, 0x1c, 0x35, 0x3b, 0x46, 0x4a, 0x24, 0x2c, 0x58, 0x45, 0x4b, 0x34, 0x3c, 0x03,
	0x57, 0x59, 0x13, 0x1d, 0x56, 0x5a, 0x23, 0x2d, 0x44, 0x4c, 0x55, 0x5b, 0x33, 0x3d, 0x68, 0x02, 0x67, 0x69, 0x12, 0x1e,
	0x66, 0x6a, 0x22, 0x2e, 0x54, 0x5c, 0x43, 0x4d, 0x65, 0x6b, 0x32, 0x3e, 0x78, 0x01, 0x77, 0x79, 0x53, 0x5d, 0x11, 0x1f,
	0x64, 0x6c, 0x42, 0x4e, 0x76, 0x7a, 0x21, 0x2f, 0x75, 0x7b, 0x31, 0x3f, 0x63, 0x6d, 0x52, 0x5e, 0x00, 0x74, 0x7c, 0x41,
	0x4f, 0x10, 0x20, 0x62, 0x6e, 0x30, 0x73, 0x7d, 0x51, 0x5f, 0x40, 0x72, 0x7e, 0x61, 0x6f, 0x50, 0x71, 0x7f, 0x60, 0x70,
}
