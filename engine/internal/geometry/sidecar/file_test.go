package sidecar

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// loadVersion1 returns the file that every later version must still read, and its meaning in dir.
func loadVersion1(t testing.TB, dir string) ([]byte, layout.Adjustments) {
	text, err := os.ReadFile("testdata/version1.layout.json")
	if err != nil {
		t.Fatal(err)
	}
	return text, layout.Adjustments{
		Layout: layout.Options{
			Diamond: layout.Diamond{Width: 100.5, Height: 58}, Margin: &layout.Margin{X: 3, Y: -4},
			Axes: layout.Axes{N: layout.DownRight, M: layout.DownLeft}, Step: layout.Step{N: 64, M: 64}, Gaps: layout.GapsClose,
			Frame: plan.FrameFull, Order: layout.OrderScript, Anchor: layout.AnchorTop, Clip: new(false), Blend: plan.BlendSeamless,
		},
		CellOverrides: map[layout.Cell]string{
			{N: -64}: filepath.Join(dir, "森林_0_0.png"), {}: "", {N: 64}: filepath.Join(dir, "extra", "bridge.png"),
		},
	}
}

func writeAndRead(t *testing.T, dir string, text []byte) (layout.Adjustments, error) {
	path := filepath.Join(dir, "1.layout.json")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestReadsVersion1InAnyEncoding(t *testing.T) {
	dir := t.TempDir()
	text, expected := loadVersion1(t, dir)
	for _, saved := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			encoded, _ := saved.NewEncoder().Bytes(bytes.ReplaceAll(text, []byte("\n"), []byte(newline)))
			if actual, err := writeAndRead(t, dir, encoded); err != nil || !reflect.DeepEqual(actual, expected) {
				t.Errorf("%v with %q: %+v, %v", saved, newline, actual, err)
			}
		}
	}
}

func TestWritesVersion1AndRemovesItAgain(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "1.layout.json")
	expected, adjustments := loadVersion1(t, dir)
	if err := Write(path, adjustments); err != nil {
		t.Fatal(err)
	}
	if actual, _ := os.ReadFile(path); !bytes.Equal(actual, expected) {
		t.Errorf("wrote %s", actual)
	}
	for range 2 {
		if err := Write(path, layout.Adjustments{SkipDamaged: true}); err != nil {
			t.Fatal(err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 0 {
		t.Errorf("left %v", left)
	}
	if actual, err := Read(path); err != nil || !reflect.DeepEqual(actual, layout.Adjustments{}) {
		t.Errorf("no file reads as %+v, %v", actual, err)
	}
}

func TestExternalImageIsFoundAfterTheDirectoryMoves(t *testing.T) {
	dir, moved, imagePath := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "bridge.png")
	text, _ := formatFile(dir, layout.Adjustments{}.AssignCell(layout.Cell{}, imagePath))
	if actual, err := writeAndRead(t, moved, text); err != nil || actual.CellOverrides[layout.Cell{}] != imagePath {
		t.Errorf("%s reads as %v, %v", text, actual.CellOverrides, err)
	}
}

func TestErrorsNameTheLineAndValue(t *testing.T) {
	for text, expected := range map[string]string{
		"{\"version\": 1,\n\n\"order\": \"deep\"\n}":             "line 3: “deep” is not a value for order. Use script or depth.",
		"{\"version\": 1,\n\"step\": -2}":                        "line 2: “-2”",
		"{\"version\": 1,\n\"diamond\": [64, 32]}":               "line 2: “[64, 32]”",
		"{\"version\": 1,\n\"daimond\": \"64x32\"}":              "line 2: There is no layout option called “daimond”",
		"{\"version\": 1,\n\"cells\": {\n\"0,0\": \"a.png\"\n}}": "line 3: “0,0” is not a cell",
		"{\"version\": 1,\n\"cells\": {\n\"0_0\": 7\n}}":         "line 3: “0_0” is not a cell",
		"{\"version\": 1,\n\"cells\": 7}":                        "line 2: A list",
		"{\"version\": 1\n\"step\": 2}":                          "line 2: This is not valid JSON",
		"{\"version\": 1,\n\"cells\": {\"0_0\": \"\xe9.png\"}}":  "line 2: This is not UTF-8",
		"{\n\"version\": 0}":                                     "line 2: “0” is not a value for version",
		`{"step": 2}`:                                            `must state "version"`,
		`[]`:                                                     "line 1: A list",
		``:                                                       "line 1: This is not valid JSON",
	} {
		_, err := writeAndRead(t, t.TempDir(), []byte(text))
		if !errors.Is(err, message.LayoutFileInvalid) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: %v, expected %q", text, err, expected)
		}
	}
}

func TestDiamondWithoutMarginKeepsItsMeaning(t *testing.T) {
	dir := t.TempDir()
	if actual, err := writeAndRead(t, dir, []byte(`{"version": 1, "diamond": "64x32"}`)); err != nil || actual.Layout.Get("margin") != "0,0" {
		t.Errorf("a file of release 0.1 reads as %+v, %v, expected margin 0,0", actual.Layout, err)
	}
	expected := layout.Adjustments{Layout: layout.Options{
		Diamond: layout.Diamond{Width: 64, Height: 32}, Stagger: layout.StaggerEvenRows, Step: layout.Step{N: 128, M: 64}, Columns: 5, Key: layout.KeyNone,
	}}
	text, _ := formatFile(dir, expected)
	if actual, err := writeAndRead(t, dir, text); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s reads as %+v, %v", text, actual, err)
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	if _, err := writeAndRead(t, dir, []byte(`{"layers": [], "version": 2}`)); !errors.Is(err, message.LayoutFileNewer) {
		t.Errorf("version 2: %v", err)
	}
	if _, err := writeAndRead(t, dir, make([]byte, maxBytes+1)); !errors.Is(err, message.LayoutFileTooLarge) {
		t.Errorf("a huge file: %v", err)
	}
	if _, err := Read(dir); !errors.Is(err, message.LayoutFileUnreadable) {
		t.Errorf("a directory: %v", err)
	}
	_, adjustments := loadVersion1(t, dir)
	if err := Write(filepath.Join(dir, "gone", "1.layout.json"), adjustments); !errors.Is(err, message.LayoutNotSaved) {
		t.Errorf("writing into a missing directory: %v", err)
	}
}

func TestANewerFileIsNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	path, newer := filepath.Join(dir, "1.layout.json"), []byte(`{"version": 2}`)
	_, _ = writeAndRead(t, dir, newer)
	_, adjustments := loadVersion1(t, dir)
	for _, a := range []layout.Adjustments{adjustments, {}} {
		err := Write(path, a)
		if kept, _ := os.ReadFile(path); !errors.Is(err, message.LayoutFileNewer) || !bytes.Equal(kept, newer) {
			t.Errorf("the file holds %s after %v", kept, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	dir := f.TempDir()
	path := filepath.Join(dir, "1.layout.json")
	text, _ := loadVersion1(f, dir)
	f.Add(text)
	f.Add([]byte(`{"version":1,"cells":{"1_2":"/a/../b.png"},"clip":"T"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := parse(path, text)
		if err != nil {
			if !errors.Is(err, message.LayoutFileInvalid) && !errors.Is(err, message.LayoutFileNewer) {
				t.Fatal(err)
			}
			return
		}
		written, _ := formatFile(dir, first)
		if second, err := parse(path, written); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v reads back as %+v, %v", first, second, err)
		}
	})
}
