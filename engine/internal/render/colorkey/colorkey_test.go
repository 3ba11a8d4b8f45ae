package colorkey

import (
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

var (
	white, black = color.NRGBA{255, 255, 255, 255}, color.NRGBA{A: 255}
	gray, brick  = color.NRGBA{128, 128, 128, 255}, color.NRGBA{170, 60, 40, 255}
)

// A patch is a rectangle of art in a 128×128 image, whose diamond covers rows 48 to 112.
type patch struct {
	bounds image.Rectangle
	fill   color.NRGBA
}

// removeKey draws patches over a diamond, enlarged by scale, flattens that onto background and decodes it with that key.
func removeKey(t *testing.T, patches []patch, background color.NRGBA, scale int) *image.NRGBA {
	t.Helper()
	bounds := image.Rect(0, 0, 128*scale, 128*scale)
	img := image.NewNRGBA(bounds)
	draw.Draw(img, bounds, image.NewUniform(background), image.Point{}, draw.Src)
	ground := enginetest.DrawDiamond(bounds.Max, image.Rect(0, 48*scale, 128*scale, 112*scale), color.NRGBA{70, 140, 50, 255})
	draw.Draw(img, bounds, ground, image.Point{}, draw.Over)
	for _, p := range patches {
		draw.Draw(img, image.Rectangle{p.bounds.Min.Mul(scale), p.bounds.Max.Mul(scale)}, image.NewUniform(p.fill), image.Point{}, draw.Over)
	}
	path := filepath.Join(t.TempDir(), "tile.png")
	enginetest.WritePNG(t, path, img)
	file, err := registry.ReadTileHeader(path)
	if err != nil {
		t.Fatal(err)
	}
	tile := &plan.Tile{File: file, Bounds: bounds.Sub(image.Pt(0, 48*scale))}
	tile.Key.Color = raster.Opaque | 0x010101*raster.Pixel(background.R)
	decoder := WrapTileDecoder(registry.NewDecoder(file), plan.Lattice{Width: float64(128 * scale), Height: float64(64 * scale)}, tile)
	defer decoder.Close()
	result, row := image.NewNRGBA(bounds), make([]raster.Pixel, bounds.Dx())
	for y := range bounds.Dy() {
		span, err := decoder.Read(row)
		if err != nil {
			t.Fatal(err)
		}
		copy(result.Pix[result.PixOffset(span.From, y):], raster.Bytes(row[:span.Len()]))
	}
	return result
}

func TestOverhangKeepsItsColorAndAlpha(t *testing.T) {
	const tolerance = 3
	acrossEdge, floating, tower := image.Rect(80, 20, 100, 76), image.Rect(80, 20, 100, 40), image.Rect(60, 10, 80, 76)
	for name, test := range map[string]struct {
		background color.NRGBA
		patches    []patch // the top corners of the last are checked
	}{
		"shadow on white":       {white, []patch{{acrossEdge, color.NRGBA{A: 100}}}},
		"shadow beside a tower": {white, []patch{{tower, brick}, {floating, color.NRGBA{A: 160}}}},
		"floating gray":         {white, []patch{{floating, gray}}},
		"floating two grays":    {white, []patch{{floating.Inset(-4), color.NRGBA{40, 40, 40, 255}}, {floating, gray}}},
		"floating gray on red":  {white, []patch{{floating.Sub(image.Pt(10, 5)), brick}, {floating, gray}}},
		"arm of a gray tower":   {white, []patch{{tower, color.NRGBA{60, 60, 60, 255}}, {floating, gray}}},
		"glass on white":        {white, []patch{{acrossEdge, color.NRGBA{40, 90, 220, 128}}}},
		"glow on black":         {black, []patch{{acrossEdge, color.NRGBA{250, 200, 60, 110}}}},
		"smoke on black":        {black, []patch{{acrossEdge, color.NRGBA{220, 220, 220, 128}}}},
		"gray tower on white":   {white, []patch{{acrossEdge, gray}}},
		"gray tower on black":   {black, []patch{{acrossEdge, gray}}},
		"pastel tower on white": {white, []patch{{acrossEdge, color.NRGBA{200, 215, 245, 255}}}},
		"gray roof":             {white, []patch{{acrossEdge, brick}, {floating.Inset(-2), gray}}},
		"balloon":               {white, []patch{{floating, brick}}},
		"gray side face":        {white, []patch{{image.Rect(0, 80, 128, 124), gray}, {image.Rect(10, 116, 50, 124), gray}}},
	} {
		for _, scale := range []int{1, 9} { // the larger tile is surveyed at every second pixel
			result, expected := removeKey(t, test.patches, test.background, scale), test.patches[len(test.patches)-1]
			left, top, right := expected.bounds.Min.X*scale, expected.bounds.Min.Y*scale, expected.bounds.Max.X*scale-1
			for _, point := range []image.Point{{left, top}, {right, top}} {
				actual, fill := result.NRGBAAt(point.X, point.Y), expected.fill
				getError := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
				if max(getError(actual.R, fill.R), getError(actual.G, fill.G), getError(actual.B, fill.B), getError(actual.A, fill.A)) > tolerance {
					t.Errorf("%s at scale %d: pixel %v is %v, expected %v", name, scale, point, actual, fill)
				}
			}
		}
	}
}
