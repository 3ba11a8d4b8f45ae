package filesystem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileBasicInfo is FILE_BASIC_INFO.
type fileBasicInfo struct {
	creationTime, lastAccessTime, lastWriteTime, changeTime int64
	fileAttributes, _                                       uint32
}

// ReadRevision returns the revision of file. A field that cannot be read is zero.
func ReadRevision(file *os.File) (revision Revision) {
	handle := windows.Handle(file.Fd())
	var identity windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(handle, &identity) == nil {
		revision.FileID = uint64(identity.FileIndexHigh)<<32 | uint64(identity.FileIndexLow)
	}
	var basic fileBasicInfo
	if windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))) == nil {
		revision.ChangeTime = basic.changeTime
	}
	return revision
}
