package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// writeDraft runs WriteSequentially on a new file.
func writeDraft(t *testing.T, estimatedBytes int64, write func(*os.File, io.Writer) error) (path, checksum string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "draft")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	checksum, err = WriteSequentially(file, estimatedBytes, func(w io.Writer) error { return write(file, w) })
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return path, checksum
}

func TestWriteSequentiallyStoresTheDataAndItsChecksum(t *testing.T) {
	data := make([]byte, 2*checksumBlockBytes+5)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for _, size := range []int{0, 9, checksumBlockBytes, len(data)} {
		for writeSize, estimatedBytes := range map[int]int64{70_001: minPreallocatedBytes, 3 << 20: minPreallocatedBytes, len(data): 0} {
			path, checksum := writeDraft(t, estimatedBytes, func(_ *os.File, w io.Writer) error {
				for chunk := range slices.Chunk(data[:size], writeSize) {
					if _, err := w.Write(chunk); err != nil {
						return err
					}
				}
				return nil
			})
			if actual, err := os.ReadFile(path); err != nil || !bytes.Equal(actual, data[:size]) {
				t.Errorf("%d bytes in writes of %d: the file has %d bytes, or other ones (%v)", size, writeSize, len(actual), err)
			}
			files, err := listFiles(path)
			if err != nil {
				t.Fatal(err)
			}
			if expected, err := computeChecksum(t.Context(), files[0]); err != nil || checksum != expected {
				t.Errorf("%d bytes in writes of %d: checksum %s, expected %s (%v)", size, writeSize, checksum, expected, err)
			}
		}
	}
}

// On Windows, an allocation below the file's size would truncate it.
func TestPreallocationNeverPrecedesTheEndOfTheFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		callCount := 0
		defer func() { preallocate = preallocateRange }()
		preallocate = func(file *os.File, offset, _ int64) error {
			callCount++
			time.Sleep(time.Second)
			info, err := file.Stat()
			if err != nil || info.Size() > offset {
				t.Errorf("preallocation at offset %d of %+v (%v)", offset, info, err)
			}
			return nil
		}
		writeDraft(t, minPreallocatedBytes, func(_ *os.File, w io.Writer) (err error) {
			for i := 0; i < 8 && err == nil; i++ {
				time.Sleep(time.Millisecond)
				_, err = w.Write(make([]byte, 1<<20))
			}
			return err
		})
		if callCount != 1 {
			t.Errorf("%d steps were preallocated, expected 1", callCount)
		}
	})
}
