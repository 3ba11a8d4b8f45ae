package session

import (
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
)

// encodeZippedPNG writes a zip file that contains img as the tile b_0_0.png, without compression.
func encodeZippedPNG(w io.Writer, img image.Image) error {
	archive := zip.NewWriter(w)
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: "b_0_0.png", Method: zip.Store})
	return errors.Join(err, encodeStoredPNG(entry, img), archive.Close())
}

func encodeStoredPNG(w io.Writer, img image.Image) error {
	return (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(w, img)
}

func TestRescanFindsTileOfSameSizeAndModificationTime(t *testing.T) {
	editedPixel := image.Pt(60, 25) // outside the fingerprint's samples
	for name, encode := range map[string]func(io.Writer, image.Image) error{"b_0_0.png": encodeStoredPNG, "b_0_0.bmp": bmp.Encode, "b.zip": encodeZippedPNG} {
		t.Run(name, func(t *testing.T) {
			f, directory := newFixture(t), t.TempDir()
			path, bounds := filepath.Join(directory, name), image.Rect(0, 0, 128, 64)
			writeTile := func(pixel color.NRGBA) {
				img := enginetest.DrawDiamond(bounds.Max, bounds, color.NRGBA{G: 255, A: 255})
				img.SetNRGBA(editedPixel.X, editedPixel.Y, pixel)
				var content bytes.Buffer
				if err := errors.Join(encode(&content, img), os.WriteFile(path, content.Bytes(), 0o600), os.Chtimes(path, time.Time{}, time.Unix(1e9, 0))); err != nil {
					t.Fatal(err)
				}
			}
			writeTile(color.NRGBA{R: 255, A: 255})
			f.openAndWait(path)
			f.waitUntil("the final arrangement", f.Current.IsReady)
			f.StartMerge(MergeRequest{Maps: f.Maps})
			f.waitForStatuses(engine.ResultCurrent)

			expected, displayed := color.NRGBA{B: 255, A: 255}, f.Current.Arrangement.Plan
			writeTile(expected)
			f.Rescan()
			f.waitUntil("a new plan", func() bool { return f.Current.Arrangement.Plan != displayed })
			f.waitForStatuses(engine.ResultOutdated)
			f.StartMerge(MergeRequest{Maps: f.Maps, OnConflict: ReplaceUnedited})
			if actual := enginetest.ReadPNG(t, f.waitForJob().Results[0].Output).NRGBAAt(editedPixel.X, editedPixel.Y); actual != expected {
				t.Errorf("the result has %v, expected %v", actual, expected)
			}
		})
	}
}
