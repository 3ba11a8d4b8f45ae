package tiff

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/message"
)

// Values of PhotometricInterpretation.
const (
	photometricWhiteIsZero = 0
	photometricBlackIsZero = 1
	photometricRGB         = 2
	photometricPalette     = 3
	photometricCMYK        = 5
	photometricYCbCr       = 6
)

// The limits that bound the decoder's memory, which holds one decompressor for
// each tile and plane across a row.
const (
	maxSamplesPerPixel = 56 // Photoshop's maximum channel count
	maxOpenSegments    = 4096
	maxRowBytes        = 64 << 20
)

var unsupportedColorModes = map[int]string{8: "Lab", 9: "Lab", 10: "Lab"}

// A header is the structure of a file's first image. A segment is a strip or a tile.
type header struct {
	*fieldReader
	size, segmentSize image.Point
	tiled             bool
	depth             int
	samplesPerPixel   int
	planeCount        int // 1 if the samples are interleaved
	photometric       int
	compression       int
	differenced       bool // by the horizontal predictor
	alphaIndex        int  // among a pixel's samples; 0 if there is no transparency
	premultiplied     bool
	orientation       bounded.Orientation
}

func matchSignature(prefix []byte) bool {
	return slices.ContainsFunc([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, func(signature string) bool {
		return strings.HasPrefix(string(prefix), signature)
	})
}

func parseHeader(file *codec.File) (*header, error) {
	const planarSeparate, horizontalPredictor, topLeft, unsignedIntegers = 2, 2, 1, 1
	h := &header{fieldReader: newFieldReader(file), planeCount: 1}
	h.size = image.Pt(h.readInteger(tagImageWidth, 0), h.readInteger(tagImageLength, 0))
	h.segmentSize = image.Pt(h.size.X, min(cmp.Or(h.readInteger(tagRowsPerStrip, 0), h.size.Y), h.size.Y))
	if h.tiled = h.entries[tagTileWidth] != nil; h.tiled {
		h.segmentSize = image.Pt(h.readInteger(tagTileWidth, 0), h.readInteger(tagTileLength, 0))
	}
	h.depth, h.samplesPerPixel = h.readInteger(tagBitsPerSample, 1), h.readInteger(tagSamplesPerPixel, 1)
	h.photometric, h.compression = h.readInteger(tagPhotometric, photometricBlackIsZero), h.readInteger(tagCompression, compressionNone)
	h.differenced = h.readInteger(tagPredictor, 1) == horizontalPredictor && slices.Contains(predictedCompressions, h.compression)
	if h.readInteger(tagPlanarConfig, 1) == planarSeparate {
		h.planeCount = h.samplesPerPixel
	}
	h.orientation = bounded.Orientations[h.readInteger(tagOrientation, topLeft)]
	sampleFormat := h.readInteger(tagSampleFormat, unsignedIntegers)
	h.findAlpha()

	unsupported := func(format string, values ...any) error {
		return message.UnsupportedEncoding.NewForPath(file.Path).With("Encoding", fmt.Sprintf(format, values...))
	}
	isJPEG, isPacked := h.compression == compressionJPEG, h.depth == 1 || h.depth == 2 || h.depth == 4
	switch {
	case h.err != nil:
		return nil, h.err
	case min(h.size.X, h.size.Y, h.segmentSize.X, h.segmentSize.Y) < 1:
		return nil, fmt.Errorf("TIFF image size %v or segment size %v is empty", h.size, h.segmentSize)
	case unsupportedColorModes[h.photometric] != "":
		return nil, message.UnsupportedColorMode.NewForPath(file.Path).With("Mode", unsupportedColorModes[h.photometric])
	case h.photometric > photometricPalette && h.photometric != photometricCMYK && (h.photometric != photometricYCbCr || !isJPEG):
		return nil, unsupported("PhotometricInterpretation %d", h.photometric)
	case h.samplesPerPixel < h.countColorSamples() || h.samplesPerPixel > maxSamplesPerPixel:
		return nil, fmt.Errorf("TIFF SamplesPerPixel %d is invalid for PhotometricInterpretation %d", h.samplesPerPixel, h.photometric)
	case sampleFormat != unsignedIntegers || h.depth != 8 && h.depth != 16 && (!isPacked || h.samplesPerPixel > 1 || h.differenced):
		return nil, message.UnsupportedDepth.NewForPath(file.Path).With("Depth", h.depth)
	case h.readInteger(tagFillOrder, 1) != 1:
		return nil, unsupported("FillOrder %d", h.readInteger(tagFillOrder, 1))
	case decompressors[h.compression] == nil:
		return nil, unsupported("Compression %d", h.compression)
	case isJPEG && (h.depth != 8 || h.samplesPerPixel != min(h.countColorSamples(), 3) || h.planeCount > 1):
		return nil, unsupported("JPEG with %d samples of %d bits in %d planes", h.samplesPerPixel, h.depth, h.planeCount)
	case h.photometric == photometricPalette && h.depth > 8:
		return nil, unsupported("a palette of %d bits", h.depth)
	case max(h.segmentSize.X, h.segmentSize.Y) > maxRowBytes,
		h.countColumns()*h.planeCount > maxOpenSegments,
		h.countColumns()*h.planeCount*h.countSegmentRowBytes() > maxRowBytes:
		return nil, unsupported("strips or tiles of %d×%d px", h.segmentSize.X, h.segmentSize.Y)
	}
	return h, nil
}

// findAlpha selects the extra sample that is transparency. Photoshop marks saved
// selections as unspecified, so those are ignored.
func (h *header) findAlpha() {
	const associated, unassociated = 1, 2
	extraSamples := h.readIntegers(tagExtraSamples)
	if len(extraSamples) == 0 {
		extraSamples = []int64{unassociated} // some writers omit the field from RGBA
	}
	index := slices.IndexFunc(extraSamples, func(meaning int64) bool { return meaning == associated || meaning == unassociated })
	if index >= 0 && h.countColorSamples()+index < h.samplesPerPixel {
		h.alphaIndex, h.premultiplied = h.countColorSamples()+index, extraSamples[index] == associated
	}
}

func (h *header) countColorSamples() int {
	switch h.photometric {
	case photometricRGB, photometricYCbCr:
		return 3
	case photometricCMYK:
		return 4
	}
	return 1
}

// countColumns returns the number of segments across the image.
func (h *header) countColumns() int { return (h.size.X-1)/h.segmentSize.X + 1 }

func (h *header) countSegmentRowBytes() int {
	return (h.segmentSize.X*h.samplesPerPixel/h.planeCount*h.depth + 7) / 8
}

func (h *header) readResolution() (pixelsPerInch [2]float64) {
	const inch, centimeter = 2, 3
	unitsPerInch := map[int]float64{inch: 1, centimeter: 2.54}[h.readInteger(tagResolutionUnit, inch)]
	for axis, tag := range []int64{tagXResolution, tagYResolution} {
		if fraction := h.readIntegers(tag); len(fraction) == 2 {
			pixelsPerInch[axis] = unitsPerInch * float64(fraction[0]) / float64(fraction[1])
		}
	}
	return samples.ValidateResolution(pixelsPerInch)
}
