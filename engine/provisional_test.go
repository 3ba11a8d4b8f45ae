package engine_test

import (
	"errors"
	"image"
	"image/color"
	"os"
	"reflect"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// drawStandardTile returns the upper part of a tile of the standard lattice, with one pixel of ground and one at treePosition.
func drawStandardTile(treePosition image.Point) image.Image {
	img := image.NewPaletted(image.Rect(0, 0, 3900, 900), color.Palette{color.Transparent, color.White})
	img.SetColorIndex(3840, 850, 1)
	img.SetColorIndex(treePosition.X, treePosition.Y, 1)
	return img
}

func TestMergeMapMatchesArrangeAndMerge(t *testing.T) {
	const tileCount = 6 // more than ArrangeForMerge samples
	// The upper-left edge crosses row 850 at column 3723, and 8 pixels beyond it are bleed.
	bleed, tree := image.Pt(3715, 850), image.Pt(3714, 850)
	bare := drawStandardTile(bleed)
	for name, c := range map[string]struct {
		lastTree      image.Point
		isCorrupt     bool
		crop          image.Rectangle
		expectedOrder layout.Order
	}{
		"no overhang":              {lastTree: bleed, expectedOrder: layout.OrderScript},
		"a tree in the last tile":  {lastTree: tree, expectedOrder: layout.OrderDepth},
		"a tree above the cell":    {lastTree: image.Pt(100, 0), expectedOrder: layout.OrderDepth},
		"a tree outside the crop":  {lastTree: tree, crop: image.Rect(0, 0, 64, 64), expectedOrder: layout.OrderDepth},
		"the last tile is damaged": {lastTree: bleed, isCorrupt: true, expectedOrder: layout.OrderScript},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			for m := range tileCount - 1 {
				enginetest.WriteTile(t, directory, "1", 0, m, bare)
			}
			lastPath := enginetest.WriteTile(t, directory, "1", 0, tileCount-1, drawStandardTile(c.lastTree))
			if c.isCorrupt {
				data, _ := os.ReadFile(lastPath)
				data[len(data)/2] ^= 0xff
				if err := os.WriteFile(lastPath, data, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			adjustments := parseAdjustments(t, "diamond=6144x3072 margin=768,792 axes=up-right,down-right step=1 anchor=top key=none blend=over frame=diamond")
			adjustments.SkipDamaged = true
			scanMap := func() *engine.Map { return scanPaths(t, directory).Maps[0] }
			source, expected := scanMap(), arrangeMap(t, scanMap(), adjustments)
			provisional, err := source.ArrangeForMerge(t.Context(), adjustments)
			if err != nil || provisional.Layout.Order != layout.OrderScript {
				t.Fatalf("ArrangeForMerge must assume the order script: %v, %v", provisional, err)
			}

			var merger engine.Merger
			defer merger.Close()
			o := engine.Options{OutputDirectory: t.TempDir(), Engine: engine.CPU, SkipDamaged: true, Export: export.Options{Crop: c.crop}}
			final, _, err := merger.MergeMap(t.Context(), source, provisional, o)
			if err != nil {
				t.Fatal(err)
			}
			if final.Layout.Order != c.expectedOrder || !reflect.DeepEqual(final.Cells, expected.Cells) || !reflect.DeepEqual(final.Notes, expected.Notes) {
				t.Errorf("order %s, cells %v, notes %v; expected %s, %v, %v",
					final.Layout.Order, final.Cells, final.Notes, c.expectedOrder, expected.Cells, expected.Notes)
			}
			if isConfirmed := c.expectedOrder == layout.OrderScript && !c.isCorrupt; (final == provisional) != isConfirmed {
				t.Errorf("final == provisional is %t, expected %t", final == provisional, isConfirmed)
			}
			if status, err := engine.GetResultStatus(t.Context(), expected.Plan, o); status != engine.ResultCurrent {
				t.Errorf("the status for the plan of Arrange is %s, %v", status, err)
			}

			source = scanMap()
			provisional, _ = source.ArrangeForMerge(t.Context(), adjustments)
			if final, _, err = merger.MergeMap(t.Context(), source, provisional, o); !errors.Is(err, message.ResultExists) || final.Layout.Order != c.expectedOrder {
				t.Errorf("over an existing result: order %s, error %v", final.Layout.Order, err)
			}
		})
	}
}
