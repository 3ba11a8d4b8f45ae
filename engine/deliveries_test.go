package engine_test

import (
	"archive/zip"
	"encoding/binary"
	"hash/crc32"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
)

func TestUnmatchedNameFillsOnlyAFreeCellOfItsSize(t *testing.T) {
	for _, name := range []string{"map-1-1 (1).png", "map-1-1 - Copy.png", "map-1-1 .png"} {
		d := delivery{}.addMap(t, "map-%d-%d.png")
		d[name] = d["map-1-1.png"]
		for _, step := range []struct {
			edit                        func()
			tileCount, ignoredFileCount int
		}{
			{func() {}, 6, 1},
			{func() { delete(d, "map-1-1.png") }, 6, 0},
			{func() { d.addImage(t, name, image.NewNRGBA(image.Rect(0, 0, 128, 64))) }, 5, 1},
		} {
			step.edit()
			result, err := engine.Scan(t.Context(), d.writeDirectory(t))
			if err != nil || len(result.Maps[0].Tiles) != step.tileCount || len(result.Ignored) != step.ignoredFileCount {
				t.Errorf("%q: expected %d tiles and %d ignored files: %+v, %v", name, step.tileCount, step.ignoredFileCount, result, err)
			}
		}
	}
}

func TestZipFilesOfOneDownloadAreJoined(t *testing.T) {
	parts, download := [2]delivery{{}, {}}, delivery{}
	for name, data := range (delivery{}).addMap(t, "tiles/1_%d_%d.png") {
		part := parts[len(parts[0])/3]
		part[name] = data
	}
	addZip := func(name string, entries delivery) (err error) {
		download[name], err = os.ReadFile(entries.writeZip(t, nil))
		return err
	}
	for name, entries := range map[string]delivery{"new/tiles-001.zip": parts[0], "new/tiles-002.zip": parts[1]} {
		if err := addZip(name, entries); err != nil {
			t.Fatal(err)
		}
	}
	m := scanMaps(t, engine.Scanner{}, download.writeDirectory(t), 1)[0]
	if mergeStored(t, m); len(m.Tiles) != 6 {
		t.Errorf("the map has %d tiles, expected 6", len(m.Tiles))
	}

	download["new/tiles-002.zip"] = download["new/tiles-001.zip"] // another version, with the same cells
	scanMaps(t, engine.Scanner{}, download.writeDirectory(t), 2)

	result, _ := engine.Scan(t.Context(), download.writeZip(t, nil))
	checkProblem(t, result.Ignored[0], message.ArchiveNested, "delivery.zip")
}

func TestZipEntryTakesItsUnicodePath(t *testing.T) {
	d := delivery{}.addMap(t, "\xc9\xad_%d_%d.png") // GBK
	path := d.writeZip(t, func(header *zip.FileHeader) {
		name := "森" + header.Name[2:]
		field := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1}, crc32.ChecksumIEEE([]byte(header.Name)))
		header.Extra, header.Method, header.UncompressedSize64 = slices.Concat(field, []byte(name)), zip.Store, header.CompressedSize64
		header.CRC32 = crc32.ChecksumIEEE(d[header.Name])
	})
	if actual := filepath.Base(mergeStored(t, scanMaps(t, engine.Scanner{}, path, 1)[0])); actual != "森_all.png" {
		t.Errorf("the result is %q, expected 森_all.png", actual)
	}
}
