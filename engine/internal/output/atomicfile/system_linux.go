package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchangeAtomically swaps two paths, on file systems that support it.
func exchangeAtomically(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// preallocateRange reserves disk space without changing the file's size.
func preallocateRange(file *os.File, offset, size int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, size)
}
