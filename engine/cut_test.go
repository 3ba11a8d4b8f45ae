package engine_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

var paintColor = color.NRGBA{1, 2, 3, 255}

func scanOnlyMap(t enginetest.TB, owner *testing.T, directory string, options layout.Options) *engine.Map {
	scan, err := engine.Scanner{Layout: options}.Scan(owner.Context(), directory)
	if err != nil || len(scan.Maps) != 1 {
		t.Fatal("expected one map:", scan, err)
	}
	return scan.Maps[0]
}

// mergeAsRemembered merges the map in directory with its layout file alone.
func mergeAsRemembered(t enginetest.TB, owner *testing.T, directory string) *image.NRGBA {
	return enginetest.ReadPNG(t, openCutFixture(t, owner, directory, nil).export("merged.png", export.Options{}).Output)
}

// A cutFixture is a directory with one map, and a directory for everything else.
type cutFixture struct {
	enginetest.TB
	owner         *testing.T
	source        *engine.Map
	adjustments   layout.Adjustments
	arrangement   *layout.Arrangement
	workDirectory string
	out           string
}

// openCutFixture arranges the map in directory with adjustments or, if they are nil, with its layout file.
func openCutFixture(t enginetest.TB, owner *testing.T, directory string, adjustments *layout.Adjustments) *cutFixture {
	t.Helper()
	f := &cutFixture{TB: t, owner: owner, workDirectory: owner.TempDir()}
	f.out = filepath.Join(f.workDirectory, "cut")
	if adjustments != nil {
		f.adjustments = *adjustments
	}
	var err error
	if f.source = scanOnlyMap(t, owner, directory, f.adjustments.Layout); adjustments == nil {
		f.adjustments, err = f.source.Remembered()
		f.check(err)
	}
	f.arrangement, err = f.source.Arrange(owner.Context(), f.adjustments)
	f.check(err)
	return f
}

func (f *cutFixture) check(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f *cutFixture) export(name string, options export.Options) *engine.Result {
	result, err := engine.Merge(f.owner.Context(), f.arrangement.Plan, engine.Options{Out: filepath.Join(f.workDirectory, name), Export: options, Overwrite: true})
	f.check(err)
	return result
}

// merge returns the merged image in the plan's coordinates.
func (f *cutFixture) merge() *image.NRGBA {
	result := f.export("merged.png", export.Options{})
	merged := enginetest.ReadPNG(f, result.Output)
	merged.Rect = result.Frame
	return merged
}

func (f *cutFixture) cutFile(path string, options engine.CutOptions) (*engine.Result, error) {
	options.Out, options.Overwrite, options.Threads = f.out, true, 3
	return engine.Cut(f.owner.Context(), path, f.source, f.adjustments, options)
}

func (f *cutFixture) cut(painted image.Image, options engine.CutOptions) (*engine.Result, error) {
	path := filepath.Join(f.workDirectory, "painted.png")
	enginetest.WritePNG(f, path, painted)
	return f.cutFile(path, options)
}

// expectChanged cuts painted, and checks the list of changed tiles and that all others are identical files.
func (f *cutFixture) expectChanged(painted image.Image, options engine.CutOptions, expected ...string) *engine.Result {
	f.Helper()
	result, err := f.cut(painted, options)
	if f.check(err); !slices.Equal(result.Changed, expected) {
		f.Fatal("changed", result.Changed, "expected", expected)
	}
	for _, tile := range f.source.Tiles {
		name := filepath.Base(tile.Path)
		isChanged := slices.ContainsFunc(expected, func(changed string) bool { return getStem(changed) == getStem(name) })
		if !isChanged && !f.isCopied(tile.Path, name) {
			f.Fatal(name, "is not a copy of the original")
		}
	}
	return result
}

func getStem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

func (f *cutFixture) isCopied(originalPath, name string) bool {
	original, err := os.ReadFile(originalPath)
	f.check(err)
	written, err := os.ReadFile(filepath.Join(f.out, name))
	return err == nil && bytes.Equal(original, written)
}

