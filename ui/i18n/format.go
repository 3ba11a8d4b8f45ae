// Package i18n owns the window's languages: the translation catalog, and the formatting of
// engine messages and quantities. UI strings are translated with lang.L, keyed by their English
// text. Engine messages are keyed by their code.
package i18n

import (
	"image"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2/lang"
	"github.com/dustin/go-humanize"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
)

// Args holds the values of a string's {{.Name}} placeholders.
type Args = map[string]any

// FormatMessage returns err's translated description and advice, or "" if err is nil.
func FormatMessage(err error) string {
	if err == nil {
		return ""
	}
	m := message.FromError(err)
	if activeLanguage == English {
		return m.Error()
	}
	if m.Kind.Advice == "" {
		return FormatSummary(m)
	}
	_, key := getMessageKeys(m.Kind.Code)
	return FormatSummary(m) + lang.X(key, m.Kind.Advice, translateArguments(m))
}

// FormatSummary returns m's translated description, without its advice.
func FormatSummary(m *message.Message) string {
	if activeLanguage == English {
		summary := *m
		summary.Kind.Advice = ""
		return summary.Error()
	}
	key, _ := getMessageKeys(m.Kind.Code)
	return lang.X(key, m.Kind.Summary, translateArguments(m))
}

func translateArguments(m *message.Message) map[string]string {
	arguments := map[string]string{}
	for name, argument := range m.Arguments {
		switch argument := argument.(type) {
		case *message.Message:
			arguments[name] = FormatMessage(argument)
		case message.Phrase:
			arguments[name] = translatePhrase(string(argument))
		case message.List:
			arguments[name] = strings.Join(argument, translatePhrase(", "))
		default:
			arguments[name] = argument.String()
		}
	}
	return arguments
}

// FormatPhrase translates an option's value, such as a direction.
func FormatPhrase(phrase string) string {
	if activeLanguage == English {
		return phrase
	}
	return translatePhrase(phrase)
}

// translatePhrase translates phrase, or else each of its two comma-separated parts. A phrase that
// is not in the catalog is returned unchanged.
func translatePhrase(phrase string) string {
	if translation, ok := getCatalog()[phraseKeyPrefix+phrase]; ok {
		return translation
	}
	if first, second, ok := strings.Cut(phrase, ","); ok {
		return translatePhrase(first) + "," + translatePhrase(second)
	}
	return phrase
}

// FormatDetails returns err's English text, code, path and cause, for bug reports.
func FormatDetails(err error) string {
	m := message.FromError(err)
	lines := []string{m.Error(), "[" + m.Kind.Code + "] " + m.Path, m.Detail}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// FormatMapName adds a prefix to a name without letters, such as "1".
func FormatMapName(name string) string {
	if strings.ContainsFunc(name, unicode.IsLetter) {
		return name
	}
	return lang.L("Map {{.Name}}", Args{"Name": name})
}

// FormatTileCount returns count with its unit.
func FormatTileCount(count int) string {
	if count == 1 {
		return lang.L("1 tile")
	}
	return lang.L("{{.Count}} tiles", Args{"Count": humanize.Comma(int64(count))})
}

// FormatPixelSize returns size as width × height with its unit.
func FormatPixelSize(size image.Point) string {
	return lang.L("{{.Width}} × {{.Height}} pixels", Args{
		"Width": humanize.Comma(int64(size.X)), "Height": humanize.Comma(int64(size.Y)),
	})
}

// FormatFileSize returns bytes in decimal units.
func FormatFileSize(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

// FormatDuration rounds duration up to seconds or, from 90 s, to minutes.
func FormatDuration(duration time.Duration) string {
	if duration >= 90*time.Second {
		return lang.L("{{.Count}} min", Args{"Count": math.Ceil(duration.Minutes())})
	}
	return lang.L("{{.Count}} s", Args{"Count": math.Ceil(duration.Seconds())})
}

// FormatBackend names the device that backend runs on, or returns "" if it is not selected yet.
func FormatBackend(backend engine.Backend) string {
	return map[engine.Backend]string{engine.CUDA: lang.L("on the graphics card"), engine.CPU: lang.L("on the processor")}[backend]
}

// JoinPhrases joins the non-empty phrases with middle dots.
func JoinPhrases(phrases ...string) string {
	return strings.Join(slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" }), "  ·  ")
}

// ToErrors converts messages to a slice of errors.
func ToErrors(messages []*message.Message) (errs []error) {
	for _, m := range messages {
		errs = append(errs, m)
	}
	return errs
}
