package atomicfile

import (
	"encoding/binary"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

var (
	diskFullErrors     = []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}
	fileTooLargeErrors = []error{windows.ERROR_FILE_TOO_LARGE, windows.ERROR_FILE_SYSTEM_LIMITATION}
	readOnlyErrors     = []error{fs.ErrPermission, windows.ERROR_WRITE_PROTECT}
	invalidNameErrors  = []error{windows.ERROR_INVALID_NAME, windows.ERROR_FILENAME_EXCED_RANGE}
	// Renaming over an open file, or a directory that contains one, is "access denied".
	inUseErrors = []error{windows.ERROR_SHARING_VIOLATION, windows.ERROR_ACCESS_DENIED, windows.ERROR_USER_MAPPED_FILE}
)

func getDiskInfo(directory string) (d diskInfo, known bool) {
	// A network share is recognized only with a trailing backslash.
	path, err := windows.UTF16PtrFromString(strings.TrimSuffix(directory, `\`) + `\`)
	if err != nil || windows.GetDiskFreeSpaceEx(path, &d.freeBytes, nil, nil) != nil {
		return diskInfo{}, false
	}
	var root, format [windows.MAX_PATH + 1]uint16
	if windows.GetVolumePathName(path, &root[0], uint32(len(root))) == nil &&
		windows.GetVolumeInformation(&root[0], nil, 0, nil, nil, nil, &format[0], uint32(len(format))) == nil {
		d.isFAT = strings.HasPrefix(windows.UTF16ToString(format[:]), "FAT")
	}
	return d, true
}

// setHiddenAttribute sets FILE_ATTRIBUTE_HIDDEN on path. Errors are ignored: it is cosmetic.
func setHiddenAttribute(path string) {
	if name, err := windows.UTF16PtrFromString(path); err == nil {
		_ = windows.SetFileAttributes(name, windows.FILE_ATTRIBUTE_HIDDEN)
	}
}

// exchangeAtomically is nil, because Windows cannot swap two paths.
var exchangeAtomically func(a, b string) error

// preallocateRange extends the file's allocation to offset+size, without changing its size.
func preallocateRange(file *os.File, offset, size int64) error {
	info := binary.LittleEndian.AppendUint64(nil, uint64(offset+size)) // FILE_ALLOCATION_INFO
	return windows.SetFileInformationByHandle(windows.Handle(file.Fd()), windows.FileAllocationInfo, &info[0], uint32(len(info)))
}
