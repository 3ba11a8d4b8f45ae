package png

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

const (
	signature        = "\x89PNG\r\n\x1a\n"
	chunkHeaderBytes = 8 // a chunk's length and type
	crcBytes         = 4

	// maxDeflateRatio is deflate's maximum ratio: 258 bytes from two bits.
	maxDeflateRatio = 1032
)

// A headerParser reads the part of a file before its first IDAT chunk.
type headerParser struct {
	format
	file     *codec.File
	maxSide  int
	metadata metadataChunks // nil skips them
	offset   int64          // the offset of the next chunk

	// One read serves the many small chunks.
	buffer       []byte
	bufferOffset int64
}

// read fills in the format and leaves p.offset on the first IDAT chunk.
func (p *headerParser) read() error {
	start, err := p.readBytes(0, len(signature))
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(start, []byte(signature)) {
		return message.FileChanged.NewForPath(p.file.Path) // the registry matched the signature earlier
	}
	for p.offset = int64(len(signature)); ; {
		chunkHeader, err := p.readBytes(p.offset, chunkHeaderBytes)
		if err != nil {
			return err
		}
		length, chunkType := int64(binary.BigEndian.Uint32(chunkHeader)), string(chunkHeader[4:])
		switch first := p.depth == 0; {
		case first && chunkType == "CgBI":
			return message.UnsupportedFormat.NewForPath(p.file.Path).With("Format", "Apple's CgBI")
		case first != (chunkType == "IHDR"):
			return errHeader
		case chunkType == "IDAT":
			return p.checkPixels()
		}
		if err := p.readChunk(chunkType, length); err != nil {
			return err
		}
		p.offset += chunkHeaderBytes + length + crcBytes
	}
}

func (p *headerParser) readChunk(chunkType string, length int64) error {
	switch chunkType {
	case "IHDR", "PLTE", "tRNS":
		if length > 3*256 { // more than any of them can hold
			return checkSkippable(chunkType)
		}
		data, isValid, err := p.readChunkData(length)
		switch {
		case err != nil:
			return err
		case chunkType == "tRNS":
			// Used whatever its checksum: without it the background would turn opaque.
			p.setTransparency(data)
			return nil
		case !isValid:
			return errChecksum
		case chunkType == "PLTE":
			p.palette = data
			return nil
		}
		return p.setHeader(data)
	case "cICP", "iCCP", "sRGB", "gAMA", "cHRM", "pHYs":
		return p.readMetadataChunk(chunkType, length)
	case "IEND":
		return errNoPixels
	}
	return checkSkippable(chunkType)
}

// checkSkippable rejects an unknown chunk unless its name says that it is ancillary.
func checkSkippable(chunkType string) error {
	if chunkType[0] < 'a' || chunkType[0] > 'z' {
		return errChunk
	}
	return nil
}

// checkPixels rejects a size that is past the limit, or more than the file can hold.
func (p *headerParser) checkPixels() error {
	if max(p.size.X, p.size.Y) > p.maxSide {
		return message.ImageTooLarge.NewForPath(p.file.Path).With("Width", p.size.X).With("Height", p.size.Y).With("Limit", p.maxSide)
	}
	if p.colorType == indexed && len(p.palette) < 3 {
		return errNoPalette
	}
	if p.countFilteredBytes()/maxDeflateRatio > p.file.Bytes-p.offset {
		return message.Truncated.NewForPath(p.file.Path).WithCause(fmt.Errorf("%d bytes cannot hold %d × %d px", p.file.Bytes, p.size.X, p.size.Y))
	}
	return nil
}

// readChunkData returns the data of the chunk at p.offset, and whether its checksum is right.
func (p *headerParser) readChunkData(length int64) (data []byte, isValid bool, err error) {
	chunk, err := p.readBytes(p.offset, chunkHeaderBytes+int(length)+crcBytes)
	if err != nil {
		return nil, false, err
	}
	end := chunkHeaderBytes + length
	return chunk[chunkHeaderBytes:end], crc32.ChecksumIEEE(chunk[4:end]) == binary.BigEndian.Uint32(chunk[end:]), nil
}

// readBytes returns n bytes that stay valid. Offsets never decrease.
func (p *headerParser) readBytes(offset int64, n int) ([]byte, error) {
	const readAheadBytes = 1024
	if offset+int64(n) > p.file.Bytes {
		return nil, io.ErrUnexpectedEOF
	}
	if offset+int64(n) > p.bufferOffset+int64(len(p.buffer)) {
		p.buffer, p.bufferOffset = make([]byte, min(int64(n+readAheadBytes), p.file.Bytes-offset)), offset
		if err := p.file.ReadAt(p.buffer, offset); err != nil {
			return nil, err
		}
	}
	return p.buffer[offset-p.bufferOffset:][:n], nil
}

func readHeader(file *codec.File, maxSide int) (plan.TileRef, error) {
	var ref plan.TileRef
	p := headerParser{file: file, maxSide: maxSide, metadata: metadataChunks{}}
	if err := p.read(); err != nil {
		return ref, err
	}
	ref.Size, ref.Depth, ref.Gray, ref.HasAlpha = p.size, p.depth, p.isGray(), p.hasAlpha()
	metadata, err := p.metadata.decode(file.Path)
	ref.Metadata = metadata
	return ref, err
}
