package layout

import (
	"fmt"
	"path/filepath"
)

// GetOutputBase returns the default path of the map's results, without a suffix
// such as "_all.png".
func (s *TileSet) GetOutputBase() string {
	if s.DuplicateIndex > 0 {
		return filepath.Join(s.Directory, fmt.Sprintf("%s (%d)", s.Name, s.DuplicateIndex+1))
	}
	return filepath.Join(s.Directory, s.Name)
}
