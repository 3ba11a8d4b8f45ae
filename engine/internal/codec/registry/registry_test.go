package registry

import (
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/testutil/decodertest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
)

func decodeFile(path string) (*image.NRGBA, error) {
	ref, err := ReadTileHeader(path)
	if err != nil {
		return nil, err
	}
	_, img, err := decodertest.DecodeFile(path, FindByName(ref.Format))
	return img, err
}

// listTestImages returns the files that testdata/generate.py wrote, without their expected images.
func listTestImages(t *testing.T) []string {
	paths, _ := filepath.Glob("testdata/*.png")
	if len(paths) == 0 {
		t.Fatal("testdata is empty")
	}
	for i := range paths {
		paths[i] = strings.TrimSuffix(paths[i], ".png")
	}
	return paths
}

func readFile(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// writeFile writes data under a name that states the wrong format.
func writeFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "image.png")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// buildZip returns a zip file whose only entry is dir/image.png.
func buildZip(t *testing.T, data []byte, method uint16) []byte {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	entry, err := writer.CreateHeader(&zip.FileHeader{Name: "dir/image.png", Method: method})
	if err == nil {
		_, err = entry.Write(data)
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

// writeZip writes a file from buildZip, and returns the path of its entry.
func writeZip(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "images.zip")
	if err := os.Rename(writeFile(t, data), path); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(path, "dir", "image.png")
}

func TestDecodersMatchReferenceLibraries(t *testing.T) {
	for _, path := range listTestImages(t) {
		tolerance := 0
		if strings.HasSuffix(path, ".jpg") || strings.Contains(path, "lossy") {
			tolerance = 4 // rounding in the inverse DCT and in chroma upsampling
		}
		data := readFile(t, path)
		for container, location := range map[string]string{
			"disk":     writeFile(t, data),
			"stored":   writeZip(t, buildZip(t, data, zip.Store)),
			"deflated": writeZip(t, buildZip(t, data, zip.Deflate)),
		} {
			actual, err := decodeFile(location)
			if err == nil {
				err = rastertest.CompareImages(actual, enginetest.ReadPNG(t, path+".png"), tolerance)
			}
			if err != nil {
				t.Errorf("%s, %s: %v", path, container, err)
			}
		}
	}
}

func TestHeadersReportMetadata(t *testing.T) {
	var profiles [][]byte
	for name, expected := range map[string]struct {
		profileBytes  int
		pixelsPerInch [2]float64
		hasAlpha      bool
	}{
		"444.jpg":          {200, [2]float64{300, 150}, false},
		"lossy-alpha.webp": {200, [2]float64{}, true},
		"lossy.webp":       {},
		"rgb.bmp":          {0, [2]float64{300, 150}, false},
	} {
		ref, err := ReadTileHeader(filepath.Join("testdata", name))
		if err != nil || len(ref.Metadata.ICCProfile) != expected.profileBytes ||
			ref.Metadata.PixelsPerInch != expected.pixelsPerInch || ref.HasAlpha != expected.hasAlpha {
			t.Fatalf("%s: %+v, %v; expected %+v", name, ref, err, expected)
		}
		if expected.profileBytes > 0 {
			profiles = append(profiles, ref.Metadata.ICCProfile)
		}
	}
	if &profiles[0][0] != &profiles[1][0] {
		t.Error("equal profiles do not share memory")
	}
}

func TestDefectsAreReportedAsDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range listTestImages(t) {
		data := readFile(t, path)
		for _, length := range []int{20, len(data) / 2} {
			if _, err := decodeFile(writeFile(t, data[:length])); !errors.Is(err, message.Truncated) {
				t.Errorf("%s truncated to %d bytes: %v", path, length, err)
			}
		}
		for range 20 {
			corrupted, offset := slices.Clone(data), random.IntN(len(data))
			corrupted[offset] ^= 1 << random.IntN(8)
			if _, err := decodeFile(writeFile(t, corrupted)); err != nil && !codec.IsDamaged(err) {
				t.Errorf("%s with byte %d changed: %v", path, offset, err)
			}
		}
	}
}

