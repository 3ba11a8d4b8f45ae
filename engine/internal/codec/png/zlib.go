package png

import (
	"encoding/binary"
	"errors"
	"io"

	"diamondmerge/engine/internal/codec/png/scanline"
	"diamondmerge/engine/internal/codec/zlib/adler"
	"diamondmerge/engine/internal/codec/zlib/inflate"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// maxSurplusBytes is the most pixel data that may follow the last row. It has to be
// inflated to reach the checksum.
const maxSurplusBytes = 64_000_000

// A stream is a file's pixel data, inflated and summed (RFC 1950).
type stream struct {
	data     idatReader
	inflater inflate.Reader
	readSize int // the most bytes that are taken at once
	sum      uint32
}

func (s *stream) start(data idatReader, readSize int) error {
	const minReadSize = 4096 // for skipping
	s.data, s.readSize, s.sum = data, max(readSize, minReadSize), adler.Initial
	s.inflater.Reset(&s.data, s.readSize)
	chunkHeader, err := s.inflater.ReadUncompressed(2)
	if err != nil {
		return err
	}
	if !isValidZlibHeader(chunkHeader) {
		return inflate.ErrCorrupt
	}
	return nil
}

func isValidZlibHeader(header []byte) bool {
	const deflate, presetDictionary = 8, 0x20
	return header[0]&0x8f == deflate && header[1]&presetDictionary == 0 && binary.BigEndian.Uint16(header)%31 == 0
}

// next returns the first byte, the n bytes after it, and the span outside which
// those are zero. At io.EOF there may be fewer.
func (s *stream) next(n int) (firstByte byte, data []byte, nonzero raster.Span, err error) {
	all, err := s.inflater.Next(1 + n)
	if len(all) == 0 {
		return 0, nil, nonzero, err
	}
	data = all[1:]
	nonzero = scanline.FindNonzeroBytes(data)
	s.sum = adler.UpdateZeros(adler.Update(s.sum, all[:1]), int64(nonzero.From))
	s.sum = adler.UpdateZeros(adler.Update(s.sum, data[nonzero.From:nonzero.To]), int64(len(data)-nonzero.To))
	return all[0], data, nonzero, err
}

// skip skips n bytes.
func (s *stream) skip(n int64) error {
	for ; n > 0; n -= int64(s.readSize) {
		if _, _, _, err := s.next(int(min(n, int64(s.readSize))) - 1); err != nil {
			return err
		}
	}
	return nil
}

// finish skips any surplus and checks the sum.
func (s *stream) finish() error {
	switch err := s.skip(maxSurplusBytes + 1); {
	case err == nil:
		return message.ExcessDataTooLarge.NewForPath(s.data.file.Path).With("Limit", maxSurplusBytes/1_000_000)
	case !errors.Is(err, io.EOF):
		return err
	}
	expected, err := s.inflater.ReadUncompressed(4)
	if err == nil && binary.BigEndian.Uint32(expected) != s.sum {
		return errChecksum
	}
	return err
}
