//go:build unix

package filesystem

import (
	"os"

	"golang.org/x/sys/unix"
)

// ReadRevision returns the revision of file, or the zero value on any error.
func ReadRevision(file *os.File) Revision {
	var stat unix.Stat_t
	if unix.Fstat(int(file.Fd()), &stat) != nil {
		return Revision{}
	}
	return Revision{FileID: stat.Ino, ChangeTime: stat.Ctim.Nano()}
}
