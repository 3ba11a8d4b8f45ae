package colorspace

import (
	"context"
	"crypto/sha256"
	"math"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// A converter converts pixels between two profiles. It is safe for concurrent use.
type converter struct {
	toLab, fromLab transform

	// cache is direct-mapped by the low bits of each channel, so similar colors never collide.
	// An entry is an opaque source pixel in the high half, and its converted RGB in the low half.
	cache [1 << 20]atomic.Uint64
}

// converters shares each converter's cache among tiles. New fails only for a size below 1.
var converters, _ = lru.New[[2][sha256.Size]byte, *converter](4)

// getConverter returns nil if there is nothing to convert: the profiles are equivalent, or one is malformed.
func getConverter(sourceProfile, targetProfile []byte) *converter {
	if len(sourceProfile)+len(targetProfile) == 0 {
		return nil
	}
	key := [2][sha256.Size]byte{sha256.Sum256(sourceProfile), sha256.Sum256(targetProfile)}
	c, found := converters.Get(key)
	if found {
		return c
	}
	toLab, sourceErr := buildTransformToLab(sourceProfile)
	fromLab, targetErr := buildTransformFromLab(targetProfile)
	if sourceErr == nil && targetErr == nil && !AreEquivalent(sourceProfile, targetProfile) {
		c = &converter{toLab: toLab, fromLab: fromLab}
	}
	converters.Add(key, c)
	return c
}

// convertPixels converts in place, and preserves alpha.
func (c *converter) convertPixels(pixels []raster.Pixel) {
	for i, pixel := range pixels {
		if pixel == 0 {
			continue
		}
		key := pixel | raster.Opaque
		slot := &c.cache[pixel&0x7f|pixel>>1&(0x7f<<7)|pixel>>2&(0x3f<<14)]
		entry := slot.Load()
		if raster.Pixel(entry>>32) != key {
			entry = uint64(key)<<32 | uint64(c.convertColor(pixel))
			slot.Store(entry)
		}
		pixels[i] = pixel&raster.Opaque | raster.Pixel(entry)
	}
}

func (c *converter) convertColor(pixel raster.Pixel) raster.Pixel {
	return packChannels(c.fromLab(c.toLab(getChannel(pixel, 0), getChannel(pixel, 1), getChannel(pixel, 2))))
}

// getChannel returns one byte of samples, as a value from 0 to 1.
func getChannel(samples uint32, index int) float64 {
	return float64(uint8(samples>>(8*index))) / math.MaxUint8
}

// packChannels clamps and rounds three values from 0 to 1. The pixel's alpha is 0.
func packChannels(red, green, blue float64) (pixel raster.Pixel) {
	for i, value := range [...]float64{red, green, blue} {
		pixel |= raster.Pixel(clampChannel(value)*math.MaxUint8+0.5) << (8 * i)
	}
	return pixel
}

// clampChannel limits value to [0, 1]. NaN, which an inverse curve may yield outside the gamut, becomes 0.
func clampChannel(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return min(max(value, 0), 1)
}

// WrapDecoder returns a decoder whose pixels are converted between two RGB profiles.
func WrapDecoder(decoder codec.Decoder, sourceProfile, targetProfile []byte) codec.Decoder {
	if c := getConverter(sourceProfile, targetProfile); c != nil {
		return convertingDecoder{decoder, c}
	}
	return decoder
}

// WrapTileDecoder returns a decoder of tile whose pixels are in the color space of p.
func WrapTileDecoder(decoder codec.Decoder, p *plan.Plan, tile *plan.Tile) codec.Decoder {
	if tile.ColorConversion == 0 {
		return decoder
	}
	return WrapDecoder(decoder, p.SourceProfiles[tile.ColorConversion-1], p.Metadata.ICCProfile)
}

type convertingDecoder struct {
	codec.Decoder
	converter *converter
}

func (d convertingDecoder) Read(dst []raster.Pixel) (raster.Span, error) {
	span, err := d.Decoder.Read(dst)
	if err == nil {
		d.converter.convertPixels(dst[:span.Len()])
	}
	return span, err
}

// WrapSource returns a source whose pixels are converted between two RGB profiles.
func WrapSource(src raster.Source, sourceProfile, targetProfile []byte) raster.Source {
	if c := getConverter(sourceProfile, targetProfile); c != nil {
		return convertingSource{src, c}
	}
	return src
}

type convertingSource struct {
	raster.Source
	converter *converter
}

func (s convertingSource) Open(ctx context.Context, top, bottom int) raster.Band {
	return convertingBand{s.Source.Open(ctx, top, bottom), s.converter}
}

type convertingBand struct {
	raster.Band
	converter *converter
}

func (b convertingBand) Read(dst []raster.Pixel) (raster.Span, error) {
	span, err := b.Band.Read(dst)
	if err == nil {
		b.converter.convertPixels(dst[span.From:span.To])
	}
	return span, err
}
