// Package webp decodes still WebP images: the container and the alpha channel here, and
// the two bitstreams in vp8 and vp8l.
package webp

import (
	"encoding/binary"
	"errors"
	"image"
	"io"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bounded"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/codec/webp/vp8"
	"diamondmerge/engine/internal/codec/webp/vp8l"
	"diamondmerge/engine/message"
)

// Codec is the registry entry of WebP.
var Codec = codec.Format{
	Name:       "webp",
	Extensions: []string{".webp"},
	MatchSignature: func(prefix []byte) bool {
		return len(prefix) >= riffHeaderBytes && string(prefix[:4]) == "RIFF" && string(prefix[8:12]) == "WEBP"
	},
	ReadHeader: bounded.Format(parseHeader).ReadHeader,
	NewDecoder: bounded.Format(parseHeader).NewDecoder,
}

const (
	riffHeaderBytes     = 12
	chunkHeaderBytes    = 8
	losslessHeaderBytes = 5
	maxExifBytes        = 1 << 20
	// maxChunkCount bounds the reads of a header. The format defines five chunks for a still image.
	maxChunkCount = 64
)

// A chunk is the range of a file that holds one chunk's data.
type chunk struct {
	file           *codec.File
	offset, length int64
}

// readPadded returns the data after its first skippedBytes, followed by the padding that vp8l needs.
func (c chunk) readPadded(skippedBytes int64) ([]byte, error) {
	data := make([]byte, c.length-skippedBytes+vp8l.PaddingBytes)
	return data, c.file.ReadAt(data[:c.length-skippedBytes], c.offset+skippedBytes)
}

// parseHeader stops at the pixel data, unless an Exif chunk is declared to follow it.
func parseHeader(file *codec.File) (header bounded.Header, err error) {
	const exifFlag = 1 << 3
	var alpha chunk
	offset, expectsExif := int64(riffHeaderBytes), false
	for range maxChunkCount {
		if header.OpenRows != nil && (!expectsExif || offset+chunkHeaderBytes > file.Bytes) {
			return header, nil
		}
		var start [chunkHeaderBytes + vp8.HeaderBytes]byte
		if n, err := file.NewReader().ReadAt(start[:], offset); n < chunkHeaderBytes {
			return header, err
		}
		c := chunk{file, offset + chunkHeaderBytes, int64(binary.LittleEndian.Uint32(start[4:]))}
		if c.offset+c.length > file.Bytes {
			return header, io.ErrUnexpectedEOF
		}
		switch data := start[chunkHeaderBytes:]; string(start[:4]) {
		case "VP8X":
			expectsExif = data[0]&exifFlag != 0
		case "ANIM":
			return header, message.UnsupportedEncoding.NewForPath(file.Path).With("Encoding", "animation")
		case "ICCP":
			err = header.ReadProfile(file, c.offset, c.length)
		case "EXIF":
			data, err = samples.ReadSection(file, c.offset, min(c.length, maxExifBytes))
			header.ParseExif(data)
			expectsExif = false
		case "ALPH":
			alpha = c
		case "VP8 ":
			header.Size, err = vp8.ParseSize((*[vp8.HeaderBytes]byte)(data))
			setLossyReader(&header, c, alpha)
		case "VP8L":
			const signature, sideBits, sideMask = 0x2f, 14, 1<<14 - 1
			fields := binary.LittleEndian.Uint32(data[1:])
			if data[0] != signature || fields>>(2*sideBits+1) != 0 || c.length < losslessHeaderBytes {
				return header, errors.New("the header of its lossless data is not valid")
			}
			header.Size, header.HasAlpha = image.Pt(int(fields&sideMask)+1, int(fields>>sideBits&sideMask)+1), fields>>(2*sideBits) != 0
			setLosslessReader(&header, c)
		}
		if header.Depth = 8; err != nil {
			return header, err
		}
		offset = c.offset + c.length + c.length&1
	}
	return header, errors.New("it has too many chunks")
}
