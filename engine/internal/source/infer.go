package source

import (
	"path"
	"slices"
	"strings"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A candidate is a set of files that is named like one map.
type candidate struct {
	name      string // as the file names state it; may be empty
	directory string // relative to the scanned path, with forward slashes; "" for that path itself
	numbering layout.Numbering
	variants  []*variant

	isStandard bool // named {map}_{n}_{m}
	isStated   bool // matched by the user's pattern
}

// A variant is the files of a candidate that have the same text after their coordinates:
// a layer, a set of copies, or another map.
type variant struct {
	suffix   string
	template layout.Template // relative to the scanned path
	entries  []entry
}

type entry struct {
	*file
	cell layout.Cell
}

// addEntry adds e to the variant with the given suffix. newTemplate is called if there is none yet.
func (c *candidate) addEntry(e entry, suffix string, index map[string]*variant, newTemplate func() layout.Template) {
	v := index[suffix]
	if v == nil {
		v = &variant{suffix: suffix, template: newTemplate()}
		c.variants, index[suffix] = append(c.variants, v), v
	}
	v.entries = append(v.entries, e)
}

// inferCandidates finds the templates of files. It reports to ignored the files that fit none.
func inferCandidates(files []*file, ignored *ignoredFiles) (candidates []*candidate) {
	applyNotations(files)
	dropContentHashes(files)
	var numbered []*file
	for _, f := range files {
		if len(f.fields) > 0 {
			numbered = append(numbered, f)
		} else {
			ignored.addUnrelated(f)
		}
	}
	addLetterFields(numbered)
	for _, g := range groupFiles(numbered) {
		r := g.assignRoles()
		if len(r.coordinates) == 0 {
			ignored.addUnrelated(g.files...)
			continue
		}
		// A key after the coordinates is part of a suffix, unless it is a zoom level.
		files, zoomFields := g.dropCoarseLevels(r)
		mapKeys := slices.DeleteFunc(slices.Clone(r.keys), func(i int) bool { return i > slices.Max(r.coordinates) })
		for _, part := range partitionFiles(files, mapKeys) {
			if c := g.buildCandidate(part, r, zoomFields[part[0]], ignored); len(c.variants) > 0 {
				candidates = append(candidates, c)
			}
		}
	}
	return dropPrefixedLevels(candidates)
}

// dropPrefixedLevels removes the coarse levels of a pyramid that has one z per halving
// before the numbers, as Dynmap writes: z_2_4 and zz_4_8 beside 3_4.
func dropPrefixedLevels(candidates []*candidate) []*candidate {
	var directories []string
	for _, c := range candidates {
		if c.name == "" && c.numbering != layout.NumberingSequence {
			directories = append(directories, c.directory)
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool {
		return c.name != "" && strings.Trim(c.name, "z") == "" && c.directory != "" &&
			slices.ContainsFunc(directories, func(directory string) bool { return isInside(c.directory+"/", directory) })
	})
}

// partitionFiles groups files by the values of fields, in order of first appearance.
func partitionFiles(files []*file, fields []int) (parts [][]*file) {
	indices := map[string]int{}
	var key []byte
	for _, f := range files {
		key = f.appendKey(key[:0], fields)
		index, found := indices[string(key)]
		if !found {
			index, indices[string(key)], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[index] = append(parts[index], f)
	}
	return parts
}

// dropCoarseLevels keeps the finest level of each pyramid. It also returns, for each
// file of such a level, the field that holds the zoom.
func (g *group) dropCoarseLevels(r roles) (files []*file, zoomFields map[*file][]int) {
	files, zoomFields = g.files, map[*file][]int{}
	for _, zoom := range r.keys {
		if g.isStandard && g.sample.isInFileName(zoom) {
			continue // 1_0_0 and 2_0_0 are two maps, whatever their sizes
		}
		// A field that repeats the zoom, as in 5/5_0_0, does not separate pyramids.
		otherKeys := slices.DeleteFunc(slices.Clone(r.keys), func(i int) bool {
			return !slices.ContainsFunc(files, func(f *file) bool { return f.getDigits(i) != f.getDigits(zoom) })
		})
		var kept []*file
		for _, part := range partitionFiles(files, otherKeys) {
			if finest := g.findFinestLevel(part, r.coordinates, zoom); finest != nil {
				part = finest
				for _, f := range finest {
					zoomFields[f] = []int{zoom}
				}
			}
			kept = append(kept, part...)
		}
		files = kept
	}
	return files, zoomFields
}

// buildCandidate makes one map of files. zoomFields is empty unless they are a pyramid's finest level.
func (g *group) buildCandidate(files []*file, r roles, zoomFields []int, ignored *ignoredFiles) *candidate {
	first, last := r.coordinates[0], r.coordinates[len(r.coordinates)-1]
	if first > 0 && !g.isVarying[first-1] && len(r.coordinates) == 2 && g.isConventionalZoom(r.coordinates, first-1) {
		zoomFields = []int{first - 1} // a pyramid of one level
	}
	omitted := append(g.listOtherFields(slices.Concat(r.coordinates, r.keys)), zoomFields...)
	c := &candidate{numbering: r.numbering, isStandard: g.isStandard}
	if len(zoomFields) > 0 && c.numbering == layout.NumberingUnlabeled && !g.hasStandardPNG {
		c.numbering = layout.NumberingColumnRow
	}

	sample := files[0]
	c.directory = getDirectory(sample.stem[:sample.fields[slices.Min(append(zoomFields, first))].start])
	elementStart := strings.LastIndexByte(sample.stem[:sample.fields[first].start], '/') + 1
	if c.name = sample.extractText(elementStart, int(sample.fields[first].start), omitted); g.isStandard {
		c.name = strings.TrimSuffix(sample.stem[elementStart:sample.fields[first].start], "_")
	} else {
		c.name, _ = splitLabel(c.name)
		c.name = strings.Trim(c.name, separators)
	}

	variants := map[string]*variant{}
	for _, f := range files {
		var values [2]int
		isValid := true
		for axis, i := range r.coordinates {
			value, ok := g.parseValue(f, i)
			values[axis], isValid = value, isValid && ok
		}
		if !isValid {
			ignored.add(message.IgnoredNumber.NewForPath(f.path))
			continue
		}
		for c.directory != "" && !isInside(f.stem, c.directory) {
			c.directory = getDirectory(c.directory)
		}
		suffix := f.extractText(int(f.fields[last].end), len(f.stem), omitted)
		c.addEntry(entry{f, layout.Cell{N: values[0], M: values[1]}}, suffix, variants, func() layout.Template { return g.buildTemplate(f, r.coordinates) })
	}
	return c
}

// extractText returns stem[start:end] without the omitted fields and their axis words.
func (f *file) extractText(start, end int, omitted []int) (text string) {
	for i, field := range f.fields {
		if int(field.start) >= start && int(field.end) <= end && slices.Contains(omitted, i) {
			before, _ := splitLabel(f.stem[start:field.start])
			text, start = text+strings.TrimRight(before, separators), int(field.end)
		}
	}
	return text + f.stem[start:end]
}

func (g *group) buildTemplate(f *file, coordinates []int) (t layout.Template) {
	start := int32(0)
	for axis, i := range coordinates {
		t.Text[axis], start = f.stem[start:f.fields[i].start]+strings.Repeat("-", g.separatorCount[i]), f.fields[i].end
		if g.isZeroPadded(i) {
			t.MinDigits[axis] = len(f.getIntegerDigits(i))
		}
		if notation := f.fields[i].notation; notation != nil {
			t.Notations[axis] = *notation
		} else if letter := f.getDigits(i)[0]; getLetterIndex(letter) > 0 {
			t.FirstLetters[axis] = rune(letter) - rune(getLetterIndex(letter)-1)
		}
	}
	t.Text[2], t.IsSequence = f.stem[start:], len(coordinates) == 1
	return t
}

// getDirectory returns what precedes the last slash in name, or "".
func getDirectory(name string) string {
	directory, _ := path.Split(name)
	return strings.TrimSuffix(directory, "/")
}

// isInside reports whether name lies at any depth below directory, which may be "".
func isInside(name, directory string) bool {
	rest, found := strings.CutPrefix(name, directory)
	return directory == "" || found && strings.HasPrefix(rest, "/")
}
