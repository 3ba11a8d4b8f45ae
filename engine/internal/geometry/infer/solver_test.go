package infer

import (
	"context"
	"errors"
	"image"
	imagecolor "image/color"
	"os"
	"reflect"
	"testing"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

func renderRectangle(getColor func(x, y int) imagecolor.NRGBA, region image.Rectangle) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: region.Size()})
	for y := range region.Dy() {
		for x := range region.Dx() {
			img.SetNRGBA(x, y, getColor(region.Min.X+x, region.Min.Y+y))
		}
	}
	return img
}

// sliceTexture cuts one texture into cells of 96x48 under o, numbered in multiples of o.Step.
func sliceTexture(t *testing.T, o layout.Options, countN, countM int) map[layout.Cell]image.Image {
	var tiles []layout.Tile
	for i := range countN * countM {
		tiles = append(tiles, layout.Tile{Cell: layout.Cell{N: i / countM * o.Step.N, M: i % countM * o.Step.M}})
	}
	o.Diamond = layout.Diamond{Width: 96, Height: 48}
	grid, err := layout.NewGrid(tiles, o)
	if err != nil {
		t.Fatal(err)
	}
	images, texture := map[layout.Cell]image.Image{}, newTexture(7)
	for _, tile := range tiles {
		corner := grid.Lattice.ToPixels(grid.GetSlot(tile.Cell))
		if o.IsRectangular() {
			images[tile.Cell] = renderRectangle(texture, image.Rect(0, 0, 96, 48).Add(corner))
		} else {
			images[tile.Cell] = newTileSpec(96, 48).renderTexture(func(x, y int) imagecolor.NRGBA { return texture(corner.X+x, corner.Y+y) })
		}
	}
	return images
}

var unitStep = layout.Step{N: 1, M: 1}

func TestEveryOrientationIsMeasured(t *testing.T) {
	var orientations []layout.Options
	for _, axes := range layout.ListAxes() {
		orientations = append(orientations, layout.Options{Axes: axes, Stagger: layout.StaggerNone})
	}
	for _, stagger := range layout.Staggers[1:] {
		orientations = append(orientations, layout.Options{Axes: layout.Axes{N: layout.Right, M: layout.Down}, Stagger: stagger})
	}
	orientations = append(orientations, layout.Options{Axes: layout.Axes{N: layout.Down, M: layout.Right}, Stagger: layout.StaggerOddRows})
	for _, o := range orientations {
		o.Step = unitStep
		r := resolveTiles(t, writeTiles(t, sliceTexture(t, o, 5, 5)), layout.NumberingUnlabeled, layout.Options{})
		checkOptions(t, o.FormatFlags(), r, "diamond", "96x48", "axes", o.Get("axes"), "stagger", o.Get("stagger"))
		if r != nil && r.Origins["axes"] != layout.OriginMeasured {
			t.Errorf("%s: the axes are %s", o.FormatFlags(), r.Origins["axes"])
		}
	}
}

func TestUnrelatedTilesKeepTheDefaultAxes(t *testing.T) {
	var images []image.Image
	for seed := range uint64(9) {
		images = append(images, newTileSpec(96, 48).renderTexture(newTexture(seed)))
	}
	for _, side := range []int{3, 20} {
		byCell := map[layout.Cell]image.Image{}
		for i := range side * side {
			byCell[layout.Cell{N: i / side, M: i % side}] = images[i/side%3*3+i%side%3]
		}
		tiles := writeTiles(t, byCell)
		for numbering, axes := range map[layout.Numbering]string{
			layout.NumberingUnlabeled: "up-right,down-right", layout.NumberingColumnRow: "down-right,down-left", layout.NumberingRowColumn: "down-left,down-right",
		} {
			r := resolveTiles(t, tiles, numbering, layout.Options{})
			if checkOptions(t, side, r, "axes", axes); r != nil && r.Origins["axes"] != layout.OriginAssumed {
				t.Errorf("side %d: the axes are %s", side, r.Origins["axes"])
			}
		}
	}
}

func TestSmallStepsNeedEvidence(t *testing.T) {
	for _, step := range []layout.Step{{N: 2, M: 2}, {N: 3, M: 1}, {N: 96, M: 48}} {
		tiles := writeTiles(t, sliceTexture(t, layout.Options{Axes: layout.StandardAxes, Step: step}, 4, 4))
		checkOptions(t, "adjacent art", resolveTiles(t, tiles, layout.NumberingUnlabeled, layout.Options{}), "step", step.String())
	}
	images := sliceTexture(t, layout.Options{Axes: layout.StandardAxes, Step: unitStep}, 5, 5)
	for cell := range images {
		if cell.N%2+cell.M%2 > 0 {
			delete(images, cell)
		}
	}
	checkOptions(t, "missing rows", resolveTiles(t, writeTiles(t, images), layout.NumberingUnlabeled, layout.Options{}), "step", "1")
}

