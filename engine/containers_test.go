package engine_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A delivery maps the names of files, with forward slashes, to their content.
type delivery map[string][]byte

// addMap adds 3×2 diamonds. template takes n and m, and its extension selects the format.
func (d delivery) addMap(t *testing.T, template string) delivery {
	for i := range 6 {
		d.addImage(t, fmt.Sprintf(template, i/2, i%2), drawSmallDiamond(i/2, i%2))
	}
	return d
}

func drawSmallDiamond(n, m int) *image.NRGBA {
	box := image.Rect(0, 0, 64, 32)
	return enginetest.DrawDiamond(box.Max, box, enginetest.GetTileColor(n, m))
}

func (d delivery) addImage(t *testing.T, name string, img image.Image) delivery {
	var data bytes.Buffer
	encode := png.Encode
	switch filepath.Ext(name) {
	case ".bmp":
		encode = bmp.Encode
	case ".tif":
		encode = func(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }
	}
	if err := encode(&data, img); err != nil {
		t.Fatal(err)
	}
	d[name] = data.Bytes()
	return d
}

func (d delivery) writeDirectory(t *testing.T) string {
	directory := t.TempDir()
	for name, data := range d {
		path := filepath.Join(directory, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

// writeZip stores the entries raw, so that editHeader may make their headers lie.
func (d delivery) writeZip(t *testing.T, editHeader func(*zip.FileHeader)) string {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	for name, data := range d {
		header, create := &zip.FileHeader{Name: name, Method: zip.Deflate}, writer.CreateHeader
		if editHeader != nil {
			header.CompressedSize64, create = uint64(len(data)), writer.CreateRaw
			editHeader(header)
		}
		entry, err := create(header)
		if err == nil {
			_, err = entry.Write(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(delivery{"delivery.zip": buffer.Bytes()}.writeDirectory(t), "delivery.zip")
}

func scanMaps(t *testing.T, scanner engine.Scanner, path string, expectedCount int) []*engine.Map {
	t.Helper()
	result, err := scanner.Scan(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Maps) != expectedCount {
		t.Fatalf("found %d maps, expected %d; ignored %v", len(result.Maps), expectedCount, result.Ignored)
	}
	return result.Maps
}

// mergeStored merges m with its layout file to the default path, which it returns.
func mergeStored(t *testing.T, m *engine.Map) string {
	t.Helper()
	adjustments, err := m.Remembered()
	if err != nil {
		t.Fatal(err)
	}
	arrangement, err := m.Arrange(t.Context(), adjustments)
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Merge(t.Context(), arrangement.Plan, engine.Options{Engine: engine.CPU, Overwrite: true})
	if err != nil {
		t.Fatal(err)
	}
	return result.Output
}

func mergeOnlyMap(t *testing.T, path string) *image.NRGBA {
	t.Helper()
	return enginetest.ReadPNG(t, mergeStored(t, scanMaps(t, engine.Scanner{}, path, 1)[0]))
}

func TestEveryDeliveryGivesTheSameImage(t *testing.T) {
	expected := mergeOnlyMap(t, delivery{}.addMap(t, "1_%d_%d.png").writeDirectory(t))
	for _, template := range []string{"%d-%d.png", "art/tiles/%d_%d.bmp", "%d/%d.tif"} {
		d := delivery{"notes.txt": nil}.addMap(t, template).addImage(t, "Screenshot_20270105_101500.png", image.NewGray(image.Rect(0, 0, 9, 9)))
		archivePath := d.writeZip(t, nil)
		for _, path := range []string{d.writeDirectory(t), archivePath, filepath.Dir(archivePath)} {
			for range 2 { // the second scan sees the first result
				if err := rastertest.CompareImages(mergeOnlyMap(t, path), expected, 0); err != nil {
					t.Errorf("%s in %s: %v", template, path, err)
				}
			}
		}
	}
}

func TestEntryNamesCannotRedirectWrites(t *testing.T) {
	for template, expectedName := range map[string]string{
		`tiles\1_%d_%d.png`:          "1",
		"../../../up_%d_%d.png":      "up",
		"/absolute/%d_%d.png":        "absolute",
		`C:\..\.. \%d_%d.png`:        "C_",
		"a:stream_%d_%d.png":         "a_stream",
		"caf\x82/for\x88t_%d_%d.png": "forêt",
		"%d_%d.png":                  "delivery",
	} {
		path := delivery{"__MACOSX/1_0_0.png": nil, "._1_0_0.png": nil}.addMap(t, template).writeZip(t, nil)
		m := scanMaps(t, engine.Scanner{}, path, 1)[0]
		if output := mergeStored(t, m); output != filepath.Join(filepath.Dir(path), expectedName+"_all.png") || filepath.Dir(m.GetLayoutPath()) != filepath.Dir(path) {
			t.Errorf("%s: the result is %s and the layout file %s", template, output, m.GetLayoutPath())
		}
	}
}

func TestLayoutFileOfAZip(t *testing.T) {
	path := delivery{"art/1.layout.json": []byte(`{"version": 1, "cells": {"0_0": "1_2_1.png"}}`)}.addMap(t, "art/1_%d_%d.png").writeZip(t, nil)
	m := scanMaps(t, engine.Scanner{}, path, 1)[0]
	delivered, err := m.Remembered()
	if err != nil || delivered.CellOverrides[layout.Cell{}] != m.Tiles[5].Path {
		t.Fatalf("the delivered layout is %+v: %v", delivered, err)
	}
	for _, stored := range []layout.Adjustments{delivered.AssignCell(layout.Cell{M: 1}, m.Tiles[4].Path), {}} {
		if err := m.SaveAdjustments(stored); err != nil {
			t.Fatal(err)
		}
		rescanned := scanMaps(t, engine.Scanner{}, path, 1)[0]
		if actual, err := rescanned.Remembered(); err != nil || fmt.Sprint(actual) != fmt.Sprint(stored) {
			t.Errorf("read %v, expected %v: %v", actual, stored, err)
		}
		mergeStored(t, rescanned)
	}
}

func TestMapsOfOneNameHaveDistinctResults(t *testing.T) {
	directory := delivery{"forest/1.layout.json": []byte(`{"version": 1, "cells": {"0_0": ""}}`)}.
		addMap(t, "forest/1_%d_%d.png").addMap(t, "desert/1_%d_%d.png").addMap(t, "north/Forest_%d_%d.png").writeDirectory(t)
	var names []string
	maps := scanMaps(t, engine.Scanner{}, directory, 3)
	for _, m := range maps {
		names = append(names, filepath.Base(mergeStored(t, m)))
	}
	if actual := strings.Join(names, ", "); actual != "desert_all.png, Forest_all.png, forest (2)_all.png" {
		t.Error(actual)
	}
	if adjustments, err := maps[2].Remembered(); err != nil || len(adjustments.CellOverrides) != 1 {
		t.Errorf("the layout file beside the tiles gives %v, %v", adjustments, err)
	}
}

func TestResultDirectoriesAreNotSearched(t *testing.T) {
	d := delivery{"1_parts/.diamondmerge-files.json": []byte("{}")}.addMap(t, "1_parts/1_row%d_column%d.png").addMap(t, "art/1_%d_%d.png")
	for _, path := range []string{d.writeDirectory(t), d.writeZip(t, nil)} {
		scanMaps(t, engine.Scanner{}, path, 1)
	}
}

func TestUnreadableContainersAreRefused(t *testing.T) {
	tiles := delivery{}.addMap(t, "1_%d_%d.png")
	deep := delivery{}.addMap(t, strings.Repeat("a/", 17)+"1_%d_%d.png")
	longNames := delivery{}
	for i := range 600 {
		longNames[fmt.Sprintf("%060000d", i)] = nil
	}
	other := delivery{"a.rar": nil, "a.7z": nil, "a.zip": []byte("PK\x03\x04")}.writeDirectory(t)
	for path, expected := range map[string]message.Kind{
		tiles.writeZip(t, func(h *zip.FileHeader) { h.Flags |= 1 }):                   message.ArchiveEncrypted,
		tiles.writeZip(t, func(h *zip.FileHeader) { h.Method = 9 }):                   message.ArchiveUnsupported,
		tiles.writeZip(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 28 }): message.ArchiveExpandsTooMuch,
		longNames.writeZip(t, nil):                                                    message.ArchiveDirectoryTooLarge,
		deep.writeZip(t, nil):                                                         message.NestedTooDeeply,
		deep.writeDirectory(t):                                                        message.NestedTooDeeply,
		filepath.Join(other, "a.rar"):                                                 message.ArchiveUnsupported,
		filepath.Join(other, "a.7z"):                                                  message.ArchiveUnsupported,
		filepath.Join(other, "a.zip"):                                                 message.ArchiveDamaged,
	} {
		if _, err := engine.Scan(t.Context(), path); !errors.Is(err, expected) {
			t.Errorf("%s: got %v, expected %v", path, err, expected)
		}
	}
}
