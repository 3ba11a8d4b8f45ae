package layout

import "path/filepath"

// TileSet is the files of one map, as they were when scanned.
type TileSet struct {
	Name    string // unique among the maps found under one path
	OwnName string // the name that the tiles' file names state; "" if they state none

	// Directory is the absolute path of the directory for results and the layout file.
	Directory string
	// Root is the directory that tile names are relative to. It differs from Directory
	// only inside an archive, where it is the archive's path joined with an entry prefix.
	Root string
	// Template is how the tiles of the base layer are named.
	Template Template
	// NamePattern is the pattern that the scan was given, such as {map}_{n}_{m}; "" if the names were inferred.
	NamePattern string

	// LayoutPath is the layout file in Directory, which may not exist. DeliveredLayoutPath
	// is one inside the map's archive, if any, which applies until the first exists.
	LayoutPath, DeliveredLayoutPath string

	BaseLayerName string // the suffix of the base layer's file names, if they have one

	Tiles     []Tile // the base layer, by n, then m
	Numbering Numbering
	Layers    []Layer // the other layers that file names state, in default draw order

	// OtherMaps holds the maps of the same scan by name, which may be stacked on this one.
	OtherMaps map[string]*TileSet

	Problem     error  // why the map was not read; it then has no Tiles
	CaseVariant string // another map in Directory whose name differs only in case

	// DuplicateIndex counts the earlier maps whose results would have the same name on a case-insensitive disk.
	DuplicateIndex int
}

// GetRelativePath returns the path of a tile file relative to Root, or its last
// element if it lies outside Root.
func (s *TileSet) GetRelativePath(path string) string {
	if relative, err := filepath.Rel(s.Root, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Base(path)
}

// Numbering is what the paths of a map's tiles state about the numbers in them.
type Numbering string

// The numberings. Cell.N is the number that comes first in a path.
const (
	NumberingUnlabeled Numbering = ""           // forest_3_4
	NumberingColumnRow Numbering = "column-row" // x3_y4, column3_row4, {z}/{x}/{y}
	NumberingRowColumn Numbering = "row-column" // y4_x3, r4_c3
	NumberingSequence  Numbering = "sequence"   // slice_07: Cell.N is the running number, and Cell.M is 0
)
