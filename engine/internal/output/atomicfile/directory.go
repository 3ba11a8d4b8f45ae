package atomicfile

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"diamondmerge/engine/message"
)

// replaceDirectory moves the staged directory to the result's path, and the previous
// result to retiredName. recoverRetired completes or reverts it from any step.
func (w *workspace) replaceDirectory() error {
	staged, retired, result := w.getPath(stagedName), w.getPath(retiredName), getResultPath(w.directory)
	if exchange != nil {
		if err := rename(staged, retired); err != nil {
			return err
		}
		if exchange(retired, result) == nil {
			return nil
		}
		if err := rename(retired, staged); err != nil {
			return err
		}
	}
	// Without an exchange, the path does not exist between two renames.
	if err := renameWithRetry(shortTimeout, result, retired); err != nil {
		return err
	}
	return renameWithRetry(longTimeout, staged, result)
}

// recoverRetired restores a retired directory if no result replaced it. Otherwise
// it moves added and edited files into the new result, and deletes the rest. If
// some files are unverifiable, the directory is kept under a free name instead.
func (w *workspace) recoverRetired(ctx context.Context) (notes []*message.Message, err error) {
	retired, result := w.getPath(retiredName), getResultPath(w.directory)
	if !exists(retired) {
		return nil, nil
	}
	if !exists(result) && IsResultDirectory(retired) {
		return nil, rename(retired, result)
	}
	files, err := listFiles(retired)
	if err != nil {
		return nil, err
	}
	previous, current := loadManifest(retired), loadManifest(result)
	states := mapFiles(files, func(file listedFile) fileState {
		state := previous.compareFile(ctx, file, verifyContent)
		if state != fileUnedited && current.compareFile(ctx, file, verifyContent) == fileUnedited {
			return fileUnedited // the new result has an identical file
		}
		return state
	})

	var movedNames []string
	for i, file := range files {
		if states[i] != fileEdited && states[i] != fileAdded {
			continue
		}
		destination := FindFreeName(filepath.Join(result, file.name))
		if err := os.MkdirAll(filepath.Dir(destination), directoryMode); err != nil {
			return nil, err
		}
		if err := rename(file.path, destination); err != nil {
			return nil, err
		}
		movedNames = append(movedNames, filepath.Base(destination))
	}
	if movedNames != nil {
		notes = append(notes, message.UserFilesKept.NewForPath(result).With("Files", message.NewList(movedNames)))
	}

	// After this rename, a partly deleted directory cannot be mistaken for a result.
	destination := w.getPath(trashName)
	if slices.Contains(states, fileUnverifiable) {
		destination = FindFreeName(result)
		notes = append(notes, message.PreviousResultKept.NewForPath(destination).With("Target", filepath.Base(result)))
	} else if err := os.RemoveAll(destination); err != nil {
		return notes, err
	}
	return notes, rename(retired, destination)
}
