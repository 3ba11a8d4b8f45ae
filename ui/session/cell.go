package session

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"diamondmerge/engine/layout"
)

// GetTilePath returns the path of the file assigned to cell, even if it is damaged, or "".
func (m *Map) GetTilePath(cell layout.Cell) string {
	if path, ok := m.Adjustments.CellOverrides[cell]; ok {
		return path
	}
	tiles := m.ListScannedTiles()
	if index := slices.IndexFunc(tiles, func(tile layout.Tile) bool { return tile.Cell == cell }); index >= 0 {
		return tiles[index].Path
	}
	return ""
}

// PlaceTile assigns the image at path to cell.
func (s *Session) PlaceTile(cell layout.Cell, path string) {
	s.setPlacements(s.Current.Adjustments.AssignCell(cell, path))
}

var numberPair = regexp.MustCompile(`^(-?\d+)[\s_,x×]+(-?\d+)$`)

// FindCell returns the cell that query names by its two numbers, or else the cell with the shortest
// file name that contains query, or nil. Case and full-width forms are ignored.
func (m *Map) FindCell(query string) (match *layout.Cell) {
	normalize := func(text string) string { return strings.ToLower(width.Fold.String(text)) }
	if query = normalize(query); query == "" || m.Arrangement == nil {
		return nil
	}
	if cell, ok := layout.ParseCell(numberPair.ReplaceAllString(query, "${1}_$2")); ok {
		if m.Arrangement.GetTileAt(cell) != nil || slices.Contains(m.Arrangement.Missing, cell) {
			return &cell
		}
		return nil
	}
	shortest := math.MaxInt
	for index, cell := range m.Arrangement.Cells {
		if name := normalize(filepath.Base(m.Arrangement.Plan.Tiles[index].File.Path)); len(name) < shortest && strings.Contains(name, query) {
			match, shortest = &cell, len(name)
		}
	}
	return match
}
