package tiff

import (
	"errors"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/testutil/decodertest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
)

// convertWithTools writes source as a TIFF with ImageMagick, then recodes it with tiffcp.
func convertWithTools(t *testing.T, source image.Image, convertOptions, tiffcpOptions string) string {
	t.Helper()
	directory := t.TempDir()
	enginetest.WritePNG(t, filepath.Join(directory, "source.png"), source)
	commands, result := []string{"convert source.png " + convertOptions + " converted.tif"}, "converted.tif"
	if tiffcpOptions != "" {
		commands, result = append(commands, "tiffcp "+tiffcpOptions+" converted.tif recoded.tif"), "recoded.tif"
	}
	for _, line := range commands {
		arguments := strings.Fields(line)
		command := exec.Command(enginetest.FindProgram(t, arguments[0]), arguments[1:]...)
		command.Dir = directory
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", line, err, output)
		}
	}
	return filepath.Join(directory, result)
}

func generateOpaqueImage(getColor func(x, y int) color.NRGBA) *image.NRGBA {
	generated := image.NewNRGBA(image.Rect(0, 0, 75, 50))
	for y := range 50 {
		for x := range 75 {
			generated.SetNRGBA(x, y, getColor(x, y))
		}
	}
	return generated
}

func TestDecodeMatchesSource(t *testing.T) {
	rgba := rastertest.GenerateImage(image.Pt(75, 50), 1)
	gradient := generateOpaqueImage(func(x, y int) color.NRGBA { return color.NRGBA{uint8(3 * x), uint8(4 * y), uint8(x + y), 255} })
	gray := generateOpaqueImage(func(x, y int) color.NRGBA {
		level := uint8((x + y) % 16 * 17)
		return color.NRGBA{level, level, level, 255}
	})
	indexed := generateOpaqueImage(func(x, y int) color.NRGBA { return color.NRGBA{uint8(x % 5 * 50), uint8(y % 7 * 30), 9, 255} })
	for name, test := range map[string]struct {
		source          *image.NRGBA
		convert, tiffcp string
		tolerance       int
	}{
		"uncompressed":        {rgba, "", "-c none -r 7", 0},
		"single LZW strip":    {rgba, "", "-c lzw:2 -r 50", 0},
		"PackBits":            {rgba, "", "-c packbits -r 16", 0},
		"deflated tiles":      {rgba, "", "-c zip:2 -t -w 32 -l 16", 0},
		"big-endian BigTIFF":  {rgba, "", "-8 -B -c zip -t -w 48 -l 48", 0},
		"planar strips":       {rgba, "", "-p separate -c lzw:2 -r 9", 0},
		"planar tiles":        {rgba, "", "-p separate -c zip:2 -t -w 32 -l 32", 0},
		"16 bits":             {rgba, "-depth 16", "-c zip:2", 0},
		"big-endian 16 bits":  {rgba, "-depth 16", "-B -c lzw:2", 0},
		"RGB":                 {gradient, "-alpha off", "-c lzw:2", 0},
		"gray":                {gray, "-alpha off -type Grayscale -depth 8", "", 0},
		"gray with alpha":     {gray, "-type GrayscaleAlpha -depth 16", "", 0},
		"4-bit gray":          {gray, "-alpha off -type Grayscale -depth 4 -compress none", "", 0},
		"CMYK":                {gradient, "-alpha off -colorspace CMYK", "", 1},
		"CMYK with alpha":     {rgba, "-colorspace CMYK -define tiff:alpha=unassociated", "", 1},
		"rotated":             {rgba, "-rotate -90 -orient RightTop", "", 0},
		"JPEG tiles":          {gradient, "-alpha off", "-c jpeg:r:95 -t -w 32 -l 32", 12},
		"palette":             {indexed, "-alpha off -type Palette", "", 0},
		"JPEG strips, YCbCr":  {gradient, "-alpha off", "-c jpeg:95 -r 16", 8},
		"JPEG strips, as RGB": {gradient, "-alpha off", "-c jpeg:r:95 -r 16", 4},
	} {
		t.Run(name, func(t *testing.T) {
			_, actual, err := decodertest.DecodeFile(convertWithTools(t, test.source, test.convert, test.tiffcp), &Codec)
			if err == nil {
				err = rastertest.CompareImages(actual, test.source, test.tolerance)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestLZWDecodesLongStripsOfRunsAndNoise(t *testing.T) {
	source := rastertest.GenerateImage(image.Pt(700, 400), 3)
	clear(source.Pix[100*source.Stride : 300*source.Stride])
	_, actual, err := decodertest.DecodeFile(convertWithTools(t, source, "", "-c lzw -r 400"), &Codec)
	if err == nil {
		err = rastertest.CompareImages(actual, source, 0)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestExtraSampleMeaning(t *testing.T) {
	source := generateOpaqueImage(func(int, int) color.NRGBA { return color.NRGBA{200, 100, 50, 102} })
	for meaning, expected := range map[string]color.NRGBA{
		"associated": {200, 100, 50, 102}, "unassociated": {200, 100, 50, 102}, "unspecified": {200, 100, 50, 255},
	} {
		ref, actual, err := decodertest.DecodeFile(convertWithTools(t, source, "-type TrueColorAlpha -define tiff:alpha="+meaning, ""), &Codec)
		if err != nil {
			t.Fatal(meaning, err)
		}
		if pixel := actual.NRGBAAt(3, 3); pixel != expected || ref.Matted != (meaning == "associated") {
			t.Errorf("%s alpha: pixel %v, expected %v; Matted is %t", meaning, pixel, expected, ref.Matted)
		}
	}
}

func TestResolutionIsRead(t *testing.T) {
	path := convertWithTools(t, rastertest.GenerateImage(image.Pt(9, 9), 1), "-units PixelsPerCentimeter -density 100x50", "")
	ref, _, err := decodertest.DecodeFile(path, &Codec)
	if expected := [2]float64{254, 127}; err != nil || ref.Metadata.PixelsPerInch != expected {
		t.Errorf("resolution %v, expected %v: %v", ref.Metadata.PixelsPerInch, expected, err)
	}
}

func TestUnsupportedFileNamesTheSetting(t *testing.T) {
	source := rastertest.GenerateImage(image.Pt(20, 20), 1)
	for options, expected := range map[string]message.Kind{
		"-colorspace Lab": message.UnsupportedColorMode,
		"-depth 32":       message.UnsupportedDepth,
	} {
		if _, _, err := decodertest.DecodeFile(convertWithTools(t, source, options, ""), &Codec); !errors.Is(err, expected) {
			t.Errorf("%s: error %v, expected %v", options, err, expected)
		}
	}
}

func TestDamagedFileIsReported(t *testing.T) {
	for _, compression := range []string{"zip:2 -t -w 16 -l 16", "lzw", "packbits"} {
		path := convertWithTools(t, rastertest.GenerateImage(image.Pt(20, 20), 2), "", "-c "+compression)
		decodertest.CheckDamagedCopies(t, path, &Codec)
	}

	path := convertWithTools(t, rastertest.GenerateImage(image.Pt(60, 60), 2), "", "-c zip")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)/2] ^= 1
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := decodertest.DecodeFile(path, &Codec); !errors.Is(err, message.Corrupt) {
		t.Errorf("one flipped bit in deflated data: error %v, expected %v", err, message.Corrupt)
	}
}
