package atomicfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/message"
)

// workspaceRootName is the hidden directory that exists while results are written
// next to it. Each workspace in it has the name of its result, so the file system
// decides which names are valid and which are equivalent.
const workspaceRootName = ".diamondmerge-unfinished"

// The entries of a workspace. An encoder may add temporary files of its own.
const (
	lockName       = "lock" // separate from the draft, because a Windows lock blocks writes
	draftName      = "draft"
	stagedName     = "staged"  // the complete draft
	retiredName    = "retired" // the directory result that is being replaced
	trashName      = "trash"
	keepMarkerName = "keep" // the draft is complete, but could not be renamed
)

// A workspace belongs to the process that holds its lock. The system releases the
// lock of a killed process, which distinguishes abandoned workspaces from active ones.
type workspace struct {
	directory string
	lock      *flock.Flock // nil on a file system without locks
}

func (w *workspace) getPath(name string) string { return filepath.Join(w.directory, name) }

func getResultPath(workspaceDirectory string) string {
	return filepath.Join(workspaceDirectory, "..", "..", filepath.Base(workspaceDirectory))
}

var (
	// workspaceMutex prevents one goroutine's sweep from contending with another's lock.
	workspaceMutex sync.Mutex
	tryLock        = (*flock.Flock).TryLock // replaced by tests

	errContended       = errors.New("workspace is locked by another process")
	errLockUnsupported = errors.New("file system does not support locks")
)

// acquireWorkspace locks the workspace of resultPath. It retries briefly, because
// another process may hold the lock only for a sweep.
func acquireWorkspace(resultPath string) (*workspace, error) {
	const attemptCount, delay = 100, 5 * time.Millisecond
	var err error
	for range attemptCount {
		var w *workspace
		w, err = tryAcquireWorkspace(resultPath)
		if errors.Is(err, errLockUnsupported) {
			return createPrivateWorkspace(resultPath)
		}
		if !errors.Is(err, errContended) {
			return w, err
		}
		time.Sleep(delay)
	}
	if errors.Is(err, fs.ErrNotExist) { // FUSE drivers report a forbidden character this way
		return nil, message.ResultNameInvalid.NewForPath(resultPath).WithCause(err)
	}
	return nil, message.ResultBusy.NewForPath(resultPath)
}

func tryAcquireWorkspace(resultPath string) (*workspace, error) {
	workspaceMutex.Lock()
	defer workspaceMutex.Unlock()
	root := filepath.Join(filepath.Dir(resultPath), workspaceRootName)
	if err := ensureRealDirectory(root); err != nil {
		return nil, err
	}
	setHiddenAttribute(root)
	sweepWorkspaces(root)
	w, err := lockWorkspace(filepath.Join(root, filepath.Base(resultPath)))
	if err != nil {
		_ = os.Remove(root)
		if errors.Is(err, fs.ErrNotExist) { // a process that finished may just have removed root
			err = errors.Join(errContended, err)
		}
		return nil, err
	}
	if err := w.clear(); err != nil {
		w.unlock()
		return nil, err
	}
	return w, nil
}

// Sweep recovers the workspaces that killed processes left in directory, as Begin does.
func Sweep(directory string) {
	workspaceMutex.Lock()
	defer workspaceMutex.Unlock()
	if root := filepath.Join(directory, workspaceRootName); isDirectory(root) {
		sweepWorkspaces(root)
		_ = os.Remove(root) // fails while it has active workspaces
	}
}

// sweepWorkspaces clears the unlocked workspaces in root. The next sweep retries any that fail.
func sweepWorkspaces(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if w, err := lockWorkspace(filepath.Join(root, entry.Name())); err == nil {
			_ = w.clear()
			w.unlock()
		}
	}
}

