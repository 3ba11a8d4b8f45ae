package widget

import (
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"
)

func containsHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// insertLineBreaks breaks text at the opportunities of Unicode's line breaking algorithm, before
// a line isTooWide. Fyne prefers any space, however early in a line of Chinese it comes.
func insertLineBreaks(text string, isTooWide func(line string) bool) string {
	var (
		breaker segmenter.Segmenter
		wrapped strings.Builder
		line    string
	)
	breaker.Init([]rune(text))
	for segments := breaker.LineIterator(); segments.Next(); {
		segment := string(segments.Line().Text)
		if strings.HasSuffix(line, "\n") || line != "" && isTooWide(strings.TrimSpace(line+segment)) {
			wrapped.WriteString(strings.TrimSpace(line) + "\n")
			line = ""
		}
		line += segment
	}
	return wrapped.String() + line
}
