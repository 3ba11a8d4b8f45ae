package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/message"
)

// Target describes a result and what it may replace.
type Target struct {
	Path        string
	IsDirectory bool
	Bytes       int64    // a lower bound on its size
	Inputs      []string // files that must not be replaced
	TilesOf     string   // the map whose tiles the result consists of; it may replace only tiles of that map

	Overwrite       bool // replace any previous result
	ReplaceUnedited bool // replace a previous result that is Current or Outdated

	Owner  string // identifies the operation and the map; if empty, a single file gets no manifest
	Recipe string // a fingerprint of everything that determines the content
}

// checkName rejects a path that is invalid regardless of Overwrite.
func (t Target) checkName() error {
	if input := t.findOverwrittenInput(); input != "" {
		return message.ResultIsInput.NewForPath(t.Path).With("Input", filepath.Base(input))
	}
	if _, _, isTile := source.ParseStandardName(filepath.Base(t.Path)); isTile && !t.IsDirectory {
		return message.ResultNamedLikeTile.NewForPath(t.Path)
	}
	if info, err := os.Lstat(t.Path); err == nil {
		return t.checkFileType(info)
	}
	return nil
}

// findOverwrittenInput returns an input that the target is or contains, also through links.
func (t Target) findOverwrittenInput() string {
	result, err := os.Stat(t.Path)
	if err != nil {
		return ""
	}
	for _, input := range t.Inputs {
		if t.IsDirectory && containsFile(result, input) {
			return input
		}
		// Comparing sizes first avoids os.SameFile, which opens both files on Windows.
		if info, err := os.Stat(input); err == nil && info.Size() == result.Size() && os.SameFile(info, result) {
			return input
		}
	}
	return ""
}

func containsFile(directory fs.FileInfo, file string) bool {
	path, err := filepath.Abs(file)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	for err == nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		var info fs.FileInfo
		if info, err = os.Stat(path); err == nil && os.SameFile(info, directory) {
			return true
		}
	}
	return false
}

// checkFileType refuses to replace anything that cannot be a previous result.
func (t Target) checkFileType(info fs.FileInfo) error {
	switch {
	case !t.IsDirectory && !filesystem.IsRegular(info.Mode()):
		return message.ResultNameTaken.NewForPath(t.Path)
	case t.IsDirectory && (!info.IsDir() || !IsResultDirectory(t.Path) && !isEmptyDirectory(t.Path)):
		return message.ResultDirectoryTaken.NewForPath(t.Path)
	case t.IsDirectory:
		if name := loadManifest(t.Path).TilesOf; name != "" && name != toValidUTF8(t.TilesOf) {
			return message.ResultHoldsTiles.NewForPath(t.Path).With("Map", name)
		}
	}
	return nil
}

// checkReplaceable returns the file that the result would replace, nil if there is
// none, or an error if it must be kept.
func (t Target) checkReplaceable(mode verification) (fs.FileInfo, error) {
	info, err := os.Lstat(t.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if err := t.checkFileType(info); err != nil {
		return nil, err
	}
	if !t.Overwrite && !isEmptyDirectory(t.Path) {
		if !t.ReplaceUnedited {
			return nil, message.ResultExists.NewForPath(t.Path)
		}
		switch t.getStatus(context.Background(), mode) {
		case Edited:
			return nil, message.ResultEdited.NewForPath(t.Path)
		case Unknown:
			return nil, message.ResultExists.NewForPath(t.Path)
		}
	}
	if isReadOnly(t.Path) || isReadOnly(filepath.Join(t.Path, manifestName)) {
		return nil, message.ResultReadOnly.NewForPath(t.Path)
	}
	return info, nil
}

// isReadOnly tests the mode, because a rename needs no write permission on the file
// that it replaces. On a Windows directory the attribute has an unrelated meaning.
func isReadOnly(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&0o222 == 0 && (!info.IsDir() || runtime.GOOS != "windows")
}

func isDirectory(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isEmptyDirectory(path string) bool {
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

// diskInfo describes the file system of a directory.
type diskInfo struct {
	freeBytes uint64 // available to this user
	isFAT     bool   // no file can exceed maxFATFileBytes
}

const maxFATFileBytes = 1<<32 - 1

func (t Target) checkFreeSpace() error {
	d, known := getDiskInfo(filepath.Dir(t.Path))
	needed := uint64(max(t.Bytes, 0))
	switch {
	case d.isFAT && !t.IsDirectory && needed > maxFATFileBytes:
		return message.TooLargeForDisk.NewForPath(t.Path)
	case known && needed > d.freeBytes:
		return message.NotEnoughSpace.NewForPath(t.Path).
			With("Needed", message.ByteSize(needed)).With("Free", message.ByteSize(d.freeBytes))
	}
	return nil
}

// FindFreeName returns path if it does not exist, and otherwise the first unused one of
// "name (2).png", "name (3).png" and so on.
func FindFreeName(path string) string {
	const maxNameBytes = 255 // on common file systems
	info, err := os.Lstat(path)
	if err != nil {
		return path
	}
	directory, name := filepath.Split(path)
	extension := filepath.Ext(name)
	if info.IsDir() {
		extension = ""
	}
	stem := strings.TrimSuffix(name, extension)
	for n := 2; exists(path); n++ {
		suffix := fmt.Sprintf(" (%d)%s", n, extension)
		if maxStemBytes := max(maxNameBytes-len(suffix), 0); len(stem) > maxStemBytes {
			stem = strings.ToValidUTF8(stem[:maxStemBytes], "")
		}
		path = directory + stem + suffix
	}
	return path
}

// MakeDirectory creates an output directory and any missing parents.
func MakeDirectory(path string) error {
	err := os.MkdirAll(filepath.Clean(path), directoryMode)
	pathError, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok:
		return err
	case exists(pathError.Path):
		return message.NotADirectory.NewForPath(pathError.Path)
	}
	return newWriteMessage(pathError.Path, err)
}