// expectMerge merges the cut tiles with no options, as a user would. Their frame may have a larger transparent border.
func (f *cutFixture) expectMerge(expected *image.NRGBA, tolerance int) {
	f.Helper()
	actual := openCutFixture(f, f.owner, f.out, nil).merge()
	padded := image.NewNRGBA(actual.Rect.Union(expected.Rect))
	copyPixels(padded, expected.Rect.Min, expected)
	f.check(rastertest.CompareImages(actual, padded, tolerance))
}

// copyPixels is draw.Src without its rounding of translucent colors.
func copyPixels(dst *image.NRGBA, corner image.Point, src *image.NRGBA) {
	for y := range src.Rect.Dy() {
		copy(dst.Pix[dst.PixOffset(corner.X, corner.Y+y):], src.Pix[y*src.Stride:][:4*src.Rect.Dx()])
	}
}

func paintRectangle(dst *image.NRGBA, region image.Rectangle, c color.NRGBA) {
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			dst.SetNRGBA(x, y, c)
		}
	}
}

// drawMapToCut writes tiles of every alpha that overlap their neighbors, and draws their layout.
func drawMapToCut(t *rapid.T, directory string) *layout.Adjustments {
	size := image.Pt(rapid.IntRange(8, 40).Draw(t, "width"), rapid.SampledFrom([]int{6, 17, 140}).Draw(t, "height"))
	cell := rapid.Custom(func(t *rapid.T) layout.Cell {
		return layout.Cell{N: rapid.IntRange(-1, 2).Draw(t, "n"), M: rapid.IntRange(5, 7).Draw(t, "m")}
	})
	var lastPath string
	for i, c := range rapid.SliceOfNDistinct(cell, 2, 8, rapid.ID).Draw(t, "cells") {
		extraHeight := image.Pt(0, rapid.IntRange(0, 5).Draw(t, "extra height"))
		lastPath = enginetest.WriteTile(t, directory, "my map", c.N, c.M, rastertest.GenerateImage(size.Add(extraHeight), uint64(i)))
	}
	var adjustments layout.Adjustments
	for _, option := range [][]string{
		{"diamond", fmt.Sprintf("%gx%d", float64(rapid.IntRange(8, 2*size.X).Draw(t, "half pixels"))/2, rapid.IntRange(4, size.Y).Draw(t, "diamond height"))},
		{"margin", "0,0", "3,0", "2,4"},
		{"axes", "up-right,down-right", "down-right,down-left", "right,down"},
		{"gaps", "keep", "close"},
		{"blend", "over", "seamless"},
		{"order", "script", "depth"},
		{"anchor", "top", "bottom", "art"},
		{"frame", "auto", "diamond", "full"},
		{"clip", "false", "true"},
	} {
		if err := adjustments.Layout.Set(option[0], rapid.SampledFrom(option[1:]).Draw(t, option[0])); err != nil {
			t.Fatal(err)
		}
	}
	if adjustments.Layout.Axes.IsOrthogonal() {
		adjustments.Layout.Stagger = rapid.SampledFrom(layout.Staggers).Draw(t, "stagger")
	}
	if rapid.Bool().Draw(t, "adjusted") {
		adjustments = adjustments.ExcludeCell(cell.Draw(t, "left out")).AssignCell(cell.Draw(t, "placed"), lastPath)
	}
	return &adjustments
}

// paintRandomly fills a rectangle with one kind of paint, where tile is drawn.
func paintRandomly(t *rapid.T, dst *image.NRGBA, p *plan.Plan, tile *plan.Tile) (region image.Rectangle) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "stroke seed"), 0))
	getAlpha := []func() uint8{func() uint8 { return 0 }, func() uint8 { return 255 }, func() uint8 { return uint8(random.Uint32()) }}[random.IntN(3)]
	corner := tile.Bounds.Min.Add(image.Pt(random.IntN(tile.Bounds.Dx()), random.IntN(tile.Bounds.Dy())))
	region = image.Rect(-random.IntN(9), -random.IntN(9), 1, 1).Add(corner).Intersect(tile.Bounds)
	for y := region.Min.Y; y < region.Max.Y; y++ {
		drawn := p.GetDrawnSpan(tile, y)
		for x := max(region.Min.X, drawn.From); x < min(region.Max.X, drawn.To); x++ {
			dst.SetNRGBA(x, y, color.NRGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), getAlpha()})
		}
	}
	return region
}

