package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// exchangeAtomically swaps two paths, on file systems that support it.
func exchangeAtomically(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// preallocateRange is unsupported, since macOS has no CUDA.
func preallocateRange(*os.File, int64, int64) error { return errors.ErrUnsupported }
