package viewer

import (
	"context"
	"image"
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/viewer/pyramid"
)

func TestZoomKeepsAnchorPointFixed(t *testing.T) {
	enginetest.CheckProperty(t, 200, func(t *rapid.T) {
		drawFloat := func(minimum, maximum float64) float64 { return rapid.Float64Range(minimum, maximum).Draw(t, "number") }
		before := camera{x: drawFloat(0, 1e6), y: drawFloat(0, 1e6), zoom: drawFloat(0.001, maxZoom), size: image.Pt(800, 600)}
		dx, dy := drawFloat(-400, 400), drawFloat(-300, 300)
		after := before.zoomAt(before.zoom*drawFloat(0.1, 1), dx, dy)
		if x, y := after.toScreen(before.toPlan(400+dx, 300+dy)); math.Abs(x-400-dx) > 1.01 || math.Abs(y-300-dy) > 1.01 {
			t.Fatalf("%v,%v went to %v,%v", 400+dx, 300+dy, x, y)
		}
	})
}

func TestClearDiscardsDisplayedAndPendingFrames(t *testing.T) {
	test.NewTempApp(t)
	posted, size := make(chan func(), 1), image.Pt(40, 30)
	v := New(func(task func()) { posted <- task }, nil, func(context.Context) *plan.Plan { return nil })
	defer v.Close()
	v.Resize(fyne.NewSize(40, 30))
	expectFrame := func(step string, expected bool) {
		t.Helper()
		if actual := v.generateRaster(size.X, size.Y).Bounds().Size() == size; actual != expected {
			t.Fatalf("%s: a frame is displayed = %v, expected %v", step, actual, expected)
		}
	}
	expectFrame("at the start", false)
	(<-posted)()
	expectFrame("after the first frame", true)

	v.SetScene(Scene{Grid: true})
	presentPendingFrame := <-posted
	v.Clear()
	expectFrame("after Clear", false)
	presentPendingFrame()
	expectFrame("after a frame requested before Clear", false)

	v.SetScene(Scene{Grid: true})
	(<-posted)()
	expectFrame("after the same scene is set again", true)
}

func TestBlendOverMatchesFloatingPoint(t *testing.T) {
	for alpha := range 256 {
		for _, under := range []uint8{0, 100, 255} {
			actual := []byte{under, under, under, 255}
			toPixel(color.RGBA{R: uint8(alpha), A: uint8(alpha)}).blendOver(actual)
			remainder := float64(under) * (1 - float64(alpha)/255)
			if math.Abs(float64(actual[0])-float64(alpha)-remainder) > 1 || math.Abs(float64(actual[1])-remainder) > 1 || actual[3] < 254 {
				t.Fatalf("red at alpha %d over gray %d gives %v", alpha, under, actual)
			}
		}
	}
}

func TestIntegerZoomCopiesPixels(t *testing.T) {
	source := image.NewRGBA(image.Rect(-16, 256, 16, 288))
	for y := source.Rect.Min.Y; y < source.Rect.Max.Y; y++ {
		for x := source.Rect.Min.X; x < source.Rect.Max.X; x++ {
			source.Set(x, y, enginetest.GetTileColor(x, y))
		}
	}
	for _, zoom := range []float64{1, 2, 5} {
		c := camera{x: 0.3, y: 270.6, zoom: zoom, size: image.Pt(21, 20)}
		screen := image.NewRGBA(image.Rectangle{Max: c.size})
		blit(screen, c, pyramid.Patch{Area: source.Rect, Image: source}, source.Rect)
		for i := range c.size.X * c.size.Y {
			column, row := i%c.size.X, i/c.size.X
			x, y := c.toPlan(float64(column)+0.5, float64(row)+0.5)
			if actual, expected := screen.At(column, row), source.At(int(math.Floor(x)), int(math.Floor(y))); actual != expected {
				t.Fatalf("at %v×, %d,%d is %v, expected %v", zoom, column, row, actual, expected)
			}
		}
	}
}

// pen.draw skips pixels along each row. The reference computes every pixel's distance.
func TestPenDrawsOnlyOutlinePixels(t *testing.T) {
	enginetest.CheckProperty(t, 100, func(t *rapid.T) {
		drawFloat := func(minimum, maximum float64) float64 { return rapid.Float64Range(minimum, maximum).Draw(t, "number") }
		s := newShape(plan.Lattice{Width: drawFloat(1, 120), Height: drawFloat(1, 120), Rectangular: rapid.Bool().Draw(t, "rectangular")}, drawFloat(-10, 50), drawFloat(-10, 50))
		screen := image.NewRGBA(image.Rect(0, 0, 40, 40))
		pen{stroke: color.NRGBA{A: 255}, width: 2}.draw(screen, s, 1)
		for i := range 40 * 40 {
			off, alpha := math.Abs(s.getSignedDistance(float64(i%40)+0.5, float64(i/40)+0.5)), screen.Pix[4*i+3]
			if off > 1.5 && alpha != 0 || off < 0.5 && alpha != 255 {
				t.Fatalf("%d,%d is %.2f from the edge, with alpha %d", i%40, i/40, off, alpha)
			}
		}
	})
}
