package desktop

import (
	"cmp"
	"errors"
	"fmt"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	coCreateInstance = windows.NewLazySystemDLL("ole32.dll").NewProc("CoCreateInstance")
	createShellItem  = shell32.NewProc("SHCreateItemFromParsingName")

	fileOpenDialogClass = windows.GUID{Data1: 0xdc1c5a9c, Data2: 0xe88a, Data3: 0x4dde, Data4: [8]byte{0xa5, 0xa1, 0x60, 0xf8, 0x2a, 0x20, 0xae, 0xf7}}
	fileOpenDialogID    = windows.GUID{Data1: 0xd57c7288, Data2: 0xd4ad, Data3: 0x4768, Data4: [8]byte{0xbe, 0x02, 0x9d, 0x96, 0x95, 0x32, 0xd9, 0x60}}
	shellItemID         = windows.GUID{Data1: 0x43826d1e, Data2: 0xe718, Data3: 0x42ee, Data4: [8]byte{0xbc, 0x55, 0xa1, 0xe2, 0x61, 0xc3, 0x7b, 0xfe}}
)

// Method indexes in the virtual tables of shobjidl.h.
const (
	methodRelease        = 2 // IUnknown
	methodShow           = 3 // IFileDialog
	methodSetOptions     = 9
	methodSetFolder      = 12
	methodSetTitle       = 17
	methodGetResult      = 20
	methodGetDisplayName = 5 // IShellItem
)

const (
	directoryOptions = 0x8 | 0x20 | 0x40 | 0x800 // FOS_NOCHANGEDIR, FOS_PICKFOLDERS, FOS_FORCEFILESYSTEM, FOS_PATHMUSTEXIST
	fileSystemPath   = 0x80058000                // SIGDN_FILESYSPATH

	errCanceled = windows.Errno(0x800704c7) // the HRESULT of Win32 error 1223
)

// A comObject is a COM interface pointer's target.
type comObject struct{ methods *[32]uintptr }

// call invokes the method at index, and returns a failing HRESULT as an error.
//
//go:uintptrescapes
func (o *comObject) call(index int, args ...uintptr) error {
	result, _, _ := syscall.SyscallN(o.methods[index], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
	return checkResult(result)
}

func (o *comObject) release() { _ = o.call(methodRelease) } // it returns a reference count

func checkResult(result uintptr) error {
	if int32(result) < 0 {
		return windows.Errno(uint32(result))
	}
	return nil
}

// chooseDirectory opens the Explorer-style IFileOpenDialog, which accepts a pasted path.
func chooseDirectory(title, directory string) (string, error) {
	var picker, start, selected *comObject
	result, _, _ := coCreateInstance.Call(uintptr(unsafe.Pointer(&fileOpenDialogClass)), 0, windows.CLSCTX_INPROC_SERVER,
		uintptr(unsafe.Pointer(&fileOpenDialogID)), uintptr(unsafe.Pointer(&picker)))
	if err := checkResult(result); err != nil {
		return "", fmt.Errorf("create IFileOpenDialog: %w", err)
	}
	defer picker.release()
	result, _, _ = createShellItem.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(directory))), 0,
		uintptr(unsafe.Pointer(&shellItemID)), uintptr(unsafe.Pointer(&start)))
	if checkResult(result) == nil { // otherwise directory is empty or deleted, and Windows selects the start
		defer start.release()
		_ = picker.call(methodSetFolder, uintptr(unsafe.Pointer(start)))
	}
	err := errors.Join(
		picker.call(methodSetOptions, directoryOptions),
		picker.call(methodSetTitle, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(title)))),
		picker.call(methodShow, 0))
	if errors.Is(err, errCanceled) {
		return "", nil
	}
	if err := cmp.Or(err, picker.call(methodGetResult, uintptr(unsafe.Pointer(&selected)))); err != nil {
		return "", fmt.Errorf("show IFileOpenDialog: %w", err)
	}
	defer selected.release()
	var path *uint16
	if err := selected.call(methodGetDisplayName, fileSystemPath, uintptr(unsafe.Pointer(&path))); err != nil {
		return "", fmt.Errorf("get the selected directory's path: %w", err)
	}
	defer windows.CoTaskMemFree(unsafe.Pointer(path))
	return windows.UTF16PtrToString(path), nil
}
