package source

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"diamondmerge/engine/layout"
)

// A syntax recognizes one family of numbers that are not decimal integers.
type syntax struct {
	// matchNumber returns the length of the number that text starts with, or 0.
	matchNumber func(text string) int
	// inferNotation returns the notation of the distinct numbers of one field. It reports
	// false unless they differ from decimal integers with a label.
	inferNotation func(numbers []string) (layout.Notation, bool)
}

const decimalDigits = "0123456789"

var (
	syntaxes = []syntax{newHexSyntax("abcdef"), newHexSyntax("ABCDEF"), {matchFraction, inferFraction}, {matchSigned, inferSigns}}

	// signPairs lists the words for plus and minus.
	signPairs = [][2]string{{"", "m"}, {"", "n"}, {"", "neg"}, {"", "minus"}, {"p", "m"}, {"p", "n"}, {"n", "s"}, {"e", "w"}}
)

func countLeading(text, characters string) int {
	length := 0
	for length < len(text) && strings.IndexByte(characters, text[length]) >= 0 {
		length++
	}
	return length
}

func newHexSyntax(letters string) syntax {
	digits := decimalDigits + letters
	return syntax{
		func(text string) int { return countLeading(text, digits) },
		func(numbers []string) (layout.Notation, bool) {
			all := strings.Join(numbers, "")
			return layout.Notation{FirstHexLetter: rune(letters[0])}, hasLetter(all) && strings.ContainsAny(all, decimalDigits)
		},
	}
}

func matchFraction(text string) int {
	length := countLeading(text, decimalDigits)
	if length > 0 && isDigit(text, length+1) && text[length] == '.' {
		length += 1 + countLeading(text[length+1:], decimalDigits)
	}
	return length
}

func inferFraction(numbers []string) (n layout.Notation, isMarked bool) {
	for i, number := range numbers {
		_, fraction, _ := strings.Cut(number, ".")
		n.OmitsTrailingZeros = n.OmitsTrailingZeros || i > 0 && len(fraction) != n.FractionDigits
		n.FractionDigits = max(n.FractionDigits, len(fraction))
	}
	return n, n.FractionDigits > 0
}

func matchSigned(text string) int {
	signLength := 0
	if getLetterIndex(text[0]) > 0 {
		signLength = strings.IndexAny(text[:min(len(text), len("minus0"))], decimalDigits)
		if signLength < 0 || !slices.ContainsFunc(signPairs, func(pair [2]string) bool {
			return strings.EqualFold(text[:signLength], pair[0]) || strings.EqualFold(text[:signLength], pair[1])
		}) {
			return 0
		}
	}
	return signLength + countLeading(text[signLength:], decimalDigits)
}

func inferSigns(numbers []string) (layout.Notation, bool) {
	isUsed := map[string]bool{}
	for _, number := range numbers {
		isUsed[strings.TrimRight(number, decimalDigits)] = true
	}
	for _, convertCase := range []func(string) string{strings.ToLower, strings.ToUpper} {
		for _, pair := range signPairs {
			if plus, minus := convertCase(pair[0]), convertCase(pair[1]); len(isUsed) == 2 && isUsed[plus] && isUsed[minus] {
				return layout.Notation{PlusSign: plus, MinusSign: minus}, true
			}
		}
	}
	return layout.Notation{}, false
}

// tokenize returns a copy of f whose fields are the numbers of s. Timestamps are text.
func (s syntax) tokenize(f *file) *file {
	tokenized := &file{stem: f.stem, fields: make([]field, 0, len(f.fields)+1)}
	for index, textStart := 0, 0; index < len(f.stem); index++ {
		length := s.matchNumber(f.stem[index:])
		if length == 0 || slices.ContainsFunc(f.fields, func(other field) bool {
			return other.isTimestamp && int(other.digits) < index+length && index < int(other.end)
		}) {
			continue
		}
		start := textStart + len(strings.TrimRight(f.stem[textStart:index], "-+"))
		tokenized.fields = append(tokenized.fields, field{start: int32(start), digits: int32(index), end: int32(index + length)})
		index, textStart = index+length-1, index+length
	}
	return tokenized
}

// A notatedAxis is a field of tokenized files that is a coordinate.
type notatedAxis struct {
	index       int
	labelLength int32 // letters that start every number, such as the C of C0000002F
	notation    layout.Notation
	isMarked    bool // see syntax.inferNotation
}

// applyNotations replaces the fields of coordinates such as 2f, 0.5 and m2, which parseFile
// splits or takes for text. A syntax applies to the files whose numbers pass isCoordinate.
func applyNotations(files []*file) {
	for _, s := range syntaxes {
		tokenized, bySkeleton := make([]*file, len(files)), map[string][]*file{}
		for i, f := range files {
			tokenized[i] = s.tokenize(f)
			skeleton := tokenized[i].buildSkeleton(len(tokenized[i].fields))
			bySkeleton[skeleton] = append(bySkeleton[skeleton], tokenized[i])
		}
		// The key ends at the last coordinate, so that layers take the notation of their base.
		axesByPrefix := map[string][]notatedAxis{}
		for _, skeleton := range slices.Sorted(maps.Keys(bySkeleton)) {
			if axes := s.findAxes(bySkeleton[skeleton]); axes != nil {
				if prefix := bySkeleton[skeleton][0].buildSkeleton(axes[len(axes)-1].index + 1); axesByPrefix[prefix] == nil {
					axesByPrefix[prefix] = axes
				}
			}
		}
		for i := 0; i < len(files) && len(axesByPrefix) > 0; i++ {
			for fieldCount := range len(tokenized[i].fields) {
				files[i].replaceFields(tokenized[i], axesByPrefix[tokenized[i].buildSkeleton(fieldCount+1)])
			}
		}
	}
}

