package colorkey

import (
	"image"
	"math"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// maxBleed is how far, in pixels, ground may extend beyond its cell.
const maxBleed = 3

// A survey is what a whole tile reveals about its overhang on a neutral key.
type survey struct {
	palette     palette
	key         vector
	maxResidual float64                  // the distance from the line between key and a run's color that rounding and compression explain
	stride      int                      // the pixels between two nodes of the grid
	runs        map[int][]translucentRun // by grid row
}

// A translucentRun is adjacent grid nodes in which one color is blended with the key.
type translucentRun struct {
	nodes raster.Span
	color vector
}

// A grid is a tile sampled at every stride-th pixel.
type grid struct {
	*survey
	size      image.Point
	nodes     []raster.Pixel // 0 for background
	cellRows  []raster.Span  // for each column, the rows inside the cell
	isVisited []bool
	crossings map[image.Point]crossing // by their outside node

	isConnectedToCell []bool // for each node: overhang that is joined to the cell by other overhang
}

// surveyTile decodes tile, whose cell covers getCellColumns(y) in row y.
func surveyTile(tile *plan.Tile, getCellColumns func(y int) raster.Span) (*survey, error) {
	const maxNodeCount = 1 << 20
	size := tile.File.Size
	s := &survey{key: newVector(tile.Key.Color), maxResidual: 4 + float64(tile.Key.Tolerance)/4, runs: map[int][]translucentRun{}}
	s.stride = int(math.Ceil(math.Sqrt(float64(size.X*size.Y) / maxNodeCount)))
	g := &grid{survey: s, crossings: map[image.Point]crossing{}, size: size.Add(image.Pt(s.stride-1, s.stride-1)).Div(s.stride)}
	g.nodes, g.isVisited, g.cellRows = make([]raster.Pixel, g.size.X*g.size.Y), make([]bool, g.size.X*g.size.Y), make([]raster.Span, g.size.X)

	decoder, row := registry.NewDecoder(tile.File), make([]raster.Pixel, size.X)
	defer decoder.Close()
	for y := range size.Y {
		span, err := decoder.Read(row)
		if err != nil {
			return nil, err
		}
		if y%s.stride != 0 {
			continue
		}
		cell, interior := getCellColumns(y), getCellColumns(y-maxBleed).Intersect(getCellColumns(y+maxBleed))
		for column := range g.size.X {
			x, node := column*s.stride, image.Pt(column, y/s.stride)
			if contains(cell, x) {
				g.cellRows[column] = g.cellRows[column].Union(raster.Span{From: node.Y, To: node.Y + 1})
			}
			if contains(span, x) && GetDistance(row[x-span.From], tile.Key.Color) > tile.Key.Tolerance {
				g.nodes[g.getIndex(node)] = row[x-span.From]
				if contains(interior, x) {
					s.palette.add(row[x-span.From])
				}
			}
		}
	}
	g.findTranslucentRuns()
	return s, nil
}

func contains(span raster.Span, x int) bool { return x >= span.From && x < span.To }

func (g *grid) getIndex(node image.Point) int { return node.Y*g.size.X + node.X }

// getPixel returns 0 for background, also beyond the image.
func (g *grid) getPixel(node image.Point) raster.Pixel {
	if !node.In(image.Rectangle{Max: g.size}) {
		return 0
	}
	return g.nodes[g.getIndex(node)]
}

func (g *grid) isOverhang(node image.Point) bool {
	return g.getPixel(node) != 0 && !contains(g.cellRows[node.X], node.Y)
}

// unblendRow makes translucent each pixel of row y, outside cell, that matches a run less than a stride away.
func (s *survey) unblendRow(row []raster.Pixel, y int, cell raster.Span) {
	for gridRow := y / s.stride; gridRow*s.stride < y+s.stride; gridRow++ {
		for _, run := range s.runs[gridRow] {
			for x := max((run.nodes.From-1)*s.stride+1, 0); x < min(run.nodes.To*s.stride, len(row)); x++ {
				if row[x] < raster.Opaque || contains(cell, x) {
					continue
				}
				if alpha, residual := newVector(row[x]).subtract(s.key).project(run.color.subtract(s.key)); residual <= s.maxResidual && alpha < 1 {
					row[x] = run.color.toPixel(alpha)
				}
			}
		}
	}
}
