package atomicfile

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/source"
)

// manifestName is the hidden file in which a directory result stores its manifest.
const manifestName = source.ManifestName

// A manifest describes a result as it was written.
type manifest struct {
	Owner   string                `json:"owner"`
	Recipe  string                `json:"recipe"`
	TilesOf string                `json:"tilesOf,omitzero"`
	Files   map[string]fileRecord `json:"files"` // by listedFile.key
}

type fileRecord struct {
	Bytes    int64  `json:"bytes"`
	Modified int64  `json:"modified"` // Unix nanoseconds
	Checksum string `json:"checksum"` // empty if unknown: the content cannot be verified
}

// A listedFile is one file of a result.
type listedFile struct {
	path string
	name string // relative to the result; "." if the result is this file
	info fs.FileInfo
}

func (f listedFile) getKey() string { return toValidUTF8(filepath.ToSlash(f.name)) }

// toValidUTF8 returns text as it is after a round trip through JSON.
func toValidUTF8(text string) string { return string([]rune(text)) }

// listFiles returns root, if it is a file, or else the files under it except the manifest.
func listFiles(root string) ([]listedFile, error) {
	var files []listedFile
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name, err := filepath.Rel(root, path)
		if name != manifestName {
			files = append(files, listedFile{path, name, info})
		}
		return err
	})
	return files, err
}

// mapFiles applies transform to files concurrently.
func mapFiles[T any](files []listedFile, transform func(listedFile) T) []T {
	results := make([]T, len(files))
	_ = raster.RunParallel(context.Background(), runtime.GOMAXPROCS(0), len(files), func(_ context.Context, i int) error {
		results[i] = transform(files[i])
		return nil
	})
	return results
}

func (p *Pending) newManifest(files []listedFile) manifest {
	records := mapFiles(files, func(file listedFile) fileRecord {
		checksum := p.Checksum
		if checksum == "" {
			checksum, _ = computeChecksum(context.Background(), file) // an unreadable file stays unverifiable
		}
		return fileRecord{file.info.Size(), file.info.ModTime().UnixNano(), checksum}
	})
	m := manifest{Owner: p.target.Owner, Recipe: p.target.Recipe, TilesOf: p.target.TilesOf, Files: map[string]fileRecord{}}
	for i, file := range files {
		m.Files[file.getKey()] = records[i]
	}
	return m
}

// IsResultDirectory reports whether path is a directory that was written as a result.
func IsResultDirectory(path string) bool { return exists(filepath.Join(path, manifestName)) }

func (m manifest) saveInDirectory(directory string) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	path := filepath.Join(directory, manifestName)
	defer setHiddenAttribute(path)
	return os.WriteFile(path, data, fileMode)
}

// loadManifest returns the manifest of a directory result. A missing or corrupt
// one lists no files, so nothing is deleted because of it.
func loadManifest(directory string) manifest {
	data, _ := filesystem.ReadRegular(filepath.Join(directory, manifestName))
	var sizes map[string]int64 // the format of version 0.1
	if json.Unmarshal(data, &sizes) == nil {
		m := manifest{Files: map[string]fileRecord{}}
		for key, size := range sizes {
			m.Files[key] = fileRecord{Bytes: size}
			if name, _, isTile := source.ParseStandardName(key); isTile && !strings.Contains(key, "/") {
				m.TilesOf = name
			}
		}
		return m
	}
	var m manifest
	if json.Unmarshal(data, &m) != nil {
		return manifest{}
	}
	return m
}

// A verification says how a file is compared with its record.
type verification int

const (
	verifyContent verification = iota // required before a file is deleted or replaced
	trustModTime                      // reads the content only if the modification time differs
)

// A fileState is the result of comparing a file with a manifest.
type fileState int

const (
	fileUnedited     fileState = iota
	fileUnverifiable           // the size matches, but a checksum is unavailable
	fileEdited
	fileAdded
)

func (m manifest) compareFile(ctx context.Context, file listedFile, mode verification) fileState {
	record, listed := m.Files[file.getKey()]
	switch {
	case !listed:
		return fileAdded
	case !filesystem.IsRegular(file.info.Mode()), file.info.Size() != record.Bytes:
		return fileEdited
	case record.Checksum == "":
		return fileUnverifiable
	case mode == trustModTime && file.info.ModTime().UnixNano() == record.Modified:
		return fileUnedited
	}
	getChecksum := computeChecksum
	if mode == trustModTime {
		getChecksum = getCachedChecksum
	}
	switch checksum, err := getChecksum(ctx, file); {
	case err != nil:
		return fileUnverifiable
	case checksum != record.Checksum:
		return fileEdited
	}
	return fileUnedited
}
