package engine_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
)

func TestArchiveThatIsAFIFOIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tiles.zip")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := engine.Scan(t.Context(), path)
	checkProblem(t, err, message.ArchiveDamaged)
}
