package engine

import (
	"cmp"
	"os"
	"path/filepath"

	"diamondmerge/engine/internal/geometry/sidecar"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
)

// GetLayoutPath returns the path of the map's layout file, which may not exist.
func (m *Map) GetLayoutPath() string {
	return cmp.Or(m.LayoutPath, filepath.Join(m.Directory, m.Name+source.LayoutSuffix))
}

// Remembered returns the adjustments in the map's layout file, or none if it has no such file.
func (m *Map) Remembered() (layout.Adjustments, error) {
	if _, err := os.Lstat(m.GetLayoutPath()); err != nil && m.DeliveredLayoutPath != "" {
		return sidecar.ReadEntry(m.DeliveredLayoutPath)
	}
	return sidecar.Read(m.GetLayoutPath())
}

// SaveAdjustments replaces the map's layout file. With nothing adjusted, it removes the file.
func (m *Map) SaveAdjustments(adjustments layout.Adjustments) error {
	if m.DeliveredLayoutPath != "" { // which would apply again without a file
		return sidecar.Overwrite(m.GetLayoutPath(), adjustments)
	}
	return sidecar.Write(m.GetLayoutPath(), adjustments)
}
