package colorspace

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

var (
	adobeRGB  = buildProfile("Adobe RGB", Primaries{d65, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, newGammaCurve(563.0/256))
	linearRGB = BuildGammaProfile(1, Primaries{})
	displayP3 = CodePoints{12, 13, 0, 1}.BuildProfile()
)

func buildGrayProfile() []byte {
	const gamma18 = "curv\x00\x00\x00\x00\x00\x00\x00\x01\x01\xcd"
	profile := encodeProfile([]tag{{"kTRC", []byte(gamma18)}})
	copy(profile[dataSpaceOffset:], graySpace)
	return profile
}

// buildSepiaProfile returns a gray profile whose lookup table runs from black to L* 100, a* 0, b* 20.
func buildSepiaProfile() []byte {
	profile := encodeProfile([]tag{{"A2B0", encodeLookupTable(1, []byte{0, 128, 128, 255, 128, 148})}})
	copy(profile[dataSpaceOffset:], graySpace+"Lab ")
	return profile
}

// encodeLookupTable returns a lut8 tag with identity curves and two grid points for each input.
func encodeLookupTable(inputCount byte, labValues []byte) []byte {
	ramp := make([]byte, 256)
	for i := range ramp {
		ramp[i] = byte(i)
	}
	header := appendXYZ(append([]byte("mft1\x00\x00\x00\x00"), inputCount, 3, 2, 0), 1, 0, 0, 0, 1, 0, 0, 0, 1)
	return slices.Concat(header, bytes.Repeat(ramp, int(inputCount)), labValues, bytes.Repeat(ramp, 3))
}

func convertColor(rgb [3]byte, sourceProfile, targetProfile []byte) [3]byte {
	pixels := []raster.Pixel{raster.Opaque}
	copy(raster.Bytes(pixels), rgb[:])
	if c := getConverter(sourceProfile, targetProfile); c != nil {
		c.convertPixels(pixels)
	}
	return [3]byte(raster.Bytes(pixels))
}

// The expected values follow from the definitions of the color spaces.
func TestConversionMatchesReferenceValues(t *testing.T) {
	for name, test := range map[string]struct {
		source, target  []byte
		input, expected [3]byte
	}{
		"sRGB green to Adobe RGB": {nil, adobeRGB, [3]byte{0, 255, 0}, [3]byte{144, 255, 60}},
		"sRGB red to Adobe RGB":   {SRGBProfile, adobeRGB, [3]byte{255, 0, 0}, [3]byte{219, 0, 0}},
		"black to Adobe RGB":      {nil, adobeRGB, [3]byte{}, [3]byte{}},
		"white to Adobe RGB":      {nil, adobeRGB, [3]byte{255, 255, 255}, [3]byte{255, 255, 255}},
		"out of gamut":            {adobeRGB, nil, [3]byte{0, 255, 0}, [3]byte{0, 255, 0}},
		"sRGB red to Display P3":  {nil, displayP3, [3]byte{255, 0, 0}, [3]byte{234, 51, 35}},
		"linear":                  {linearRGB, nil, [3]byte{55, 55, 55}, [3]byte{128, 128, 128}},
		"gray gamma 1.8":          {NormalizeProfile(buildGrayProfile(), true), nil, [3]byte{128, 128, 128}, [3]byte{146, 146, 146}},
		"tinted gray":             {NormalizeProfile(buildSepiaProfile(), true), nil, [3]byte{128, 128, 128}, [3]byte{124, 119, 102}},
		"narrow range":            {CodePoints{1, 13, 0, 0}.BuildProfile(), nil, [3]byte{16, 235, 126}, [3]byte{0, 255, 128}},
		"PQ at 100 cd/m²":         {CodePoints{9, 16, 0, 1}.BuildProfile(), nil, [3]byte{130, 130, 130}, [3]byte{187, 187, 187}},
	} {
		actual := convertColor(test.input, test.source, test.target)
		for i := range actual {
			if difference := int(actual[i]) - int(test.expected[i]); max(difference, -difference) > 1 {
				t.Errorf("%s: %v became %v, expected %v", name, test.input, actual, test.expected)
				break
			}
		}
	}
}

func TestCacheCollisionsAndAlpha(t *testing.T) {
	c := getConverter(adobeRGB, displayP3)
	input := []raster.Pixel{0, 0xff000000, 0x01102030, 0xff1020b0, 0x8050a030, 0x01102030, 0xff1020b0}
	actual := slices.Clone(input)
	c.convertPixels(actual)
	for i, pixel := range input {
		if expected := pixel&raster.Opaque | c.convertColor(pixel); actual[i] != expected {
			t.Errorf("%08x became %08x, expected %08x", pixel, actual[i], expected)
		}
	}
}

func TestSelectProfile(t *testing.T) {
	restamped := bytes.Clone(adobeRGB)
	restamped[25]++ // the year of creation
	posterized := buildProfile("Two levels", srgbPrimaries, math.Round)
	otherSRGB, malformed := buildProfile("sRGB", srgbPrimaries, decodeSRGB), adobeRGB[:200]
	for name, test := range map[string]struct {
		profiles            [][]byte
		expected            []byte
		expectedConversions []int
	}{
		"untagged":             {[][]byte{nil, nil}, nil, []int{0, 0}},
		"one profile":          {[][]byte{adobeRGB, adobeRGB}, adobeRGB, []int{0, 0}},
		"timestamps":           {[][]byte{adobeRGB, restamped, adobeRGB}, adobeRGB, []int{0, 0, 0}},
		"editions of sRGB":     {[][]byte{nil, otherSRGB, SRGBProfile}, otherSRGB, []int{0, 0, 0}},
		"majority":             {[][]byte{nil, adobeRGB, displayP3, restamped}, adobeRGB, []int{1, 0, 2, 0}},
		"untagged majority":    {[][]byte{adobeRGB, nil, nil}, nil, []int{1, 0, 0}},
		"tie":                  {[][]byte{SRGBProfile, adobeRGB}, adobeRGB, []int{1, 0}},
		"not invertible":       {[][]byte{posterized, posterized, nil}, nil, []int{1, 1, 0}},
		"malformed":            {[][]byte{malformed, malformed, nil}, nil, []int{0, 0, 0}},
		"gray profile for RGB": {[][]byte{buildGrayProfile()}, nil, []int{0}},
	} {
		images := make([]plan.TileRef, len(test.profiles))
		for i, profile := range test.profiles {
			images[i].Metadata.ICCProfile = profile
		}
		actual := SelectProfile(images)
		if !bytes.Equal(actual.Profile, test.expected) || !slices.Equal(actual.Conversions, test.expectedConversions) {
			t.Errorf("%s: profile of %d bytes and conversions %v, expected %d and %v",
				name, len(actual.Profile), actual.Conversions, len(test.expected), test.expectedConversions)
		}
	}
}

func TestCorruptProfilesDoNotPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rejectedCount := 0
	for range 2000 {
		profile := bytes.Clone(SRGBProfile)
		for range 3 {
			profile[random.IntN(len(profile))] = byte(random.Uint32())
		}
		toLab, sourceErr := buildTransformToLab(profile)
		fromLab, targetErr := buildTransformFromLab(profile)
		if sourceErr != nil || targetErr != nil {
			rejectedCount++
			continue
		}
		fromLab(toLab(random.Float64(), random.Float64(), random.Float64()))
	}
	if rejectedCount == 0 {
		t.Error("no corrupt profile was rejected")
	}
}

// The profile's lookup table has two points for each ink, and gives a neutral color that depends on cyan alone.
func TestCMYKIsConvertedThroughItsProfile(t *testing.T) {
	table := encodeLookupTable(4, slices.Concat(bytes.Repeat([]byte{255, 128, 128}, 8), bytes.Repeat([]byte{0, 128, 128}, 8)))
	profile := encodeProfile([]tag{{"A2B0", table}})
	copy(profile[dataSpaceOffset:], cmykSpace+"Lab ")

	for name, test := range map[string]struct {
		profile  []byte
		expected []uint32
	}{
		"CMYK":      {profile, []uint32{0xffffffff, 0xff767676, 0xffffffff}},
		"RGB":       {adobeRGB, []uint32{0xffff37ff, 0xffffff7f, 0xffff37ff}},
		"truncated": {profile[:300], []uint32{0xffff37ff, 0xffffff7f, 0xffff37ff}},
	} {
		row := []uint32{200 << 8, 128, 200 << 8}
		if NewCMYKConverter(test.profile)(row); !slices.Equal(row, test.expected) {
			t.Errorf("%s profile: pixels %x, expected %x", name, row, test.expected)
		}
	}
}
