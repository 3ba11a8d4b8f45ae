package filesystem

import (
	"io/fs"
	"os"
	"syscall"
)

// OpenAndStat opens the file at path for reading, and describes what it opened. O_NONBLOCK
// keeps a FIFO from blocking, and avoids four fcntl calls on a regular file. Windows ignores it.
func OpenAndStat(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, nil, err
	}
	return file, info, nil
}
