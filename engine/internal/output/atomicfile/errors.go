package atomicfile

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"diamondmerge/engine/message"
)

// TranslateError converts an error from writing the draft at path, a Pending's Path, to a
// message about its result. Any other error is returned unchanged.
func TranslateError(path string, err error) error {
	pathError, ok := errors.AsType[*fs.PathError](err)
	if ok && strings.HasPrefix(pathError.Path, filepath.Dir(path)) || isAny(err, diskFullErrors) || isAny(err, fileTooLargeErrors) {
		return newWriteMessage(getResultPath(filepath.Dir(path)), err)
	}
	return err
}

// newWriteMessage converts any error from saving result to a message.
func newWriteMessage(result string, err error) error {
	if m, ok := errors.AsType[*message.Message](err); ok {
		return m
	}
	directory := filepath.Dir(result)
	cause := err
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		cause = errno // omits the draft's path
	}
	return classifyError(err, directory).NewForPath(result).
		With("Folder", directory).With("Cause", strings.TrimSuffix(cause.Error(), ".")).WithCause(err)
}

func classifyError(err error, directory string) message.Kind {
	switch {
	case isAny(err, diskFullErrors):
		// Windows reports FAT32's limit as a full disk, though space remains.
		if d, _ := getDiskInfo(directory); d.isFAT && d.freeBytes > 64<<20 {
			return message.TooLargeForDisk
		}
		return message.DiskFull
	case isAny(err, fileTooLargeErrors):
		return message.TooLargeForDisk
	case isAny(err, readOnlyErrors):
		return message.ResultDirectoryReadOnly
	case isAny(err, invalidNameErrors):
		return message.ResultNameInvalid
	case errors.Is(err, syscall.ENOTDIR), !exists(directory):
		return message.ResultDirectoryMissing
	}
	return message.CannotWrite
}

func isInUse(err error) bool { return isAny(err, inUseErrors) }

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
