package message

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	kindPattern        = regexp.MustCompile(`Summary: +("(?:[^"\\]|\\.)*")(,\s+Advice:)?`)
	placeholderPattern = regexp.MustCompile(`\{\{\.\w+\}\}`)
	quotePattern       = regexp.MustCompile(`“([^”]+)”`)
)

// exemptFiles are the files whose messages concern one option or
// command, and are documented with it.
var exemptFiles = []string{"command.go", "export.go", "cut.go", "fuse.go", "photoshop.go"}

func TestTroubleshootingMatchesMessages(t *testing.T) {
	page, err := os.ReadFile("../../docs/troubleshooting.md")
	if err != nil {
		t.Fatal(err)
	}
	unmatchedQuotes := map[string]bool{}
	var phrases []*regexp.Regexp
	for _, quote := range quotePattern.FindAllStringSubmatch(string(page), -1) {
		pattern := strings.NewReplacer(" …", ".*", "…", ".*").Replace(regexp.QuoteMeta(quote[1]))
		phrases, unmatchedQuotes[pattern] = append(phrases, regexp.MustCompile(pattern)), true
	}

	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range kindPattern.FindAllStringSubmatch(string(source), -1) {
			what, _ := strconv.Unquote(kind[1])
			documented := kind[2] == "" || slices.Contains(exemptFiles, file)
			for _, phrase := range phrases {
				if phrase.MatchString(placeholderPattern.ReplaceAllString(what, "X")) {
					documented = true
					delete(unmatchedQuotes, phrase.String())
				}
			}
			if !documented {
				t.Errorf("troubleshooting.md lacks %q", what)
			}
		}
	}
	for pattern := range unmatchedQuotes {
		t.Errorf("troubleshooting.md quotes %q, which no message says", pattern)
	}
}
