package raster

import (
	"math/bits"
	"sync"
)

// bufferPools[n] holds buffers of 1<<n pixels.
var bufferPools [32]sync.Pool

func getSizeClass(pixelCount int) int { return bits.Len(uint(pixelCount - 1)) }

// GetBuffer returns pixels of undefined content. Their length is pixelCount, rounded up to a power of two.
func GetBuffer(pixelCount int) *[]Pixel {
	class := getSizeClass(pixelCount)
	if buffer, ok := bufferPools[class].Get().(*[]Pixel); ok {
		return buffer
	}
	buffer := make([]Pixel, 1<<class)
	populatePages(buffer)
	return &buffer
}

// PutBuffer recycles a result of GetBuffer.
func PutBuffer(buffer *[]Pixel) { bufferPools[getSizeClass(len(*buffer))].Put(buffer) }