// paintEmptyCell paints one pixel at the center of cell.
func paintEmptyCell(dst *image.NRGBA, a *layout.Arrangement, cell layout.Cell) image.Rectangle {
	center := a.Lattice.ToPixels(a.GetSlot(cell).Add(image.Pt(1, 1)))
	region := image.Rect(-1, -1, 0, 0).Add(center)
	paintRectangle(dst, region, paintColor)
	return region
}

func TestCutTilesMergeToPaintedImage(owner *testing.T) {
	enginetest.CheckProperty(owner, 80, func(t *rapid.T) {
		directory := owner.TempDir()
		f := openCutFixture(t, owner, directory, drawMapToCut(t, directory))
		p, painted := f.arrangement.Plan, f.merge()
		var strokes []image.Rectangle
		for _, index := range rapid.SliceOfN(rapid.IntRange(0, len(p.Tiles)-1), 0, 4).Draw(t, "painted tiles") {
			strokes = append(strokes, paintRandomly(t, painted, p, &p.Tiles[index]))
		}
		if missing := f.arrangement.Missing; len(missing) > 0 && rapid.Bool().Draw(t, "paints an empty cell") {
			strokes = append(strokes, paintEmptyCell(painted, f.arrangement, rapid.SampledFrom(missing).Draw(t, "empty cell")))
		}
		result, err := f.cut(painted, engine.CutOptions{})
		f.check(err)
		f.expectMerge(painted, 0)
		for index, tile := range p.Tiles {
			name := fmt.Sprintf("my map_%s.png", f.arrangement.Cells[index])
			isReached := slices.ContainsFunc(strokes, tile.Bounds.Overlaps)
			if isCopied := f.isCopied(tile.File.Path, name); isCopied == slices.Contains(result.Changed, name) || !isCopied && !isReached {
				t.Fatalf("%s: copied %t, reached by paint %t, changed tiles %v", name, isCopied, isReached, result.Changed)
			}
		}
	})
}

// writeTreeMap writes 3×3 diamonds of 64×32 in images of 64×64. Tile 1_1 has a tree with a
// translucent crown that covers the tile behind it, 2_0.
func writeTreeMap(t *testing.T, omitted ...layout.Cell) *cutFixture {
	directory := t.TempDir()
	for n := range 3 {
		for m := range 3 {
			tile := enginetest.DrawDiamond(image.Pt(64, 64), image.Rect(0, 32, 64, 64), enginetest.GetTileColor(n, m))
			if n == 1 && m == 1 {
				paintRectangle(tile, image.Rect(24, 8, 40, 14), color.NRGBA{10, 200, 30, 77})
				paintRectangle(tile, image.Rect(28, 14, 36, 48), color.NRGBA{200, 0, 0, 255})
			}
			if !slices.Contains(omitted, layout.Cell{N: n, M: m}) {
				enginetest.WriteTile(t, directory, "1", n, m, tile)
			}
		}
	}
	return openCutFixture(t, t, directory, &layout.Adjustments{Layout: layout.Options{
		Diamond: layout.Diamond{Width: 64, Height: 32}, Margin: &layout.Margin{Y: 32},
		Axes: layout.Axes{N: layout.UpRight, M: layout.DownRight}, Order: layout.OrderDepth, Blend: plan.BlendOver,
	}})
}

// trunk is a part of the tree in writeTreeMap that hides ground of tile 2_0.
var trunk = image.Rect(94, 16, 98, 20)
