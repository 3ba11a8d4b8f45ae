package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"diamondmerge/engine/message"
)

func TestResultOpenInAnotherProgram(t *testing.T) {
	directory := t.TempDir()
	fileTree{"r.png": "old"}.write(t, directory)
	target := Target{Path: filepath.Join(directory, "r.png"), Overwrite: true}
	reader, err := os.Open(target.Path)
	requireNoError(t, err)
	_, err = beginDraft(t, target, fileTree{".": "new"}).Commit()
	requireNoError(t, reader.Close())

	expectKind(t, err, message.ResultInUse)
	if kept := message.FromError(err).Path; kept != filepath.Join(directory, "r (2).png") {
		t.Errorf("the message points at %s", kept)
	}
	fileTree{"r.png": "old", "r (2).png": "new"}.expectOnly(t, directory)
}
