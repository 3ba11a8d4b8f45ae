package infer

import (
	"cmp"
	"context"
	"hash/crc32"
	"image"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/colorkey"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// A sample is what inference retains of one decoded tile.
type sample struct {
	layout.Tile
	silhouette
	thumbnail       thumbnail
	borders         *borders // nil until readBorders, unless the first row is visible throughout
	key             plan.ColorKey
	hasFlatFirstRow bool   // findKey suggested a key, which the other rows may have refuted
	hash            uint32 // of the thumbnail; equal for copies of one image
}

// A coverageModel maps a pixel to how much art it holds, from 0 to 255.
type coverageModel struct {
	key        raster.Pixel // 0 to use alpha
	solidLevel int          // the least coverage of a solid pixel
}

func (m coverageModel) getCoverage(pixel raster.Pixel) int {
	if m.key == 0 {
		return int(pixel >> 24)
	}
	return colorkey.GetDistance(pixel, m.key)
}

// isFaded reports whether pixel looks like inner at less than 3/4 of its coverage.
func (m coverageModel) isFaded(pixel, inner raster.Pixel) bool {
	const maxChannelError = 12
	coverage, innerCoverage := m.getCoverage(pixel), m.getCoverage(inner)
	if 4*coverage >= 3*innerCoverage {
		return false
	}
	for shift := 0; shift < 24 && m.key != 0; shift += 8 {
		background := int(uint8(m.key >> shift))
		difference := background + (int(uint8(inner>>shift))-background)*coverage/innerCoverage - int(uint8(pixel>>shift))
		if max(difference, -difference) > maxChannelError {
			return false
		}
	}
	return true
}

func readSample(ctx context.Context, tile layout.Tile) (*sample, error) {
	return decodeSample(ctx, tile, registry.NewDecoder(tile.Header))
}

// decodeSample reads tile from decoder. The coverage model is guessed from the first row,
// and the tile is decoded again in the rare case that the rest contradicts it.
func decodeSample(ctx context.Context, tile layout.Tile, decoder codec.Decoder) (*sample, error) {
	const minOpaqueAlpha = 200
	s := &sample{Tile: tile}
	var err error
	if err = s.decode(ctx, decoder, coverageModel{solidLevel: 128}, true); err != nil {
		return nil, err
	}
	switch alpha := s.thumbnail.getModalAlpha(); {
	case s.key.Color != 0 && !s.isFlattened():
		err = s.decode(ctx, registry.NewDecoder(tile.Header), coverageModel{solidLevel: 128}, false)
	case s.key.Color == 0 && alpha > 0 && alpha < minOpaqueAlpha:
		err = s.decode(ctx, registry.NewDecoder(tile.Header), coverageModel{solidLevel: alpha/2 + 1}, false)
	}
	s.key.SoftEdges = s.key.Color != 0 && !s.isHard
	s.hash = crc32.ChecksumIEEE(raster.Bytes(s.thumbnail.pixels))
	return s, err
}

// isFlattened reports whether the tile is opaque and has the key color in its bottom corners too.
func (s *sample) isFlattened() bool {
	isBackground := func(x int) bool { return int(s.bottom[x]) < s.size.Y }
	return s.isOpaque && isBackground(0) && isBackground(s.size.X-1)
}

func (s *sample) decode(ctx context.Context, decoder codec.Decoder, model coverageModel, detectsKey bool) error {
	size := s.Header.Size
	s.silhouette = silhouette{size: size, top: make([]int32, size.X), bottom: make([]int32, size.X), isOpaque: true}
	s.key = plan.ColorKey{}
	reducer, tracer := newReducer(size), newTracer(&s.silhouette)
	endCount, softEndCount := 0, 0
	err := forEachRow(ctx, decoder, size, func(y int, pixels []raster.Pixel, span raster.Span) {
		if y == 0 && len(pixels) == size.X {
			s.borders = newBorders(size)
		}
		if y == 0 && detectsKey {
			s.key = findKey(s.Header, pixels)
			if s.hasFlatFirstRow = s.key.Color != 0; s.hasFlatFirstRow {
				model = coverageModel{s.key.Color, max(s.key.Tolerance, ringingLevel) + 1}
			}
		}
		s.isOpaque = s.isOpaque && len(pixels) == size.X && areOpaque(pixels)
		if s.borders != nil {
			s.borders.addRow(y, pixels, span)
		}
		if count, ok := countSoftEnds(pixels, model); ok {
			endCount, softEndCount = endCount+2, softEndCount+count
		}
		tracer.addRow(y, pixels, span, model)
		reducer.addRow(y, pixels, span)
	})
	tracer.addRow(size.Y, nil, raster.Span{}, model) // ends the runs that reach the last row
	s.thumbnail, s.isSoft, s.isHard = reducer.thumbnail, 2*softEndCount > endCount, 20*softEndCount < endCount
	return err
}

// forEachRow passes the visible pixels of each row to visit, which may modify them, and closes decoder.
func forEachRow(ctx context.Context, decoder codec.Decoder, size image.Point, visit func(y int, pixels []raster.Pixel, span raster.Span)) error {
	defer decoder.Close()
	buffer := make([]raster.Pixel, size.X)
	for y := range size.Y {
		span, err := decoder.Read(buffer)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		visit(y, buffer[:span.Len()], span)
	}
	return nil
}

// countSoftEnds counts the ends of a row at which coverage fades out, unless the row is too short.
func countSoftEnds(pixels []raster.Pixel, model coverageModel) (count int, ok bool) {
	const inset = 4
	first, last := 0, len(pixels)-1
	minCoverage := 1
	if model.key != 0 {
		minCoverage = model.solidLevel
	}
	for first <= last && model.getCoverage(pixels[first]) < minCoverage {
		first++
	}
	for last > first && model.getCoverage(pixels[last]) < minCoverage {
		last--
	}
	if last-first < 2*inset {
		return 0, false
	}
	for _, end := range [][2]int{{first, first + inset}, {last, last - inset}} {
		if model.isFaded(pixels[end[0]], pixels[end[1]]) {
			count++
		}
	}
	return count, true
}
