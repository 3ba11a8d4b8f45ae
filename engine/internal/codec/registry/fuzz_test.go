package registry

import (
	"os"
	"path/filepath"
	"testing"

	"diamondmerge/engine/internal/codec"
)

func FuzzJPEG(f *testing.F)         { fuzzDecoder(f, "*.jpg") }
func FuzzLossyWebP(f *testing.F)    { fuzzDecoder(f, "lossy*.webp") }
func FuzzLosslessWebP(f *testing.F) { fuzzDecoder(f, "lossless*.webp") }
func FuzzTIFF(f *testing.F)         { fuzzDecoder(f, "*.tif") }
func FuzzBMP(f *testing.F)          { fuzzDecoder(f, "*.bmp") }
func FuzzTGA(f *testing.F)          { fuzzDecoder(f, "*.tga") }
func FuzzGIF(f *testing.F)          { fuzzDecoder(f, "*.gif") }

// fuzzDecoder mutates the files in testdata that match seedPattern. Each result must
// decode, or fail with a message about a damaged file.
func fuzzDecoder(f *testing.F, seedPattern string) {
	const maxSide = 512 // keeps an iteration short
	seedPaths, _ := filepath.Glob(filepath.Join("testdata", seedPattern))
	if len(seedPaths) == 0 {
		f.Fatalf("no file in testdata matches %s", seedPattern)
	}
	for _, seedPath := range seedPaths {
		f.Add(readFile(f, seedPath))
	}
	path := filepath.Join(f.TempDir(), "image")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		ref, err := codec.ReadHeader(path, maxSide, Formats...)
		if err == nil {
			err = codec.VerifyRows(t.Context(), NewDecoder(ref), ref.Size)
		}
		if err != nil && !codec.IsDamaged(err) {
			t.Errorf("got %v, expected a message about a damaged file", err)
		}
	})
}
