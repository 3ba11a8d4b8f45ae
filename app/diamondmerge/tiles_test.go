package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine/enginetest"
)

func editFile(t *testing.T, path string, edit func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	requireNoError(t, os.WriteFile(path, edit(data), 0o600))
}

func TestDamagedTile(t *testing.T) {
	for substring, damage := range map[string]func([]byte) []byte{
		"is cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"is an empty":  func([]byte) []byte { return nil },
		"is really in": func([]byte) []byte { return []byte("DDS |" + strings.Repeat("x", 99)) },
		"is damaged": func(data []byte) []byte {
			data[len(data)-30] ^= 0x55
			return data
		},
		"says that it is 2000000000": func(data []byte) []byte {
			binary.BigEndian.PutUint32(data[16:], 2e9)
			binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
			return data
		},
	} {
		t.Run(substring, func(t *testing.T) {
			directory := writeSmallMaps(t, "1")
			editFile(t, filepath.Join(directory, "1_1_1.png"), damage)
			expectUnchanged := snapshotTree(t, directory)
			newProcess(t, "merge", directory).expectExit(1, "1_1_1.png "+substring, "--skip-damaged")
			expectUnchanged()

			// Given the diamond, nothing reads the pixels before the merge does.
			newProcess(t, "preview", directory, "--skip-damaged", "--diamond=64x32", "--json").expectExit(0).
				expectRecords(record{"tiles": "5", "missing": "[[1,1]]", "frame": `"diamond"`})
			merge := newProcess(t, "merge", directory, "--skip-damaged", "--json").expectExit(0)
			if notes := merge.parseRecords()[0]["notes"]; !strings.Contains(notes, "1_1_1.png was left out") {
				t.Errorf("the notes are %s", notes)
			}
			img := enginetest.ReadPNG(t, filepath.Join(directory, "1_all.png"))
			if gap, kept := img.NRGBAAt(96, 32), img.NRGBAAt(32, 32); gap.A != 0 || kept != enginetest.GetTileColor(0, 0) {
				t.Errorf("the damaged cell is %v and an intact one %v", gap, kept)
			}
		})
	}
}

func TestScanSkipsADamagedTileOnTheFrame(t *testing.T) {
	directory := writeSmallMaps(t, "1")
	editFile(t, filepath.Join(directory, "1_0_0.png"), func(data []byte) []byte { return data[:len(data)-20] })
	scan := []string{"scan", directory, "--diamond=64x32", "--margin=1,0", "--json"}
	newProcess(t, scan...).expectExit(1, "1_0_0.png is cut short")
	newProcess(t, append(scan, "--skip-damaged")...).expectExit(0).expectRecords(record{"tiles": "5", "missing": "[[0,0]]"})
}

func TestOneMapsFailureDoesNotStopTheOthers(t *testing.T) {
	directory := writeSmallMaps(t, "a", "b", "c", "d")
	requireNoError(t, os.Link(filepath.Join(directory, "a_0_0.png"), filepath.Join(directory, "a_00_0.png")))
	requireNoError(t, os.Link(filepath.Join(directory, "c_0_0.png"), filepath.Join(directory, "c_0_99999.png")))
	merge := newProcess(t, "merge", directory, "--json").expectExit(1, "a_0_0.png", "a_00_0.png", "c_0_99999.png")
	merge.expectRecords(record{"map": `"a"`, "output": "", "notes": "[]"}, record{"error": ""}, record{"output": ""}, record{"error": ""})
	if failure := merge.parseRecords()[2]["error"]; !strings.Contains(failure, "c_0_99999.png") {
		t.Errorf("the error is %s", failure)
	}
	expectSize(t, filepath.Join(directory, "d_all.png"), 160, 80)

	newProcess(t, "scan", directory, "--map", "x", "--map", "b", "--json").expectExit(1, "no map called “x”", "a, b, c, d").
		expectRecords(record{"map": `"x"`}, record{"map": `"b"`, "error": ""})
}

func TestDirectoryWithoutTiles(t *testing.T) {
	directory := t.TempDir()
	newProcess(t, "merge", directory, "--json").expectExit(1, "no tiles", directory).expectRecords()
	newProcess(t, "merge", filepath.Join(directory, "absent"), "--json").expectExit(1, "absent does not exist").expectRecords()
	requireNoError(t, os.WriteFile(filepath.Join(directory, "1_0_0.jpg"), nil, 0o600))
	newProcess(t, "merge", directory).expectExit(1, "1_0_0.jpg was ignored", "no tiles")
}

func TestOutNeverNamesATile(t *testing.T) {
	directory := writeSmallMaps(t, "a", "b")
	expectUnchanged := snapshotTree(t, directory)
	for name, substring := range map[string]string{"a_0_0.png": "would destroy", "b_0_0.png": "tile's name", "A_9_9.PNG": "tile's name"} {
		newProcess(t, "merge", directory, "--map", "a", "--overwrite", "--out", filepath.Join(directory, name)).expectExit(1, name, substring)
	}
	newProcess(t, "merge", directory, "--map", "a", "--out", filepath.Join(directory, "absent", "a.png")).expectExit(1, "absent does not exist")
	tile := filepath.Join(directory, "a_0_0.png")
	newProcess(t, "merge", directory, "--out", tile+"/").expectExit(1, "a_0_0.png is a file")
	newProcess(t, "merge", tile).expectExit(1, "a_0_0.png is a file")
	expectUnchanged()
}

