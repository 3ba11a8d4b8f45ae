package layout

import (
	"path"
	"regexp"
)

// A Template is the path of a map's tiles relative to TileSet.Root, with forward
// slashes and without the extension.
type Template struct {
	Text         [3]string // before, between and after the two numbers
	MinDigits    [2]int    // the zero padding of each number
	FirstLetters [2]rune   // if not 0, that number is a letter, and this one stands for 1
	Notations    [2]Notation
	IsReversed   bool // m comes before n
	IsSequence   bool // there is only n, a running number
}

// FormatPath returns the path of the tile in cell.
func (t Template) FormatPath(cell Cell) string {
	numbers := [2]int{cell.N, cell.M}
	if t.IsReversed {
		numbers = [2]int{cell.M, cell.N}
	}
	formatNumber := func(i int) string {
		if t.FirstLetters[i] != 0 && numbers[i] >= 1 && numbers[i] <= 26 {
			return string(t.FirstLetters[i] + rune(numbers[i]-1))
		}
		return t.Notations[i].FormatNumber(numbers[i], t.MinDigits[i])
	}
	if t.IsSequence {
		return t.Text[0] + formatNumber(0) + t.Text[2]
	}
	return t.Text[0] + formatNumber(0) + t.Text[1] + formatNumber(1) + t.Text[2]
}

// ParseStem returns the cell that a file name without its extension states. It
// reports false unless the template has both numbers in the file name.
func (t Template) ParseStem(stem string) (Cell, bool) {
	const number = `(-?[[:alnum:].]+?)`
	_, prefix := path.Split(t.Text[0])
	expression, err := regexp.Compile("^" + regexp.QuoteMeta(prefix) + number + regexp.QuoteMeta(t.Text[1]) + number + regexp.QuoteMeta(t.Text[2]) + "$")
	if err != nil || t.IsSequence || t.Text[1] == "" {
		return Cell{}, false
	}
	match := expression.FindStringSubmatch(stem)
	if match == nil {
		return Cell{}, false
	}
	n, isValidN := t.Notations[0].ParseNumber(match[1])
	m, isValidM := t.Notations[1].ParseNumber(match[2])
	if t.IsReversed {
		n, m = m, n
	}
	return Cell{N: n, M: m}, isValidN && isValidM
}
