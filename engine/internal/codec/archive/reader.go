package archive

import (
	"archive/zip"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"diamondmerge/engine/internal/codec/zlib/inflate"
)

const (
	// maxCursorCount is enough for the seven passes of an interlaced PNG, which are read side by side.
	maxCursorCount = 8
	pieceBytes     = 8 << 10
	// rewindBytes is how far a cursor can go back without inflating again.
	rewindBytes = 2 << 10
)

// ErrChecksum reports an entry whose content does not match its CRC.
var ErrChecksum = errors.New("its checksum in the zip file does not match")

// A Reader gives random access to one entry, for one goroutine at a time. Reading
// a deflated entry is fast while each read starts near the end of an earlier one.
type Reader struct {
	header  *zip.File
	data    *io.SectionReader // the entry's bytes in the archive
	cursors []*cursor         // most recently used first

	// crc covers the content before checkedBytes.
	crc          uint32
	checkedBytes int64
}

// NewReader returns a reader of e. archiveFile reads the file of e's Archive.
func (e *Entry) NewReader(archiveFile io.ReaderAt) (*Reader, error) {
	offset, err := e.header.DataOffset()
	if err != nil {
		return nil, err
	}
	return &Reader{header: e.header, data: io.NewSectionReader(archiveFile, offset, int64(min(e.header.CompressedSize64, 1<<62)))}, nil
}

// ReadFullAt fills p from offset on. Once every byte has been read, it verifies the CRC.
func (r *Reader) ReadFullAt(p []byte, offset int64) (err error) {
	if r.header.Method == zip.Store {
		_, err = r.data.ReadAt(p, offset)
	} else {
		err = r.selectCursor(offset).readFullAt(p, offset)
	}
	end := offset + int64(len(p))
	if err != nil || offset > r.checkedBytes || end <= r.checkedBytes {
		return err
	}
	r.crc, r.checkedBytes = crc32.Update(r.crc, crc32.IEEETable, p[r.checkedBytes-offset:]), end
	if uint64(end) == r.header.UncompressedSize64 && r.crc != r.header.CRC32 {
		return ErrChecksum
	}
	return nil
}

// selectCursor returns the cursor that reaches offset soonest, or a new one.
func (r *Reader) selectCursor(offset int64) *cursor {
	var best *cursor
	for _, c := range r.cursors {
		if c.position-int64(len(c.recent)) <= offset && (best == nil || c.position > best.position) {
			best = c
		}
	}
	if best == nil {
		best = new(cursor)
		if len(r.cursors) == maxCursorCount {
			best = r.cursors[maxCursorCount-1]
		}
		best.position, best.recent = 0, best.recent[:0]
		best.inflater.Reset(io.NewSectionReader(r.data, 0, r.data.Size()), r.getBufferHint())
	}
	r.cursors = slices.Insert(slices.DeleteFunc(r.cursors, func(c *cursor) bool { return c == best }), 0, best)
	return best
}

// getBufferHint enlarges the inflater's buffers for a large entry, so that its window moves less often.
func (r *Reader) getBufferHint() int {
	const largeEntryBytes = 1 << 20
	if r.data.Size() < largeEntryBytes {
		return pieceBytes
	}
	return 4 * pieceBytes
}

// A cursor is a position in the inflated content.
type cursor struct {
	inflater inflate.Reader
	position int64
	recent   []byte // the content just before position
}

func (c *cursor) readFullAt(p []byte, offset int64) error {
	end := offset + int64(len(p))
	if behind := c.position - offset; behind > 0 {
		copy(p, c.recent[int64(len(c.recent))-behind:])
	}
	if end <= c.position {
		return nil
	}
	for c.position < end {
		piece, err := c.inflater.Next(int(min(end-c.position, pieceBytes)))
		if err != nil {
			c.position = 1 << 62 // so that it is never selected again
			return err
		}
		if skipped := offset - c.position; skipped < int64(len(piece)) {
			copy(p[max(-skipped, 0):], piece[max(skipped, 0):])
		}
		c.position += int64(len(piece))
	}
	c.recent = append(c.recent[:0], p[max(len(p)-rewindBytes, 0):]...)
	return nil
}
