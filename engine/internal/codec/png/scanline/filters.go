package scanline

import "diamondmerge/engine/internal/raster"

// unfilter reverses one line's filter in place.
func (l *line) unfilter(above *Line) {
	span := l.Nonzero
	if l.filter >= Up {
		span = span.Union(above.Nonzero)
	}
	if span.Empty() || l.filter == None {
		return
	}
	switch l.filter {
	case Sub:
		last := addLeft(l.Cells[span.From:span.To], 0)
		if last != 0 { // it is repeated to the end
			addLeft(l.Cells[span.To:], last)
			span.To = len(l.Cells)
		}
	case Up:
		addAbove(l.Cells[above.Nonzero.From:above.Nonzero.To], above.Cells[above.Nonzero.From:above.Nonzero.To])
	default:
		var left, corner uint32
		x := span.From
		for ; x < len(l.Cells) && (x < span.To || left|corner != 0); x++ {
			up := above.Cells[x]
			switch {
			case l.filter == Average:
				left = left&up + (left^up)&^lowBits>>1
			case left == corner:
				left = up
			case up != corner:
				left = predictPaeth(left, up, corner)
			}
			left, corner = raster.AddChannels(left, l.Cells[x]), up
			l.Cells[x] = left
		}
		span.To = x
	}
	l.updateNonzeroSpan(span)
}

// lowBits is the lowest bit of each byte in a cell.
const lowBits = 0x01010101

// predictPaeth picks, byte by byte, the neighbor nearest to left + up − corner.
func predictPaeth(left, up, corner uint32) (prediction uint32) {
	for shift := 0; shift < 32; shift += 8 {
		a, b, c := int(left>>shift&0xff), int(up>>shift&0xff), int(corner>>shift&0xff)
		low, high, nearest := min(a, b), max(a, b), c
		if 2*(high-c) <= c-low {
			nearest = low
		}
		if 2*(c-low) <= high-c {
			nearest = high
		}
		prediction |= uint32(nearest) << shift
	}
	return prediction
}

// addLeftGo reverses Sub, given the cell before the first, and returns the last.
func addLeftGo(cells []uint32, left uint32) uint32 {
	for x, cell := range cells {
		left = raster.AddChannels(left, cell)
		cells[x] = left
	}
	return left
}

// addAboveGo reverses Up.
func addAboveGo(cells, above []uint32) {
	for x, cell := range cells {
		cells[x] = raster.AddChannels(cell, above[x])
	}
}
