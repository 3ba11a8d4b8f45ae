package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// fyneStrings are looked up by Fyne's own context menus.
var fyneStrings = []string{"Copy", "Cut", "Paste", "Quit", "Redo", "Select all", "Undo"}

// collectEnglish returns the English text of every catalog key that the source code uses.
func collectEnglish(t *testing.T) map[string]string {
	english, files := map[string]string{}, token.NewFileSet()
	for _, text := range fyneStrings {
		english[text] = text
	}
	sources, constants := parseSources(t, files), map[string]ast.Expr{}
	for _, source := range sources {
		for node := range ast.Preorder(source) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				constants[spec.Names[0].Name] = spec.Values[0]
			}
		}
	}
	var evaluate func(ast.Expr) string
	evaluate = func(expression ast.Expr) string {
		switch node := expression.(type) {
		case *ast.BasicLit:
			text, _ := strconv.Unquote(node.Value)
			return text
		case *ast.BinaryExpr:
			return evaluate(node.X) + evaluate(node.Y)
		case *ast.Ident:
			if value := constants[node.Name]; value != nil {
				return evaluate(value)
			}
		}
		t.Errorf("%v: translated text must be a string constant", files.Position(expression.Pos()))
		return ""
	}
	visit := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if types.ExprString(node.Fun) == "lang.L" {
				english[evaluate(node.Args[0])] = evaluate(node.Args[0])
			}
		case *ast.CompositeLit:
			if node.Type == nil || strings.TrimPrefix(types.ExprString(node.Type), "message.") != "Kind" {
				break
			}
			fields := map[string]string{}
			for _, element := range node.Elts {
				if field, ok := element.(*ast.KeyValueExpr); ok && slices.Contains([]string{"Code", "Summary", "Advice"}, types.ExprString(field.Key)) {
					fields[types.ExprString(field.Key)] = evaluate(field.Value)
				}
			}
			what, advice := getMessageKeys(fields["Code"])
			english[what], english[advice] = fields["Summary"], fields["Advice"]
		}
		return true
	}
	for _, source := range sources {
		ast.Inspect(source, visit)
	}
	maps.DeleteFunc(english, func(_, text string) bool { return text == "" })
	return english
}

func parseSources(t *testing.T, files *token.FileSet) (sources []*ast.File) {
	for _, root := range []string{"..", "../../app/diamondmerge-gui", "../../engine/message"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			// command.go holds the messages of the command line, which is not translated.
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.ToSlash(path) == "../../engine/message/command.go" {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			sources = append(sources, file)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return sources
}

var placeholder = regexp.MustCompile(`\{\{.*?\}\}`)

func listPlaceholders(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))))
}

func TestCatalogMatchesSource(t *testing.T) {
	english, catalog := collectEnglish(t), getCatalog()
	for _, key := range slices.Sorted(maps.Keys(english)) {
		if catalog[key] == "" {
			t.Errorf("missing entry %q: %q", key, english[key])
		} else if actual, expected := listPlaceholders(catalog[key]), listPlaceholders(english[key]); !slices.Equal(actual, expected) {
			t.Errorf("entry %q has placeholders %v, expected those of %q", key, actual, english[key])
		}
	}
	for key := range catalog {
		if english[key] == "" && !strings.HasPrefix(key, phraseKeyPrefix) {
			t.Errorf("unused entry %q", key)
		}
	}
}
