package engine

import (
	"path/filepath"

	"diamondmerge/engine/internal/codec/archive"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
)

// ParseTileName splits a file name of the standard form {map}_{n}_{m}.png, and reports whether it is one.
func ParseTileName(fileName string) (mapName string, cell layout.Cell, ok bool) {
	return source.ParseStandardName(fileName)
}

// ParseTilePath returns the cell of the file at path, if it is named like a tile of m.
func (m *Map) ParseTilePath(path string) (layout.Cell, bool) {
	cell, ok := m.Template.ParseStem(source.GetStem(filepath.Base(path)))
	return cell, ok && source.HasTileExtension(path)
}

// HasTileExtension reports whether path has the extension of a format that tiles may have.
func HasTileExtension(path string) bool { return source.HasTileExtension(path) }

// GetDiskPath returns the path of the zip file that holds the tile at path, or else path itself.
func GetDiskPath(path string) string {
	if zip, _ := archive.Find(path); zip != nil {
		return zip.Path
	}
	return path
}

// IsArchive reports whether path has the extension of an archive. Scan reads zip files, and explains the others.
func IsArchive(path string) bool { return source.IsArchive(path) }

// GetMapDirectory returns the directory to scan for the whole map of the tile at path.
func GetMapDirectory(path string) string { return source.GetMapDirectory(path) }
