package source

import (
	"slices"
	"strings"

	"diamondmerge/engine/layout"
)

// maxUnmatchedCount bounds the headers that one map reads for files that its template does not fit.
const maxUnmatchedCount = 64

// addUnmatchedEntries adds to v the entries whose cells are free, and returns the others.
// An entry must have the size of a neighboring tile, which a preview or a @2x version has not.
func (v *variant) addUnmatchedEntries(unmatched []entry) []entry {
	if len(unmatched) > maxUnmatchedCount {
		return unmatched
	}
	return slices.DeleteFunc(unmatched, func(e entry) bool {
		index, isTaken := v.searchCell(e.cell)
		if isTaken {
			return false
		}
		tile, neighbor := ReadTile(e.cell, e.path), ReadTile(e.cell, v.entries[min(index, len(v.entries)-1)].path)
		if tile.Problem != nil || tile.Header.Size != neighbor.Header.Size {
			return false
		}
		v.entries = slices.Insert(v.entries, index, e)
		return true
	})
}

// addUnmatchedFiles adds to each accepted map the files beside it that are named almost like its tiles:
// Map-3-4 and "Copy of map_3_4" beside map_3_5, or map beside "map (2)".
func (s *selection) addUnmatchedFiles() {
	for _, d := range s.accepted[:min(len(s.accepted), maxVerifiedCount)] {
		if first := d.base.entries[0]; d.numbering == layout.NumberingSequence && first.cell.N > 0 {
			s.ignored.unrelated = slices.DeleteFunc(s.ignored.unrelated, func(f *file) bool {
				isUnnumbered := f.stem == strings.TrimPrefix(d.directory+"/"+d.name, "/")
				return isUnnumbered && len(d.base.addUnmatchedEntries([]entry{{f, layout.Cell{N: first.cell.N - 1}}})) == 0
			})
		}
		s.rejected = slices.DeleteFunc(s.rejected, func(other *draft) bool {
			if other.directory == d.directory && other.numbering == d.numbering && strings.EqualFold(strings.TrimPrefix(other.name, "Copy of "), d.name) {
				other.base.entries = d.base.addUnmatchedEntries(other.base.entries)
			}
			return len(other.base.entries) == 0
		})
		if len(d.set.Tiles) < len(d.base.entries) {
			d.set = layout.TileSet{} // so that it is loaded again
		}
	}
}
