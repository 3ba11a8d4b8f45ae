//go:build !windows

package desktop

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/sqweek/dialog"
)

func initializeShell() (uninitialize func()) { return func() {} }

func chooseDirectory(title, directory string) (string, error) {
	return dialog.Directory().Title(title).SetStartDir(directory).Browse()
}

func revealPath(path string) error { return openPath(filepath.Dir(path)) }

func openPath(path string) error {
	return exec.CommandContext(context.Background(), "xdg-open", path).Run()
}
