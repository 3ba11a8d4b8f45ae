package atomicfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"diamondmerge/engine/internal/filesystem"
)

// indexName is the hidden file with the manifests of a directory's single-file
// results. Each line is a quoted file name, a tab and a manifest in JSON. Lines are
// appended, so processes need no lock, and a truncated line is ignored.
const indexName = ".diamondmerge-results"

const (
	// maxEntriesPerResult includes previous results, because an entry is appended
	// before the rename, which may never happen.
	maxEntriesPerResult = 4
	// The index is compacted whenever its size passes a power of two from here on.
	minCompactionBytes = 64 << 10
)

var indexMutex sync.Mutex

func appendToIndex(w *workspace, m manifest) error {
	directory, name := filepath.Split(getResultPath(w.directory))
	path := filepath.Join(directory, indexName)
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	entry := fmt.Appendf(nil, "\n%q\t%s", name, data)

	indexMutex.Lock()
	defer indexMutex.Unlock()
	var size uint
	if info, err := os.Lstat(path); err == nil {
		if size = uint(info.Size()); !filesystem.IsRegular(info.Mode()) {
			return filesystem.ErrNotRegular // a symbolic link could lead to any file
		}
	}
	defer setHiddenAttribute(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(entry)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if newSize := size + uint(len(entry)); newSize >= minCompactionBytes && bits.Len(newSize) > bits.Len(size) {
		return compactIndex(directory, w.getPath(indexName))
	}
	return nil
}

// readIndex returns the lines of the index in directory, newest first.
func readIndex(directory string) [][]byte {
	data, _ := filesystem.ReadRegular(filepath.Join(directory, indexName))
	lines := bytes.Split(data, []byte("\n"))
	slices.Reverse(lines)
	return lines
}

// findManifests returns the manifests of the single-file result at path, newest first.
func findManifests(path string) []manifest {
	var manifests []manifest
	prefix := fmt.Appendf(nil, "%q\t", filepath.Base(path))
	for _, line := range readIndex(filepath.Dir(path)) {
		var m manifest
		if data, ok := bytes.CutPrefix(line, prefix); ok && len(manifests) < maxEntriesPerResult && json.Unmarshal(data, &m) == nil {
			manifests = append(manifests, m)
		}
	}
	return manifests
}

// IsResultFile reports whether a single-file result was written at path, edited since or not.
func IsResultFile(path string) bool { return len(findManifests(path)) > 0 }

// compactIndex drops superseded entries and those of deleted results.
func compactIndex(directory, temporaryPath string) error {
	var kept [][]byte
	entryCounts := map[string]int{}
	for _, line := range readIndex(directory) {
		quoted, _, _ := bytes.Cut(line, []byte("\t"))
		name, err := strconv.Unquote(string(quoted))
		if entryCounts[name]++; err != nil || entryCounts[name] > maxEntriesPerResult || !filepath.IsLocal(name) {
			continue
		}
		// The workspace is tested first, because it disappears after the result appears.
		if exists(filepath.Join(directory, workspaceRootName, name)) || exists(filepath.Join(directory, name)) {
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	if err := os.WriteFile(temporaryPath, bytes.Join(kept, []byte("\n")), fileMode); err != nil {
		return err
	}
	return rename(temporaryPath, filepath.Join(directory, indexName))
}