func lockWorkspace(directory string) (*workspace, error) {
	if err := ensureRealDirectory(directory); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(directory, lockName), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(fileMode))
	locked, err := tryLock(lock)
	switch {
	case filesystem.IsUnsupported(err):
		(&workspace{directory, lock}).unlock()
		return nil, errLockUnsupported
	case err != nil && !isInUse(err):
		return nil, err
	case locked:
		// The previous holder may have deleted the file between our open and our lock.
		lockedInfo, _ := lock.Stat()
		if info, err := os.Stat(lock.Path()); err == nil && os.SameFile(lockedInfo, info) {
			return &workspace{directory, lock}, nil
		}
		_ = lock.Unlock()
	}
	return nil, errContended
}

// privateWorkspaceLifetime is the age at which a workspace without a lock counts as abandoned.
const privateWorkspaceLifetime = 24 * time.Hour

// createPrivateWorkspace is the fallback without locks: each process creates a root
// of its own, with a numeric suffix, and sweeps those that have expired.
func createPrivateWorkspace(resultPath string) (*workspace, error) {
	prefix := filepath.Join(filepath.Dir(resultPath), workspaceRootName+"-")
	names, _ := fs.Glob(os.DirFS(filepath.Dir(resultPath)), workspaceRootName+"-*")
	for _, name := range names {
		root := filepath.Join(filepath.Dir(resultPath), name)
		if info, err := os.Lstat(root); err != nil || !info.IsDir() || time.Since(info.ModTime()) < privateWorkspaceLifetime {
			continue
		}
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if entry.IsDir() {
				(&workspace{directory: filepath.Join(root, entry.Name())}).release()
			}
		}
		_ = os.Remove(root)
	}

	for number := 1; ; number++ {
		root := prefix + strconv.Itoa(number)
		if err := os.Mkdir(root, directoryMode); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		setHiddenAttribute(root)
		w := &workspace{directory: filepath.Join(root, filepath.Base(resultPath))}
		return w, os.Mkdir(w.directory, directoryMode)
	}
}

// ensureRealDirectory creates path if it is missing. It rejects a symbolic link,
// because the contents of path get deleted.
func ensureRealDirectory(path string) error {
	err := os.Mkdir(path, directoryMode)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	switch info, statErr := os.Lstat(path); {
	case statErr != nil:
		return errContended
	case info.IsDir():
		return nil
	}
	return err
}

// clear moves out whatever must survive, and deletes everything else but the lock.
func (w *workspace) clear() error {
	if _, err := w.recoverRetired(context.Background()); err != nil {
		return err
	}
	if err := w.recoverKeptResult(); err != nil {
		return err
	}
	entries, err := os.ReadDir(w.directory)
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, os.RemoveAll(w.getPath(entry.Name())))
		}
	}
	return err
}

// recoverKeptResult publishes, under a free name, a result that Commit could not rename.
func (w *workspace) recoverKeptResult() error {
	for _, path := range []string{w.getPath(draftName), w.getPath(stagedName)} {
		if exists(w.getPath(keepMarkerName)) && exists(path) {
			if err := renameNoReplace(path, FindFreeName(getResultPath(w.directory))); err != nil {
				return newNotRenamedError(path, err)
			}
		}
	}
	return nil
}

// unlock also deletes the workspace, if it is empty.
func (w *workspace) unlock() {
	if w.lock != nil {
		// Deleting the lock file while holding it cannot affect the next holder. Windows
		// refuses to delete an open file, which makes the opposite order safe there.
		removeErr := os.Remove(w.lock.Path())
		_ = w.lock.Unlock()
		if removeErr != nil {
			_ = os.Remove(w.lock.Path())
		}
	}
	_ = os.Remove(w.directory)
}

func (w *workspace) release() {
	_ = retryWhileInUse(shortTimeout, w.clear) // the next sweep retries
	workspaceMutex.Lock()
	defer workspaceMutex.Unlock()
	w.unlock()
	_ = os.Remove(filepath.Dir(w.directory)) // fails while it has other workspaces
}