func (f *file) replaceFields(tokenized *file, axes []notatedAxis) {
	for i, axis := range axes {
		number := tokenized.fields[axis.index]
		if number.notation = &axes[i].notation; axis.labelLength > 0 {
			number.digits = min(number.digits+axis.labelLength, number.end-1)
			number.start = number.digits
		}
		f.fields = slices.DeleteFunc(f.fields, func(other field) bool { return other.digits < number.end && number.digits < other.end })
		f.fields = append(f.fields, number)
		slices.SortFunc(f.fields, func(a, b field) int { return int(a.digits - b.digits) })
	}
}

// findAxes returns the last two varying fields of files, which have one skeleton, or nil
// if they are not coordinates in this syntax.
func (s syntax) findAxes(files []*file) (axes []notatedAxis) {
	sample, markedCount := files[0], 0
	for i := len(sample.fields) - 1; i >= 0 && len(axes) < 2; i-- {
		if slices.ContainsFunc(files, func(f *file) bool { return f.getRawText(i) != sample.getRawText(i) }) {
			if axes = slices.Insert(axes, 0, s.inferAxis(files, i)); axes[0].isMarked {
				markedCount++
			}
		}
	}
	if markedCount == 0 {
		return nil
	}
	// Standard names have their coordinates last: m1_0_0 and 1_0_0 are two maps.
	if axes[0].index < len(sample.fields)-2 && slices.ContainsFunc(files, func(f *file) bool {
		_, _, isStandard := parseStandardStem(path.Base(f.stem))
		return isStandard
	}) {
		return nil
	}
	// Zoom levels and maps each have a range of their own, so only the largest is tested.
	var otherFields []int
	for i := range axes[0].index {
		otherFields = append(otherFields, i)
	}
	largest := slices.MaxFunc(partitionFiles(files, otherFields), func(a, b []*file) int { return len(a) - len(b) })
	fractionDigits := max(axes[0].notation.FractionDigits, axes[len(axes)-1].notation.FractionDigits)
	for i := range axes {
		axis := &axes[i]
		if fractionDigits > 0 && axis.notation.FractionDigits < fractionDigits { // one unit for both axes
			axis.notation.FractionDigits, axis.notation.OmitsTrailingZeros = fractionDigits, true
		}
		if axis.isMarked && !axis.isCoordinate(largest, markedCount) {
			return nil
		}
	}
	return axes
}

func (s syntax) inferAxis(files []*file, index int) notatedAxis {
	isUsed := map[string]bool{}
	for _, f := range files {
		isUsed[f.getDigits(index)] = true
	}
	numbers, axis := slices.Sorted(maps.Keys(isUsed)), notatedAxis{index: index}
	for getLetterIndex(numbers[0][0]) > 0 && !slices.ContainsFunc(numbers, func(number string) bool { return len(number) == 1 || number[0] != numbers[0][0] }) {
		for i := range numbers {
			numbers[i] = numbers[i][1:]
		}
		axis.labelLength++
	}
	axis.notation, axis.isMarked = s.inferNotation(numbers)
	return axis
}

// isCoordinate tells a coordinate from a number with a suffix (4a, "0.5" beside 0), a hash,
// or two integers around a dot. Unless padding or a second axis confirms the syntax, the values must be evenly spaced.
func (axis notatedAxis) isCoordinate(files []*file, markedAxisCount int) bool {
	const minDensity, minMarkedCount, minPaddedLength = 0.8, 2, 4
	g := group{files: files, sample: files[0]}
	separatorCount, markedCount, isPadded := g.findMinDashCount(axis.index), 0, true
	var values []int
	for _, f := range files {
		text := f.getDigits(axis.index)[axis.labelLength:]
		value, ok := axis.notation.ParseNumber(text)
		if !ok {
			return false
		}
		if f.countDashes(axis.index) > separatorCount {
			value = -value
		}
		if countLeading(text, decimalDigits) < len(text) {
			markedCount++
		}
		values = append(values, value)
		isPadded = isPadded && len(text) >= minPaddedLength && text[0] == '0' && len(f.getDigits(axis.index)) == len(files[0].getDigits(axis.index))
	}
	slices.Sort(values)
	values = slices.Compact(values)
	minStep := 0
	for i, value := range values[1:] {
		minStep = min(cmp.Or(minStep, value-values[i]), value-values[i])
	}
	switch {
	case axis.notation.FirstHexLetter != 0 && isPadded:
		return true
	case markedCount < minMarkedCount || minStep == 0:
		return false
	case axis.notation.FirstHexLetter == 0 && markedAxisCount == 2:
		return true
	case axis.notation.FractionDigits > 0 && minStep == 1: // 3.4 and 3.5 are two cells
		return false
	}
	return float64(len(values)) >= minDensity*float64((values[len(values)-1]-values[0])/minStep+1)
}
