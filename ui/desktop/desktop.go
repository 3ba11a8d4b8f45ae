// Package desktop owns the window's operating system integration: file pickers, the file manager
// and crash reports.
package desktop

import (
	"errors"
	"path/filepath"
	"runtime"

	"github.com/sqweek/dialog"
)

// Desktop calls the native dialogs. Its methods block, so call them off the UI thread. A canceled
// picker returns "". Two concurrent pickers abort the process.
type Desktop struct{}

// ChooseDirectory opens a directory picker in directory.
func (Desktop) ChooseDirectory(title, directory string) (string, error) {
	return runPicker(func() (string, error) { return chooseDirectory(title, directory) })
}

// ChooseFile opens a picker for an existing file in directory.
func (Desktop) ChooseFile(title, directory string) (string, error) {
	return runPicker(dialog.File().Title(title).SetStartDir(directory).Load)
}

// ChooseSavePath opens a save picker, which confirms overwriting an existing file.
func (Desktop) ChooseSavePath(title, suggestion string) (string, error) {
	return runPicker(dialog.File().Title(title).SetStartDir(filepath.Dir(suggestion)).SetStartFile(filepath.Base(suggestion)).Save)
}

// RevealPath opens the file manager at path's directory.
func (Desktop) RevealPath(path string) error { return callShell(revealPath, path) }

// OpenPath opens path in its default application.
func (Desktop) OpenPath(path string) error { return callShell(openPath, path) }

// callShell passes an absolute path, which cannot be parsed as an option or a URL.
func callShell(operation func(path string) error, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	defer lockThread()()
	return operation(path)
}

func runPicker(picker func() (string, error)) (string, error) {
	defer lockThread()()
	path, err := picker()
	if errors.Is(err, dialog.ErrCancelled) {
		return "", nil
	}
	return path, err
}

// lockThread pins the goroutine to its OS thread, as GTK and COM require.
func lockThread() (release func()) {
	runtime.LockOSThread()
	uninitialize := initializeShell()
	return func() {
		uninitialize()
		runtime.UnlockOSThread()
	}
}
