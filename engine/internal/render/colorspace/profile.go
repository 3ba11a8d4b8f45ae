// Package colorspace owns color management. It describes every color space as an
// RGB ICC profile, selects the profile of a map, and converts pixels between profiles.
//
// A nil profile marks an untagged image, which is treated as sRGB.
package colorspace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// SRGBProfile tags an image whose format declares sRGB without embedding a profile.
var SRGBProfile = icc.Srgb_xyz_profile_data

// Offsets and lengths in an ICC profile.
const (
	dataSpaceOffset = 16
	tagCountOffset  = 128
	tagTableOffset  = tagCountOffset + 4
	tagEntryBytes   = 12
)

// Values of the header's data color space field.
const (
	rgbSpace  = "RGB "
	graySpace = "GRAY"
	cmykSpace = "CMYK"
)

// renderingIntent preserves every color that both gamuts contain.
const renderingIntent = icc.RelativeColorimetricRenderingIntent

// d50 is the white point of the profile connection space (PCS), in XYZ.
var d50 = icc.XYZType{X: 0.9642, Y: 1, Z: 0.8249}

// A transform maps the three channels of one color.
type transform func(a, b, c float64) (float64, float64, float64)

func getDataSpace(profile []byte) string {
	if len(profile) < tagTableOffset {
		return ""
	}
	return string(profile[dataSpaceOffset:][:4])
}

// NormalizeProfile returns the RGB profile that describes an image after decoding to RGBA.
// It returns nil for a profile that viewers ignore, such as a gray one in an image that is not gray.
func NormalizeProfile(profile []byte, isGray bool) []byte {
	switch space := getDataSpace(profile); {
	case space == rgbSpace:
		return profile
	case space == graySpace && isGray:
		return convertGrayProfile(profile)
	}
	return nil
}

var errTagTable = errors.New("ICC tag table exceeds the profile")

// readTags returns the data of each tag by its signature.
func readTags(profile []byte) (map[string][]byte, error) {
	if len(profile) < tagTableOffset {
		return nil, errTagTable
	}
	readInt := func(offset int) int { return int(binary.BigEndian.Uint32(profile[offset:])) }
	tableEnd := tagTableOffset + tagEntryBytes*readInt(tagCountOffset)
	if tableEnd > len(profile) {
		return nil, errTagTable
	}
	tags := map[string][]byte{}
	for entry := tagTableOffset; entry < tableEnd; entry += tagEntryBytes {
		offset, length := readInt(entry+4), readInt(entry+8)
		if offset+length > len(profile) {
			return nil, errTagTable
		}
		tags[string(profile[entry:][:4])] = profile[offset:][:length]
	}
	return tags, nil
}

func parseProfile(profile []byte) (*icc.Profile, error) {
	if len(profile) == 0 {
		profile = SRGBProfile
	}
	if _, err := readTags(profile); err != nil { // package icc allocates whatever the table states
		return nil, err
	}
	return icc.DecodeProfile(bytes.NewReader(profile))
}

// recoverMalformedTag must be deferred: package icc indexes tag data without bounds checks of its own.
func recoverMalformedTag(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("malformed ICC tag: %v", cause)
	}
}

// A direction says which side of a transform is in the profile's own color space.
type direction bool

const (
	deviceToLab direction = true
	labToDevice direction = false
)

func buildTransformToLab(profile []byte) (transform, error) {
	return buildTransform(profile, deviceToLab)
}

var errNotInvertible = errors.New("ICC profile does not map its own colors back to their device values")

// buildTransformFromLab verifies the inverse, which profiles may lack or state inaccurately, and which
// package icc v1.12.0 gets wrong for a lutBToA tag with a matrix offset.
func buildTransformFromLab(profile []byte) (transform, error) {
	const maxError = 0.04
	toLab, forwardErr := buildTransformToLab(profile)
	fromLab, inverseErr := buildTransform(profile, labToDevice)
	if err := cmp.Or(forwardErr, inverseErr); err != nil {
		return nil, err
	}
	for _, color := range [...][3]float64{{0.7, 0.4, 0.3}, {0.3, 0.7, 0.4}, {0.4, 0.3, 0.7}} {
		red, green, blue := fromLab(toLab(color[0], color[1], color[2]))
		if isClose := max(math.Abs(red-color[0]), math.Abs(green-color[1]), math.Abs(blue-color[2])) <= maxError; !isClose {
			return nil, errNotInvertible
		}
	}
	return fromLab, nil
}

// buildTransform returns a transform between CIELAB and device values from 0 to 1.
func buildTransform(profile []byte, way direction) (result transform, err error) {
	defer recoverMalformedTag(&err)
	parsed, err := parseProfile(profile)
	if err != nil {
		return nil, err
	}
	var pipeline *icc.Pipeline
	if way == deviceToLab {
		channelCount := len(parsed.Header.DataColorSpace.BlackPoint())
		pipeline, err = parsed.CreateTransformerToPCS(renderingIntent, channelCount, true)
	} else {
		pipeline, err = parsed.CreateTransformerToDevice(renderingIntent, false, true)
	}
	switch {
	case err != nil:
		return nil, err
	case parsed.Header.ProfileConnectionSpace == icc.ColorSpaceLab:
		result = pipeline.Transform
	case way == deviceToLab:
		result = func(r, g, b float64) (float64, float64, float64) { return d50.XYZ_to_Lab(pipeline.Transform(r, g, b)) }
	default:
		result = func(l, a, b float64) (float64, float64, float64) { return pipeline.Transform(d50.Lab_to_XYZ(l, a, b)) }
	}
	result(1, 1, 1) // a truncated lookup table panics here, not in a decoder
	return result, nil
}
