package source

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A Pattern is a template that the user states, such as {map}_{n}_{m}. It matches
// the last elements of a path, with any tile extension unless it states one.
type Pattern struct {
	text       string
	expression *regexp.Regexp
	numbering  layout.Numbering
	rank       int // of the stated extension, or -1
}

var placeholderPattern = regexp.MustCompile(`\{([^{}:]*)(?::([1-9]))?\}`)

// placeholderAliases maps the axis words to the coordinates that they stand for.
var placeholderAliases = map[string]string{"x": "n", "column": "n", "y": "m", "row": "m"}

// ParsePattern compiles text, which must hold {n} once, and any other placeholder at most once.
func ParsePattern(text string) (*Pattern, error) {
	p, invalid := &Pattern{text: text}, message.InvalidPattern.New().With("Pattern", text)
	rest, rank := splitExtension(norm.NFC.String(strings.ReplaceAll(text, `\`, "/")))
	if p.rank = rank; !HasTileExtension(text) {
		p.rank = -1
	}
	if strings.ContainsAny(placeholderPattern.ReplaceAllString(rest, ""), "{}") {
		return nil, invalid
	}
	expression, isUsed := "(?:^|/)(?P<start>)", map[string]bool{}
	literals := placeholderPattern.Split(rest, -1)
	for i, match := range placeholderPattern.FindAllStringSubmatch(rest, -1) {
		name, digitCount := cmp.Or(placeholderAliases[match[1]], match[1]), match[2]
		if name != match[1] {
			p.numbering = layout.NumberingColumnRow
		}
		expression += regexp.QuoteMeta(literals[i])
		switch {
		case name == "*":
			expression += `[^/]*?`
		case isUsed[name]:
			return nil, invalid
		case name == "map" || name == "layer":
			expression += `(?P<` + name + `>[^/]+?)`
		case name == "n" || name == "m" || name == "z":
			expression += `(?P<` + name + `>[-+]?\d{` + cmp.Or(digitCount, "1,18") + `})`
		default:
			return nil, invalid
		}
		isUsed[name] = true
	}
	var err error
	if p.expression, err = regexp.Compile(expression + regexp.QuoteMeta(literals[len(literals)-1]) + "$"); err != nil || !isUsed["n"] {
		return nil, invalid
	}
	if !isUsed["m"] {
		p.numbering = layout.NumberingSequence
	}
	return p, nil
}

// FindMapName reports whether p makes the existing image at path a tile, and returns the name of its
// map, or of its directory if p has no {map}. It also tries path with links and letter case resolved.
func (p *Pattern) FindMapName(path string) (name string, ok bool) {
	path, _ = filepath.Abs(path)               // "" on error, which matches nothing
	resolved, _ := filepath.EvalSymlinks(path) // likewise
	for _, path := range []string{path, resolved} {
		stem := parseFile(path, filepath.ToSlash(path)).stem
		if match := (patternMatch{p, stem, p.expression.FindStringSubmatchIndex(stem)}); match.offsets != nil && !isResult(filepath.Base(path)) {
			return cmp.Or(match.getText("map"), filepath.Base(filepath.Dir(path))), true
		}
	}
	return "", false
}

// A patternMatch holds the byte offsets of the placeholders in a stem.
type patternMatch struct {
	*Pattern
	stem    string
	offsets []int
}

// getRange returns the empty range at the end of the stem for a placeholder that the pattern lacks.
func (m patternMatch) getRange(name string) (start, end int) {
	if index := m.expression.SubexpIndex(name); index >= 0 {
		return m.offsets[2*index], m.offsets[2*index+1]
	}
	return len(m.stem), len(m.stem)
}

func (m patternMatch) getText(name string) string {
	start, end := m.getRange(name)
	return m.stem[start:end]
}

func (m patternMatch) getNumber(name string) int {
	value, _ := strconv.Atoi(m.getText(name)) // 0 for a placeholder that the pattern lacks
	return value
}

func (m patternMatch) buildTemplate() (t layout.Template) {
	names := []string{"n", "m"}
	startN, _ := m.getRange("n")
	if startM, _ := m.getRange("m"); startM < startN {
		names, t.IsReversed = []string{"m", "n"}, true
	}
	if t.IsSequence = m.numbering == layout.NumberingSequence; t.IsSequence {
		names = names[:1]
	}
	textStart := 0
	for i, name := range names {
		start, end := m.getRange(name)
		t.Text[i], textStart = m.stem[textStart:start], end
		if m.stem[start] == '0' {
			t.MinDigits[i] = end - start
		}
	}
	t.Text[2] = m.stem[textStart:]
	return t
}

// matchCandidates is inferCandidates for a stated template.
func (p *Pattern) matchCandidates(files []*file, ignored *ignoredFiles) (candidates []*candidate) {
	type key struct{ directory, name string }
	type state struct {
		*candidate
		index map[string]*variant
		zoom  int
	}
	states := map[key]*state{}
	for _, f := range files {
		match := patternMatch{p, f.stem, p.expression.FindStringSubmatchIndex(f.stem)}
		if match.offsets == nil || p.rank >= 0 && f.rank != p.rank {
			ignored.addUnrelated(f)
			continue
		}
		start, _ := match.getRange("start")
		k, zoom := key{getDirectory(f.stem[:start]), match.getText("map")}, match.getNumber("z")
		s := states[k]
		if s == nil {
			s = &state{candidate: &candidate{name: k.name, directory: k.directory, numbering: p.numbering, isStated: true}}
			states[k], candidates = s, append(candidates, s.candidate)
		}
		if s.index == nil || zoom > s.zoom {
			s.variants, s.index, s.zoom = nil, map[string]*variant{}, zoom
		}
		if zoom == s.zoom {
			cell := layout.Cell{N: match.getNumber("n"), M: match.getNumber("m")}
			s.addEntry(entry{f, cell}, match.getText("layer"), s.index, match.buildTemplate)
		}
	}
	return candidates
}
