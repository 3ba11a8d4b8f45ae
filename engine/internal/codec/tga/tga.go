// Package tga decodes Truevision TGA files with 8 bits per channel.
package tga

import (
	"bufio"
	"encoding/binary"
	"image"
	"io"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
)

// Codec is the registry entry of TGA. The format has no signature, so a header matches if all its fields are valid.
var Codec = codec.Format{
	Name:       "tga",
	Extensions: []string{".tga"},
	MatchSignature: func(prefix []byte) bool {
		var h header
		_, err := binary.Decode(prefix, binary.LittleEndian, &h)
		return err == nil && h.isSupported()
	},
	ReadHeader: bounded.Format(parseHeader).ReadHeader,
	NewDecoder: bounded.Format(parseHeader).NewDecoder,
}

type header struct {
	CommentBytes, HasPalette, Type uint8
	FirstIndex, PaletteLength      uint16
	PaletteDepth                   uint8
	_, _, Width, Height            uint16
	Depth, Descriptor              uint8
}

// Values and flags of Type, and fields of Descriptor.
const (
	indexedType, colorType, grayType, runLengthFlag = 1, 2, 3, 8
	alphaDepthMask, rightToLeftFlag, topDownFlag    = 15, 16, 32

	inputBufferBytes = 64 << 10
)

func (h *header) getType() uint8 { return h.Type &^ runLengthFlag }

func (h *header) isSupported() bool {
	isColorDepth := func(depth uint8) bool { return depth == 24 || depth == 32 }
	if h.Width == 0 || h.Height == 0 || h.Descriptor >= 2*topDownFlag {
		return false
	} else if h.getType() == indexedType {
		return h.HasPalette == 1 && h.Depth == 8 && isColorDepth(h.PaletteDepth) && h.FirstIndex == 0 && h.PaletteLength <= 256
	}
	return h.HasPalette == 0 && h.PaletteLength == 0 && (h.getType() == colorType && isColorDepth(h.Depth) || h.getType() == grayType && (h.Depth == 8 || h.Depth == 16))
}

// getLayout returns the layout of a pixel, or of a palette's entry.
func (h *header) getLayout() samples.Layout {
	switch depth := max(h.Depth, h.HasPalette*h.PaletteDepth); {
	case depth == 8:
		return samples.Layout{Stride: 1, Offsets: [4]int8{3: samples.NoAlpha}}
	case depth == 16:
		return samples.Layout{Stride: 2, Offsets: [4]int8{3: 1}}
	case depth == 32 && (h.Descriptor&alphaDepthMask != 0 || h.HasPalette != 0):
		return samples.BGRA
	default:
		return samples.Layout{Stride: int(depth / 8), Offsets: [4]int8{2, 1, 0, samples.NoAlpha}}
	}
}

func parseHeader(file *codec.File) (bounded.Header, error) {
	var h header
	err := binary.Read(file.NewReader(), binary.LittleEndian, &h)
	return bounded.Header{
		Size: image.Pt(int(h.Width), int(h.Height)), Depth: 8, Gray: h.getType() == grayType, HasAlpha: h.getLayout().Offsets[3] != samples.NoAlpha,
		Orientation: bounded.Orientation{FlipX: h.Descriptor&rightToLeftFlag != 0, FlipY: h.Descriptor&topDownFlag == 0},
		ReaderBytes: inputBufferBytes + 4*int64(h.Width),
		OpenRows:    func() (samples.RowReader, error) { return h.newRowReader(file) },
	}, err
}

func (h *header) newRowReader(file *codec.File) (samples.RowReader, error) {
	var input io.Reader = bufio.NewReaderSize(samples.NewSectionReader(file, int64(binary.Size(h))+int64(h.CommentBytes), file.Bytes), inputBufferBytes)
	layout, entries := h.getLayout(), make([]byte, int(h.PaletteLength)*int(h.PaletteDepth/8))
	_, err := io.ReadFull(input, entries)
	var palette [256]raster.Pixel
	layout.ConvertRow(palette[:h.PaletteLength], entries)
	if h.Type&runLengthFlag != 0 {
		input = &runLengthReader{input: input, pixelBytes: int(h.Depth / 8)}
	}
	stored := make([]byte, int(h.Width)*int(h.Depth/8))
	return func(dst []raster.Pixel) (raster.Span, error) {
		_, err := io.ReadFull(input, stored)
		if h.HasPalette == 0 {
			layout.ConvertRow(dst[:h.Width], stored)
		} else {
			for x, index := range stored {
				dst[x] = palette[index]
			}
		}
		return raster.Span{To: int(h.Width)}, err
	}, err
}

// A runLengthReader expands packets, which may cross rows.
type runLengthReader struct {
	input      io.Reader
	pixelBytes int
	packet     [128 * 4]byte
	unread     []byte // of packet
}

func (r *runLengthReader) Read(p []byte) (int, error) {
	const runFlag = 128
	if len(r.unread) == 0 {
		if _, err := io.ReadFull(r.input, r.packet[:1]); err != nil {
			return 0, err
		}
		r.unread = r.packet[:(int(r.packet[0]%runFlag)+1)*r.pixelBytes]
		storedBytes := len(r.unread)
		if r.packet[0] >= runFlag {
			storedBytes = r.pixelBytes
		}
		if _, err := io.ReadFull(r.input, r.unread[:storedBytes]); err != nil {
			return 0, err
		}
		for ; storedBytes < len(r.unread); storedBytes *= 2 {
			copy(r.unread[storedBytes:], r.unread[:storedBytes])
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
