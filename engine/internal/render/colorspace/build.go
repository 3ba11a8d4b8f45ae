package colorspace

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// Primaries holds the CIE xy chromaticities of white, red, green and blue.
type Primaries [4][2]float64

var (
	d65           = [2]float64{0.3127, 0.3290}
	srgbPrimaries = Primaries{d65, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}
)

// A toneCurve maps an encoded value to linear light. Both range from 0 to 1.
type toneCurve func(value float64) float64

func newGammaCurve(exponent float64) toneCurve {
	return func(value float64) float64 { return math.Pow(value, exponent) }
}

func decodeSRGB(value float64) float64 {
	if value <= 0.04045 {
		return value / 12.92
	}
	return math.Pow((value+0.055)/1.055, 2.4)
}

// BuildGammaProfile returns the profile of a decoding exponent and primaries, of which
// a zero value stands for sRGB's. It returns nil if the primaries span no gamut.
//
// An exponent within 5% of 2.2 stands for sRGB's curve too, as it does in libpng:
// that is how encoders without an sRGB marker declare it.
func BuildGammaProfile(exponent float64, primaries Primaries) []byte {
	curve := newGammaCurve(exponent)
	if exponent == 0 || math.Abs(exponent/2.2-1) < 0.05 {
		curve = decodeSRGB
	}
	if primaries == (Primaries{}) {
		primaries = srgbPrimaries
	}
	return preferSRGB(buildProfile("Gamma and chromaticities", primaries, curve))
}

func preferSRGB(profile []byte) []byte {
	if profile != nil && AreEquivalent(profile, SRGBProfile) {
		return SRGBProfile
	}
	return profile
}

// A tag is one element of an ICC profile.
type tag struct {
	signature string
	data      []byte
}

// buildProfile is buildMatrixProfile with one curve for all channels.
func buildProfile(description string, primaries Primaries, curve toneCurve, extraTags ...tag) []byte {
	return buildMatrixProfile(description, primaries, [3]toneCurve{curve, curve, curve}, extraTags...)
}

// buildMatrixProfile returns an ICC version 2 profile, or nil if the primaries span no gamut.
func buildMatrixProfile(description string, primaries Primaries, curves [3]toneCurve, extraTags ...tag) []byte {
	matrix, ok := computeMatrixToPCS(primaries)
	if !ok {
		return nil
	}
	const emptyTranslationBytes = 4 + 4 + 2 + 1 + 67 // the Unicode and ScriptCode descriptions
	descriptionData := binary.BigEndian.AppendUint32([]byte("desc\x00\x00\x00\x00"), uint32(len(description)+1))
	descriptionData = slices.Concat(descriptionData, []byte(description+"\x00"), make([]byte, emptyTranslationBytes))

	const xyzType = "XYZ \x00\x00\x00\x00"
	tags := []tag{
		{"desc", descriptionData},
		{"cprt", []byte("text\x00\x00\x00\x00No copyright\x00")},
		{"wtpt", appendXYZ([]byte(xyzType), d50.X, d50.Y, d50.Z)},
	}
	for i, channel := range []string{"r", "g", "b"} {
		tags = append(tags, tag{channel + "XYZ", appendXYZ([]byte(xyzType), matrix[0][i], matrix[1][i], matrix[2][i])}, tag{channel + "TRC", encodeCurve(curves[i])})
	}
	return encodeProfile(append(tags, extraTags...))
}

func encodeCurve(curve toneCurve) []byte {
	const pointCount = 4*math.MaxUint8 + 1 // every 8-bit value falls on a point
	data := binary.BigEndian.AppendUint32([]byte("curv\x00\x00\x00\x00"), pointCount)
	for i := range pointCount {
		light := min(max(curve(float64(i)/(pointCount-1)), 0), 1)
		data = binary.BigEndian.AppendUint16(data, uint16(math.Round(light*math.MaxUint16)))
	}
	return data
}

func encodeProfile(tags []tag) []byte {
	profile := make([]byte, tagTableOffset+tagEntryBytes*len(tags))
	copy(profile[8:], "\x02\x10\x00\x00mntr"+rgbSpace+"XYZ \x07\xd0\x00\x01\x00\x01") // version, class, spaces, a fixed date
	copy(profile[36:], "acsp")
	copy(profile[68:], appendXYZ(nil, d50.X, d50.Y, d50.Z))
	binary.BigEndian.PutUint32(profile[tagCountOffset:], uint32(len(tags)))
	for i, t := range tags {
		entry := profile[tagTableOffset+tagEntryBytes*i:]
		copy(entry, t.signature)
		binary.BigEndian.PutUint32(entry[4:], uint32(len(profile)))
		binary.BigEndian.PutUint32(entry[8:], uint32(len(t.data)))
		profile = slices.Concat(profile, t.data, make([]byte, -len(t.data)&3))
	}
	binary.BigEndian.PutUint32(profile, uint32(len(profile)))
	return profile
}

// appendXYZ appends values in the s15Fixed16 format.
func appendXYZ(dst []byte, values ...float64) []byte {
	for _, value := range values {
		dst = binary.BigEndian.AppendUint32(dst, uint32(int32(math.Round(value*(1<<16)))))
	}
	return dst
}

// computeMatrixToPCS returns the matrix from linear RGB to XYZ, adapted to D50 by the Bradford transform.
func computeMatrixToPCS(primaries Primaries) (matrix icc.Matrix3, ok bool) {
	for column, xy := range primaries[1:] {
		matrix[0][column], matrix[1][column], matrix[2][column] = xy[0], xy[1], 1-xy[0]-xy[1]
	}
	inverse, err := matrix.Inverted()
	x, y := primaries[0][0], primaries[0][1]
	if err != nil || y <= 0 {
		return matrix, false
	}
	whiteX, whiteZ := x/y, (1-x-y)/y
	red, green, blue := inverse.Transform(whiteX, 1, whiteZ)

	toCones := icc.Matrix3{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}
	fromCones, _ := toCones.Inverted() // a constant, regular matrix
	long, medium, short := toCones.Transform(whiteX, 1, whiteZ)
	d50Long, d50Medium, d50Short := toCones.Transform(d50.X, d50.Y, d50.Z)

	result := fromCones
	for _, factor := range []icc.Matrix3{
		{{d50Long / long, 0, 0}, {0, d50Medium / medium, 0}, {0, 0, d50Short / short}},
		toCones,
		matrix,
		{{red, 0, 0}, {0, green, 0}, {0, 0, blue}},
	} {
		result = result.Multiply(factor)
	}
	return result, min(red, green, blue, long, medium, short) > 0
}
