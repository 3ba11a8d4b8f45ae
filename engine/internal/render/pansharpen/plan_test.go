package pansharpen

import (
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/internal/testutil/fusiontest"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// inputWriter writes inputs into one directory.
type inputWriter struct {
	t         *testing.T
	directory string
}

func (f inputWriter) writeColor(name string, width, height int) string {
	return fusiontest.WriteImage(f.t, f.directory, name, fusiontest.GenerateColorImage(image.Pt(width, height), 1))
}

func (f inputWriter) writeGray(name string, width, height int) string {
	return fusiontest.WriteImage(f.t, f.directory, name, fusiontest.GenerateGrayImage(image.Pt(width, height), 4095, 1))
}

// writeBytes writes a file of the given length that starts with start.
func (f inputWriter) writeBytes(name, start string, length int) string {
	path := filepath.Join(f.directory, name)
	if err := os.WriteFile(path, append([]byte(start), make([]byte, length-len(start))...), 0o600); err != nil {
		f.t.Fatal(err)
	}
	return path
}

func TestSizesAreInferredAndNoted(t *testing.T) {
	f := inputWriter{t, t.TempDir()}
	const inferred, stretched = "raw-size-inferred", "colour-stretched"
	square := f.writeGray("square.raw", 30, 30)
	for name, c := range map[string]struct {
		request               Request
		colorInput, grayInput string
		notes                 []string
	}{
		"both square": {Request{Colour: f.writeColor("a.raw", 11, 11), Grey: square}, "11x11", "30x30", []string{inferred, inferred}},
		"shape of a gray PNG": {
			Request{Colour: f.writeColor("b", 9, 6), Grey: f.writeGray("b.png", 21, 14)}, "9x6", "21x14", []string{inferred},
		},
		"shape of a color PNG": {
			Request{Colour: f.writeColor("c.png", 9, 6), Grey: f.writeGray("c.bin", 21, 14)}, "9x6", "21x14", []string{inferred},
		},
		"shape of a given size, before square": {
			Request{Colour: f.writeColor("d.rgb", 8, 2), ColourSize: image.Pt(8, 2), Grey: f.writeGray("d.raw", 16, 4)}, "8x2", "16x4", []string{inferred},
		},
		"square beside another shape": {
			Request{Colour: f.writeColor("e.png", 9, 5), Grey: square}, "9x5", "30x30", []string{inferred, stretched},
		},
		"sides rounded":  {Request{Colour: f.writeColor("f.png", 51, 33), Grey: f.writeGray("f2.png", 101, 67)}, "51x33", "101x67", nil},
		"starts as BMP":  {Request{Colour: f.writeBytes("g.raw", "BM", 300), Grey: square}, "10x10", "30x30", []string{inferred, inferred}},
		"PNG named .raw": {Request{Colour: renameFile(t, f.writeColor("h.png", 5, 5), "h.raw"), Grey: square}, "5x5", "30x30", []string{inferred}},
		"no color":       {Request{Colour: f.writeGray("i.png", 5, 5), Grey: f.writeGray("i2.png", 9, 9)}, "5x5", "9x9", []string{"no-colour"}},
		"transparent": {
			Request{Colour: fusiontest.WriteImage(t, f.directory, "j.png", image.NewNRGBA(image.Rect(0, 0, 4, 4))), Grey: square, GreySize: image.Pt(30, 30)},
			"4x4", "30x30",
			nil,
		},
	} {
		p, notes, err := Inspect(c.request)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var codes []string
		for _, note := range notes {
			codes = append(codes, note.Kind.Code)
		}
		if r := p.BuildRequest(); r.Get(colorSizeOption) != c.colorInput || r.Get(graySizeOption) != c.grayInput || !slices.Equal(codes, c.notes) {
			t.Errorf("%s: got %v and %v, with notes %v", name, r.ColourSize, r.GreySize, codes)
		}
	}
}

func renameFile(t *testing.T, path, name string) string {
	renamed := filepath.Join(filepath.Dir(path), name)
	if err := os.Rename(path, renamed); err != nil {
		t.Fatal(err)
	}
	return renamed
}

func TestErrorsNameTheCause(t *testing.T) {
	f := inputWriter{t, t.TempDir()}
	colorInput, grayInput := f.writeColor("colour.raw", 10, 10), f.writeGray("grey.raw", 20, 20)
	colorPNG, grayPNG := f.writeColor("colour.png", 10, 10), f.writeGray("grey.png", 20, 20)
	for name, c := range map[string]struct {
		request      Request
		expected     message.Kind
		expectedText string
	}{
		"odd color": {Request{Colour: f.writeColor("a.raw", 7, 5), Grey: grayInput}, message.RawSizeUnknown, "--colour-size"},
		"odd gray":  {Request{Colour: colorInput, Grey: f.writeGray("b.raw", 21, 20)}, message.RawSizeUnknown, "--grey-size"},
		"3:2, which swapped would be squares": {
			Request{Colour: f.writeColor("m.raw", 30, 20), Grey: f.writeGray("n.raw", 30, 20)}, message.RawSizeUnknown, "--grey-size",
		},
		"one byte short": {
			Request{Colour: colorInput, Grey: f.writeBytes("c.raw", "", 799), GreySize: image.Pt(20, 20)},
			message.RawSizeMismatch, "799 bytes, but a raw grey image of 20x20 px has 800",
		},
		"wrong color size, and none for the gray": {
			Request{Colour: f.writeColor("o.raw", 6, 4), ColourSize: image.Pt(6, 5), Grey: f.writeGray("p.raw", 12, 8)},
			message.RawSizeMismatch, "72 bytes, but a raw colour image of 6x5 px has 90",
		},
		"wrong size for a PNG": {Request{Colour: colorPNG, ColourSize: image.Pt(5, 20), Grey: grayInput}, message.HeaderSizeMismatch, "10x10 px, not 5x20"},
		"raw files swapped":    {Request{Colour: grayInput, Grey: colorInput}, message.FusionSwapped, "grey.raw seems to be the grey"},
		"PNGs swapped":         {Request{Colour: grayPNG, Grey: colorPNG}, message.FusionSwapped, "grey.png seems to be the grey"},
		"one size, swapped":    {Request{Colour: f.writeGray("d.png", 10, 10), Grey: colorPNG}, message.FusionSwapped, "d.png"},
		"color is taller":      {Request{Colour: f.writeColor("e.png", 10, 21), Grey: grayInput}, message.GrayImageTooSmall, "10x21"},
		"DDS of a raw length":  {Request{Colour: f.writeBytes("f.JP2", "DDS |", 3*20*20), Grey: grayInput}, message.UnsupportedFormat, "DDS"},
		"DDS with no name":     {Request{Colour: colorInput, Grey: f.writeBytes("g", "DDS |", 900)}, message.UnsupportedFormat, "DDS"},
		"raw named as a PNG":   {Request{Colour: f.writeBytes("h.png", "", 300), Grey: grayInput}, message.UnrecognizedFormat, "h.png"},
		"empty":                {Request{Colour: colorInput, Grey: f.writeBytes("i.raw", "", 0)}, message.EmptyFile, "i.raw"},
		"missing":              {Request{Colour: colorInput, Grey: filepath.Join(f.directory, "j.raw")}, message.FileNotFound, "j.raw"},
		"folder":               {Request{Colour: f.directory, Grey: grayInput}, message.NotAnImage, "folder"},
		"negative size":        {Request{Colour: colorInput, ColourSize: image.Pt(-10, -10), Grey: grayInput}, message.InvalidOptionValue, "-10x-10"},
		"inferred past the limit": {
			Request{Colour: f.writeColor("k.png", 500_001, 1), Grey: f.writeBytes("k.raw", "", 2*1_000_002*2)}, message.ImageTooLarge, "1000002",
		},
		"16-bit range for 8 bits": {
			Request{Colour: colorInput, Grey: fusiontest.WriteImage(t, f.directory, "l.png", image.NewGray(image.Rect(0, 0, 20, 20))), GreyRange: [2]int{0, 256}},
			message.RangeBeyondDepth, "256",
		},
	} {
		_, _, err := Inspect(c.request)
		if !errors.Is(err, c.expected) {
			t.Errorf("%s: got %v, expected %v", name, err, c.expected)
		} else if text := message.FromError(err).FormatForCommandLine(); !strings.Contains(text, c.expectedText) || strings.Contains(text, "{{") {
			t.Errorf("%s: %q should say %q", name, text, c.expectedText)
		}
	}
}

func TestDefaultRangeHoldsTheLargestValue(t *testing.T) {
	f := inputWriter{t, t.TempDir()}
	colorInput := f.writeBytes("white.raw", "\xff\xff\xff", 3)
	for maxValue, expected := range map[uint16]int{0: 255, 255: 255, 256: 511, 2047: 2047, 2048: 4095, 32767: 32767, 32768: 65535} {
		// The value takes each index in a word, and the last index; a thread reads several chunks.
		const side = 701
		index := side*side - 1 - int(maxValue)%5*1001
		grayInput := image.NewGray16(image.Rect(0, 0, side, side))
		grayInput.SetGray16(index%side, index/side, color.Gray16{Y: maxValue})
		for _, name := range []string{"grey.raw", "grey.png"} {
			if p := mustResolvePlan(t, Request{Colour: colorInput, Grey: fusiontest.WriteImage(t, f.directory, name, grayInput)}); p.Range != [2]int{0, expected} {
				t.Errorf("%s up to %d: got %v", name, maxValue, p.Range)
			}
		}
	}
}

func TestOrValuesIncludesEveryValue(t *testing.T) {
	for index := range 70 {
		values := make([]byte, 70)
		values[index] = 3
		if actual, expected := computeBitwiseOr(values), uint16(3)<<(index%2*8); actual != expected {
			t.Errorf("byte %d: got %d, expected %d", index, actual, expected)
		}
	}
}

func TestOptionsAsText(t *testing.T) {
	var r Request
	for _, c := range [][3]string{
		{colorSizeOption, " 640 × 480 ", "640x480"}, {graySizeOption, "1000000X1", "1000000x1"}, {grayRangeOption, "64, 65535", "64,65535"}, {graySizeOption, "", ""},
	} {
		if err := r.Set(c[0], c[1]); err != nil || r.Get(c[0]) != c[2] {
			t.Errorf("%q: got %q, %v", c[1], r.Get(c[0]), err)
		}
	}
	for name, texts := range map[string][]string{
		colorSizeOption: {"640", "0x0", "1000001x1", "1x2x3", "1.5x2"},
		grayRangeOption: {"4095", "0,0", "9,3", "-1,5", "0,65536"},
	} {
		for _, text := range texts {
			if before := r; !errors.Is(r.Set(name, text), message.InvalidOptionValue) || r != before {
				t.Errorf("%s %q was not refused cleanly", name, text)
			}
		}
	}
}

func TestResultHasColorProfileAndGrayResolution(t *testing.T) {
	var p Plan
	p.Color.Metadata = plan.Metadata{ICCProfile: colorspace.SRGBProfile, PixelsPerInch: [2]float64{72, 72}}
	p.Gray.Metadata = plan.Metadata{ICCProfile: colorspace.BuildGammaProfile(1, colorspace.Primaries{}), PixelsPerInch: [2]float64{300, 300}}
	if actual := p.GetMetadata(); !slices.Equal(actual.ICCProfile, colorspace.SRGBProfile) || actual.PixelsPerInch[0] != 300 {
		t.Errorf("profile of %d bytes at %v pixels per inch, expected sRGB at 300", len(actual.ICCProfile), actual.PixelsPerInch)
	}
}