func TestNamesInAnyScript(t *testing.T) {
	const name = "森林 été_2, <b>"
	directory := filepath.Join(t.TempDir(), "地图 dossier-é")
	requireNoError(t, os.Mkdir(directory, 0o700))
	enginetest.WriteMap(t, directory, name, 2, 3)
	newProcess(t, "merge", directory, "--map", name, "--json").expectExit(0).expectRecords(record{"map": `"` + name + `"`})
	expectSize(t, filepath.Join(directory, name+"_all.png"), 160, 80)
}

func TestUnicodeNormalizationOfNames(t *testing.T) {
	const composed, decomposed = "\u00e9", "e\u0301"
	directory := writeSmallMaps(t, composed)
	requireNoError(t, os.Rename(filepath.Join(directory, composed+"_0_0.png"), filepath.Join(directory, decomposed+"_0_0.png")))
	newProcess(t, "merge", directory, "--map", decomposed, "--map", composed, "--json").expectExit(0).expectRecords(record{"tiles": "6"})

	layout := `{"version": 1, "cells": {"2_0": "` + composed + `_0_0.png", "2_1": "` + decomposed + `_1_1.png"}}`
	requireNoError(t, os.WriteFile(filepath.Join(directory, decomposed+".layout.json"), []byte(layout), 0o600))
	newProcess(t, "scan", directory, "--json").expectExit(0).expectRecords(record{"tiles": "8"})

	requireNoError(t, os.Rename(filepath.Join(directory, composed+"_0_1.png"), filepath.Join(directory, "\u00c9_0_1.png")))
	if stderrText := newProcess(t, "scan", directory).expectExit(0).stdout.String(); strings.Count(stderrText, "differ in capitals") != 2 {
		t.Errorf("the summary is\n%s", stderrText)
	}
}

func TestManySmallMapsKeepTheirOrder(t *testing.T) {
	directory := t.TempDir()
	var expected []record
	for i := range 50 {
		enginetest.WriteMap(t, directory, fmt.Sprint(i), 1+i%5, 2)
		expected = append(expected, record{"map": fmt.Sprintf(`"%d"`, i), "width": fmt.Sprint(32 * (3 + i%5))})
	}
	newProcess(t, "merge", directory, "--json", "--threads", "8").expectExit(0).expectRecords(expected...)
	if files := len(hashTree(t, directory)) - 1; files != 300+50+1 {
		t.Errorf("%d files, expected the tiles, 50 results and their index", files)
	}
}

func TestPngSuiteAsOneMap(t *testing.T) {
	suite := os.Getenv("PNGSUITE")
	if suite == "" {
		t.Skip("PNGSUITE does not name a directory with PngSuite")
	}
	files, _ := filepath.Glob(filepath.Join(suite, "*.png"))
	if len(files) == 0 {
		t.Fatalf("%s has no images", suite)
	}
	const side, columnCount = 40, 13
	directory := t.TempDir()
	tiles := make([]image.Image, len(files))
	for i, file := range files {
		data, err := os.ReadFile(file)
		requireNoError(t, err)
		data = removeColorChunks(data)
		requireNoError(t, os.WriteFile(filepath.Join(directory, fmt.Sprintf("suite_%d_%d.png", i%columnCount, i/columnCount)), data, 0o600))
		tiles[i], err = png.Decode(bytes.NewReader(data))
		requireNoError(t, err)
	}
	newProcess(t, "merge", directory, "--axes", "right,down", "--diamond", "40x40", "--anchor", "top").expectExit(0)

	merged := enginetest.ReadPNG(t, filepath.Join(directory, "suite_all.png"))
	for i, tile := range tiles {
		for at := range side * side {
			x, y := at%side, at/side
			var expected color.NRGBA
			if image.Pt(x, y).In(tile.Bounds()) {
				expected = convertTo8Bits(tile.At(x, y))
			}
			if actual := merged.NRGBAAt(i%columnCount*side+x, i/columnCount*side+y); actual != expected {
				t.Errorf("%s at %d,%d is %v, expected %v", files[i], x, y, actual, expected)
				break
			}
		}
	}
}

// removeColorChunks returns a PNG without the chunks that cause a color conversion.
func removeColorChunks(data []byte) []byte {
	const signatureBytes, chunkOverheadBytes = 8, 12
	result := slices.Clone(data[:signatureBytes])
	for rest := data[signatureBytes:]; len(rest) > 0; {
		chunk := rest[:binary.BigEndian.Uint32(rest)+chunkOverheadBytes]
		if !slices.Contains([]string{"gAMA", "cHRM", "iCCP", "sRGB", "cICP"}, string(chunk[4:8])) {
			result = append(result, chunk...)
		}
		rest = rest[len(chunk):]
	}
	return result
}

// convertTo8Bits rounds a straight-alpha or opaque color.
func convertTo8Bits(c color.Color) color.NRGBA {
	narrow, ok := c.(color.NRGBA)
	if !ok {
		wide := color.NRGBA64Model.Convert(c).(color.NRGBA64)
		round := func(v uint16) uint8 { return uint8((int(v) + 128) / 257) }
		narrow = color.NRGBA{round(wide.R), round(wide.G), round(wide.B), round(wide.A)}
	}
	if narrow.A == 0 {
		return color.NRGBA{}
	}
	return narrow
}
