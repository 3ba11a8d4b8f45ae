package engine_test

import (
	"context"
	"errors"
	"fmt"
	"image"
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

// createTileDirectory writes a 64×32 diamond under each name.
func createTileDirectory(t *testing.T, files ...string) string {
	directory := t.TempDir()
	for i, file := range files {
		enginetest.WritePNG(t, filepath.Join(directory, file), drawSmallDiamond(i, i))
	}
	return directory
}

func scanPaths(t *testing.T, paths ...string) *engine.ScanResult {
	t.Helper()
	result, err := engine.Scan(t.Context(), paths...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// describeScan formats a scan as "map:tiles ...".
func describeScan(result *engine.ScanResult) string {
	var maps []string
	for _, m := range result.Maps {
		maps = append(maps, fmt.Sprint(m.Name, ":", len(m.Tiles)))
	}
	return strings.Join(maps, " ")
}

func checkProblem(t *testing.T, err error, kind message.Kind, substrings ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("actual %v, expected %v", err, kind)
	}
	text := message.FromError(err).FormatForCommandLine()
	if slices.ContainsFunc(substrings, func(substring string) bool { return !strings.Contains(text, substring) }) || strings.Contains(text, "{{") {
		t.Errorf("%q should contain %q", text, substrings)
	}
}

func TestScanSeparatesMapsByName(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "地图 é")
	temporary := createTileDirectory(t, "10_0_0.png", "10_0_1.png", "1_0_0.PNG", "2_0_0.png", "a_1_0_0.png", "a_1_0.png", "old wood_-1_01.png", "森_0_0.png",
		"._1_0_1.png", "1_all.png", "1_all (2).png", "a_1_preview.png", "1_0_0 (1).png", "1_0_1.jpg")
	if err := errors.Join(os.Rename(temporary, directory), os.Mkdir(filepath.Join(directory, "1_5_5.png"), 0o700)); err != nil {
		t.Fatal(err)
	}
	result := scanPaths(t, directory)
	if actual, expected := describeScan(result), "1:2 2:1 10:2 a:1 a_1:1 old wood:1 森:1"; actual != expected {
		t.Errorf("found %s, expected %s", actual, expected)
	}
	if len(result.Ignored) != 2 {
		t.Fatalf("ignored %v", result.Ignored)
	}
	checkProblem(t, result.Ignored[0], message.IgnoredCopy, "1_0_0 (1).png")
	checkProblem(t, result.Ignored[1], message.IgnoredNotFile, "1_5_5.png")
}

func TestScanFollowsLinks(t *testing.T) {
	directory, otherDirectory := createTileDirectory(t, "1_0_0.png"), createTileDirectory(t, "art.png")
	for link, target := range map[string]string{"1_0_1.png": "art.png", "1_0_2.png": "missing.png", "1_0_3.png": "."} {
		if err := os.Symlink(filepath.Join(otherDirectory, target), filepath.Join(directory, link)); err != nil {
			t.Skip("cannot make links:", err)
		}
	}
	result := scanPaths(t, directory)
	if describeScan(result) != "1:3" || len(result.Ignored) != 1 || result.Maps[0].Tiles[1].Header.Size != image.Pt(64, 32) {
		t.Fatalf("found %s and ignored %v", describeScan(result), result.Ignored)
	}
	_, err := result.Maps[0].Arrange(t.Context(), layout.Adjustments{})
	checkProblem(t, err, message.FileNotFound, "1_0_2.png")
}

func TestSingleFilesJoinAMapButDirectoriesDoNot(t *testing.T) {
	first, second := createTileDirectory(t, "1_0_0.png", "1_0_1.png"), createTileDirectory(t, "1_0_2.png", "bridge.png")
	result := scanPaths(t, first, filepath.Join(second, "1_0_2.png"), filepath.Join(first, "1_0_0.png"), filepath.Join(second, "bridge.png"))
	if describeScan(result) != "1:3" || result.Maps[0].Directory != first || len(result.Ignored) != 1 {
		t.Errorf("found %s and ignored %v", describeScan(result), result.Ignored)
	}
	if actual := describeScan(scanPaths(t, first, second, first)); actual != "1:2 1:1" {
		t.Errorf("two directories hold %s", actual)
	}
}

func TestScanWithoutTiles(t *testing.T) {
	directory := createTileDirectory(t, "1_0_0.dds")
	result, err := engine.Scan(t.Context(), directory)
	checkProblem(t, err, message.NoTiles, directory)
	if len(result.Ignored) != 1 {
		t.Errorf("ignored %v", result.Ignored)
	}
	_, err = engine.Scan(t.Context(), filepath.Join(directory, "missing"))
	checkProblem(t, err, message.PathNotFound, "missing")

	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Scan(canceled, createTileDirectory(t, "1_0_0.png")); !errors.Is(err, context.Canceled) {
		t.Errorf("canceled: %v", err)
	}
}

func TestASingleImageIsAMapOnlyWithALattice(t *testing.T) {
	directory := createTileDirectory(t, "1_0_0.png")
	enginetest.WritePNG(t, filepath.Join(directory, "IMG_2024_01.png"), image.NewGray(image.Rect(0, 0, 40, 30)))
	result := scanPaths(t, directory)
	if describeScan(result) != "1:1" || len(result.Ignored) != 1 {
		t.Fatalf("found %s and ignored %v", describeScan(result), result.Ignored)
	}
	checkProblem(t, result.Ignored[0], message.IgnoredSingleImage, "IMG_2024_01.png")

	rectangular := layout.Options{Axes: layout.Axes{N: layout.Right, M: layout.Down}}
	result, err := engine.Scanner{Layout: rectangular}.Scan(t.Context(), directory)
	if err != nil || describeScan(result) != "1:1 IMG:1" {
		t.Fatal(describeScan(result), err)
	}
	if err := result.Maps[1].SaveAdjustments(layout.Adjustments{Layout: rectangular}); err != nil {
		t.Fatal(err)
	}
	if actual := describeScan(scanPaths(t, directory)); actual != "1:1 IMG:1" {
		t.Errorf("with a stored lattice, found %s", actual)
	}
}

func TestDefectsAreReportedPerMap(t *testing.T) {
	directory := createTileDirectory(t, "1_0_0.png", "1_00_0.png", "2_0_0.png", "2_0_1.png", "2_1_0.png", "2_1_32767.png", "3_0_0.png", "4_0_0.png")
	if err := os.WriteFile(filepath.Join(directory, "3_0_1.png"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	maps := scanPaths(t, directory).Maps
	arrangeMap := func(i int) error {
		_, err := maps[i].Arrange(t.Context(), layout.Adjustments{})
		return err
	}
	checkProblem(t, arrangeMap(0), message.DuplicateCell, "1_0_0.png", "1_00_0.png")
	checkProblem(t, arrangeMap(1), message.OutlierExceedsLimit, "2_1_32767.png", "1,048,640")
	checkProblem(t, arrangeMap(2), message.EmptyFile, "3_0_1.png")
	if err := arrangeMap(3); err != nil {
		t.Error(err)
	}
}
