package bmp

import (
	"encoding/binary"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"diamondmerge/engine/internal/testutil/decodertest"
)

func TestRunLength4DecodesEveryCommand(t *testing.T) {
	var palette []byte
	for index := range byte(16) {
		palette = append(palette, 0, 0, index, 0)
	}
	header, _ := binary.Append(nil, binary.LittleEndian, headers{
		Signature: [2]byte{'B', 'M'}, PixelOffset: fileHeaderBytes + v5InfoBytes + 64, InfoBytes: v5InfoBytes,
		Width: 6, Height: 5, BitsPerPixel: 4, Compression: runLength4,
	})
	commands := []byte{
		3, 0x12, 0, 3, 0x34, 0x50, 0, 0, // a run, literal indexes, the end of the row
		1, 0x60, 0, 2, 2, 2, // a run, then a skip of 2 columns and 2 rows
		2, 0x78, 0, 1, // a run, the end of the image
	}
	path := filepath.Join(t.TempDir(), "image.bmp")
	if err := os.WriteFile(path, slices.Concat(header, palette, commands), 0o600); err != nil {
		t.Fatal(err)
	}
	_, actual, err := decodertest.DecodeFile(path, &Codec)
	if err != nil {
		t.Fatal(err)
	}
	for y, row := range [][6]uint8{{}, {3: 7, 8}, {}, {6}, {1, 2, 1, 3, 4, 5}} {
		for x, index := range row {
			if pixel := actual.NRGBAAt(x, y); pixel != (color.NRGBA{R: index, A: 255}) {
				t.Errorf("pixel %d,%d is %v, expected index %d", x, y, pixel, index)
			}
		}
	}
	decodertest.CheckDamagedCopies(t, path, &Codec)
}
