package source

import (
	"slices"
	"strings"

	"diamondmerge/engine/layout"
)

// minGridDensity is the least share of its rows × columns that a plausible grid fills.
const minGridDensity = 0.25

// roles assigns a meaning to the fields of a group. A varying field that is neither a
// coordinate nor a key, such as a bucket directory or a serial number, is disregarded.
type roles struct {
	coordinates []int // two, or one for a running number
	keys        []int // these tell maps, layers or zoom levels apart
	numbering   layout.Numbering
}

// assignRoles returns no coordinates if the files cannot be tiles.
func (g *group) assignRoles() (r roles) {
	last := len(g.labels) - 1
	switch column, row := g.findLabeledAxes(); {
	case g.isStandard && (g.hasStandardPNG && !g.endsWithImageSize() || g.isVarying[last] || len(g.listVaryingFields(g.listInnermostFields())) != 2):
		r.coordinates = []int{last - 1, last}
		// The rest of the file name is the name of the map.
		r.keys = slices.DeleteFunc(g.listOtherFields(r.coordinates), func(i int) bool { return !g.sample.isInFileName(i) })
		r.keys = append(r.keys, g.findZoomFields(r)...)
		r.keys = g.addKeys(r)
		return r
	case min(column, row) >= 0:
		r.coordinates = []int{min(column, row), max(column, row)}
	default:
		r.coordinates = g.selectCoordinates()
	}
	if g.isStandard = false; len(r.coordinates) == 0 {
		return r
	}
	r.numbering = g.inferNumbering(r.coordinates)
	r.keys = g.findZoomFields(r)
	r.keys = g.addKeys(r)
	return r
}

// endsWithImageSize tells tile_3_4_256 from row 256 of the maps tile_3 and tile_4, by the size of an image.
func (g *group) endsWithImageSize() bool {
	const minImageSize = 32
	value, _ := g.sample.parseMagnitude(len(g.labels) - 1)
	if value < minImageSize {
		return false
	}
	tile := ReadTile(layout.Cell{}, g.sample.path)
	return tile.Problem != nil || value == tile.Header.Size.X || value == tile.Header.Size.Y
}

// findLabeledAxes returns the fields that words mark as the column and the row, or -1.
func (g *group) findLabeledAxes() (column, row int) {
	findLast := func(expected label) int {
		for i, actual := range slices.Backward(g.labels) {
			if actual == expected && !g.sample.fields[i].isTimestamp {
				return i
			}
		}
		return -1
	}
	column, row = findLast(labelColumn), findLast(labelRow)
	if z := findLast(labelZoom); z > column && (row < 0 || !g.isVarying[row] && g.isVarying[z]) {
		row = z
	}
	return column, row
}

func (g *group) inferNumbering(coordinates []int) layout.Numbering {
	if len(coordinates) == 1 {
		return layout.NumberingSequence
	}
	first, second := g.labels[coordinates[0]], g.labels[coordinates[1]]
	switch {
	case first == labelColumn, first != labelRow && second == labelRow:
		return layout.NumberingColumnRow
	case first == labelRow:
		return layout.NumberingRowColumn
	}
	return layout.NumberingUnlabeled // the x of 3x4 is a separator
}

// listInnermostFields returns the integer fields of the last path element that has any.
func (g *group) listInnermostFields() (fields []int) {
	f := g.sample
	for i, field := range slices.Backward(f.fields) {
		if len(fields) > 0 && strings.Contains(f.stem[field.end:f.fields[fields[0]].start], "/") {
			break
		}
		if !field.isTimestamp {
			fields = slices.Insert(fields, 0, i)
		}
	}
	return fields
}

// findDirectoryCoordinate returns the field in a directory that pairs with the coordinate inner, or -1.
func (g *group) findDirectoryCoordinate(inner int) int {
	f := g.sample
	// getWord returns the letters that precede a field in its path element.
	getWord := func(i int) string {
		before := f.getTextBefore(i)
		return strings.Trim(before[strings.LastIndexByte(before, '/')+1:], separators)
	}
	for outer := inner - 1; outer >= 0; outer-- {
		switch {
		case !g.isVarying[outer] || f.fields[outer].isTimestamp:
		case outer == inner-2 && f.isWholeDirectory(outer) && f.isWholeDirectory(outer+1):
			return outer + 1 // {z}/{x}/{y} with one column
		case g.labels[outer] == labelOther && g.labels[inner] == labelOther && len(getWord(inner)) > 1:
			return -1 // level1/slice_07 and level2/slice_07 belong to two maps
		default:
			return outer
		}
	}
	return -1
}

func (g *group) listVaryingFields(fields []int) []int {
	return slices.DeleteFunc(slices.Clone(fields), func(i int) bool { return !g.isVarying[i] })
}

