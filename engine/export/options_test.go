package export

import (
	"errors"
	"image"
	"math"
	"strconv"
	"testing"

	"diamondmerge/engine/message"
)

func TestResolve(t *testing.T) {
	for _, c := range []struct {
		options       Options
		out           string
		expected      Format
		expectedError error
	}{
		{Options{}, "", PNG, nil},
		{Options{}, "v1.2/map.JPEG", JPEG, nil},
		{Options{}, "map.tif", TIFF, nil},
		{Options{}, "map.html", "", message.DirectoryNamedLikeFile},
		{Options{Split: 512}, "parts.png", "", message.DirectoryNamedLikeFile},
		{Options{Format: PSB}, "map", PSB, nil},
		{Options{Format: HTML}, "site.v2", HTML, nil},
		{Options{Split: 512}, "parts.v2", PNG, nil},
		{Options{}, "map.psd", "", message.UnknownFormat},
		{Options{Format: JPEG}, "map.png", "", message.FormatMismatch},
		{Options{Format: "gif"}, "", "", message.InvalidExportValue},
		{Options{Scale: 1.5}, "", "", message.InvalidExportValue},
		{Options{Scale: math.NaN()}, "", "", message.InvalidExportValue},
		{Options{Fit: -1}, "", "", message.InvalidExportValue},
		{Options{Split: -1}, "", "", message.InvalidExportValue},
		{Options{Quality: 101}, "a.jpg", "", message.InvalidExportValue},
		{Options{MaxBytes: 20}, "a.jpg", "", message.InvalidExportValue},
		{Options{Scale: 0.5, Fit: 9}, "", "", message.ScaleAndFit},
		{Options{Split: 9, Format: HTML}, "", "", message.FormatHasNoParts},
		{Options{Quality: 80}, "a.png", "", message.OnlyForJPEG},
		{Options{Format: JPEG, Split: 9, MaxBytes: 1e6}, "", "", message.OnlyForJPEG},
	} {
		actual, err := c.options.Resolve(c.out)
		if !errors.Is(err, c.expectedError) || err == nil && actual.Format != c.expected {
			t.Errorf("%+v to %q: %q, %v", c.options, c.out, actual.Format, err)
		}
	}
}

func TestGetOutputSize(t *testing.T) {
	size6x6, size20x20 := image.Pt(36864, 18432), image.Pt(122880, 61440)
	for _, c := range []struct {
		options        Options
		size, expected image.Point
		expectedError  error
	}{
		{Options{Scale: 0.25}, size6x6, image.Pt(9216, 4608), nil},
		{Options{Scale: 1e-9}, size6x6, image.Pt(1, 1), nil},
		{Options{Fit: 1000}, image.Pt(301, 7000), image.Pt(43, 1000), nil},
		{Options{Fit: 50000}, size6x6, size6x6, nil},
		{Options{Format: JPEG, MaxBytes: 20e6}, size20x20, image.Pt(8944, 4472), nil},
		{Options{Format: JPEG, MaxBytes: 20e6}, image.Pt(131000, 10), image.Pt(65500, 5), nil},
		{Options{Format: JPEG, Split: 65500}, size20x20, size20x20, nil},
		{Options{Format: JPEG, Split: 65501}, size20x20, size20x20, message.PartsTooLarge},
		{Options{Format: JPEG}, size20x20, size20x20, message.TooLargeForFormat},
		{Options{Format: PSB}, image.Pt(5, 300_001), image.Pt(5, 300_001), message.TooLargeForFormat},
		{Options{Split: 16}, size6x6, size6x6, message.TooManyParts},
	} {
		if actual, err := c.options.GetOutputSize(c.size); actual != c.expected || !errors.Is(err, c.expectedError) {
			t.Errorf("%+v of %v: %v, %v", c.options, c.size, actual, err)
		}
	}
}

func TestSuggestedScaleFitsFormat(t *testing.T) {
	for _, width := range []int{65501, 122880, 131000, 1_000_000} {
		size := image.Pt(width, 100)
		_, expectedError := Options{Format: JPEG}.GetOutputSize(size)
		scale, _ := strconv.ParseFloat(message.FromError(expectedError).Arguments["Scale"].String(), 64)
		if actual, err := (Options{Format: JPEG, Scale: scale}).GetOutputSize(size); err != nil || actual.X < 55000 {
			t.Errorf("after %q: %v, %v", expectedError, actual, err)
		}
	}
}

func TestTextForms(t *testing.T) {
	type flag interface {
		Set(string) error
		String() string
	}
	for _, c := range []struct {
		value          flag
		text, expected string // expected is empty if text is invalid
	}{
		{new(Format), "JPG", "jpeg"},
		{new(Format), "psd", ""},
		{new(Format), "map.png", ""},
		{new(Background), "#FF8000", "#ff8000"},
		{new(Background), "000000", "#000000"},
		{new(Background), "#fff", ""},
		{new(Region), "-5, 10,300,200", "-5,10,300,200"},
		{new(Region), "0,0,0,10", ""},
		{new(Region), "1,2,3", ""},
		{new(Region), "0,0,99999999999999999,1", ""},
	} {
		err := c.value.Set(c.text)
		if c.value.String() != c.expected || errors.Is(err, message.InvalidExportValue) != (c.expected == "") {
			t.Errorf("%q became %q: %v", c.text, c.value, err)
		}
	}
}

func TestSetNumber(t *testing.T) {
	for _, c := range []struct {
		name, text string
		expected   Options // zero if text is invalid
	}{
		{"max-size", "20MB", Options{MaxBytes: 20_000_000}},
		{"max-size", "1.5MB", Options{MaxBytes: 1_500_000}},
		{"max-size", "1,5MB", Options{MaxBytes: 1_500_000}},
		{"max-size", "1,25 mb", Options{MaxBytes: 1_250_000}},
		{"max-size", "0,500MB", Options{MaxBytes: 500_000}},
		{"max-size", "20,000", Options{MaxBytes: 20_000}},
		{"max-size", "1,500,000", Options{MaxBytes: 1_500_000}},
		{"max-size", "1,500MB", Options{}},
		{"max-size", "1,5,0MB", Options{}},
		{"max-size", "1.000,5kB", Options{}},
		{"max-size", "9kB", Options{}},
		{"max-size", "15EB", Options{}},
		{"scale", "0,25", Options{Scale: 0.25}},
		{"scale", "0", Options{}},
		{"scale", "NaN", Options{}},
		{"fit", "4096", Options{Fit: 4096}},
		{"fit", "4,096", Options{}},
		{"split", "0", Options{}},
		{"quality", "101", Options{}},
	} {
		var actual Options
		err := actual.SetNumber(c.name, c.text)
		if actual != c.expected || errors.Is(err, message.InvalidExportValue) != (c.expected == Options{}) {
			t.Errorf("SetNumber(%q, %q) gave %+v, %v", c.name, c.text, actual, err)
		}
	}
}
