package samples

import (
	"encoding/binary"
	"math"

	"diamondmerge/engine/internal/raster"
)

// ReduceTo8Bits rounds the 16-bit samples in data to 8 bits, in place.
func ReduceTo8Bits(data []byte, order binary.ByteOrder) []byte {
	high := 0
	if order == binary.LittleEndian {
		high = 1
	}
	for i := range len(data) / 2 {
		data[i] = byte((uint32(data[2*i+high])<<8 | uint32(data[2*i+1-high]) + 128) / 257)
	}
	return data[:len(data)/2]
}

// The values of a matte: the gray level that stored colors were blended onto.
const (
	BlackMatte = 0 // premultiplied alpha
	WhiteMatte = 255
)

// RemoveMatte returns the straight color of a pixel whose color was blended onto matte.
func RemoveMatte(stored raster.Pixel, matte int) raster.Pixel {
	alpha := int(stored >> 24)
	if alpha == 0 {
		return 0
	}
	straight := stored & raster.Opaque
	for shift := 0; shift < 24; shift += 8 {
		premultiplied := 255*int(stored>>shift&0xff) - matte*(255-alpha)
		straight |= raster.Pixel(min(max(premultiplied+alpha/2, 0)/alpha, 255)) << shift
	}
	return straight
}

// ValidateResolution returns pixelsPerInch if plan.Metadata allows it, and zero otherwise.
func ValidateResolution(pixelsPerInch [2]float64) [2]float64 {
	for _, value := range pixelsPerInch {
		if !(value >= 1 && value <= math.MaxInt16) { // also NaN
			return [2]float64{}
		}
	}
	return pixelsPerInch
}

// ClearTransparent returns 0 for a pixel of alpha 0, and any other pixel unchanged.
func ClearTransparent(pixel raster.Pixel) raster.Pixel {
	if pixel < 1<<24 {
		pixel = 0
	}
	return pixel
}
