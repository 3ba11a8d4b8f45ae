package jpeg

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/message"
)

var inputFormat bounded.Format = func(file *codec.File) (bounded.Header, error) {
	s, err := readHeaderSegments(file.NewReader())
	if errors.Is(err, errUnsupportedProcess) {
		err = message.UnsupportedEncoding.NewForPath(file.Path).With("Encoding", "lossless or arithmetic-coded JPEG")
	}
	if err != nil {
		return bounded.Header{}, err
	}
	header := s.header
	header.ReaderBytes = s.estimateReaderBytes(file.Bytes)
	header.OpenRows = func() (readRow samples.RowReader, err error) {
		if s == nil {
			s, err = readHeaderSegments(file.NewReader())
		}
		if err == nil {
			readRow, err = s.newRowReader(file.Bytes)
		}
		s = nil // its input is consumed
		return readRow, err
	}
	return header, nil
}

// OpenEmbedded returns the size and the rows of a JPEG stream within another format.
// It must have the width of maxSize. isRGB states that three components have no color transform.
func OpenEmbedded(input io.Reader, byteCount int64, maxSize image.Point, isRGB bool) (image.Point, samples.RowReader, error) {
	s, err := readHeaderSegments(input)
	if err != nil {
		return image.Point{}, nil, err
	}
	size := s.header.Size
	if min(size.X, size.Y) < 1 || size.X != maxSize.X || size.Y > maxSize.Y {
		return size, nil, errors.New("a JPEG stream has the wrong size")
	}
	s.hasColorTransform = !isRGB
	readRow, err := s.newRowReader(byteCount)
	return size, readRow, err
}

func matchSignature(prefix []byte) bool { return bytes.HasPrefix(prefix, []byte("\xff\xd8\xff")) }

var errUnsupportedProcess = errors.New("the JPEG coding process is not supported")

// segments is what the segments of a stream have declared so far.
type segments struct {
	input             *bufio.Reader // after the last scan header
	header            bounded.Header
	frame, scan       []byte
	isProgressive     bool
	hasColorTransform bool         // to YCbCr or YCCK
	quantization      [4][]byte    // 64 steps of one or two bytes, in zigzag order
	huffman           [2][4][]byte // DC, then AC
	restartInterval   int
}

// readHeaderSegments reads through the header of the first scan.
func readHeaderSegments(input io.Reader) (*segments, error) {
	const exifSegment, adobeSegment, iccPrefix = 0xe1, 0xee, "ICC_PROFILE\x00"
	var (
		profileParts   [256][]byte // by sequence number
		isJFIF         bool
		adobeTransform = -1
	)
	s := &segments{input: bufio.NewReader(input)}
	for s.scan == nil {
		marker, data, err := readSegment(s.input)
		switch {
		case err != nil:
		case marker == jfifSegment && len(data) >= 12 && bytes.HasPrefix(data, []byte("JFIF\x00")):
			x, y := binary.BigEndian.Uint16(data[8:]), binary.BigEndian.Uint16(data[10:])
			s.header.SetResolution(float64(x), float64(y), map[byte]float64{1: 1, 2: 2.54}[data[7]])
			isJFIF = true
		case marker == exifSegment && bytes.HasPrefix(data, []byte(bounded.ExifPrefix)):
			s.header.ParseExif(data)
		case marker == profileSegment && len(data) > len(iccPrefix)+2 && bytes.HasPrefix(data, []byte(iccPrefix)):
			profileParts[data[len(iccPrefix)]] = data[len(iccPrefix)+2:]
		case marker == adobeSegment && len(data) >= 12 && bytes.HasPrefix(data, []byte("Adobe")):
			adobeTransform = int(data[11])
		default:
			err = s.addSegment(marker, data)
		}
		if err != nil {
			return nil, err
		}
	}
	if s.frame == nil {
		return nil, errors.New("it has no frame header")
	}
	s.header.Metadata.ICCProfile = slices.Concat(profileParts[:]...)
	if s.hasColorTransform = adobeTransform > 0; s.frame[5] == 3 {
		s.hasColorTransform = isJFIF || adobeTransform != 0 && s.frame[6] != 'R'
	}
	return s, nil
}

// readSegment returns the next marker and its data. Like libjpeg, it skips extraneous bytes between segments.
func readSegment(input *bufio.Reader) (marker byte, data []byte, err error) {
	for previous := byte(0); previous != 0xff || !isSegmentMarker(marker); {
		previous = marker
		if marker, err = input.ReadByte(); err != nil {
			return 0, nil, err
		}
	}
	if marker == endOfImage {
		return marker, nil, nil
	}
	var length uint16
	if err := binary.Read(input, binary.BigEndian, &length); err != nil {
		return 0, nil, err
	}
	data = make([]byte, max(length, 2)-2)
	_, err = io.ReadFull(input, data)
	return marker, data, err
}

// isSegmentMarker reports whether a byte after 0xff starts a segment or ends the image.
func isSegmentMarker(marker byte) bool {
	return marker != 0 && marker != 0xff && (marker < firstRestart || marker > startOfImage)
}

// addSegment ignores a segment on which the pixels do not depend.
func (s *segments) addSegment(marker byte, data []byte) error {
	const progressiveFrame, lastFrameType = 0xc2, 0xcf
	switch {
	case marker == startOfScan:
		s.scan = data
	case marker == quantizationTables:
		return s.addQuantizationTables(data)
	case marker == huffmanTables:
		return s.addHuffmanTables(data)
	case marker == restartInterval && len(data) == 2:
		s.restartInterval = int(binary.BigEndian.Uint16(data))
	case marker > progressiveFrame && marker <= lastFrameType:
		return errUnsupportedProcess
	case marker >= baselineFrame && marker <= progressiveFrame:
		if len(data) < 9 || len(data) != 6+3*int(data[5]) || s.frame != nil ||
			data[0] != 8 && data[0] != 12 || data[5] == 2 || data[5] > maxComponentCount {
			return errInvalidFrame
		}
		s.frame, s.isProgressive = data, marker == progressiveFrame
		s.header.Size = image.Pt(int(binary.BigEndian.Uint16(data[3:])), int(binary.BigEndian.Uint16(data[1:])))
		s.header.Depth, s.header.Gray = int(data[0]), data[5] == 1
	}
	return nil
}

func (s *segments) addQuantizationTables(data []byte) error {
	for len(data) > 0 {
		length := 1 + 64*(1+int(data[0]>>4))
		if data[0]&^0x13 != 0 || len(data) < length {
			return errors.New("a quantization table is not valid")
		}
		s.quantization[data[0]&3], data = data[1:length], data[length:]
	}
	return nil
}

func (s *segments) addHuffmanTables(data []byte) error {
	for len(data) > 0 {
		length := 1 + maxCodeLength
		for _, count := range data[1:min(length, len(data))] {
			length += int(count)
		}
		if data[0]&^0x13 != 0 || len(data) < length {
			return errors.New("a Huffman table is not valid")
		}
		s.huffman[data[0]>>4][data[0]&3], data = data[1:length], data[length:]
	}
	return nil
}
