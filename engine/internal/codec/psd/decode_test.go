package psd

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/cpu/cputest"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/decodertest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

var white = color.NRGBA{255, 255, 255, 255}

func runImageMagick(t *testing.T, arguments ...string) {
	t.Helper()
	if output, err := exec.Command(enginetest.FindProgram(t, "convert"), arguments...).CombinedOutput(); err != nil {
		t.Fatalf("convert %v: %v: %s", arguments, err, output)
	}
}

func convertImage(t *testing.T, source image.Image, options, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	enginetest.WritePNG(t, path+".png", source)
	runImageMagick(t, append(append([]string{path + ".png"}, strings.Fields(options)...), path)...)
	return path
}

func encodeToFile(t *testing.T, src raster.Source, options codec.EncodeOptions) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "map.psb")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Codec.Encode(t.Context(), raster.Pipeline{Threads: 3}, src, options, path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDecodeRemovesWhiteMatte(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		source, metadata := rastertest.GenerateImage(image.Pt(131, 70), 3), plan.Metadata{ICCProfile: []byte("odd"), PixelsPerInch: [2]float64{300, 72}}
		ref, actual, err := decodertest.DecodeFile(encodeToFile(t, rastertest.NewStrictSource(source), codec.EncodeOptions{Metadata: metadata}), &Codec)
		if err != nil {
			t.Fatal(err)
		}
		if !ref.Matted || !bytes.Equal(ref.Metadata.ICCProfile, metadata.ICCProfile) || ref.Metadata.PixelsPerInch != metadata.PixelsPerInch {
			t.Errorf("header %+v, expected Matted and metadata %+v", ref, metadata)
		}
		for _, background := range []color.NRGBA{white, {A: 255}} {
			if err := rastertest.CompareImages(rastertest.FlattenImage(actual, background), rastertest.FlattenImage(source, background), 1); err != nil {
				t.Errorf("over %v: %v", background, err)
			}
		}
	})
}

func TestDecodeImageMagickFiles(t *testing.T) {
	source := rastertest.GenerateImage(image.Pt(75, 50), 1)
	for name, options := range map[string]string{"packed.psb": "", "packed.psd": "", "raw.psd": "-compress none", "16-bit.psb": "-depth 16"} {
		_, actual, err := decodertest.DecodeFile(convertImage(t, source, options, name), &Codec)
		if err == nil {
			err = rastertest.CompareImages(actual, source, 0)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// PHOTOSHOP_FILES names a directory of psd-tools' test files, which Photoshop and GIMP saved.
func TestDecodePhotoshopFiles(t *testing.T) {
	directory := os.Getenv("PHOTOSHOP_FILES")
	if directory == "" {
		t.Skip("PHOTOSHOP_FILES is not set")
	}
	for name, hasAlpha := range map[string]bool{
		"0layers_tblocks.psb": false, "16bit5x5.psb": false, "2layers.psb": false, "2layers.psd": false, "4x4_8bit_grayscale.psd": false,
		"4x4_8bit_rgba.psd": false, "hidden-layer.psb": false, "semi-transparent-layers.psb": false, "transparentbg-gimp.psd": true,
	} {
		path, expectedPath := filepath.Join(directory, name), filepath.Join(t.TempDir(), "expected.png")
		ref, actual, err := decodertest.DecodeFile(path, &Codec)
		if err != nil || ref.HasAlpha != hasAlpha {
			t.Fatalf("%s: HasAlpha %t, expected %t: %v", name, ref.HasAlpha, hasAlpha, err)
		}
		if hasAlpha {
			runImageMagick(t, path+"[0]", "PNG32:"+expectedPath)
		} else { // ImageMagick takes a saved selection for transparency
			runImageMagick(t, "-define", "psd:alpha-unblend=off", path+"[0]", "-alpha", "off", "PNG24:"+expectedPath)
		}
		if err := rastertest.CompareImages(actual, enginetest.ReadPNG(t, expectedPath), 1); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, _, err := decodertest.DecodeFile(filepath.Join(directory, "4x4_8bit_lab.psd"), &Codec); !errors.Is(err, message.UnsupportedColorMode) {
		t.Errorf("Lab: error %v, expected %v", err, message.UnsupportedColorMode)
	}
}

// buildDocument returns a 1×1 RGB PSD of 16 bits, whose fourth channel is 40%.
func buildDocument(resources, layerSection string) []byte {
	return appendFields(nil, []byte(signature), uint16(versionPSD), [6]byte{}, uint16(4), [2]uint32{1, 1}, uint16(16), uint16(modeRGB), uint32(0),
		uint32(len(resources)), []byte(resources), uint32(len(layerSection)), []byte(layerSection),
		uint16(compressionRaw), [4]uint16{0xffff, 0x9999, 0x9999, 0x6666})
}

func decodeBytes(t *testing.T, data []byte) (*image.NRGBA, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "document.psd")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	_, decoded, err := decodertest.DecodeFile(path, &Codec)
	return decoded, err
}

func TestExtraChannelIsTransparencyOnlyIfFlagged(t *testing.T) {
	const emptySections = "\x00\x00\x00\x00\x00\x00\x00\x00"
	transparent, opaque := color.NRGBA{255, 0, 0, 102}, color.NRGBA{255, 153, 153, 255}
	for layerSection, expected := range map[string]color.NRGBA{
		"":                         opaque,
		"\x00\x00\x00\x02\x00\x01": opaque,
		"\x00\x00\x00\x02\xff\xff": transparent,
		emptySections + "8BIMLr16\x00\x00\x00\x02\x00\x01\x00\x00":                         opaque,
		emptySections + "8BIMLr16\x00\x00\x00\x02\xff\xff\x00\x00":                         transparent,
		emptySections + "8BIMPatt\x00\x00\x00\x01\x00\x00\x00\x008BIMMt16\x00\x00\x00\x00": transparent,
	} {
		decoded, err := decodeBytes(t, buildDocument("", layerSection))
		if err != nil {
			t.Fatalf("%q: %v", layerSection, err)
		}
		if actual := decoded.NRGBAAt(0, 0); actual != expected {
			t.Errorf("%q: pixel %v, expected %v", layerSection, actual, expected)
		}
	}
}

func TestUnsupportedFileNamesTheSetting(t *testing.T) {
	const versionInfoWithoutMergedData = "8BIM\x04\x21\x00\x00\x00\x00\x00\x05\x00\x00\x00\x01\x00\x00"
	if _, err := decodeBytes(t, buildDocument(versionInfoWithoutMergedData, "")); !errors.Is(err, message.NoMergedImage) {
		t.Errorf("error %v, expected %v", err, message.NoMergedImage)
	}
	path := convertImage(t, rastertest.GenerateImage(image.Pt(9, 9), 1), "-colorspace CMYK", "cmyk.psd")
	if _, _, err := decodertest.DecodeFile(path, &Codec); !errors.Is(err, message.UnsupportedColorMode) || message.FromError(err).Arguments["Mode"].String() != "CMYK" {
		t.Errorf("error %v, expected %v", err, message.UnsupportedColorMode)
	}
}

func TestDamagedFileIsReported(t *testing.T) {
	source := rastertest.NewStrictSource(rastertest.GenerateImage(image.Pt(7, 5), 2))
	decodertest.CheckDamagedCopies(t, encodeToFile(t, source, codec.EncodeOptions{}), &Codec)
}
