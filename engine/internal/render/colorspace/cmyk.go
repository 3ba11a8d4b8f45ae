package colorspace

import (
	"diamondmerge/engine/internal/raster"
)

// NewCMYKConverter returns a function that converts a row from four 8-bit inks to opaque sRGB
// in place, for one goroutine. Unless profile is a well-formed CMYK profile, the inks are ideal.
func NewCMYKConverter(profile []byte) func(row []raster.Pixel) {
	if getDataSpace(profile) != cmykSpace {
		return convertIdealInks
	}
	convert, err := buildCMYKTransform(profile)
	if err != nil {
		return convertIdealInks
	}
	const cacheBits, hashMultiplier = 16, 0x9e3779b1
	type cacheEntry struct {
		inks  uint32
		pixel raster.Pixel // 0 while the entry is unused
	}
	cache := make([]cacheEntry, 1<<cacheBits)
	return func(row []raster.Pixel) {
		for x, inks := range row {
			entry := &cache[inks*hashMultiplier>>(32-cacheBits)]
			if entry.inks != inks || entry.pixel == 0 {
				*entry = cacheEntry{inks, convert(inks) | raster.Opaque}
			}
			row[x] = entry.pixel
		}
	}
}

func convertIdealInks(row []raster.Pixel) {
	for x, inks := range row {
		row[x] = raster.Opaque
		for shift := 0; shift < 24; shift += 8 {
			row[x] |= (^inks>>shift&0xff*(^inks>>24) + 127) / 255 << shift
		}
	}
}

// buildCMYKTransform returns a function from four 8-bit inks to sRGB, for one goroutine.
// Black point compensation maps the darkest ink to black, as viewers do.
func buildCMYKTransform(profile []byte) (convert func(inks uint32) raster.Pixel, err error) {
	defer recoverMalformedTag(&err)
	parsed, err := parseProfile(profile)
	if err != nil {
		return nil, err
	}
	const inkCount, compensatesBlackPoint, clamps, mapsGamut, optimizes = 4, true, true, false, true
	pipeline, err := parsed.CreateTransformerToSRGB(renderingIntent, compensatesBlackPoint, inkCount, clamps, mapsGamut, optimizes)
	if err != nil {
		return nil, err
	}
	input, output := make([]float64, inkCount), make([]float64, inkCount)
	convert = func(inks uint32) raster.Pixel {
		for i := range input {
			input[i] = getChannel(inks, i)
		}
		pipeline.TransformGeneral(output, input)
		return packChannels(output[0], output[1], output[2])
	}
	convert(^uint32(0)) // a truncated lookup table panics here, not in a decoder
	return convert, nil
}