// An interrupted download has its full length, and zeros after the bytes that arrived.
func TestZeroFilledEndIsReportedAsDamage(t *testing.T) {
	for name, zeroCount := range map[string]int{
		"422.jpg": 60, "420-progressive.jpg": 60, "lossy.webp": 80, "lossless.webp": 300, "lzw.tif": 60, "alpha.gif": 60,
	} {
		data := readFile(t, filepath.Join("testdata", name))
		clear(data[len(data)-zeroCount:])
		if _, err := decodeFile(writeFile(t, data)); !codec.IsDamaged(err) {
			t.Errorf("%s: got %v, expected a message about a damaged file", name, err)
		}
	}
}

func TestUnreadJPEGDataIsDamageUnlessItIsPadding(t *testing.T) {
	for _, c := range []struct {
		name, inserted string
		isDamaged      bool
	}{
		{"422.jpg", strings.Repeat("\x00", 40_000), false},
		{"422.jpg", "abc", false},
		{"422.jpg", strings.Repeat("abc", 20), true},
		{"420-progressive.jpg", "abc", true},
	} {
		data := readFile(t, filepath.Join("testdata", c.name))
		_, err := decodeFile(writeFile(t, slices.Insert(data, len(data)-2, []byte(c.inserted)...)))
		if errors.Is(err, message.Corrupt) != c.isDamaged || !c.isDamaged && err != nil {
			t.Errorf("%s with %d bytes before its end marker: %v", c.name, len(c.inserted), err)
		}
	}
}

func TestImageAboveTheMemoryLimitIsRefusedByItsHeader(t *testing.T) {
	path := writeFile(t, readFile(t, "testdata/420-progressive.jpg"))
	if err := os.Truncate(path, 200<<20); err != nil { // a progressive file is held in memory
		t.Fatal(err)
	}
	if _, err := ReadTileHeader(path); !errors.Is(err, message.TooLargeToDecode) {
		t.Error(err)
	}
}

func TestZipChecksumIsVerified(t *testing.T) {
	data := buildZip(t, readFile(t, "testdata/rgb.bmp"), zip.Store)
	data[500]++
	if _, err := decodeFile(writeZip(t, data)); !errors.Is(err, message.Corrupt) {
		t.Errorf("got %v, expected Corrupt", err)
	}
}

func TestDeflatedEntrySupportsRandomAccess(t *testing.T) {
	data := rastertest.GenerateImage(image.Pt(300, 200), 1).Pix
	file, err := codec.StatFile(writeZip(t, buildZip(t, data, zip.Deflate)))
	if err != nil {
		t.Fatal(err)
	}
	random, offset := rand.New(rand.NewPCG(3, 4)), 0
	for range 500 {
		if offset = max(offset-random.IntN(100), 0); random.IntN(4) == 0 {
			offset = random.IntN(len(data))
		}
		actual := make([]byte, min(random.IntN(1<<random.IntN(16)), len(data)-offset))
		if err := file.ReadAt(actual, int64(offset)); err != nil || !bytes.Equal(actual, data[offset:][:len(actual)]) {
			t.Fatalf("%d bytes at offset %d differ: %v", len(actual), offset, err)
		}
		offset += len(actual)
		file.Suspend()
	}
}

func TestReadGray(t *testing.T) {
	wide := image.NewGray16(image.Rect(0, 0, 2, 1))
	wide.SetGray16(1, 0, color.Gray16{Y: 1234})
	var wideTIFF bytes.Buffer
	if err := tiff.Encode(&wideTIFF, wide, nil); err != nil {
		t.Fatal(err)
	}
	for path, expected := range map[string]uint16{
		writeFile(t, wideTIFF.Bytes()): 1234,
		"testdata/rgb.bmp":             color.Gray16Model.Convert(enginetest.ReadPNG(t, "testdata/rgb.bmp.png").At(1, 0)).(color.Gray16).Y,
	} {
		ref, err := ReadImageHeader(path)
		if err != nil {
			t.Fatal(err)
		}
		decoder, row := NewDecoder(ref), make([]uint16, ref.Size.X)
		if err := decoder.ReadGray(row); err != nil || row[1] != expected {
			t.Errorf("%s: lightness %d, expected %d: %v", ref.Format, row[1], expected, err)
		}
		decoder.Close()
	}
}
