package engine_test

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

func TestPlacedCellsSurviveTheLayoutFile(t *testing.T) {
	m := createMap(t, "0_0 0_1 0_2")
	bridge := filepath.Join(createTileDirectory(t, "bridge.png"), "bridge.png")
	first, middle, last := layout.Cell{}, layout.Cell{M: 1}, layout.Cell{M: 2}

	swapped := arrangeMap(t, m, layout.Adjustments{}).Swap(first, last)
	moved := arrangeMap(t, m, swapped).Swap(middle, layout.Cell{N: 1, M: 1})
	for expected, adjustments := range map[string]layout.Adjustments{
		"128x64 0_2@0,0 0_1@32,16 0_0@64,32":              swapped,
		"160x80 0_2@0,16 0_1@64,16 0_0@64,48":             moved,
		"128x64 0_2@0,0 0_0@64,32":                        swapped.ExcludeCell(middle),
		"96x48 0_2@0,0 0_1@32,16":                         swapped.ExcludeCell(last),
		"128x64 0_2@0,0 bridge@32,16 0_0@64,32":           swapped.AssignCell(middle, bridge),
		"160x80 bridge@0,0 0_2@32,16 0_1@64,32 0_0@96,48": swapped.AssignCell(layout.Cell{M: -1}, bridge),
	} {
		if err := m.SaveAdjustments(adjustments); err != nil {
			t.Fatal(err)
		}
		again := scanPaths(t, m.Directory).Maps[0]
		stored, err := again.Remembered()
		if err != nil {
			t.Fatal(err)
		}
		a := arrangeMap(t, again, stored)
		checkPlacement(t, a, expected)
		if strings.Contains(findNoteText(a, message.ExternalFiles), bridge) != strings.Contains(expected, "bridge") {
			t.Errorf("%s has the notes %v", expected, a.Notes)
		}
	}
	if files, _ := os.ReadDir(m.Directory); len(files) != 4 {
		t.Errorf("the directory contains %v", files)
	}
}

func TestPlacingATileResolvesADuplicate(t *testing.T) {
	m := createMap(t, "0_0 00_0")
	checkPlacement(t, arrangeMap(t, m, layout.Adjustments{}.AssignCell(layout.Cell{}, m.Tiles[0].Path)), "64x32 00_0@0,0")
}

func TestCellsAndPixels(t *testing.T) {
	m := createMap(t, "0_0 0_10 30_0")
	expected := [4]image.Point{{32, 48}, {64, 64}, {32, 80}, {0, 64}}
	if actual := arrangeMap(t, m, layout.Adjustments{}).GetOutline(layout.Cell{}); actual != expected {
		t.Errorf("the first cell's outline is %v, expected %v", actual, expected)
	}
	for _, options := range []string{"", "gaps=close", "axes=down-left,up-left diamond=51.5x30", "axes=up,left", "stagger=even-rows", "stagger=odd-columns axes=up,right"} {
		a := arrangeMap(t, m, parseAdjustments(t, options))
		alongN, alongM := a.CountCells()
		for i := -2; i < alongN+2; i++ {
			for j := -2; j < alongM+2; j++ {
				cell := a.GetCell(i, j)
				corners := a.GetOutline(cell)
				center := corners[0].Add(corners[2]).Div(2)
				for _, corner := range corners {
					if inside := corner.Mul(3).Add(center).Div(4); a.FindCellAt(inside) != cell {
						t.Errorf("%q: %v of cell %v is taken for %v", options, inside, cell, a.FindCellAt(inside))
					}
				}
				if tile := a.GetTileAt(cell); tile != nil && tile.Cell != image.Pt(corners[3].X, corners[0].Y) {
					t.Errorf("%q: the tile of cell %v is at %v, its outline at %v", options, cell, tile.Cell, corners)
				}
			}
		}
	}
}

func TestOnePairOffsetDeterminesTheLattice(t *testing.T) {
	dir := t.TempDir()
	for m, height := range []int{60, 70, 60} {
		enginetest.WriteTile(t, dir, "1", 0, m, image.NewGray(image.Rect(0, 0, 100, height)))
	}
	m := scanPaths(t, dir).Maps[0]
	_, err := m.Arrange(t.Context(), layout.Adjustments{})
	checkProblem(t, err, message.NoLattice, "--diamond", "--axes=right,down")

	pair, ok := m.FindNeighborPair(layout.Adjustments{})
	if !ok {
		t.Fatal("no neighbors")
	}
	for _, offset := range []image.Point{pair.GuessOffset(layout.Options{}), {41, 23}, {-30, -25}, {-35, 33}, {0, 70}, {97, 10}, {97, -10}} {
		a := arrangeMap(t, m, layout.Adjustments{Layout: pair.ApplyOffset(layout.Options{}, offset)})
		if actual := a.GetTileAt(pair.Second.Cell).Bounds.Min.Sub(a.GetTileAt(pair.First.Cell).Bounds.Min); actual != offset {
			t.Errorf("moved to %v, but lies at %v", offset, actual)
		}
		bottom := func(m int) image.Point { return a.GetTileAt(layout.Cell{M: m}).Bounds.Max }
		if bottom(1).Sub(bottom(0)) != bottom(2).Sub(bottom(1)) {
			t.Errorf("moved to %v, the rest do not follow: %s", offset, formatPlacement(a))
		}
	}
	if _, ok := createMap(t, "0_0 1_1").FindNeighborPair(layout.Adjustments{}); ok {
		t.Error("tiles that touch at a corner are taken for neighbors")
	}
}
