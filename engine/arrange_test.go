package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// parseAdjustments parses options given as "name=value ...".
func parseAdjustments(t enginetest.TB, options string) (a layout.Adjustments) {
	t.Helper()
	for option := range strings.FieldsSeq(options) {
		name, value, _ := strings.Cut(option, "=")
		if err := a.Layout.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return a
}

func arrangeMap(t *testing.T, m *engine.Map, a layout.Adjustments) *layout.Arrangement {
	t.Helper()
	arrangement, err := m.Arrange(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	for _, note := range arrangement.Notes {
		checkProblem(t, note, note.Kind)
	}
	return arrangement
}

// createMap returns map 1 with a 64×32 diamond in each of the cells, given as "n_m ...".
func createMap(t *testing.T, cells string) *engine.Map {
	var files []string
	for cell := range strings.FieldsSeq(cells) {
		files = append(files, "1_"+cell+".png")
	}
	return scanPaths(t, createTileDirectory(t, files...)).Maps[0]
}

// formatPlacement describes a plan as its frame, then "file@x,y" in draw order.
func formatPlacement(a *layout.Arrangement) string {
	words := []string{fmt.Sprintf("%dx%d", a.Plan.Diamond.Dx(), a.Plan.Diamond.Dy())}
	for _, tile := range a.Plan.Tiles {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(tile.File.Path), "1_"), ".png")
		words = append(words, fmt.Sprintf("%s@%d,%d", name, tile.Bounds.Min.X, tile.Bounds.Min.Y))
	}
	return strings.Join(words, " ")
}

func checkPlacement(t *testing.T, a *layout.Arrangement, expected string) {
	t.Helper()
	if actual := formatPlacement(a); actual != expected {
		t.Errorf("placed %s\n  expected %s", actual, expected)
	}
}

// findNoteText returns the note of a kind as text, or "".
func findNoteText(a *layout.Arrangement, kind message.Kind) string {
	if i := slices.IndexFunc(a.Notes, func(note *message.Message) bool { return errors.Is(note, kind) }); i >= 0 {
		return a.Notes[i].Error()
	}
	return ""
}

func TestNumbersMapToPositions(t *testing.T) {
	for _, c := range []struct{ name, cells, options, expected, missing string }{
		{"10 after 2", "0_2 0_10 0_9", "gaps=close", "128x64 0_2@0,0 0_9@32,16 0_10@64,32", "[]"},
		{"negative and padded", "-1_00 00_000 01_0", "", "128x64 01_0@64,0 00_000@32,16 -1_00@0,32", "[]"},
		{"steps of 64", "32704_0 32768_0 32768_128", "", "160x80 32768_0@32,0 32704_0@0,16 32768_128@96,32", "[32704_64 32704_128 32768_64]"},
		{"a missing row", "0_0 0_1 2_0 2_1", "", "160x80 2_0@64,0 2_1@96,16 0_0@0,32 0_1@32,48", "[1_0 1_1]"},
		{"a missing row closed", "0_0 0_1 2_0 2_1", "gaps=close", "128x64 2_0@32,0 0_0@0,16 2_1@64,16 0_1@32,32", "[]"},
		{"a given step", "0_0 0_2", "step=1", "128x64 0_0@0,0 0_2@64,32", "[0_1]"},
		{"as in Tiled", "0_0 0_1 1_0", "axes=down-right,down-left", "128x64 0_0@32,0 0_1@0,16 1_0@64,16", "[1_1]"},
		{"rectangles", "0_0 0_1 1_0", "axes=right,up", "128x64 0_1@0,0 0_0@0,32 1_0@64,32", "[1_1]"},
		{"a step for each axis", "0_0 128_0 256_0 0_64 0_128", "", "192x96 256_0@64,0 128_0@32,16 0_0@0,32 0_64@32,48 0_128@64,64", "[128_64 128_128 256_64 256_128]"},
		{"a small divisor", "0_0 0_2", "", "128x64 0_0@0,0 0_2@64,32", "[0_1]"},
		{"odd rows", "0_1 0_2 1_1 1_2", "stagger=odd-rows", "160x48 0_1@32,0 1_1@96,0 0_2@0,16 1_2@64,16", "[]"},
		{"even columns", "0_0 0_1 1_0 1_1", "stagger=even-columns", "96x80 1_0@32,0 0_0@0,16 1_1@32,32 0_1@0,48", "[]"},
		{"decimals", "0_0 0_1 0_2", "diamond=10.5x5.5 margin=1,2", "21x11 0_0@-1,-2 0_1@4,0 0_2@9,3", "[]"},
		{"a margin alone", "0_0", "margin=3,4", "64x32 0_0@-3,-4", "[]"},
		{
			"the script's order", "0_0 0_1 1_0 1_1", "diamond=6144x3072 margin=768,792 order=script",
			"12288x6144 1_1@5376,744 1_0@2304,-792 0_1@2304,2280 0_0@-768,744", "[]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := arrangeMap(t, createMap(t, c.cells), parseAdjustments(t, c.options))
			checkPlacement(t, a, c.expected)
			if actual := fmt.Sprint(a.Missing); actual != c.missing || a.MissingCount != len(a.Missing) {
				t.Errorf("%d missing: %s, expected %s", a.MissingCount, actual, c.missing)
			}
		})
	}
}

