package source

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"diamondmerge/engine/layout"
)

// A file is an image whose path is split into integer fields and the text around them.
type file struct {
	path   string // absolute
	stem   string // relative to the scanned path, with forward slashes, in NFC, without extension
	rank   int    // of its extension; of two files for one cell, the lower rank wins
	fields []field
}

// A field is a run of digits in a stem, with the dashes and plus signs before it,
// or a coordinate that applyNotations or addLetterFields has found.
type field struct {
	start, digits, end int32            // byte offsets
	isTimestamp        bool             // a date or a date and time, which is never a coordinate
	notation           *layout.Notation // nil for a decimal integer or a letter
}

// Underscores are not accepted inside a date or a time, since they separate coordinates.
var timestampPattern = regexp.MustCompile(`^(?:19|20)\d\d(?:` +
	`[-.][01]\d[-.][0-3]\d(?:\D{1,4}[0-2]?\d[-.:h][0-5]\d[-.:m][0-5]\d)?|` +
	`[01]\d[0-3]\d[-_ T][0-2]\d[0-5]\d[0-5]\d(?:\d{3})?)`)

func isDigit(text string, index int) bool {
	return index < len(text) && text[index] >= '0' && text[index] <= '9'
}

// parseFile splits name, which has a tile extension and forward slashes.
func parseFile(path, name string) *file {
	stem, rank := splitExtension(name)
	f := &file{path: path, stem: norm.NFC.String(stem), rank: rank}
	for index, textStart := 0, 0; index < len(f.stem); index++ {
		if !isDigit(f.stem, index) {
			continue
		}
		start, end := textStart+len(strings.TrimRight(f.stem[textStart:index], "-+")), index
		for isDigit(f.stem, end) {
			end++
		}
		isTimestamp := false
		if length := end - index; length == len("2006") || length == len("20060102") {
			if match := timestampPattern.FindString(f.stem[index:]); match != "" && !isDigit(f.stem, index+len(match)) {
				end, isTimestamp = index+len(match), true
			}
		}
		f.fields = append(f.fields, field{int32(start), int32(index), int32(end), isTimestamp, nil})
		index, textStart = end, end
	}
	return f
}

// getTextBefore returns the text between field i and the previous one.
func (f *file) getTextBefore(i int) string {
	if i == 0 {
		return f.stem[:f.fields[0].start]
	}
	return f.stem[f.fields[i-1].end:f.fields[i].start]
}

// getTail returns the text after the last field.
func (f *file) getTail() string { return f.stem[f.fields[len(f.fields)-1].end:] }

// getRawText returns field i with its signs.
func (f *file) getRawText(i int) string { return f.stem[f.fields[i].start:f.fields[i].end] }

func (f *file) getDigits(i int) string { return f.stem[f.fields[i].digits:f.fields[i].end] }

// getIntegerDigits returns field i without a sign in letters or a fraction.
func (f *file) getIntegerDigits(i int) string {
	digits, _, _ := strings.Cut(f.getDigits(i), ".")
	if notation := f.fields[i].notation; notation != nil && notation.MinusSign != "" {
		return strings.TrimLeftFunc(digits, unicode.IsLetter)
	}
	return digits
}

func (f *file) countDashes(i int) int { return strings.Count(f.getRawText(i), "-") }

// parseMagnitude returns field i without its dashes, or false if it is too large for a coordinate.
func (f *file) parseMagnitude(i int) (int, bool) {
	const coordinateBits = 61 // as in layout.ParseCell
	if notation := f.fields[i].notation; notation != nil {
		return notation.ParseNumber(f.getDigits(i))
	}
	if index := getLetterIndex(f.getDigits(i)[0]); index > 0 {
		return index, true
	}
	value, err := strconv.ParseInt(f.getDigits(i), 10, coordinateBits)
	return int(value), err == nil
}

// isInFileName reports whether field i lies in the last element of the path.
func (f *file) isInFileName(i int) bool { return !strings.Contains(f.stem[f.fields[i].end:], "/") }

// buildSkeleton returns the path up to the end of its first fieldCount fields, with a
// placeholder for each. Files of one template have the same skeleton.
func (f *file) buildSkeleton(fieldCount int) string {
	var skeleton strings.Builder
	for i := range fieldCount {
		skeleton.WriteString(f.getTextBefore(i))
		if skeleton.WriteByte(0); f.fields[i].isTimestamp {
			skeleton.WriteByte(1)
		}
	}
	return skeleton.String()
}

// A label is the meaning of the word before a field.
type label int

const (
	labelNone   label = iota // no word
	labelOther               // a word that is part of a name
	labelColumn              // x
	labelRow                 // y
	labelZoom                // z, which some games use for the row
)

var labelsByWord = map[string]label{
	"x": labelColumn, "c": labelColumn, "col": labelColumn, "column": labelColumn,
	"y": labelRow, "r": labelRow, "row": labelRow,
	"z": labelZoom, "zoom": labelZoom, "lod": labelZoom,
}

// separators are the characters that surround fields and words in a name.
const separators = " _-–—.,=+~#@()[]{}/"

// splitLabel returns the label that text ends with, and text without an axis word.
// A word starts after a non-letter, or at a capital, as in tileX.
func splitLabel(text string) (string, label) {
	trimmed := strings.TrimRight(text, " _-.=")
	start := len(trimmed)
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(trimmed[:start])
		next, _ := utf8.DecodeRuneInString(trimmed[start:])
		if !unicode.IsLetter(r) || unicode.IsLower(r) && unicode.IsUpper(next) {
			break
		}
		start -= size
	}
	if axis, found := labelsByWord[strings.ToLower(trimmed[start:])]; found {
		return trimmed[:start], axis
	}
	if start == len(trimmed) {
		return text, labelNone
	}
	return text, labelOther
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func endsWithLetter(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(r)
}
