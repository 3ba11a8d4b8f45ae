package atomicfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// Commit renames the draft, which must be closed, to the target path and returns
// its size. If that fails the result is still kept, at the Path of the returned
// message: message.ResultInUse, ResultNotReplaced or ResultNotRenamed.
func (p *Pending) Commit() (byteCount int64, err error) {
	defer p.Discard()
	files, err := listFiles(p.Path)
	if err == nil {
		err = p.finishDraft(files)
	}
	if err != nil {
		return 0, newWriteMessage(p.target.Path, err)
	}

	// Staging waits for other processes to close the draft, so that a later
	// sharing violation can be attributed to the previous result.
	if err := renameWithRetry(longTimeout, p.Path, p.workspace.getPath(stagedName)); err != nil {
		return 0, p.keepInWorkspace(p.Path, err)
	}
	if err := p.publish(); err != nil {
		return 0, p.keepUnderFreeName(err)
	}
	for _, file := range files {
		byteCount += file.info.Size()
	}
	return byteCount, nil
}

// finishDraft stores the manifest of files and, if they replace a result, syncs them.
func (p *Pending) finishDraft(files []listedFile) error {
	var group errgroup.Group
	// After a power failure a rename may be on the disk without the data. That
	// loses something only if the rename replaced a result.
	if exists(p.target.Path) {
		group.Go(func() error { return syncFiles(files) })
	}
	switch {
	case p.target.IsDirectory:
		group.Go(func() error { return p.newManifest(files).saveInDirectory(p.Path) })
	case p.target.Owner != "":
		// Without its index entry the result is Unknown, which is safe.
		_ = appendToIndex(p.workspace, p.newManifest(files))
	}
	return group.Wait()
}

func syncFiles(files []listedFile) error {
	const concurrency = 32 // concurrent fsync calls share one journal commit
	return raster.RunParallel(context.Background(), concurrency, len(files), func(_ context.Context, i int) error {
		handle, err := os.OpenFile(files[i].path, os.O_WRONLY, 0)
		if isInUse(err) { // by a virus scanner; the data is intact, so keep it unsynced
			return nil
		}
		if err != nil {
			return err
		}
		return errors.Join(filesystem.Sync(handle), handle.Close())
	})
}

// publish moves the staged result to the target path. After an error it is still staged.
func (p *Pending) publish() error {
	staged := p.workspace.getPath(stagedName)
	previous, err := p.target.checkReplaceable(verifyContent)
	if err != nil {
		return err
	}
	if previous == nil {
		return retryWhileInUse(longTimeout, func() error { return renameNoReplace(staged, p.target.Path) })
	}
	_ = os.Chmod(staged, previous.Mode()|0o200) // fails on file systems without permissions

	if !p.target.IsDirectory {
		return renameWithRetry(shortTimeout, staged, p.target.Path)
	}
	if err := p.workspace.replaceDirectory(); err != nil {
		return err
	}
	p.Notes, _ = p.workspace.recoverRetired(context.Background()) // release retries after an error
	return nil
}

func (p *Pending) keepUnderFreeName(cause error) error {
	// The previous directory may be retired; restoring it keeps its name taken.
	_, _ = p.workspace.recoverRetired(context.Background())
	staged, path := p.workspace.getPath(stagedName), FindFreeName(p.target.Path)
	if err := retryWhileInUse(longTimeout, func() error { return renameNoReplace(staged, path) }); err != nil {
		return p.keepInWorkspace(staged, err)
	}
	if path == p.target.Path {
		return nil
	}
	kind := message.ResultNotReplaced
	if isInUse(cause) || errors.Is(cause, fs.ErrPermission) {
		kind = message.ResultInUse
	}
	return kind.NewForPath(path).With("Target", filepath.Base(p.target.Path)).WithCause(cause)
}

// keepInWorkspace marks the finished result at path, so that the next sweep
// publishes it instead of deleting it.
func (p *Pending) keepInWorkspace(path string, cause error) error {
	_ = os.WriteFile(p.workspace.getPath(keepMarkerName), nil, fileMode) // nothing else can be tried
	p.workspace.unlock()
	p.workspace = nil
	return newNotRenamedError(path, cause)
}

func newNotRenamedError(path string, cause error) error {
	return message.ResultNotRenamed.NewForPath(path).With("Path", path).
		With("Target", filepath.Base(getResultPath(filepath.Dir(path)))).WithCause(cause)
}
