package replay

import (
	"errors"
	"image"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
)

// readRows returns the span and the pixels of each of the first rowCount rows, and closes decoder.
func readRows(decoder codec.Decoder, width, rowCount int) (values []raster.Pixel, err error) {
	defer decoder.Close()
	row := make([]raster.Pixel, width)
	for range rowCount {
		span, err := decoder.Read(row)
		if err != nil {
			return nil, err
		}
		values = append(append(values, raster.Pixel(span.From), raster.Pixel(span.To)), row[:span.Len()]...)
	}
	return values, nil
}

func TestRecordingLifeCycle(t *testing.T) {
	const side = 2048
	path, img := filepath.Join(t.TempDir(), "tile.png"), image.NewNRGBA(image.Rect(0, 0, side, side))
	draw.Draw(img, image.Rect(700, 100, 1500, 800), rastertest.GenerateImage(image.Pt(800, 700), 1), image.Point{}, draw.Src)
	enginetest.WritePNG(t, path, img)
	ref, err := registry.ReadTileHeader(path)
	if err != nil {
		t.Fatal(err)
	}

	synctest.Test(t, func(t *testing.T) {
		record := func(rowCount int) []raster.Pixel {
			values, err := readRows(NewRecordingDecoder(ref, true), side, rowCount)
			if err != nil {
				t.Fatal(err)
			}
			return values
		}
		checkCache := func(state string, isEmpty bool) {
			if (len(cache.recordings) == 0) != isEmpty || (cache.pixelCount == 0) != isEmpty {
				t.Errorf("%s: %d recordings and %d pixels", state, len(cache.recordings), cache.pixelCount)
			}
		}

		record(side / 2)
		checkCache("closed early", true)

		cache.reserve(maxTotalPixels - minChunkPixels)
		expected := record(side)
		cache.reserve(minChunkPixels - maxTotalPixels)
		checkCache("over the budget", true)

		record(side)
		checkCache("recorded", false)
		if actual, err := readRows(NewDecoder(ref), side, side); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("the replay differs from the file (%v)", err)
		}
		checkCache("replayed", true)

		record(side)
		time.Sleep(expiry)
		synctest.Wait()
		checkCache("expired", true)

		record(side)
		if err := os.Truncate(path, 100); err != nil {
			t.Fatal(err)
		}
		if _, err := readRows(NewDecoder(ref), side, side); !errors.Is(err, message.FileChanged) {
			t.Errorf("after the file changed: %v", err)
		}
	})
}
