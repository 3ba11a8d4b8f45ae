// Package help owns the offline copy of the documentation, which it renders to HTML files.
package help

import (
	"bytes"
	"errors"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"

	"diamondmerge/docs"
)

var pageTemplate = template.Must(template.New("").Parse(`<!doctype html>
<meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>Diamond Merge</title>
<style>
body { font: 16px/1.55 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }
img { max-width: 100% } table { border-collapse: collapse } pre { overflow-x: auto }
th, td { border-bottom: 1px solid #8884; padding: .3em 1.2em .3em 0; text-align: left; vertical-align: top }
</style>
{{.}}`))

var markdownLink = regexp.MustCompile(`(href="[\w.-]+)\.md\b`)

// WriteGuide renders the documentation into directory, and returns the path of the guide in language, or
// of the English guide if there is no such translation.
func WriteGuide(directory, language string) (path string, err error) {
	path = filepath.Join(directory, "guide.html")
	err = fs.WalkDir(docs.Files, ".", func(name string, entry fs.DirEntry, _ error) error {
		target := filepath.Join(directory, name)
		if entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		content, err := docs.Files.ReadFile(name)
		if stem, isPage := strings.CutSuffix(target, ".md"); isPage && err == nil {
			target = stem + ".html"
			content, err = renderPage(content)
		}
		if name == "guide."+language+".md" {
			path = target
		}
		return errors.Join(err, os.WriteFile(target, content, 0o600))
	})
	return path, err
}

func renderPage(source []byte) ([]byte, error) {
	var body, page bytes.Buffer
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.CJK), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	if err := markdown.Convert(source, &body); err != nil {
		return nil, err
	}
	err := pageTemplate.Execute(&page, template.HTML(markdownLink.ReplaceAllString(body.String(), "$1.html")))
	return page.Bytes(), err
}
