package source

import (
	"os"
	"path/filepath"
	"strings"
)

// ListNumberedSiblings returns the paths to scan for the map that the image at path may belong to:
// the numbered images beside it or, if its directory holds a coordinate as in 3/4.png, the parent of that.
func ListNumberedSiblings(path string) (paths []string) {
	path, err := filepath.Abs(path)
	directory, stem := filepath.Dir(path), GetStem(filepath.Base(path))
	if err != nil || !digitsPattern.MatchString(stem) {
		return nil
	}
	if strings.Trim(filepath.Base(directory)+stem, "-0123456789") == "" {
		return []string{filepath.Dir(directory)}
	}
	entries, _ := os.ReadDir(directory) // an unreadable directory shows no map
	for _, entry := range entries {
		if HasTileExtension(entry.Name()) && digitsPattern.MatchString(entry.Name()) && !entry.IsDir() {
			paths = append(paths, filepath.Join(directory, entry.Name()))
		}
	}
	return paths
}