func TestEveryChoiceIsNoted(t *testing.T) {
	m := createMap(t, "0_0 0_8 8_0")
	a := arrangeMap(t, m, layout.Adjustments{})
	for kind, words := range map[message.Kind]string{
		message.InferredFittedLattice: "64x32 with margin 0,0", message.AssumedAxes: "up", message.InferredStep: "8",
		message.InferredDepthOrder: "Nearer", message.MissingCells: "8_8",
	} {
		if !strings.Contains(findNoteText(a, kind), words) {
			t.Errorf("no %v with %q in %v", kind, words, a.Notes)
		}
	}
	again := arrangeMap(t, m, layout.Adjustments{Layout: a.Layout})
	if checkPlacement(t, again, formatPlacement(a)); len(again.Notes) != 1 {
		t.Errorf("with every option given, the notes are %v", again.Notes)
	}
}

func TestLayoutRefusals(t *testing.T) {
	for _, c := range []struct {
		cells, options string
		kind           message.Kind
		word           string
	}{
		{"0_0 0_1", "stagger=odd-rows axes=up-right,down-right", message.StaggerNeedsOrthogonalAxes, "odd-rows"},
		{"0_0 0_2 0_3", "step=2", message.NumberNotOnStep, "1_0_3.png"},
		{"-99999_0 0_0 0_1 1_0", "", message.OutlierExceedsLimit, "1_-99999_0.png"},
		{"0_0 0_1 1000000000000000000_-1000000000000000000", "", message.OutlierExceedsLimit, "1_1000000000000000000_"},
		{"0_0 0_1 0_2", "diamond=500001x2", message.MapTooLarge, "1,000,002"},
		{"0_0 0_1", "diamond=666666x2 margin=32768,0", message.MapTooLarge, "1,032,767"},
	} {
		_, err := createMap(t, c.cells).Arrange(t.Context(), parseAdjustments(t, c.options))
		checkProblem(t, err, c.kind, c.word)
	}
	_, err := createMap(t, "0_0").Arrange(t.Context(), layout.Adjustments{Layout: layout.Options{Axes: layout.Axes{N: layout.Up}}})
	checkProblem(t, err, message.InvalidOptionValue, "axes")
}

func TestOutlierWithinTheLimitIsNoted(t *testing.T) {
	m := createMap(t, "0_0 0_64 64_0 9001_9001")
	a := arrangeMap(t, m, layout.Adjustments{})
	if !strings.Contains(findNoteText(a, message.OutlierTile), "1_9001_9001.png") || a.MissingCount != 9002*9002-4 || len(a.Missing) != 100_000 {
		t.Errorf("%d missing, %d listed, notes %v", a.MissingCount, len(a.Missing), a.Notes)
	}
	without := layout.Adjustments{}.ExcludeCell(layout.Cell{N: 9001, M: 9001})
	checkPlacement(t, arrangeMap(t, m, without), "128x64 64_0@32,0 0_0@0,16 0_64@32,32")
}

func TestDamagedTilesCanBeLeftAsGaps(t *testing.T) {
	dir := createTileDirectory(t, "1_0_0.png", "1_0_1.png", "1_0_2.png")
	whole, _ := os.ReadFile(filepath.Join(dir, "1_0_2.png"))
	whole[len(whole)-30]++ // in the pixels, so met only by the fit
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "1_0_0.png"), whole[:20], 0o600), os.WriteFile(filepath.Join(dir, "1_0_2.png"), whole, 0o600)); err != nil {
		t.Fatal(err)
	}
	m := scanPaths(t, dir).Maps[0]
	_, err := m.Arrange(t.Context(), layout.Adjustments{})
	checkProblem(t, err, message.Truncated, "1_0_0.png")
	_, err = m.Arrange(t.Context(), layout.Adjustments{}.ExcludeCell(layout.Cell{}))
	checkProblem(t, err, message.Corrupt, "1_0_2.png")

	skipping := layout.Adjustments{SkipDamaged: true}
	a := arrangeMap(t, m, skipping)
	checkPlacement(t, a, "128x64 0_1@32,16")
	if fmt.Sprint(a.Missing) != "[0_0 0_2]" || !strings.Contains(findNoteText(a, message.DamagedTileSkipped), "1_0_0.png") {
		t.Errorf("missing %v, notes %v", a.Missing, a.Notes)
	}
	_, err = m.Arrange(t.Context(), skipping.ExcludeCell(layout.Cell{M: 1}))
	checkProblem(t, err, message.NothingToMerge)
}
