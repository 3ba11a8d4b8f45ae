package bounded

import (
	"image"

	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/internal/raster"
)

// An Orientation maps stored pixels to displayed ones: the flips apply first.
type Orientation struct{ FlipX, FlipY, Transpose bool }

// Orientations is indexed by the value of the Orientation tag of Exif and TIFF.
var Orientations = map[int]Orientation{
	2: {FlipX: true},
	3: {FlipX: true, FlipY: true},
	4: {FlipY: true},
	5: {Transpose: true},
	6: {FlipY: true, Transpose: true},
	7: {FlipX: true, FlipY: true, Transpose: true},
	8: {FlipX: true, Transpose: true},
}

// maxBandPixels bounds the displayed rows that one pass over the stored rows collects.
var maxBandPixels = 16 << 20

func (o Orientation) transformSize(size image.Point) image.Point {
	if o.Transpose {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// countBandBytes returns the memory that orienting an image of storedSize takes.
func (o Orientation) countBandBytes(storedSize image.Point) int64 {
	if o == (Orientation{}) {
		return 0
	}
	return 4 * int64(min(storedSize.X*storedSize.Y, maxBandPixels))
}

// openOrientedRows returns a reader of the displayed rows. It decodes the stored ones again for each band.
func (h *Header) openOrientedRows() (samples.RowReader, error) {
	if h.Orientation == (Orientation{}) {
		return h.OpenRows()
	}
	size := h.Orientation.transformSize(h.Size)
	bandHeight := min(size.Y, maxBandPixels/size.X)
	band, y := make([]raster.Pixel, bandHeight*size.X), 0
	return func(dst []raster.Pixel) (span raster.Span, err error) {
		if y%bandHeight == 0 {
			err = h.fillBand(band, y*size.X)
		}
		copy(dst[:size.X], band[y%bandHeight*size.X:])
		y++
		return raster.Span{To: size.X}, err
	}, nil
}

// fillBand sets band to the displayed pixels from firstIndex on, in row-major order.
func (h *Header) fillBand(band []raster.Pixel, firstIndex int) error {
	origin, step := -firstIndex, image.Pt(1, h.Size.X)
	if h.Orientation.Transpose {
		step = image.Pt(h.Size.Y, 1)
	}
	if h.Orientation.FlipX {
		origin, step.X = origin+(h.Size.X-1)*step.X, -step.X
	}
	if h.Orientation.FlipY {
		origin, step.Y = origin+(h.Size.Y-1)*step.Y, -step.Y
	}
	readRow, err := h.OpenRows()
	if err != nil {
		return err
	}
	row := make([]raster.Pixel, h.Size.X)
	for y := range h.Size.Y {
		span, err := readRow(row)
		if err != nil {
			return err
		}
		span.ClearOutside(row)
		for x, pixel := range row {
			if index := origin + x*step.X + y*step.Y; uint(index) < uint(len(band)) {
				band[index] = pixel
			}
		}
	}
	return nil
}
