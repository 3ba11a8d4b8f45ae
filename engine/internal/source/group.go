package source

import (
	"path"
	"slices"
	"strings"
)

// A group is the files whose paths differ only in their fields and in the text after them.
// Its methods take field indices.
type group struct {
	files  []*file
	sample *file // any of files

	isStandard     bool // named {map}_{n}_{m}, which fixes the meaning of the fields
	hasStandardPNG bool
	isVarying      []bool
	labels         []label
	separatorCount []int // how many of the dashes before a field are not a minus sign
}

// groupFiles returns the groups in order of first appearance. Every file has at least one field.
func groupFiles(files []*file) (groups []*group) {
	skeletons, isBare := make([]string, len(files)), map[string]bool{}
	for i, f := range files {
		if skeletons[i] = f.buildSkeleton(len(f.fields)); f.getTail() == "" {
			isBare[skeletons[i]] = true
		}
	}
	bySkeleton := map[string]*group{}
	for i, f := range files {
		// In 3_4_layer2 or "3_4 (1)" beside 3_4, the last number is part of a suffix.
		if last := len(f.fields) - 1; last >= 2 && f.isInFileName(last-1) && strings.Trim(f.getTextBefore(last), "_,") != "" {
			if shorter := f.buildSkeleton(last); isBare[shorter] {
				f.fields, skeletons[i] = f.fields[:last], shorter
			}
		}
		g := bySkeleton[skeletons[i]]
		if g == nil {
			g = &group{sample: f}
			groups, bySkeleton[skeletons[i]] = append(groups, g), g
		}
		g.files = append(g.files, f)
	}
	for _, g := range groups {
		g.analyzeFields()
		g.splitJoinedNumbers()
	}
	return groups
}

func (g *group) analyzeFields() {
	fieldCount := len(g.sample.fields)
	for _, f := range g.files {
		if _, _, ok := parseStandardStem(path.Base(f.stem)); ok && !f.fields[fieldCount-1].isTimestamp && !f.fields[fieldCount-2].isTimestamp {
			g.isStandard, g.hasStandardPNG = true, g.hasStandardPNG || f.rank == 0
		}
	}
	for i := range fieldCount {
		_, fieldLabel := splitLabel(g.sample.getTextBefore(i))
		g.labels = append(g.labels, fieldLabel)
		g.isVarying = append(g.isVarying, slices.ContainsFunc(g.files, func(f *file) bool { return f.getRawText(i) != g.sample.getRawText(i) }))
	}
	for i := range fieldCount {
		g.separatorCount = append(g.separatorCount, g.countSeparatorDashes(i))
	}
}

// countSeparatorDashes tells map-3-4 from map_-3_-4, and x-3 beside x3 from x-3 beside x-0.
func (g *group) countSeparatorDashes(i int) int {
	count := g.findMinDashCount(i)
	isZero := func(f *file) bool { return f.countDashes(i) == count && strings.Trim(f.getDigits(i), "0.") == "" }
	switch before := g.sample.getTextBefore(i); {
	case count == 0 || g.isStandard && i >= len(g.labels)-2:
		return 0
	case slices.ContainsFunc(g.files, isZero):
		return count
	case count == 1 && i > 0 && before == "":
		return 1 // nothing else separates it from the previous field
	case count == 1 && endsWithLetter(before):
		// The word is followed directly by its number if the other axis's word is.
		for other, otherLabel := range g.labels {
			if min(otherLabel, g.labels[i]) >= labelColumn && g.findMinDashCount(other) == 0 {
				return 0
			}
		}
		return 1
	}
	return count - 1
}

func (g *group) findMinDashCount(i int) int {
	count := g.sample.countDashes(i)
	for _, f := range g.files {
		count = min(count, f.countDashes(i))
	}
	return count
}

// parseValue returns field i of f with its sign.
func (g *group) parseValue(f *file, i int) (int, bool) {
	value, ok := f.parseMagnitude(i)
	if f.countDashes(i) > g.separatorCount[i] {
		value = -value
	}
	return value, ok
}

// countDistinct returns the number of distinct combinations of the given fields.
// With includeVariants, files that differ in tail or extension are distinct too.
func (g *group) countDistinct(includeVariants bool, fields ...int) int {
	keys := make(map[string]struct{}, len(g.files))
	var key []byte
	for _, f := range g.files {
		key = f.appendKey(key[:0], fields)
		if includeVariants {
			key = append(append(key, f.getTail()...), byte(f.rank))
		}
		if _, found := keys[string(key)]; !found {
			keys[string(key)] = struct{}{}
		}
	}
	return len(keys)
}

func (f *file) appendKey(key []byte, fields []int) []byte {
	for _, i := range fields {
		key = append(append(key, f.getRawText(i)...), 0)
	}
	return key
}

// isZeroPadded reports whether field i has a leading zero in any file.
func (g *group) isZeroPadded(i int) bool {
	return slices.ContainsFunc(g.files, func(f *file) bool { return len(f.getIntegerDigits(i)) > 1 && f.getIntegerDigits(i)[0] == '0' })
}
