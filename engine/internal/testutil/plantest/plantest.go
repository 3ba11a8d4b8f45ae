// Package plantest makes random plans, and holds the reference compositor that
// both backends are compared with.
package plantest

import (
	"fmt"
	"image"
	"math"
	"path/filepath"

	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/plan"
)

// A Map is a plan with its tiles' images.
type Map struct {
	plan.Plan
	Images []*image.NRGBA
}

// Add writes img in directory, and appends it to the draw order at the given position.
func (m *Map) Add(t enginetest.TB, directory string, img *image.NRGBA, at image.Point) {
	path := filepath.Join(directory, fmt.Sprint(len(m.Tiles), ".png"))
	enginetest.WritePNG(t, path, img)
	file, err := registry.ReadTileHeader(path)
	if err != nil {
		t.Fatal(err)
	}
	m.Tiles = append(m.Tiles, plan.Tile{File: file, Bounds: img.Rect.Add(at)})
	m.Images = append(m.Images, img)
}

// GenerateMap writes tiles in directory that lie anywhere on, across or outside a frame of
// at most maxSize.
func GenerateMap(t *rapid.T, directory string, maxSize image.Point) *Map {
	point := func(name string, from, to image.Point) image.Point {
		return image.Pt(rapid.IntRange(from.X, to.X).Draw(t, name+" x"), rapid.IntRange(from.Y, to.Y).Draw(t, name+" y"))
	}
	size := point("frame", image.Pt(1, 1), maxSize)
	m := &Map{
		Diamond: image.Rectangle{Max: size},
		Frame:   rapid.SampledFrom([]plan.Frame{plan.FrameAuto, plan.FrameDiamond, plan.FrameFull}).Draw(t, "frame"),
		Blend:   rapid.SampledFrom([]plan.Blend{plan.BlendOver, plan.BlendSeamless}).Draw(t, "blend"),
	}
	for i := range rapid.IntRange(1, 9).Draw(t, "tiles") {
		img := rastertest.GenerateImage(point("size", image.Pt(1, 1), size), uint64(i))
		m.Add(t, directory, img, point("position", size.Div(-4), size.Mul(3).Div(4)))
	}
	return m
}

// compositePixel returns one pixel in floating point, premultiplied, from 0 to 255. Where
// it is exact, it is also the one tile's pixel that must come through unchanged.
func (m *Map) compositePixel(at image.Point) (sum [4]float64, exact []byte) {
	for i, tile := range m.Tiles {
		if !at.In(tile.Bounds) {
			continue
		}
		local := at.Sub(tile.Bounds.Min)
		p := m.Images[i].Pix[m.Images[i].PixOffset(local.X, local.Y):][:4]
		if p[3] == 0 {
			continue
		}
		if exact = nil; p[3] == 255 || sum[3] == 0 {
			exact = p
		}
		alpha := float64(p[3]) / 255
		transmittance := 1 - alpha
		if m.Blend == plan.BlendSeamless && sum[3] > 0 {
			transmittance = min(1, transmittance*255/sum[3])
		}
		for c, value := range [...]byte{p[0], p[1], p[2], 255} {
			sum[c] = float64(value)*alpha + sum[c]*transmittance
		}
	}
	if sum[3] == 0 {
		exact = make([]byte, 4)
	}
	return sum, exact
}

// FindVisibleBounds returns the bounding box of the visible pixels within a region.
func (m *Map) FindVisibleBounds(region image.Rectangle) (visible image.Rectangle) {
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			if sum, _ := m.compositePixel(image.Pt(x, y)); sum[3] > 0 {
				visible = visible.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return visible
}

// ResolveFrame returns the bounds of the map's frame.
func (m *Map) ResolveFrame() image.Rectangle {
	if m.Frame == plan.FrameDiamond || m.Frame == plan.FrameAuto && m.FindVisibleBounds(m.GetFullBounds()).In(m.Diamond) {
		return m.Diamond
	}
	return m.GetFullBounds()
}

// Compare describes the first way in which actual is not the given region of the map.
func (m *Map) Compare(actual *image.NRGBA, region image.Rectangle) error {
	if actual.Rect.Size() != region.Size() {
		return fmt.Errorf("the size is %v, expected %v", actual.Rect.Size(), region.Size())
	}
	for y := range region.Dy() {
		for x := range region.Dx() {
			p := actual.Pix[actual.PixOffset(x, y):][:4]
			expected, exact := m.compositePixel(region.Min.Add(image.Pt(x, y)))
			for c, value := range [...]byte{p[0], p[1], p[2], 255} {
				if math.Abs(float64(value)*float64(p[3])/255-expected[c]) > 1.5 || exact != nil && p[c] != exact[c] {
					return fmt.Errorf("pixel %d,%d is %v, expected %.2f premultiplied (exactly %v)", x, y, p, expected, exact)
				}
			}
		}
	}
	return nil
}