func TestRectanglesWithOverlapAndRemainders(t *testing.T) {
	const pitch = 64
	bounds, texture := image.Rect(0, 0, 230, 150), newTexture(3)
	for _, overlap := range [][2]int{{0, 0}, {0, 1}, {1, 1}, {0, 10}} { // before and after each tile
		images, corners := map[layout.Cell]image.Image{}, map[layout.Cell]image.Point{}
		for i := range 12 {
			cell := layout.Cell{N: i / 4, M: i % 4}
			region := image.Rect(-overlap[0], -overlap[0], pitch+overlap[1], pitch+overlap[1]).Add(image.Pt(cell.M, cell.N).Mul(pitch)).Intersect(bounds)
			images[cell], corners[cell] = renderRectangle(texture, region), region.Min
		}
		tiles := writeTiles(t, images)
		r := resolveTiles(t, tiles, layout.NumberingUnlabeled, layout.Options{})
		checkOptions(t, overlap, r, "diamond", "64x64", "axes", "down,right")
		for i := 0; r != nil && i < len(tiles); i++ {
			if actual := r.Grid.Lattice.ToPixels(r.Grid.GetSlot(tiles[i].Cell)).Sub(r.Margins[i]); actual != corners[tiles[i].Cell] {
				t.Errorf("overlap %v: tile %v is at %v, expected %v", overlap, tiles[i].Cell, actual, corners[tiles[i].Cell])
			}
		}
	}
}

func TestColumnCountOfARunningNumber(t *testing.T) {
	for _, axes := range []layout.Axes{{N: layout.Right, M: layout.Down}, {N: layout.DownRight, M: layout.DownLeft}} {
		sequence := map[layout.Cell]image.Image{}
		for cell, img := range sliceTexture(t, layout.Options{Axes: axes, Step: unitStep}, 6, 4) {
			sequence[layout.Cell{N: 1 + 6*cell.M + cell.N}] = img
		}
		checkOptions(t, axes, resolveTiles(t, writeTiles(t, sequence), layout.NumberingSequence, layout.Options{}), "columns", "6", "axes", axes.String())
	}
}

func TestBackgroundColorIsFoundForEachTile(t *testing.T) {
	images := map[layout.Cell]image.Image{}
	for i := range 100 {
		images[layout.Cell{N: i / 10, M: i % 10}] = newTileSpec(64, 32).render()
	}
	backgrounds := map[layout.Cell]imagecolor.NRGBA{{N: 9, M: 9}: {255, 0, 255, 255}, {N: 0, M: 9}: {A: 255}}
	for cell, background := range backgrounds {
		images[cell] = newTileSpec(64, 32).modify(func(s *tileSpec) { s.background = background }).render()
	}
	tiles := writeTiles(t, images)
	for i, key := range resolveTiles(t, tiles, layout.NumberingUnlabeled, layout.Options{}).Keys {
		c := backgrounds[tiles[i].Cell]
		if expected := uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | uint32(c.A)<<24; key.Color != expected {
			t.Errorf("tile %v has key %x, expected %x", tiles[i].Cell, key.Color, expected)
		}
	}
}

func TestDamagedTilesAreReportedAndSkipped(t *testing.T) {
	tiles := writeRow(t, newTileSpec(256, 128).render(), newTileSpec(256, 128).render())
	data, err := os.ReadFile(tiles[0].Path)
	data[len(data)-30]++
	if err := errors.Join(err, os.WriteFile(tiles[0].Path, data, 0o600), os.Chtimes(tiles[0].Path, tiles[0].Header.Modified, tiles[0].Header.Modified)); err != nil {
		t.Fatal(err)
	}
	solution, err := new(Solver).Solve(t.Context(), tiles, layout.NumberingUnlabeled, layout.Options{})
	if err != nil || solution.IsUndecided || len(solution.Damaged) != 1 || !errors.Is(solution.Damaged[tiles[0].Path], message.Corrupt) {
		t.Errorf("%+v, %v", solution, err)
	}
}

func TestImportedMeasurementsNeedNoFiles(t *testing.T) {
	s := newTileSpec(64, 32).addPadding()
	wide := s.modify(func(s *tileSpec) { s.margin.X, s.imageSize.X, s.background.A = 60, 200, 255 })
	tiles := writeRow(t, s.render(), s.render(), wide.render())
	resolve := func(ctx context.Context, solver *Solver) (*Resolution, error) {
		solution, err := solver.Solve(ctx, tiles, layout.NumberingUnlabeled, layout.Options{})
		if err != nil {
			return nil, err
		}
		return solver.Resolve(ctx, solution, tiles, tiles, layout.Options{}, false)
	}
	var original, restored Solver
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := resolve(canceled, &original); !errors.Is(err, context.Canceled) {
		t.Errorf("with a canceled context: %v", err)
	}
	expected, err := resolve(t.Context(), &original)
	data, exportErr := original.Export(tiles)
	if err := errors.Join(err, exportErr, os.Remove(tiles[0].Path), os.Remove(tiles[1].Path), os.Remove(tiles[2].Path)); err != nil {
		t.Fatal(err)
	}
	if restored.Import(tiles, data[:len(data)-1]) || restored.Import(tiles[1:], data) || !restored.Import(tiles, data) {
		t.Fatal("Import must accept only intact data for the same tiles")
	}
	if actual, err := resolve(t.Context(), &restored); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("%+v, %v, expected %+v", actual, err, expected)
	}
}
