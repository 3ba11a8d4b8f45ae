package engine_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// REAL_TILES names a directory of maps from other projects.
func TestRealMapsNeedNoOption(t *testing.T) {
	root := os.Getenv("REAL_TILES")
	if root == "" {
		t.Skip("REAL_TILES is not set")
	}
	for name, expected := range map[string][3]string{
		"flare-harbor":      {"768x384", "down-right,down-left", "none"},
		"kenney-dungeon":    {"256x148", "down-right,down-left", "none"}, // its TMX file rounds the height up
		"kenney-landscape":  {"132x66", "up-right,down-right", "none"},
		"tiled-grass-water": {"64x32", "down-right,down-left", "none"},
		"tiled-staggered":   {"64x32", "right,down", "odd-rows"},
	} {
		o := arrangeMap(t, scanPaths(t, filepath.Join(root, name)).Maps[0], layout.Adjustments{}).Layout
		if actual := [3]string{o.Get("diamond"), o.Get("axes"), o.Get("stagger")}; actual != expected {
			t.Errorf("%s: %v, expected %v", name, actual, expected)
		}
	}
}

func TestCheckSeamsFindsSwappedTiles(t *testing.T) {
	const side = 12 // more than one block
	directory, box := t.TempDir(), image.Rect(0, 0, 64, 32)
	mask := enginetest.DrawDiamond(box.Max, box, color.NRGBA{A: 255})
	for i := range side * side {
		n, m := i/side, i%side
		enginetest.WriteTile(t, directory, "1", n, m, generateImage(box.Max, func(x, y int) color.NRGBA {
			u, v := float64(x+32*(n+m)), float64(y+16*(m-n))
			getLevel := func(phase float64) uint8 { return uint8(128 + 100*math.Sin(phase)) }
			return color.NRGBA{getLevel(u/11 + v*v/900), getLevel(v/7 - u*u/5000), getLevel(u/17 + v/13), mask.NRGBAAt(x, y).A}
		}))
	}
	m := scanPaths(t, directory).Maps[0]
	clean := arrangeMap(t, m, layout.Adjustments{})
	if seams, err := engine.CheckSeams(t.Context(), clean); err != nil || len(seams) != 0 {
		t.Errorf("the clean map has %v, %v", seams, err)
	}
	swapped := []layout.Cell{{N: 2, M: 3}, {N: 10, M: 8}}
	seams, err := engine.CheckSeams(t.Context(), arrangeMap(t, m, clean.Swap(swapped[0], swapped[1])))
	counts := map[layout.Cell]int{}
	for _, seam := range seams[:min(len(seams), 2)] {
		counts[seam.First]++
		counts[seam.Second]++
	}
	if err != nil || counts[swapped[0]] == 0 || counts[swapped[1]] == 0 {
		t.Errorf("the worst two of %v must be beside the swapped tiles: %v", seams, err)
	}
}

func TestColorKeyKeepsOverhangAndLeavesNoFringe(t *testing.T) {
	ground, tree := color.NRGBA{60, 160, 60, 255}, color.NRGBA{200, 30, 30, 255}
	tile := generateImage(image.Pt(64, 48), func(x, y int) color.NRGBA {
		inside := 32 - math.Abs(float64(x)-31.5) - 2*math.Abs(float64(y)-31.5)
		if x >= 30 && x < 34 && y >= 4 && y < 12 {
			return tree
		}
		return color.NRGBA{ground.R, ground.G, ground.B, uint8(math.Round(255 * min(max(inside/2+0.5, 0), 1)))}
	})
	for _, c := range []struct {
		background color.NRGBA
		extension  string
		tolerance  int
	}{
		{color.NRGBA{255, 255, 255, 255}, ".png", 6},
		{color.NRGBA{A: 255}, ".png", 6},
		{color.NRGBA{255, 0, 255, 255}, ".png", 6},
		{color.NRGBA{255, 255, 255, 255}, ".jpg", 70},
	} {
		flattened, directory := generateImage(tile.Rect.Max, func(_, _ int) color.NRGBA { return c.background }), t.TempDir()
		draw.Draw(flattened, tile.Rect, tile, image.Point{}, draw.Over)
		for i := range 9 {
			path := enginetest.WriteTile(t, directory, "1", i/3, i%3, flattened)
			if c.extension == ".jpg" {
				convertToJPEG(t, path, flattened)
			}
		}
		merged, treeCount, wrongCount := mergeDirectory(t, directory, "frame=diamond"), 0, 0
		isNear := func(a, b color.NRGBA) bool {
			return a.A == 255 && max(int(a.R)-int(b.R), int(b.R)-int(a.R), int(a.G)-int(b.G), int(b.G)-int(a.G)) <= c.tolerance
		}
		for i := range 64 * 32 {
			switch pixel := merged.NRGBAAt(64+i%64, 32+i/64); {
			case isNear(pixel, tree):
				treeCount++
			case !isNear(pixel, ground):
				wrongCount++
			}
		}
		if corner := merged.NRGBAAt(0, 0); treeCount < 32 || wrongCount > c.tolerance/7*4 || corner.A != 0 {
			t.Errorf("%+v: %d tree pixels, %d wrong pixels, corner %v", c, treeCount, wrongCount, corner)
		}
	}
}

