package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"diamondmerge/engine/internal/codec/archive"
	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/message"
)

// The limits of one scanned path. A pyramid whose finest level has MaxTiles tiles is within them.
const (
	maxDepth          = 16
	maxDirectoryCount = 25_000
	maxEntryCount     = 400_000

	// The images in a zip file may expand by maxExpansionRatio, or to minExpansionLimit bytes if that is more.
	maxExpansionRatio = 200
	minExpansionLimit = 1 << 30
)

// ManifestName is the file that marks a directory as a result of this program.
const ManifestName = ".diamondmerge-files.json"

// A listing is the relevant content of a directory tree or a zip file. Names are
// relative to root, with forward slashes.
type listing struct {
	root      string
	isArchive bool

	tileNames       []string // with a tile extension
	otherImageNames []string
	archiveNames    []string
	resultCount     int
	skipped         []*message.Message

	pending                    []string // directories that are not listed yet
	entryCount, directoryCount int
}

func (l *listing) getPath(name string) string { return filepath.Join(l.root, filepath.FromSlash(name)) }

func (l *listing) addFile(name string) {
	switch isTile := HasTileExtension(name); {
	case IsArchive(name):
		l.archiveNames = append(l.archiveNames, name)
	case !isTile && !hasExtension(name, otherImageExtensions):
	case isResult(path.Base(name)):
		l.resultCount++
	case isTile:
		l.tileNames = append(l.tileNames, name)
	default:
		l.otherImageNames = append(l.otherImageNames, name)
	}
}

// checkLimits counts one more entry, whose directory is given.
func (l *listing) checkLimits(directory string) error {
	l.entryCount++
	switch {
	case l.entryCount > maxEntryCount:
		return message.TooManyFiles.NewForPath(l.root).With("Limit", message.Count(maxEntryCount))
	case l.directoryCount > maxDirectoryCount:
		return message.TooManyDirectories.NewForPath(l.root).With("Limit", message.Count(maxDirectoryCount))
	case strings.Count(directory, "/") >= maxDepth:
		return message.NestedTooDeeply.NewForPath(l.root).With("Limit", maxDepth)
	}
	return nil
}

// listDirectory adds the files of one directory, and queues its subdirectories.
// It reads in batches, so that the limits apply before a huge directory is in memory.
func (l *listing) listDirectory(ctx context.Context, directory string) error {
	handle, err := os.Open(l.getPath(directory))
	if err != nil {
		return err
	}
	defer handle.Close()
	for {
		entries, err := handle.ReadDir(1024)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for _, entry := range entries {
			if err := l.checkLimits(directory); err != nil {
				return err
			}
			if !isHidden(entry.Name()) {
				l.addDirectoryEntry(path.Join(directory, entry.Name()), entry.Type())
			}
		}
	}
}

// addDirectoryEntry follows links to files, but not to directories, which may form a cycle.
// A broken link is kept, to be reported as a tile that cannot be read.
func (l *listing) addDirectoryEntry(name string, mode fs.FileMode) {
	if mode.IsDir() {
		l.pending = append(l.pending, name)
	} else if mode&fs.ModeSymlink != 0 {
		mode = 0
		if info, err := os.Stat(l.getPath(name)); err == nil {
			mode = info.Mode()
		}
	}
	if filesystem.IsRegular(mode) {
		l.addFile(name)
	} else if _, _, isTile := ParseStandardName(path.Base(name)); isTile {
		l.skipped = append(l.skipped, message.IgnoredNotFile.NewForPath(l.getPath(name)))
	}
}

// listSubdirectories adds everything below the root, breadth first, except results.
func (l *listing) listSubdirectories(ctx context.Context) error {
	for ; len(l.pending) > 0; l.pending = l.pending[1:] {
		directory := l.pending[0]
		l.directoryCount = max(l.directoryCount+1, len(l.pending))
		if err := l.checkLimits(directory); err != nil {
			return err
		}
		if fileExists(l.getPath(directory), ManifestName) {
			l.skipResultDirectory(directory)
			continue
		}
		err := l.listDirectory(ctx, directory)
		if _, isSystemError := errors.AsType[*fs.PathError](err); isSystemError {
			l.skipped = append(l.skipped, describeListingError(l.getPath(directory), err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (l *listing) skipResultDirectory(directory string) {
	l.resultCount++
	l.skipped = append(l.skipped, message.IgnoredResult.NewForPath(l.getPath(directory)))
}

func describeListingError(path string, cause error) *message.Message {
	if m, ok := errors.AsType[*message.Message](cause); ok {
		return m
	}
	kind := message.DirectoryUnreadable
	if errors.Is(cause, fs.ErrNotExist) {
		kind = message.PathNotFound
	}
	return kind.NewForPath(path).With("Path", path).WithCause(cause)
}

// listArchive lists every entry of the zip file at archivePath.
func listArchive(archivePath string) (*listing, error) {
	if isSplit := fileExists("", strings.TrimSuffix(archivePath, filepath.Ext(archivePath))+".z01"); isSplit || !archive.HasZipExtension(archivePath) {
		return nil, message.ArchiveUnsupported.NewForPath(archivePath)
	}
	zip, err := archive.Open(archivePath)
	if err != nil {
		return nil, err
	}
	l := &listing{root: archivePath, isArchive: true}
	var expandedBytes float64
	var resultDirectories []string
	for i := range zip.Entries {
		entry := &zip.Entries[i]
		directory := getDirectory(entry.Name)
		if err := l.checkLimits(directory); err != nil {
			return nil, err
		}
		if path.Base(entry.Name) == ManifestName {
			resultDirectories = append(resultDirectories, directory)
		}
		if slices.ContainsFunc(strings.Split(entry.Name, "/"), isHidden) {
			continue
		}
		if l.addFile(entry.Name); HasTileExtension(entry.Name) {
			if err := zip.CheckReadable(entry); err != nil {
				return nil, err
			}
			expandedBytes += float64(entry.GetSize())
		}
	}
	if expandedBytes > max(maxExpansionRatio*float64(zip.Bytes), minExpansionLimit) {
		return nil, message.ArchiveExpandsTooMuch.NewForPath(archivePath).With("Limit", maxExpansionRatio).
			With("Size", humanize.SIWithDigits(expandedBytes, 1, "B"))
	}
	l.dropResultDirectories(resultDirectories)
	return l, nil
}

// dropResultDirectories keeps a result that is all the archive holds: it was zipped to be opened.
func (l *listing) dropResultDirectories(directories []string) {
	isResultDirectory := map[string]bool{}
	for _, directory := range directories {
		isResultDirectory[directory] = true
	}
	kept := slices.DeleteFunc(slices.Clone(l.tileNames), func(name string) bool {
		for directory := getDirectory(name); directory != ""; directory = getDirectory(directory) {
			if isResultDirectory[directory] {
				return true
			}
		}
		return false
	})
	if len(kept) > 0 {
		l.tileNames = kept
		for _, directory := range slices.DeleteFunc(directories, func(directory string) bool { return directory == "" }) {
			l.skipResultDirectory(directory)
		}
	}
}

// parseFiles returns the possible tiles, sorted by name.
func (l *listing) parseFiles() []*file {
	slices.Sort(l.tileNames)
	files := make([]*file, len(l.tileNames))
	for i, name := range l.tileNames {
		files[i] = parseFile(l.getPath(name), name)
	}
	return files
}
