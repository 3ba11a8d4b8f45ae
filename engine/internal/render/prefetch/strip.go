package prefetch

import (
	"image"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// A strip is the unit of CPU decoding: large enough to amortize scheduling, and small
// enough to stay in the cache and to observe cancellation within milliseconds.
const (
	stripCapacityRows        = 16       // counted in rows that are visible throughout
	minStripPixels           = 64 << 10 // so that a small tile is one strip, which is smaller than its decoder
	maxDecodedPixelsPerStrip = 4 << 20  // however few are visible
)

// A strip is consecutive rows of one tile, with their visible pixels packed.
type strip struct {
	tileIndex     int
	top           int
	rows          []packedRow
	visibleBounds image.Rectangle
	pixelCount    int

	// The pixels are in main memory, where their capacity is a power of two, or on a device.
	pixels  *[]raster.Pixel
	device  Device
	address uint64
}

// A packedRow is a row's columns, and the index of its first pixel in the strip.
type packedRow struct {
	raster.Span
	offset int
}

func newStrip(tileSize image.Point, budget *decoderBudget) *strip {
	pixelCount := min(tileSize.X*tileSize.Y, max(stripCapacityRows*tileSize.X, min(minStripPixels, budget.stripPixels)))
	return &strip{rows: make([]packedRow, 0, min(tileSize.Y, 4*stripCapacityRows)), pixels: raster.GetBuffer(pixelCount)}
}

func (s *strip) getBottom() int { return s.top + len(s.rows) }

func (s *strip) getHostBytes() int {
	if s.pixels == nil {
		return 0
	}
	return 4 * len(*s.pixels)
}

// getFreeSpace returns the memory for the next row.
func (s *strip) getFreeSpace() []raster.Pixel { return (*s.pixels)[s.pixelCount:] }

// addRow appends a row whose pixels cover stored. Only those in drawn are used.
func (s *strip) addRow(stored, drawn raster.Span) {
	y := s.getBottom()
	s.rows = append(s.rows, packedRow{drawn, s.pixelCount + drawn.From - stored.From})
	if !drawn.Empty() {
		s.visibleBounds = s.visibleBounds.Union(image.Rect(drawn.From, y, drawn.To, y+1))
		s.pixelCount += stored.Len()
	}
}

func (s *strip) hasOverhang(p *plan.Plan) bool {
	for i, row := range s.rows {
		if p.Tiles[s.tileIndex].IsOverhang(p.Lattice, s.top+i, row.Span) {
			return true
		}
	}
	return false
}

// getLayer returns the part of row y within columns.
func (s *strip) getLayer(y int, columns raster.Span) Layer {
	row := s.rows[y-s.top]
	layer := Layer{Span: row.Intersect(columns), TileIndex: s.tileIndex}
	switch offset := row.offset + layer.From - row.From; {
	case layer.Empty():
	case s.device != nil:
		layer.Address = s.address + 4*uint64(offset)
	default:
		layer.Pixels = (*s.pixels)[offset:][:layer.Len()]
	}
	return layer
}

// moveToDevice uploads the pixels, unless the device's memory is exhausted.
func (s *strip) moveToDevice(device Device) {
	if s.pixelCount == 0 {
		return
	}
	if address, ok := device.UploadPixels((*s.pixels)[:s.pixelCount]); ok {
		s.freePixels()
		s.device, s.address = device, address
	}
}

func (s *strip) freePixels() {
	if s.device != nil {
		s.device.FreePixels(s.address)
	}
	if s.pixels != nil {
		raster.PutBuffer(s.pixels)
	}
	s.pixels, s.device = nil, nil
}

// findVisibleSpanWithin returns the span from the first to the last visible pixel in columns. pixels covers span.
func findVisibleSpanWithin(pixels []raster.Pixel, span, columns raster.Span) raster.Span {
	overlap := span.Intersect(columns)
	if overlap.Empty() {
		return overlap
	}
	return raster.FindVisibleSpan(pixels[overlap.From-span.From : overlap.To-span.From]).Shift(overlap.From)
}
