package pansharpen

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"math/bits"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// getGrayScale returns the decoded value of 1 in the gray file's own units: decoding
// scales an image of 8 bits or fewer up to 16.
func (p *Plan) getGrayScale() int {
	if p.Gray.Raw || p.Gray.Depth == 16 {
		return 1
	}
	return math.MaxUint16 / math.MaxUint8
}

// Levels map a decoded gray value to lightness: (gray − Black) × Gain, clamped to [0, 255].
type Levels struct{ Black, Gain float32 }

// GetLevels returns the levels of p.Range.
func (p *Plan) GetLevels() Levels {
	black, white := p.Range[0]*p.getGrayScale(), p.Range[1]*p.getGrayScale()
	return Levels{float32(black), math.MaxUint8 / float32(white-black)}
}

// ResolveRange infers p.Range if it is zero, and returns a note that states it.
// It may read both images in full.
func (p *Plan) ResolveRange(ctx context.Context, threadCount int) ([]*message.Message, error) {
	if p.Range != [2]int{} {
		return nil, nil
	}
	depth := 8
	if p.getGrayScale() == 1 {
		var err error
		if depth, err = p.inferDepth(ctx, threadCount); err != nil {
			return nil, err
		}
	}
	p.Range[1] = 1<<depth - 1
	return []*message.Message{message.GrayRangeInferred.NewForPath(p.Gray.Path).With("High", p.Range[1])}, nil
}

// inferDepth returns the number of significant bits in a 16-bit gray image. Of the depths that
// hold its maximum, it selects the one that best matches the color image's lightness.
func (p *Plan) inferDepth(ctx context.Context, threadCount int) (int, error) {
	const minDepth, maxDepth = 8, 16
	var usedBits uint16
	var whiteLevel float64
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		usedBits, err = findUsedBits(ctx, &p.Gray, threadCount)
		return err
	})
	group.Go(func() (err error) {
		whiteLevel, err = p.estimateWhiteLevel(ctx)
		return err
	})
	if err := group.Wait(); errors.Is(err, errTopBitUsed) {
		return maxDepth, nil
	} else if err != nil {
		return 0, err
	}
	matchingDepth := int(math.Round(math.Log2(1 + whiteLevel)))
	return min(max(minDepth, bits.Len16(usedBits), matchingDepth), maxDepth), nil
}

// estimateWhiteLevel returns the gray value for white at which a sample of the visible pixels
// has the same mean lightness in both images, or 0 if the color image is black there.
func (p *Plan) estimateWhiteLevel(ctx context.Context) (float64, error) {
	const maxSampleRows = 64
	size := p.Size()
	inputs := OpenInputs(p, image.Rectangle{Max: size})
	defer inputs.Close()
	enlarged, row := newSource(inputs, interpolateRow), make([]raster.Pixel, size.X)
	var graySum, lightnessSum float64
	for i, count := 0, min(size.Y, maxSampleRows); i < count; i++ {
		y := (2*i + 1) * size.Y / (2 * count)
		b := enlarged.openBand(ctx, y, y+1)
		if _, err := b.Read(row); err != nil {
			b.Close()
			return 0, err
		}
		for x, pixel := range row {
			red, green, blue, alpha := pixel&0xff, pixel>>8&0xff, pixel>>16&0xff, float64(pixel>>24)
			lightnessSum += alpha * float64(max(red, green, blue)+min(red, green, blue)) / 2
			graySum += alpha * float64(binary.LittleEndian.Uint16(b.grayRow[2*x:]))
		}
		b.Close()
	}
	if lightnessSum == 0 {
		return 0, nil
	}
	return math.MaxUint8 * graySum / lightnessSum, nil
}

var errTopBitUsed = errors.New("bit 15 of a gray value is set")

// findUsedBits returns the bitwise OR of a gray image's values, which has the bit length of their
// maximum. It stops with errTopBitUsed at the first value of 16 bits.
func findUsedBits(ctx context.Context, gray *Input, threadCount int) (uint16, error) {
	const chunkBytes = 256 << 10 // fits the L2 cache
	height, rowBytes := gray.Size.Y, gray.GetRowBytes()
	chunkRows := max(chunkBytes/rowBytes, 1)
	provider := gray.openProvider(0, height)
	defer provider.Close()

	var usedBits atomic.Uint32
	group, ctx := errgroup.WithContext(ctx)
	for top, rowsPerThread := 0, (height+threadCount-1)/threadCount; top < height; top += rowsPerThread {
		remainingRows := min(rowsPerThread, height-top)
		cursor := provider.Open(ctx, top, top+remainingRows)
		group.Go(func() error {
			defer cursor.Close()
			for buffer := make([]byte, chunkRows*rowBytes); remainingRows > 0; remainingRows -= chunkRows {
				chunk := buffer[:min(chunkRows, remainingRows)*rowBytes]
				if err := cursor.Read(chunk); err != nil {
					return err
				}
				if usedBits.Or(uint32(computeBitwiseOr(chunk))); usedBits.Load() > math.MaxInt16 {
					return errTopBitUsed
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return uint16(usedBits.Load()), err
}

// computeBitwiseOr returns the bitwise OR of little-endian 16-bit values, 16 of them per iteration.
func computeBitwiseOr(values []byte) uint16 {
	var result uint64
	for order := binary.LittleEndian; len(values) >= 32; values = values[32:] {
		result |= order.Uint64(values) | order.Uint64(values[8:]) | order.Uint64(values[16:]) | order.Uint64(values[24:])
	}
	for ; len(values) > 0; values = values[2:] {
		result |= uint64(binary.LittleEndian.Uint16(values))
	}
	return uint16(result | result>>16 | result>>32 | result>>48)
}
