package gpu

import (
	"os"
	"strconv"
)

// Limits size the work that is on a device at once.
type Limits struct {
	BandCount    int // bands in flight, so that their copies and kernels overlap
	BandPixels   int
	StagingBytes int // pinned memory for rows that are uploaded or downloaded, and a page of a compressed band
	UploadCount  int // concurrent uploads of strips that the CPU decoded

	DecoderCount int // batches of tiles in flight
	BatchSize    int // tiles per batch
	SliceBytes   int // pixels per tile and batch
	InputBytes   int // compressed data per tile and batch; a power of two, at least 64 KiB
	RunBytes     int // compressed data per thread block; see speculate.cuh
	MaxStepCount int // work per tile and batch; see stream_reader.cuh

	IOThreadCount int // cores that read and write files instead of decoding; at least 1

	StripBytes int // decoded pixels that wait to be composited, and the state of open tiles
}

// getReadBytes returns the most input that one batch reads for a tile.
func (l Limits) getReadBytes() int { return l.InputBytes * 3 / 4 }

// MemoryLimitVariable is the environment variable that lowers maxDeviceBytes, in MiB.
const MemoryLimitVariable = "DIAMONDMERGE_GPU_MEMORY"

const (
	maxDeviceBytes = 4 << 30
	contextBytes   = 384 << 20 // the driver's own share of maxDeviceBytes
	minBufferBytes = 64 << 20

	bandBytesPerPixel = 24 // canvas 4, filtered 4, index and then output 16

	// DefaultStreamCount is how many goroutines wait for the device under ChooseLimits.
	DefaultStreamCount = bandCount + decoderCount
	bandCount          = 4
	decoderCount       = 3
)

// ChooseLimits divides at most half of freeBytes between compression, decoding and strips.
// A launch lasts milliseconds: Windows resets a GPU that is busy for two seconds.
func ChooseLimits(properties Properties, freeBytes int) Limits {
	limit := maxDeviceBytes
	if mebibytes, err := strconv.Atoi(os.Getenv(MemoryLimitVariable)); err == nil {
		limit = min(limit>>20, mebibytes) << 20
	}
	total := max(min(limit, (freeBytes+contextBytes)/2)-contextBytes, min(minBufferBytes, freeBytes/2))

	// Each tile in flight needs its scanlines, its runs' tokens and then its pixels, and one round's tokens.
	decodeBytes, sliceBytes := total/3, 8<<20
	tileCount := min(2*properties.MultiprocessorCount, 72)
	for sliceBytes > 2<<20 && decodeBytes < tileCount*2*sliceBytes*3/4 {
		sliceBytes /= 2
	}
	tileCount = min(tileCount, decodeBytes/(5*sliceBytes/2+1300<<10))
	return Limits{
		BandCount:    bandCount,
		BandPixels:   min(total*5/24/bandCount/bandBytesPerPixel, properties.MultiprocessorCount<<18, 8<<20),
		StagingBytes: 2 << 20,
		UploadCount:  2,
		DecoderCount: decoderCount,
		BatchSize:    max(tileCount/decoderCount, 1),
		SliceBytes:   sliceBytes,
		InputBytes:   1 << 20,
		RunBytes:     32 << 10,
		MaxStepCount: 900,
		StripBytes:   total * 11 / 24,

		IOThreadCount: min(1+properties.MultiprocessorCount/32, 4),
	}
}
