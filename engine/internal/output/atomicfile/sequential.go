package atomicfile

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"sync"
)

const (
	minPreallocatedBytes   = 64 << 20
	headDivisor            = 32
	preallocationStepBytes = 8 << 20 // so that a write waits only milliseconds
)

// WriteSequentially passes write a writer to file, an empty draft, and returns Pending.Checksum.
//
// A file's writes are serial, and limit a merge on a GPU. But they are sparse at first, while CUDA starts
// and the first tiles are decoded. So until the file's head has been written, it preallocates what follows.
// estimatedBytes is the file's expected size, or 0 to preallocate nothing.
func WriteSequentially(file *os.File, estimatedBytes int64, write func(io.Writer) error) (checksum string, err error) {
	writer := &sequentialWriter{file: file, hasher: newBlockHasher(), stopPreallocation: func() {}}
	if estimatedBytes >= minPreallocatedBytes {
		writer.headBytes = estimatedBytes / headDivisor
		writer.stopPreallocation = startPreallocation(file, writer.headBytes, estimatedBytes-writer.headBytes) // an excess is slow to free
	}
	err = write(writer)
	writer.stopPreallocation()
	if err == nil && estimatedBytes >= minPreallocatedBytes {
		err = file.Truncate(writer.writtenBytes) // frees the excess
	}
	return writer.hasher.getChecksum(), err
}

// startPreallocation reserves the offsets [from, to) of file, within half of the free space, until stop
// returns. The file's size must not exceed from meanwhile, since Windows truncates a file to its allocation.
func startPreallocation(file *os.File, from, to int64) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	group.Go(func() {
		disk, _ := getDiskInfo(filepath.Dir(file.Name())) // no free bytes if it is unknown
		to = min(to, int64(disk.freeBytes/2))
		for offset := from; offset < to && ctx.Err() == nil; offset += preallocationStepBytes {
			if preallocate(file, offset, min(preallocationStepBytes, to-offset)) != nil {
				return // the writes allocate the rest
			}
		}
	})
	return func() {
		cancel()
		group.Wait()
	}
}

type sequentialWriter struct {
	file              *os.File
	writtenBytes      int64
	headBytes         int64 // what may be written during preallocation
	hasher            *blockHasher
	stopPreallocation func()
}

// Write hashes large data while it is written.
func (w *sequentialWriter) Write(data []byte) (int, error) {
	const minConcurrentBytes = 1 << 20
	if w.writtenBytes+int64(len(data)) > w.headBytes {
		w.stopPreallocation()
	}
	if len(data) < minConcurrentBytes {
		w.hasher.addData(data)
	} else {
		var hashing sync.WaitGroup
		hashing.Go(func() { w.hasher.addData(data) })
		defer hashing.Wait()
	}
	count, err := w.file.Write(data)
	w.writtenBytes += int64(count)
	return count, err
}