// listOtherFields returns the varying fields that are not excluded.
func (g *group) listOtherFields(excluded []int) (others []int) {
	for i, isVarying := range g.isVarying {
		if isVarying && !slices.Contains(excluded, i) {
			others = append(others, i)
		}
	}
	return others
}

func (g *group) selectCoordinates() []int {
	eligible := g.listInnermostFields()
	switch varying := g.listVaryingFields(eligible); {
	case len(varying) > 2:
		return g.selectPair(varying)
	case len(varying) == 2 && len(g.files) >= 4 && min(g.countDistinct(false, varying[0]), g.countDistinct(false, varying[1])) == len(g.files):
		return varying[:1] // two running numbers, as in map_0007_Layer 8
	case len(varying) == 2:
		return varying
	case len(varying) == 1:
		for _, partner := range []int{varying[0] - 1, varying[0] + 1} {
			if slices.Contains(eligible, partner) && g.isConstantCoordinate(partner, varying[0]) {
				return []int{min(partner, varying[0]), max(partner, varying[0])}
			}
		}
		if outer := g.findDirectoryCoordinate(varying[0]); outer >= 0 {
			return []int{outer, varying[0]}
		}
		return varying
	case len(eligible) >= 2:
		return eligible[len(eligible)-2:]
	case len(eligible) == 1 && g.sample.isInFileName(eligible[0]):
		if outer := g.findDirectoryCoordinate(eligible[0]); outer >= 0 {
			return []int{outer, eligible[0]}
		}
	}
	return nil
}

// isConstantCoordinate tells one row of a grid (map-2-7) from a running number after
// a name that ends in a digit (Untitled-1_07, map2_7) or before a size (7_1024).
func (g *group) isConstantCoordinate(constant, varying int) bool {
	const minImageSize = 100
	value, _ := g.sample.parseMagnitude(constant)
	between := g.sample.getTextBefore(max(constant, varying))
	isInWord := endsWithLetter(g.sample.getTextBefore(constant)) && g.sample.countDashes(constant) == 0
	return !hasLetter(between) && !strings.ContainsAny(between, "/@") && (value == 0 ||
		!isInWord && g.isZeroPadded(constant) == g.isZeroPadded(varying) && (constant < varying || value < minImageSize))
}

// selectPair chooses two coordinates among three or more varying fields.
func (g *group) selectPair(varying []int) []int {
	const maxFieldCount = 6
	varying = varying[max(len(varying)-maxFieldCount, 0):]
	// If a pair identifies every file, the other fields depend on it.
	var best []int
	bestDensity := minGridDensity
	for i := range len(varying) - 1 {
		pair := varying[i : i+2]
		if g.countDistinct(true, pair...) < len(g.files) {
			continue
		}
		distinctCounts := [2]int{g.countDistinct(false, pair[0]), g.countDistinct(false, pair[1])}
		cellCount := g.countDistinct(false, pair...)
		density := float64(cellCount) / float64(distinctCounts[0]*distinctCounts[1])
		if density > bestDensity && max(distinctCounts[0], distinctCounts[1]) < cellCount {
			best, bestDensity = pair, density
		}
	}
	if best != nil {
		return best
	}
	// Otherwise another field is a key. It comes last only in a word (3-4-layer2) or as a zoom level.
	last := len(varying) - 1
	earlier := varying[last-2 : last]
	if g.labels[varying[last]] != labelNone && g.labels[earlier[1]] == labelNone || g.findFinestLevel(g.files, earlier, varying[last]) != nil {
		return earlier
	}
	return varying[last-1:]
}

// findZoomFields is needed because the levels of a geographic pyramid share no
// cell, so addKeys would join them.
func (g *group) findZoomFields(r roles) []int {
	return slices.DeleteFunc(g.listOtherFields(slices.Concat(r.coordinates, r.keys)), func(i int) bool {
		return g.findFinestLevel(g.files, r.coordinates, i) == nil
	})
}

// addKeys returns r.keys with the fewest further fields that leave no two files in one cell.
func (g *group) addKeys(r roles) []int {
	used := slices.Concat(r.coordinates, r.keys)
	for len(g.listOtherFields(used)) > 0 {
		best, bestCount, bestValueCount := -1, g.countDistinct(true, used...), 0
		if bestCount == len(g.files) {
			break
		}
		for _, i := range g.listOtherFields(used) {
			count, valueCount := g.countDistinct(true, append(used, i)...), g.countDistinct(false, i)
			isSerialNumber := valueCount > max(len(g.files)/2, 2) && g.sample.isInFileName(i)
			if !isSerialNumber && (count > bestCount || count == bestCount && valueCount < bestValueCount) {
				best, bestCount, bestValueCount = i, count, valueCount
			}
		}
		if best < 0 {
			break
		}
		used = append(used, best)
	}
	return used[len(r.coordinates):]
}
