package atomicfile

import (
	"io"
	"os"
	"testing"
	"testing/synctest"

	"golang.org/x/sys/unix"
)

func getAllocatedBytes(t *testing.T, path string) int64 {
	t.Helper()
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		t.Fatal(err)
	}
	return 512 * stat.Blocks
}

func TestWriteSequentiallyPreallocatesAndFreesTheExcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, _ := writeDraft(t, minPreallocatedBytes, func(file *os.File, w io.Writer) error {
			synctest.Wait()
			if actual := getAllocatedBytes(t, file.Name()); actual < minPreallocatedBytes*7/8 {
				t.Errorf("%d bytes are allocated before the first write, expected nearly %d", actual, minPreallocatedBytes)
			}
			_, err := w.Write(make([]byte, 1000))
			return err
		})
		if actual := getAllocatedBytes(t, path); actual >= preallocationStepBytes {
			t.Errorf("a file of 1000 bytes keeps %d allocated", actual)
		}
	})
}
