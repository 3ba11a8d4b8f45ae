package pyramid

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func buildPlan(t testing.TB, directory string, adjustments layout.Adjustments) *plan.Plan {
	t.Helper()
	scan, err := engine.Scan(t.Context(), directory)
	if err != nil {
		t.Fatal(err)
	}
	a, err := scan.Maps[0].Arrange(t.Context(), adjustments)
	if err != nil {
		t.Fatal(err)
	}
	return a.Plan
}

func newPyramid(t *testing.T, plan *plan.Plan) *Pyramid {
	p := New(nil)
	t.Cleanup(p.Close)
	p.SetPlan(plan, false)
	return p
}

// waitForLevel returns the whole map at level once loading has finished.
func waitForLevel(t testing.TB, p *Pyramid, level int) (*image.RGBA, Status) {
	t.Helper()
	for {
		patches, status := p.GetPatches(p.plan.GetFullBounds(), level)
		if status.PendingCount == 0 && !status.IsRefining {
			rendered := image.NewRGBA(scaleDown(p.plan.GetFullBounds(), level))
			for _, patch := range patches {
				draw.Draw(rendered, patch.Image.Rect, patch.Image, patch.Image.Rect.Min, draw.Src)
			}
			return rendered, status
		}
		select {
		case <-p.Changed():
		case <-time.After(time.Minute):
			t.Fatalf("timeout with status: %+v", status)
		}
	}
}

func TestLevelZeroEqualsMergeResult(t *testing.T) {
	directory := t.TempDir()
	enginetest.WriteMap(t, directory, "a", 6, 5) // wider than one block
	plan := buildPlan(t, directory, layout.Adjustments{})
	result, err := engine.Merge(t.Context(), plan, engine.Options{Engine: engine.CPU})
	if err != nil {
		t.Fatal(err)
	}
	expected := enginetest.ReadPNG(t, result.Output)
	actual, _ := waitForLevel(t, newPyramid(t, plan), 0)
	for y := range expected.Rect.Dy() {
		for x := range expected.Rect.Dx() {
			if color.RGBAModel.Convert(expected.At(x, y)) != actual.At(x, y) {
				t.Fatalf("%d,%d is %v, expected %v", x, y, actual.At(x, y), expected.At(x, y))
			}
		}
	}
}

func TestDownsamplingHasNoSeamsOrFringes(t *testing.T) {
	directory := t.TempDir()
	tile := enginetest.DrawDiamond(image.Pt(71, 41), image.Rect(3, 5, 63, 35), color.NRGBA{G: 200, A: 255})
	for i := 0; i < len(tile.Pix); i += 4 {
		tile.Pix[i] = 255 - tile.Pix[i+3] // transparent pixels are red
	}
	for i := range 36 {
		enginetest.WriteTile(t, directory, "a", i/6, i%6, tile)
	}
	plan := buildPlan(t, directory, layout.Adjustments{})
	p := newPyramid(t, plan)
	for level := 1; level <= 4; level++ {
		actual, _ := waitForLevel(t, p, level)
		middle := scaleDown(image.Rect(120, 60, 240, 120), level)
		for y := actual.Rect.Min.Y; y < actual.Rect.Max.Y; y++ {
			for x := actual.Rect.Min.X; x < actual.Rect.Max.X; x++ {
				if c := actual.RGBAAt(x, y); c.R != 0 || image.Pt(x, y).In(middle) && (c.A < 253 || c.G < 198) {
					t.Fatalf("level %d has %v at %d,%d", level, c, x, y)
				}
			}
		}
	}
}

func TestMovingTilesDecodesNothing(t *testing.T) {
	directory := t.TempDir()
	enginetest.WriteMap(t, directory, "a", 2, 2)
	p := newPyramid(t, buildPlan(t, directory, layout.Adjustments{}))
	waitForLevel(t, p, 1)

	moved := buildPlan(t, directory, layout.Adjustments{CellOverrides: map[layout.Cell]string{
		{}: filepath.Join(directory, "a_1_1.png"), {N: 1, M: 1}: filepath.Join(directory, "a_0_0.png"),
	}})
	if err := os.RemoveAll(directory); err != nil {
		t.Fatal(err)
	}
	p.SetPlan(moved, false)
	if actual, status := waitForLevel(t, p, 1); len(status.Damaged) > 0 || actual.RGBAAt(16, 16) != color.RGBA(enginetest.GetTileColor(1, 1)) {
		t.Errorf("the left cell is %v, and damaged are %v", actual.RGBAAt(16, 16), status.Damaged)
	}
}

func TestUnreadableTileIsReportedAndSkipped(t *testing.T) {
	directory := t.TempDir()
	enginetest.WriteMap(t, directory, "a", 2, 2)
	plan, deletedPath := buildPlan(t, directory, layout.Adjustments{}), filepath.Join(directory, "a_1_1.png")
	if err := os.Remove(deletedPath); err != nil {
		t.Fatal(err)
	}
	actual, status := waitForLevel(t, newPyramid(t, plan), 0)
	if len(status.Damaged) != 1 || !errors.Is(status.Damaged[deletedPath].Err, message.FileNotFound) {
		t.Errorf("damaged: %v", status.Damaged)
	}
	if left, right := actual.RGBAAt(32, 32), actual.RGBAAt(96, 32); left != color.RGBA(enginetest.GetTileColor(0, 0)) || right.A != 0 {
		t.Errorf("the intact cell is %v, and the deleted one %v", left, right)
	}
}
