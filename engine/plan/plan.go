// Package plan defines the result of layout: the position and draw order of each image. Merging,
// previews and the GPU worker consume only Plans.
package plan

import (
	"image"
	"slices"

	"diamondmerge/engine/internal/raster"
)

// Frame selects the region of the map that a result shows.
type Frame string

// The values of Frame.
const (
	FrameAuto    Frame = "auto"    // FrameDiamond if that cuts nothing visible, else FrameFull
	FrameDiamond Frame = "diamond" // the bounding box of the cells
	FrameFull    Frame = "full"    // the bounding box of the cells and the images
)

// Blend selects the operator that combines a tile's pixel with those below it.
type Blend string

// The values of Blend.
const (
	BlendOver     Blend = "over"     // Porter-Duff "over"
	BlendSeamless Blend = "seamless" // disjoint over: coverage adds up
)

// A Plan is immutable plain data. Its coordinates are pixels from the top-left
// corner of the diamond frame.
type Plan struct {
	Name     string // of the map
	Tiles    []Tile // in draw order
	Diamond  image.Rectangle
	Frame    Frame
	Blend    Blend
	Lattice  Lattice  // the shape of a cell
	Metadata Metadata // of the result

	// SourceProfiles holds each ICC profile that tiles are converted from, once. An empty one is sRGB.
	SourceProfiles [][]byte

	OutputBase string // see layout.TileSet.GetOutputBase

	// OmittedFiles holds the paths of the map's images that are not drawn: hidden, left out or
	// damaged. They do not affect the result, but it must not replace one.
	OmittedFiles []string `json:"-"`
	// NamePattern is layout.TileSet.NamePattern. The result must not replace a tile of any map that it matches.
	NamePattern string `json:"-"`
}

// Tile is one positioned image.
type Tile struct {
	File   TileRef
	Bounds image.Rectangle // of its image
	Cell   image.Point     // the top-left corner of its cell's bounding box
	Slot   image.Point     // the same before rounding, in half cells
	Clip   bool            // draw only that cell
	Key    ColorKey
	Layer  string // the name of its layer; "" for the base layer

	// ColorConversion is 0 if the file is in the Plan's color space, else 1 + its index in Plan.SourceProfiles.
	ColorConversion int

	// AssumesNoOverhang means that the draw order is right only if IsOverhang is false for
	// every row. Rendering verifies that, and otherwise fails with message.OverhangFound.
	AssumesNoOverhang bool `json:"-"`
}

// ListFiles returns the path of every image of the map, drawn or not.
func (p *Plan) ListFiles() []string {
	paths := slices.Clone(p.OmittedFiles)
	for i := range p.Tiles {
		paths = append(paths, p.Tiles[i].File.Path)
	}
	return paths
}

// GetFullBounds returns the bounding box of the diamond frame and every tile's image.
func (p *Plan) GetFullBounds() image.Rectangle {
	full := p.Diamond
	for i := range p.Tiles {
		full = full.Union(p.Tiles[i].Bounds)
	}
	return full
}

// GetFrameBounds returns the rectangle that a result shows. For FrameAuto it is an upper bound.
func (p *Plan) GetFrameBounds() image.Rectangle {
	if p.Frame == FrameDiamond {
		return p.Diamond
	}
	return p.GetFullBounds()
}

// IsFrameFinal reports whether GetFrameBounds is exact, so that no pixel has to be decoded for it.
func (p *Plan) IsFrameFinal() bool {
	return p.Frame == FrameDiamond || p.Frame == FrameFull || p.GetFullBounds() == p.Diamond
}

// WithFrame returns p with the Frame whose bounds are measured, or p itself if there is none.
func (p *Plan) WithFrame(measured image.Rectangle) *Plan {
	resolved := *p
	for _, resolved.Frame = range []Frame{FrameDiamond, FrameFull} {
		if resolved.GetFrameBounds() == measured {
			return &resolved
		}
	}
	return p
}

// GetDrawnSpan returns the columns of row y that t may draw.
func (p *Plan) GetDrawnSpan(t *Tile, y int) raster.Span {
	columns := raster.Columns(t.Bounds)
	if !t.Clip {
		return columns
	}
	return columns.Intersect(p.Lattice.GetRowSpan(t.Slot, y))
}

// IsOverhang reports whether visible, the visible span of t in row y, starts
// farther beyond the upper-left edge of t's cell than bleed does.
func (t *Tile) IsOverhang(lattice Lattice, y int, visible raster.Span) bool {
	const maxBleed = 8
	if y -= t.Cell.Y; visible.Empty() || y >= int(lattice.Height/2) {
		return false
	}
	edge := int(lattice.Width / 2)
	if cell := lattice.GetRowSpan(image.Point{}, y); !cell.Empty() {
		edge = cell.From
	}
	return visible.From-t.Cell.X < edge-maxBleed
}

// IsPositionIndependent reports whether t draws the same pixels in any cell of any lattice.
func (t *Tile) IsPositionIndependent() bool { return !t.Clip && t.Key == ColorKey{} }
