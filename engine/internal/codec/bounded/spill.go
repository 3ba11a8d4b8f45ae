package bounded

import (
	"crypto/rand"
	"image"
	"os"
	"sync"

	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

const spillBlockBytes = 256 << 10

// spill is the temporary file of all spilled images, so that they need one handle
// between them. It is unlinked at creation, and closed when its last image is released.
var spill struct {
	sync.Mutex
	file       *os.File
	imageCount int
	endOffset  int64
	freeBlocks []int64
}

// spilledRows holds the visible pixels of an image, in blocks of the spill file.
type spilledRows struct {
	file     *os.File
	blocks   []int64       // file offsets
	position int           // of the next transfer, in the concatenation of blocks
	spans    []raster.Span // of the rows that are not read yet
}

// writeRows copies every row from readRow to the spill file.
func (s *spilledRows) writeRows(readRow samples.RowReader, size image.Point) (err error) {
	if s.file, err = retainSpillFile(); err != nil {
		return describeSpillError(err)
	}
	row := make([]raster.Pixel, size.X)
	for range size.Y {
		span, err := readRow(row)
		if err != nil {
			return err
		}
		span = raster.FindVisibleSpan(row[span.From:span.To]).Shift(span.From)
		s.spans = append(s.spans, span)
		if err := s.transfer(row[span.From:span.To], s.file.WriteAt); err != nil {
			return err
		}
	}
	s.position = 0
	return nil
}

func (s *spilledRows) readRow(dst []raster.Pixel) (span raster.Span, err error) {
	span, s.spans = s.spans[0], s.spans[1:]
	return span, s.transfer(dst[span.From:span.To], s.file.ReadAt)
}

func describeSpillError(cause error) error {
	return message.NoTemporarySpace.NewForPath(os.TempDir()).With("Path", os.TempDir()).WithCause(cause)
}

// transfer reads or writes pixels at s.position, and allocates blocks as needed.
func (s *spilledRows) transfer(pixels []raster.Pixel, readOrWrite func([]byte, int64) (int, error)) error {
	for data := raster.Bytes(pixels); len(data) > 0; {
		index, offset := s.position/spillBlockBytes, s.position%spillBlockBytes
		if index == len(s.blocks) {
			s.blocks = append(s.blocks, allocateSpillBlock())
		}
		n, err := readOrWrite(data[:min(len(data), spillBlockBytes-offset)], s.blocks[index]+int64(offset))
		if err != nil {
			return describeSpillError(err)
		}
		data, s.position = data[n:], s.position+n
	}
	return nil
}

func (s *spilledRows) release() {
	if s.file == nil {
		return
	}
	spill.Lock()
	defer spill.Unlock()
	spill.freeBlocks = append(spill.freeBlocks, s.blocks...)
	if spill.imageCount--; spill.imageCount == 0 {
		_ = spill.file.Close() // its content is no longer needed
		spill.file, spill.endOffset, spill.freeBlocks = nil, 0, nil
	}
}

func allocateSpillBlock() (offset int64) {
	spill.Lock()
	defer spill.Unlock()
	if last := len(spill.freeBlocks) - 1; last >= 0 {
		offset, spill.freeBlocks = spill.freeBlocks[last], spill.freeBlocks[:last]
		return offset
	}
	spill.endOffset += spillBlockBytes
	return spill.endOffset - spillBlockBytes
}

func retainSpillFile() (_ *os.File, err error) {
	spill.Lock()
	defer spill.Unlock()
	if spill.file == nil {
		if spill.file, err = createUnlinkedFile(); err != nil {
			return nil, err
		}
	}
	spill.imageCount++
	return spill.file, nil
}

// createUnlinkedFile uses os.Root because it opens files with FILE_SHARE_DELETE
// on Windows, which os.CreateTemp does not.
func createUnlinkedFile() (*os.File, error) {
	root, err := os.OpenRoot(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name := "diamondmerge-" + rand.Text()
	file, err := root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = root.Remove(name) // a failure only leaves a temporary file behind
	}
	return file, err
}
