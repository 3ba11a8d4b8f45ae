package viewer

import (
	"image"

	"diamondmerge/engine/plan"
	"diamondmerge/ui/viewer/pyramid"
)

// A Scene is the viewer's content, in plan coordinates. A cell is identified by the top-left
// corner of its bounding box.
type Scene struct {
	Plan         *plan.Plan      // nil shows nothing
	Frame        image.Rectangle // the region that the result covers
	Backdrop     Backdrop
	Grid, Names  bool
	DamagedLabel string // of the mark on a tile that fails to decode
	Marks        []Mark
	DraggedTile  *plan.Tile // drawn again on top, translated by DragOffset
	DragOffset   image.Point
	Spotlight    []image.Rectangle // if there are any, the rest is dimmed and the last is outlined
	Handles      bool              // on the last of Spotlight
	Paused       bool              // suspends tile loading during a job
	Reducer      pyramid.Reducer   // may be nil
}

// Backdrop is the background behind transparent pixels.
type Backdrop int

// The backdrops.
const (
	Checkered Backdrop = iota
	Light
	Dark
)

// A Mark highlights a cell.
type Mark struct {
	Cell  image.Point
	Style Style
	Label string
}

// Style selects a mark's colors.
type Style int

// The styles.
const (
	Missing Style = iota
	Selected
	DropTarget
	Damaged
	Changed
)

// Status describes the last frame.
type Status struct {
	Zoom         float64 // 1 is 100%
	PendingCount int     // tiles without a thumbnail
	IsRefining   bool    // fine blocks are being rendered
	IsZoomedIn   bool    // part of the map is outside the view
	Damaged      []error // one per tile that failed to decode, sorted by path
}
