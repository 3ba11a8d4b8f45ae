// Package bmp decodes Windows bitmaps.
package bmp

import (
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

// Codec is the registry entry of BMP.
var Codec = codec.Format{
	Name:       "bmp",
	Extensions: []string{".bmp"},
	// Two letters alone would match raw pixel data too often, so the header's length is checked as well.
	MatchSignature: func(prefix []byte) bool {
		return len(prefix) >= 18 && string(prefix[:2]) == "BM" && prefix[14] != 0 && string(prefix[15:18]) == "\x00\x00\x00"
	},
	ReadHeader: bounded.Format(parseHeader).ReadHeader,
	NewDecoder: bounded.Format(parseHeader).NewDecoder,
}

// headers is BITMAPFILEHEADER and BITMAPV5HEADER. Older info headers are prefixes of the latter.
type headers struct {
	Signature                    [2]byte
	FileBytes, _, PixelOffset    uint32
	InfoBytes                    uint32
	Width, Height                int32
	Planes, BitsPerPixel         uint16
	Compression, _               uint32
	PixelsPerMeter               [2]int32
	PaletteLength, _             uint32
	Masks                        [4]uint32 // red, green, blue, alpha
	ColorSpace                   [4]byte
	_                            [13]uint32
	ProfileOffset, ProfileLength uint32
	_                            uint32
}

const (
	fileHeaderBytes = 14
	coreInfoBytes   = 12
	v1InfoBytes     = 40
	v3InfoBytes     = 56
	v5InfoBytes     = 124
)

// Values of Compression.
const (
	uncompressed = iota
	runLength8
	runLength4
	bitFields
)

// supportedDepths lists the bits per pixel of each compression.
var supportedDepths = map[uint32][]uint16{uncompressed: {1, 2, 4, 8, 16, 24, 32}, runLength8: {8}, runLength4: {4}, bitFields: {16, 32}}

// readHeaders gives the fields that a file's version lacks their implied values.
func readHeaders(file *codec.File) (h headers, err error) {
	data := make([]byte, fileHeaderBytes+v5InfoBytes)
	if err := file.ReadAt(data[:min(file.Bytes, int64(len(data)))], 0); err != nil {
		return h, err
	}
	_, _ = binary.Decode(data, binary.LittleEndian, &h) // data has the exact length
	if fileHeaderBytes+int64(h.InfoBytes) > file.Bytes {
		return h, io.ErrUnexpectedEOF
	}
	if h.InfoBytes == coreInfoBytes { // four fields of 16 bits
		h = headers{PixelOffset: h.PixelOffset, InfoBytes: h.InfoBytes, Width: h.Width & 0xffff, Height: h.Width >> 16, BitsPerPixel: uint16(h.Height >> 16)}
	}
	if h.InfoBytes < v3InfoBytes {
		h.Masks[3] = 0
	}
	switch {
	case !slices.Contains(supportedDepths[h.Compression], h.BitsPerPixel):
		return h, message.UnsupportedEncoding.NewForPath(file.Path).With("Encoding", "BMP of over 32 bits, or with JPEG or PNG data")
	case h.Width < 0:
		return h, errors.New("its width is negative")
	case h.Compression == bitFields:
	case h.BitsPerPixel == 16:
		h.Masks = [4]uint32{0x7c00, 0x3e0, 0x1f}
	default:
		h.Masks = [4]uint32{0xff0000, 0xff00, 0xff, h.Masks[3]}
	}
	return h, nil
}

func (h *headers) isRunLengthCoded() bool {
	return h.Compression == runLength8 || h.Compression == runLength4
}

func (h *headers) countRowBytes() int64 { return (int64(h.Width)*int64(h.BitsPerPixel) + 31) / 32 * 4 }

func parseHeader(file *codec.File) (header bounded.Header, err error) {
	h, err := readHeaders(file)
	if err != nil {
		return header, err
	}
	size := image.Pt(int(h.Width), max(int(h.Height), -int(h.Height)))
	header.Size, header.Depth, header.HasAlpha = size, 8, h.BitsPerPixel == 32 || h.BitsPerPixel == 16 && h.Masks[3] != 0
	if !h.isRunLengthCoded() && float64(h.countRowBytes())*float64(size.Y) > float64(file.Bytes-int64(h.PixelOffset)) {
		return header, io.ErrUnexpectedEOF
	}
	// Rows are stored from the bottom up, and only some files can be read backward.
	isBottomUp := h.Height > 0
	header.Orientation.FlipY = isBottomUp && (h.isRunLengthCoded() || file.IsArchived())
	header.ReaderBytes = blockBytes + h.countRowBytes()
	header.OpenRows = func() (samples.RowReader, error) {
		return newRowReader(file, h, size, isBottomUp && !header.Orientation.FlipY)
	}
	header.SetResolution(float64(h.PixelsPerMeter[0]), float64(h.PixelsPerMeter[1]), 0.0254)
	const embeddedProfile = "DEBM" // PROFILE_EMBEDDED, little-endian
	if h.InfoBytes == v5InfoBytes && string(h.ColorSpace[:]) == embeddedProfile {
		err = header.ReadProfile(file, fileHeaderBytes+int64(h.ProfileOffset), int64(h.ProfileLength))
	}
	return header, err
}
