package source

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// addLetterFields makes a field of the letter in names such as map_A1, A-1 and 1A. It requires
// both A and B, since most single letters are words like x or v, and C too if the letter stands apart.
func addLetterFields(files []*file) {
	type letterGroup struct {
		files      []*file
		offsets    []int32
		letters    uint32 // a bit for each index
		isAdjoined bool
	}
	type groupKey struct {
		prefix   string
		position int
	}
	groups := map[groupKey]*letterGroup{}
	for _, f := range files {
		last := len(f.fields) - 1
		number := f.fields[last]
		if number.notation != nil {
			continue
		}
		// In A_3_4 the letter is a map, and in 3_4a a suffix.
		isOnlyNumber := last == 0 || !f.isInFileName(last-1)
		for position, offset := range [...]int32{number.digits - 1, number.digits - 2, number.end} {
			isAdjoined := offset == number.digits-1
			if !f.isLoneLetter(offset) || !f.isInFileName(last) || !isAdjoined && !isOnlyNumber ||
				isAdjoined && last > 0 && f.fields[last-1].end == offset || // the x of 3x4
				offset == number.digits-2 && !strings.ContainsRune("_- ", rune(f.stem[offset+1])) {
				continue
			}
			key := groupKey{f.buildSkeleton(last) + strings.TrimRightFunc(f.stem[number.start-int32(len(f.getTextBefore(last))):offset], unicode.IsDigit), position}
			if groups[key] == nil {
				groups[key] = &letterGroup{isAdjoined: isAdjoined}
			}
			g := groups[key]
			g.files, g.offsets, g.letters = append(g.files, f), append(g.offsets, offset), g.letters|1<<getLetterIndex(f.stem[offset])
			break
		}
	}
	for _, g := range groups {
		if g.letters&0b110 != 0b110 || !g.isAdjoined && g.letters&0b1000 == 0 {
			continue
		}
		for i, f := range g.files {
			offset := g.offsets[i]
			f.fields = append(f.fields, field{start: offset, digits: offset, end: offset + 1})
			slices.SortFunc(f.fields, func(a, b field) int { return int(a.digits - b.digits) })
		}
	}
}

func (f *file) isLoneLetter(offset int32) bool {
	return offset >= 0 && int(offset) < len(f.stem) && getLetterIndex(f.stem[offset]) > 0 && !endsWithLetter(f.stem[:offset]) &&
		(int(offset)+1 == len(f.stem) || !unicode.IsLetter(rune(f.stem[offset+1])))
}

// getLetterIndex returns 1 for A or a, up to 26, and 0 for any other byte.
func getLetterIndex(character byte) int {
	if lower := character | ('a' - 'A'); lower >= 'a' && lower <= 'z' {
		return int(lower-'a') + 1
	}
	return 0
}

// splitJoinedNumbers makes two fields of a number such as 0304, if the files of g differ
// only in it, and its halves form a grid although the numbers as a whole have gaps.
func (g *group) splitJoinedNumbers() {
	const minDensity = 0.75
	varying := g.listOtherFields(nil)
	if len(varying) != 1 || g.isStandard || g.sample.fields[varying[0]].notation != nil {
		return
	}
	i := varying[0]
	length := len(g.sample.getDigits(i))
	base := int(math.Pow10(length / 2))
	numbers, firsts, seconds := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for _, f := range g.files {
		number, ok := f.parseMagnitude(i)
		if !ok || len(f.getDigits(i)) != length || length%2 != 0 {
			return
		}
		numbers[number], firsts[number/base], seconds[number%base] = true, true, true
	}
	if min(len(firsts), len(seconds)) < 2 || len(seconds) == base || countRuns(firsts) > 1 || countRuns(seconds) > 1 ||
		float64(len(numbers)) < minDensity*float64(len(firsts)*len(seconds)) {
		return
	}
	for _, f := range g.files {
		middle := f.fields[i].digits + int32(length/2)
		f.fields = slices.Insert(f.fields, i+1, field{start: middle, digits: middle, end: f.fields[i].end})
		f.fields[i].end = middle
	}
	*g = group{files: g.files, sample: g.sample}
	g.analyzeFields()
}

// countRuns returns the number of ranges of consecutive integers in numbers.
func countRuns(numbers map[int]bool) (runCount int) {
	for number := range numbers {
		if !numbers[number-1] {
			runCount++
		}
	}
	return runCount
}

// dropContentHashes removes the last word from names such as map_3_4.9f2c41ab, if most files end with
// a hexadecimal one of their own. Its digits would otherwise be fields, in other places in each name.
func dropContentHashes(files []*file) {
	const minHashLength = 8
	starts, hashes, hasLetters := map[*file]int{}, map[string]bool{}, false
	for _, f := range files {
		start := len(strings.TrimRight(f.stem, "0123456789abcdef"))
		if slices.ContainsFunc(f.fields, func(field field) bool { return field.notation != nil && int(field.end) > start }) {
			continue
		}
		if hash := f.stem[start:]; len(hash) >= minHashLength && start > 0 && strings.ContainsRune("_-.", rune(f.stem[start-1])) {
			starts[f], hashes[hash], hasLetters = start-1, true, hasLetters || hasLetter(hash[1:]) // c00000004 is a column
		}
	}
	if !hasLetters || len(hashes) < max(len(files)/2, 3) {
		return
	}
	for f, start := range starts {
		f.stem = f.stem[:start]
		f.fields = slices.DeleteFunc(f.fields, func(field field) bool { return int(field.end) > start })
	}
}
