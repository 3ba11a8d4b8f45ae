package bounded

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sync/semaphore"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

var testSize = image.Pt(501, 300) // several spill blocks

// newStubDecoder returns a decoder of img, whose reader claims 4 bytes per pixel.
func newStubDecoder(t *testing.T, img *image.NRGBA, orientation Orientation) codec.Decoder {
	file, err := codec.StatFile("decoder_test.go")
	if err != nil {
		t.Fatal(err)
	}
	header := Header{Size: testSize, Orientation: orientation, ReaderBytes: int64(len(img.Pix))}
	header.OpenRows = func() (samples.RowReader, error) {
		remaining := img.Pix
		return func(dst []raster.Pixel) (raster.Span, error) {
			remaining = remaining[copy(raster.Bytes(dst), remaining):]
			return raster.Span{To: len(dst)}, nil
		}, nil
	}
	format := Format(func(*codec.File) (Header, error) { return header, nil })
	return format.NewDecoder(plan.TileRef{Path: file.Path, Bytes: file.Bytes, Modified: file.Modified, Size: orientation.transformSize(testSize)})
}

func TestOrientationDoesNotDependOnTheBandSize(t *testing.T) {
	defer func(original int) { maxBandPixels = original }(maxBandPixels)
	img := rastertest.GenerateImage(testSize, 1)
	for _, orientation := range Orientations {
		var results [2][]raster.Pixel
		for i, pixelCount := range []int{1 << 20, 40_000} {
			maxBandPixels = pixelCount
			decoder, size := newStubDecoder(t, img, orientation), orientation.transformSize(testSize)
			row := make([]raster.Pixel, size.X)
			for range size.Y {
				span, err := decoder.Read(row)
				if err != nil {
					t.Fatal(err)
				}
				results[i] = append(results[i], row[:span.Len()]...)
			}
		}
		if !slices.Equal(results[0], results[1]) {
			t.Errorf("%+v: one pass and four passes give different pixels", orientation)
		}
	}
}

func setBudgetAndDirectory(t *testing.T, residentBytes int64, directory string) {
	original := residentBudget
	t.Cleanup(func() { residentBudget = original })
	residentBudget = semaphore.NewWeighted(residentBytes)
	t.Setenv("TMPDIR", directory)
	t.Setenv("TMP", directory)
}

func TestImagesAboveTheBudgetAreSpilled(t *testing.T) {
	budget, directory := int64(4*testSize.X*testSize.Y), t.TempDir()
	setBudgetAndDirectory(t, budget, directory)
	var decoders []codec.Decoder
	var expected, actual []*image.NRGBA
	for seed := range uint64(4) {
		expected = append(expected, rastertest.GenerateImage(testSize, seed))
		actual = append(actual, image.NewNRGBA(image.Rectangle{Max: testSize}))
		decoders = append(decoders, newStubDecoder(t, expected[seed], Orientation{}))
	}
	// Image i starts at step 110 × i, so the last one reuses the budget and follows released blocks.
	row, maxSpilledCount := make([]raster.Pixel, testSize.X), 0
	for step := range 1000 {
		for i, decoder := range decoders {
			if y := step - 110*i; y >= 0 && y < testSize.Y {
				span, err := decoder.Read(row)
				if err != nil {
					t.Fatal(err)
				}
				copy(actual[i].Pix[actual[i].PixOffset(span.From, y):], raster.Bytes(row[:span.Len()]))
			}
		}
		maxSpilledCount = max(maxSpilledCount, spill.imageCount)
	}
	for i := range actual {
		if err := rastertest.CompareImages(actual[i], expected[i], 0); err != nil {
			t.Errorf("image %d: %v", i, err)
		}
	}
	if files, _ := os.ReadDir(directory); maxSpilledCount != 2 || spill.file != nil || len(files) > 0 || !residentBudget.TryAcquire(budget) {
		t.Errorf("%d images were spilled at once, expected 2; left open %v, left on disk %v", maxSpilledCount, spill.file, files)
	}
}

func TestStoppingEarlyReleasesTheBudget(t *testing.T) {
	for _, stop := range []func(codec.Decoder){codec.Decoder.Close, func(d codec.Decoder) { _ = d.Finish() }} {
		decoder := newStubDecoder(t, rastertest.GenerateImage(testSize, 1), Orientation{})
		if _, err := decoder.Read(make([]raster.Pixel, testSize.X)); err != nil {
			t.Fatal(err)
		}
		if stop(decoder); !residentBudget.TryAcquire(maxResidentBytes) {
			t.Fatal("the budget is still held")
		}
		residentBudget.Release(maxResidentBytes)
	}
}

func TestFailedSpillIsNotDamage(t *testing.T) {
	setBudgetAndDirectory(t, 0, filepath.Join(t.TempDir(), "missing"))
	_, err := newStubDecoder(t, rastertest.GenerateImage(testSize, 1), Orientation{}).Read(make([]raster.Pixel, testSize.X))
	if !errors.Is(err, message.NoTemporarySpace) || codec.IsDamaged(err) {
		t.Error(err)
	}
}
