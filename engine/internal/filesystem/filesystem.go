// Package filesystem owns the rules for what counts as a regular or a changed file, and for
// operations that some file systems do not support.
package filesystem

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// ErrNotRegular is the cause of an error from OpenRegular.
var ErrNotRegular = errors.New("not a regular file")

// A Revision changes whenever a file is written or replaced, even if its modification time is
// restored. It also changes with the file's attributes, and differs between copies.
type Revision struct {
	FileID     uint64 // the inode number or file index
	ChangeTime int64  // in the operating system's unit
}

// IsRegular is mode.IsRegular that also accepts OneDrive placeholders, which
// are reparse points and so have fs.ModeIrregular on Windows.
func IsRegular(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// OpenRegular is os.Open for regular files only: opening a FIFO would block.
func OpenRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !IsRegular(info.Mode()) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	return os.Open(path)
}

// ReadRegular is os.ReadFile for regular files only.
func ReadRegular(path string) ([]byte, error) {
	file, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// IsUnsupported reports whether err, from locking or syncing a file, means that
// the file system lacks that operation, as some network shares do.
func IsUnsupported(err error) bool {
	return slices.ContainsFunc(unsupportedErrors, func(target error) bool { return errors.Is(err, target) })
}

// Sync is file.Sync, but succeeds on a file system without fsync.
func Sync(file *os.File) error {
	if err := file.Sync(); !IsUnsupported(err) {
		return err
	}
	return nil
}
