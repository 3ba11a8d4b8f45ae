package plan

import (
	"image"
	"testing"

	"diamondmerge/engine/internal/raster"
)

func TestCellsTileThePlane(t *testing.T) {
	const cells, window = 30, 60
	for _, l := range []Lattice{
		{Width: 64, Height: 32},
		{Width: 64, Height: 32, ShiftY: -0.5},
		{Width: 96, Height: 48, ShiftX: 0.5, ShiftY: 0.5},
		{Width: 13, Height: 7},
		{Width: 10, Height: 10},
		{Width: 10.1, Height: 5.8},
		{Width: 9.5, Height: 7.25, Rectangular: true},
	} {
		owners := map[image.Point]int{}
		for u := -2; u < cells; u++ {
			for v := -2; v < cells; v++ {
				if (u+v)%2 != 0 || l.Rectangular && u%2 != 0 {
					continue
				}
				for y := range window {
					row := l.GetRowSpan(image.Pt(u, v), y).Intersect(raster.Span{To: window})
					for x := row.From; x < row.To; x++ {
						owners[image.Pt(x, y)]++
					}
				}
			}
		}
		for i := range window * window {
			if pixel := image.Pt(i%window, i/window); owners[pixel] != 1 {
				t.Fatalf("%+v: %d cells contain %v", l, owners[pixel], pixel)
			}
		}
	}
}

func TestDrawnIsTheCellWithinTheImage(t *testing.T) {
	p := Plan{Lattice: Lattice{Width: 64, Height: 32}}
	tile := &Tile{Bounds: image.Rect(30, 0, 90, 60), Slot: image.Pt(1, 1)}
	if actual := p.GetDrawnSpan(tile, 0); actual != (raster.Span{From: 30, To: 90}) {
		t.Errorf("without clipping: %v", actual)
	}
	tile.Clip = true
	for y, expected := range map[int]raster.Span{15: {}, 16: {From: 63, To: 65}, 31: {From: 33, To: 90}, 47: {From: 63, To: 65}, 48: {}} {
		if actual := p.GetDrawnSpan(tile, y); actual != expected {
			t.Errorf("row %d: %v, expected %v", y, actual, expected)
		}
	}
}

func TestDecimalsRoundAsWritten(t *testing.T) {
	for hundredths := 100; hundredths < 3000; hundredths++ {
		l := Lattice{Width: float64(hundredths) / 100}
		for _, halfCells := range []int{7, 20, 200} {
			width, _ := l.GetPixelSize(image.Pt(halfCells, 0))
			if x := l.ToPixels(image.Pt(halfCells, 0)).X; x != halfCells*hundredths/200 || int(width) != (halfCells*hundredths+199)/200 {
				t.Fatalf("%d half cells of %v round to %d and %v", halfCells, l.Width, x, width)
			}
		}
	}
}
