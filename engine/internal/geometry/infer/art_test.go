package infer

import (
	"image"
	imagecolor "image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/layout"
)

var (
	green = imagecolor.NRGBA{G: 160, A: 255}
	brown = imagecolor.NRGBA{R: 110, G: 70, B: 30, A: 255}
)

// A tileSpec describes a diamond in an image, drawn in one of the ways that programs draw them.
type tileSpec struct {
	imageSize, size, margin image.Point
	dx, dy                  float64 // subpixel translation
	bleed                   float64 // rows added to the height
	thickness               int     // of the side faces
	isSoft                  bool
	alpha                   uint8 // 0 means 255
	background              imagecolor.NRGBA
}

func newTileSpec(width, height int) tileSpec {
	return tileSpec{imageSize: image.Pt(width, height), size: image.Pt(width, height)}
}

// addPadding returns s with the margin 40,90 and other padding on the opposite sides.
func (s tileSpec) addPadding() tileSpec {
	s.margin, s.imageSize = image.Pt(40, 90), s.size.Add(image.Pt(71, 110))
	return s
}

func (s tileSpec) modify(change func(*tileSpec)) tileSpec {
	change(&s)
	return s
}

func (s tileSpec) render() *image.NRGBA {
	return s.renderTexture(func(_, _ int) imagecolor.NRGBA { return green })
}

func (s tileSpec) renderTexture(getColor func(x, y int) imagecolor.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: s.imageSize})
	width, height := float64(s.size.X), float64(s.size.Y)
	centerX, centerY := float64(s.margin.X)+width/2+s.dx, float64(s.margin.Y)+height/2+s.dy
	for y := range s.imageSize.Y {
		dy := float64(y) + 0.5 - centerY
		halfWidth := (height/2 + s.bleed/2 - max(-dy, dy-float64(s.thickness), 0)) * width / height
		for x := max(int(centerX-halfWidth)-2, 0); x < min(int(centerX+halfWidth)+2, s.imageSize.X); x++ {
			dx := math.Abs(float64(x) + 0.5 - centerX)
			pixel := getColor(x, y)
			if s.thickness > 0 && dy > height/2-dx*height/width {
				pixel = brown
			}
			if s.alpha != 0 {
				pixel.A = s.alpha
			}
			if s.isSoft && halfWidth-dx > -1 {
				pixel.A = uint8(math.Round(float64(pixel.A) * min((halfWidth-dx)/2+0.5, 1)))
			} else if halfWidth < dx {
				continue
			}
			img.SetNRGBA(x, y, pixel)
		}
	}
	if s.background.A == 0 {
		return img
	}
	flattened := fillRectangle(image.NewNRGBA(img.Rect), s.background, img.Rect)
	draw.Draw(flattened, img.Rect, img, image.Point{}, draw.Over)
	return flattened
}

func fillRectangle(img *image.NRGBA, fill imagecolor.NRGBA, box image.Rectangle) *image.NRGBA {
	draw.Draw(img, box, image.NewUniform(fill), image.Point{}, draw.Src)
	return img
}

// renderForest adds random overhang along the upper edges of a padded diamond.
func renderForest(s tileSpec, seed uint64) *image.NRGBA {
	img, random := s.render(), rand.New(rand.NewPCG(seed, 0))
	for range s.size.X / 20 {
		x := random.IntN(s.size.X)
		base := s.margin.Add(image.Pt(x, max(s.size.X/2-x, x-s.size.X/2)/2))
		fillRectangle(img, green, image.Rect(-10, -random.IntN(30), 10, 0).Add(base))
	}
	return img
}

// newTexture returns seeded value noise with features of about 24 pixels and some grain.
func newTexture(seed uint64) func(x, y int) imagecolor.NRGBA {
	const period, side = 24, 97
	random, nodes := rand.New(rand.NewPCG(seed, 1)), make([][3]float64, side*side)
	for i := range nodes {
		nodes[i] = [3]float64{random.Float64(), random.Float64(), random.Float64()}
	}
	return func(x, y int) imagecolor.NRGBA {
		x, y = x+side*period, y+side*period
		u, v := float64(x%period)/period, float64(y%period)/period
		var levels [3]uint8
		for channel := range levels {
			getNode := func(i, j int) float64 { return nodes[(y/period+j)%side*side+(x/period+i)%side][channel] }
			value := (1-v)*((1-u)*getNode(0, 0)+u*getNode(1, 0)) + v*((1-u)*getNode(0, 1)+u*getNode(1, 1))
			levels[channel] = uint8(20+200*value) + uint8((x*7919^y*104729)%5)
		}
		return imagecolor.NRGBA{levels[0], levels[1], levels[2], 255}
	}
}

// writeTiles writes images and returns them as tiles, sorted by cell.
func writeTiles(t *testing.T, images map[layout.Cell]image.Image) (tiles []layout.Tile) {
	t.Helper()
	directory := t.TempDir()
	for cell, img := range images {
		header, err := registry.ReadTileHeader(enginetest.WriteTile(t, directory, "1", cell.N, cell.M, img))
		if err != nil {
			t.Fatal(err)
		}
		tiles = append(tiles, layout.Tile{Cell: cell, Path: header.Path, Header: header})
	}
	slices.SortFunc(tiles, func(a, b layout.Tile) int { return a.Cell.Compare(b.Cell) })
	return tiles
}

// writeRow writes images as the cells 0_0, 0_1 and so on.
func writeRow(t *testing.T, images ...image.Image) []layout.Tile {
	t.Helper()
	byCell := map[layout.Cell]image.Image{}
	for m, img := range images {
		byCell[layout.Cell{M: m}] = img
	}
	return writeTiles(t, byCell)
}

// resolveTiles returns the resolution of tiles, or nil if the solution is undecided.
func resolveTiles(t *testing.T, tiles []layout.Tile, numbering layout.Numbering, given layout.Options) *Resolution {
	t.Helper()
	var solver Solver
	solution, err := solver.Solve(t.Context(), tiles, numbering, given)
	if err != nil || len(solution.Damaged) > 0 {
		t.Fatal(err, solution)
	}
	if solution.IsUndecided {
		if len(solution.Candidates) == 0 {
			t.Error("the solution is undecided and has no candidates")
		}
		return nil
	}
	if columnCount := solution.Options.Columns; columnCount > 0 {
		tiles = layout.WrapSequence(tiles, tiles[0].Cell.N, columnCount)
	}
	resolution, err := solver.Resolve(t.Context(), solution, tiles, tiles, given, false)
	if err != nil {
		t.Fatal(err)
	}
	return resolution
}

func resolveRow(t *testing.T, images ...image.Image) *Resolution {
	t.Helper()
	return resolveTiles(t, writeRow(t, images...), layout.NumberingUnlabeled, layout.Options{})
}

// checkOptions compares the options named in pairs, which alternates names and expected values.
func checkOptions(t *testing.T, description any, r *Resolution, pairs ...string) {
	t.Helper()
	if r == nil {
		t.Errorf("%+v: undecided, expected %v", description, pairs)
		return
	}
	for pair := range slices.Chunk(pairs, 2) {
		if actual := r.Options.Get(pair[0]); actual != pair[1] {
			t.Errorf("%+v: %s is %s, expected %s", description, pair[0], actual, pair[1])
		}
	}
}

func checkLattice(t *testing.T, description string, r *Resolution, s tileSpec) {
	t.Helper()
	diamond := layout.Diamond{Width: float64(s.size.X), Height: float64(s.size.Y)}
	checkOptions(t, []any{description, s.size, s.imageSize}, r, "diamond", diamond.String(), "margin", layout.Margin(s.margin).String())
}