// convertToJPEG replaces the PNG file at path with img as a JPEG file.
func convertToJPEG(t *testing.T, path string, img image.Image) {
	file, err := os.Create(path[:len(path)-len("png")] + "jpg")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := jpeg.Encode(file, img, &jpeg.Options{Quality: 90}); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
}

// Any art either has a layout, which its resolved options reproduce, or is refused with candidates.
func TestInferenceHandlesArbitraryImages(t *testing.T) {
	ctx, createDirectory := t.Context(), t.TempDir
	enginetest.CheckProperty(t, 150, func(t *rapid.T) {
		directory, side := createDirectory(), rapid.SampledFrom([]int{1, 3, 12, 70})
		for _, cell := range rapid.SliceOfNDistinct(rapid.IntRange(0, 15), 2, 7, rapid.ID).Draw(t, "cells") {
			size := image.Pt(side.Draw(t, "width"), side.Draw(t, "height"))
			offset := rapid.IntRange(-20, 80)
			box := image.Rect(offset.Draw(t, "left"), offset.Draw(t, "top"), offset.Draw(t, "right"), offset.Draw(t, "bottom"))
			if rapid.Bool().Draw(t, "fills") {
				box = image.Rectangle{Max: size}
			}
			background := color.NRGBA{A: rapid.SampledFrom([]uint8{0, 0, 90, 255}).Draw(t, "alpha")}
			img := generateImage(size, func(_, _ int) color.NRGBA { return background })
			draw.Draw(img, img.Rect, enginetest.DrawDiamond(size, box, enginetest.GetTileColor(cell, 0)), image.Point{}, draw.Over)
			enginetest.WriteTile(t, directory, "1", cell/4, cell%4, img)
		}
		given := parseAdjustments(t, rapid.SampledFrom([]string{"", "", "diamond=12x6", "axes=right,down", "stagger=odd-rows", "anchor=art"}).Draw(t, "options"))
		result, err := engine.Scanner{Layout: given.Layout}.Scan(ctx, directory)
		if err != nil {
			t.Fatal(err)
		}
		inferred, err := result.Maps[0].Arrange(ctx, given)
		if errors.Is(err, message.NoLattice) && message.FromError(err).Arguments["Candidates"].String() != "" {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		repeated, err := result.Maps[0].Arrange(ctx, layout.Adjustments{Layout: inferred.Layout})
		if err != nil || formatPlacement(repeated) != formatPlacement(inferred) {
			t.Fatalf("%s does not reproduce %s: %v", inferred.Layout.FormatFlags(), formatPlacement(inferred), err)
		}
		if _, err := engine.CheckSeams(ctx, inferred); err != nil {
			t.Fatal(err)
		}
		if _, err := engine.Render(ctx, inferred.Plan, inferred.Plan.GetFullBounds(), image.Pt(8, 8)); err != nil {
			t.Fatal(err)
		}
	})
}
