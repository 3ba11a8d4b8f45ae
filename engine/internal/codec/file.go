package codec

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"diamondmerge/engine/internal/codec/archive"
	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A File is one version of a file on disk or of an entry in a zip file, for one
// goroutine at a time. It holds a handle only from a read to the next Suspend, so
// that any number can be in use. Its errors are messages. It must not be copied
// after the first read.
type File struct {
	Path     string
	Bytes    int64
	Modified time.Time // of the zip file, for an entry

	handle      *os.File
	prefix      []byte          // serves the small reads of a header; may be nil
	entry       *archive.Entry  // nil unless handle is of a zip file
	entryReader *archive.Reader // outlives Suspend, since it holds the state of inflation
}

// NewFile returns the version that ref identifies. It does no I/O.
func NewFile(ref plan.TileRef) File {
	return File{Path: ref.Path, Bytes: ref.Bytes, Modified: ref.Modified}
}

// StatFile returns the version that is at path now.
func StatFile(path string) (File, error) {
	file, err := openFile(path)
	file.Suspend()
	return file, err
}

// openFile returns the version that is at path now, with a handle unless it fails.
func openFile(path string) (File, error) {
	file := File{Path: path}
	handle, info, err := filesystem.OpenAndStat(path)
	if err != nil {
		zip, entry := archive.Find(path)
		if entry == nil {
			return file, describeReadError(path, err)
		} else if err := zip.CheckReadable(entry); err != nil {
			return file, err
		}
		if handle, info, err = filesystem.OpenAndStat(zip.Path); err != nil {
			return file, describeReadError(path, err)
		}
		file.entry = entry
	}
	if file.handle, file.Bytes, file.Modified = handle, info.Size(), info.ModTime(); file.entry != nil {
		file.Bytes = file.entry.GetSize()
	} else if !filesystem.IsRegular(info.Mode()) {
		file.Suspend()
		return file, message.UnrecognizedFormat.NewForPath(path)
	}
	return file, nil
}

// openVersion is openFile, but fails if f.Path no longer leads to this version.
func (f *File) openVersion() (File, error) {
	current, err := openFile(f.Path)
	if err == nil && (current.Bytes != f.Bytes || !current.Modified.Equal(f.Modified)) {
		current.Suspend()
		err = message.FileChanged.NewForPath(f.Path)
	}
	return current, err
}

// Check fails if the path no longer leads to this version.
func (f *File) Check() error {
	if info, err := os.Stat(f.Path); err == nil && info.Size() == f.Bytes && info.ModTime().Equal(f.Modified) {
		return nil
	}
	current, err := f.openVersion()
	current.Suspend()
	return err
}

// ReadAt fills p, which must lie within the file's size.
func (f *File) ReadAt(p []byte, offset int64) (err error) {
	if f.prefix != nil && offset+int64(len(p)) <= int64(len(f.prefix)) {
		copy(p, f.prefix[offset:])
		return nil
	}
	if f.handle == nil {
		current, err := f.openVersion()
		if f.handle, f.entry = current.handle, current.entry; err != nil {
			return err
		}
	}
	if f.entry != nil && f.entryReader == nil {
		f.entryReader, err = f.entry.NewReader(readerAtFunc(func(p []byte, offset int64) (int, error) { return f.handle.ReadAt(p, offset) }))
	}
	if f.entryReader != nil {
		err = f.entryReader.ReadFullAt(p, offset)
	} else if err == nil {
		if _, err = f.handle.ReadAt(p, offset); errors.Is(err, io.EOF) {
			return message.FileChanged.NewForPath(f.Path)
		}
	}
	return describeReadError(f.Path, err)
}

// NewReader returns a reader of the whole file. The caller calls Suspend afterwards.
func (f *File) NewReader() *io.SectionReader {
	return io.NewSectionReader(readerAtFunc(func(p []byte, offset int64) (int, error) {
		if err := f.ReadAt(p, offset); err != nil {
			return 0, err
		}
		return len(p), nil
	}), 0, f.Bytes)
}

type readerAtFunc func(p []byte, offset int64) (int, error)

func (read readerAtFunc) ReadAt(p []byte, offset int64) (int, error) { return read(p, offset) }

// DiagnoseError returns the message for a decoder's err, which may be nil. A changed
// file explains any other error, and is an error itself.
func (f *File) DiagnoseError(err error) error {
	if changed := f.Check(); changed != nil {
		err = changed
	}
	if err == nil {
		return nil
	}
	return WrapError(f.Path, err)
}

// IsArchived reports whether the file, once it has been read from, is an entry in a zip file.
func (f *File) IsArchived() bool { return f.entry != nil }

// IsOpen reports whether the file holds a handle.
func (f *File) IsOpen() bool { return f.handle != nil }

// Suspend closes the handle until the next read.
func (f *File) Suspend() {
	if f.handle != nil {
		_ = f.handle.Close() // nothing was written
		f.handle = nil
	}
}

// describeReadError returns the message for err, or nil.
func describeReadError(path string, err error) error {
	pathError, isSystemError := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return message.FileNotFound.NewForPath(path).WithCause(err)
	case isSystemError:
		return message.Unreadable.NewForPath(path).With("Cause", pathError.Err).WithCause(err)
	}
	return WrapError(path, err)
}
