package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"diamondmerge/engine/message"
)

func replaceForTest[T any](t *testing.T, variable *T, value T) {
	original := *variable
	*variable = value
	t.Cleanup(func() { *variable = original })
}

// simulateOpenFile makes renames from and to heldPath fail for duration, as on Windows.
func simulateOpenFile(t *testing.T, heldPath string, duration time.Duration) {
	deadline := time.Now().Add(duration)
	replaceForTest(t, &exchange, nil)
	replaceForTest(t, &link, func(_, _ string) error { return errors.ErrUnsupported })
	replaceForTest(t, &rename, func(from, to string) error {
		if (from == heldPath || to == heldPath) && time.Now().Before(deadline) {
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: inUseErrors[0]}
		}
		return os.Rename(from, to)
	})
}

func TestFinishedResultSurvivesOpenFiles(t *testing.T) {
	for name, c := range map[string]struct {
		heldName      string // relative to the workspace
		duration      time.Duration
		expectedError error
	}{
		"draft held briefly":           {draftName, 20 * time.Second, nil},
		"staged result held briefly":   {stagedName, 20 * time.Second, nil},
		"draft held for long":          {draftName, time.Hour, message.ResultNotRenamed},
		"previous result held briefly": {"../../r", time.Second, nil},
		"previous result held open":    {"../../r", time.Hour, message.ResultInUse},
	} {
		t.Run(name, func(t *testing.T) {
			forEachResultType(t, func(t *testing.T, target Target, fileName string) {
				synctest.Test(t, func(t *testing.T) {
					directory := filepath.Dir(target.Path)
					target.Overwrite = true
					commitDraft(t, beginDraft(t, target, fileTree{fileName: "old"}))
					p := beginDraft(t, target, fileTree{fileName: "new"})
					simulateOpenFile(t, p.workspace.getPath(c.heldName), c.duration)
					_, err := p.Commit()
					if !errors.Is(err, c.expectedError) {
						t.Fatalf("got %v, expected %v", err, c.expectedError)
					}
					if err == nil {
						fileTree{joinKey("r", fileName): "new"}.expectOnly(t, directory)
						return
					}
					if content, _ := os.ReadFile(filepath.Join(message.FromError(err).Path, fileName)); string(content) != "new" {
						t.Errorf("the message names %s, which contains %q", message.FromError(err).Path, content)
					}
					// One sweep while the file is open, and one after.
					for range 2 {
						beginDraft(t, Target{Path: filepath.Join(directory, "another.png")}, nil).Discard()
						time.Sleep(c.duration)
					}
					fileTree{joinKey("r", fileName): "old", joinKey("r (2)", fileName): "new"}.expectOnly(t, directory)
				})
			})
		})
	}
}

func TestFileSystemWithoutLocks(t *testing.T) {
	replaceForTest(t, &tryLock, func(*flock.Flock) (bool, error) { return false, errors.ErrUnsupported })
	forEachResultType(t, func(t *testing.T, target Target, fileName string) {
		target.Overwrite = true
		killed := beginDraft(t, target, fileTree{fileName: "half"})
		killedRoot := filepath.Dir(killed.workspace.directory)
		killed.workspace = nil

		first := beginDraft(t, target, fileTree{fileName: "first"})
		requireNoError(t, os.Chtimes(killedRoot, time.Time{}, time.Now().Add(-privateWorkspaceLifetime)))
		second := beginDraft(t, target, fileTree{fileName: "second"})
		commitDraft(t, second)
		commitDraft(t, first)
		fileTree{joinKey("r", fileName): "first"}.expectOnly(t, filepath.Dir(target.Path))
		expectStatus(t, target, Current)
	})
}

func TestNameThatFileSystemNeverFindsIsInvalid(t *testing.T) {
	replaceForTest(t, &tryLock, func(*flock.Flock) (bool, error) { return false, os.ErrNotExist })
	synctest.Test(t, func(t *testing.T) {
		_, err := Begin(Target{Path: filepath.Join(t.TempDir(), "r.png")})
		expectKind(t, err, message.ResultNameInvalid)
	})
}
