package viewer

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
	"diamondmerge/ui/viewer/pyramid"
)

// Sizes on screen, before HiDPI scaling.
const (
	checkerSize   = 8
	minGridWidth  = 12 // outlines would cover narrower cells
	minLabelWidth = 64 // bounds the number of labels
)

// loadFrameInterval is the minimum interval between frames triggered by loaded tiles.
const loadFrameInterval = 120 * time.Millisecond

// A frameRequest holds every input of a frame except the pyramid.
type frameRequest struct {
	Scene
	camera
	pixelScale float64 // screen pixels per Fyne unit
	background color.Color
	generation int // see Viewer.Clear
}

// A frame is one rendered image of the view.
type frame struct {
	image      *image.RGBA
	labels     []label
	status     Status
	generation int // of its request

	overview pyramid.Patch // zero unless status.IsZoomedIn
	visible  image.Rectangle
}

// A label is text centered on a point of the frame.
type label struct {
	text     string
	x, y     float64
	maxWidth float64 // in Fyne units; wider text is shortened
}

// runRenderLoop renders the newest request until ctx is done. present returns the image that it
// replaced, which the next frame reuses. preloaded may be nil.
func runRenderLoop(ctx context.Context, store *cache.Store, requests <-chan frameRequest, preloaded *plan.Plan, present func(frame) *image.RGBA) {
	levels := pyramid.New(store)
	defer levels.Close()
	if preloaded != nil {
		levels.Preload(ctx, preloaded)
	}
	var (
		current  frameRequest
		buffer   *image.RGBA
		loaded   <-chan struct{}
		throttle <-chan time.Time
	)
	for {
		select {
		case <-ctx.Done():
			return
		case <-throttle:
			loaded = levels.Changed()
			continue
		case <-loaded:
			loaded, throttle = nil, time.After(loadFrameInterval)
		case current = <-requests:
			loaded = levels.Changed()
			levels.Reducer = current.Reducer
			if current.Plan != nil || preloaded == nil { // the first scenes are empty
				preloaded = nil
				levels.SetPlan(current.Plan, current.Paused)
			}
		}
		if buffer == nil || buffer.Rect.Size() != current.size {
			buffer = image.NewRGBA(image.Rectangle{Max: current.size})
		}
		f := current.draw(buffer, levels)
		f.generation = current.generation
		buffer = present(f)
	}
}

func (r frameRequest) draw(dst *image.RGBA, levels *pyramid.Pyramid) frame {
	side := int(checkerSize*r.pixelScale + 0.5)
	fillCheckerboard(dst, dst.Rect, [2]pixel{toPixel(r.background), toPixel(r.background)}, r.size.Y)
	if r.Plan == nil {
		return frame{image: dst}
	}
	fillCheckerboard(dst, r.toScreenRect(r.Frame), r.getBackdropColors(), max(side, 1))

	patches, progress := levels.GetPatches(r.getVisibleRegion().Intersect(r.Frame), r.getLevel())
	var blits errgroup.Group
	blits.SetLimit(runtime.NumCPU())
	for _, patch := range patches {
		blits.Go(func() error {
			blit(dst, r.camera, patch, r.Frame)
			return nil
		})
	}
	_ = blits.Wait() // blit returns no error

	f := frame{image: dst, status: Status{Zoom: r.zoom, PendingCount: progress.PendingCount, IsRefining: progress.IsRefining}}
	if f.visible = r.getVisibleRegion(); !r.Plan.Diamond.In(f.visible) {
		f.status.IsZoomedIn, f.overview = true, levels.GetOverview(minimapMaxSide)
	}
	r.drawTileCells(&f, progress.PendingCount > 0)
	for _, path := range slices.Sorted(maps.Keys(progress.Damaged)) {
		f.status.Damaged = append(f.status.Damaged, progress.Damaged[path].Err)
		r.drawMark(&f, Mark{progress.Damaged[path].Cell, Damaged, r.DamagedLabel})
	}
	if r.DraggedTile != nil {
		if patch, ok := levels.GetThumbnail(r.DraggedTile); ok {
			blit(dst, r.panBy(float64(r.DragOffset.X)*r.zoom, float64(r.DragOffset.Y)*r.zoom), patch, patch.Area)
		}
	}
	// Omit the marks of missing cells when they are tiny and outnumber the tiles.
	omitMissing := len(r.Marks) > len(r.Plan.Tiles) && r.getCellWidth() < minGridWidth
	for _, mark := range r.Marks {
		if !omitMissing || mark.Style != Missing {
			r.drawMark(&f, mark)
		}
	}
	if len(r.Spotlight) > 0 {
		r.drawSpotlight(dst)
	}
	return f
}

func (r frameRequest) drawSpotlight(dst *image.RGBA) {
	mask := image.NewAlpha(dst.Rect)
	draw.Draw(mask, mask.Rect, image.NewUniform(color.Alpha{0xb8}), image.Point{}, draw.Src)
	for _, region := range r.Spotlight {
		draw.Draw(mask, r.toScreenRect(region), image.Transparent, image.Point{}, draw.Src)
	}
	draw.DrawMask(dst, dst.Rect, image.NewUniform(r.background), image.Point{}, mask, image.Point{}, draw.Over)
	outline := pens[Selected]
	outline.fill = color.NRGBA{} // a fill would hide a color mismatch
	outline.draw(dst, r.getRectShape(r.Spotlight[len(r.Spotlight)-1]), r.pixelScale)
	if r.Handles {
		r.drawHandles(dst, r.Spotlight[len(r.Spotlight)-1])
	}
}

// drawTileCells draws the grid and tile names. While isLoading, the grid is always drawn as a
// placeholder.
func (r frameRequest) drawTileCells(f *frame, isLoading bool) {
	var passes []pen
	switch isTiny := r.getCellWidth() < minGridWidth; {
	case r.Grid && !isTiny:
		passes = gridPens
	case isLoading:
		passes = []pen{placeholderPen}
	}
	for _, pass := range passes {
		for i := range r.Plan.Tiles {
			pass.draw(f.image, r.getCellShape(r.Plan.Tiles[i].Cell, r.Plan.Lattice), r.pixelScale)
		}
	}
	if r.Names {
		for i := range r.Plan.Tiles {
			if tile := &r.Plan.Tiles[i]; tile.Layer == "" {
				r.addLabel(f, tile.Cell, getTileLabel(tile.File.Path), 0, r.getCellWidth()-4*labelPadding)
			}
		}
	}
}

// getTileLabel returns a tile's file name, with its directory if the name is only a number, as in {x}/{y}.png.
func getTileLabel(path string) string {
	name := filepath.Base(path)
	if _, err := strconv.Atoi(strings.TrimSuffix(name, filepath.Ext(name))); err == nil {
		return filepath.Base(filepath.Dir(path)) + "/" + name
	}
	return name
}

// getCellWidth returns a cell's width in Fyne units.
func (r frameRequest) getCellWidth() float64 { return r.zoom * r.Plan.Lattice.Width / r.pixelScale }

func (r frameRequest) drawMark(f *frame, mark Mark) {
	cell := r.getCellShape(mark.Cell, r.Plan.Lattice)
	if mark.Style == Selected || mark.Style == DropTarget {
		haloPen.draw(f.image, cell, r.pixelScale)
	}
	markPen := pens[mark.Style]
	if mark.Style == Selected && r.getCellWidth() > float64(r.size.X)/r.pixelScale {
		markPen.fill = color.NRGBA{} // it would tint the whole view
	}
	markPen.draw(f.image, cell, r.pixelScale)
	offsetY := 0.0
	if r.Names && mark.Style == Damaged {
		offsetY = labelHeight * r.pixelScale // below the tile's name
	}
	r.addLabel(f, mark.Cell, mark.Label, offsetY, math.Inf(1))
}

func (r frameRequest) addLabel(f *frame, cell image.Point, text string, offsetY, maxWidth float64) {
	s := r.getCellShape(cell, r.Plan.Lattice)
	// The label of the cell at the view's center stays visible when the cell's own center is not.
	if x, y := float64(r.size.X)/2, float64(r.size.Y)/2; s.getSignedDistance(x, y) < 0 && !image.Pt(int(s.x), int(s.y)).In(f.image.Rect) {
		s.x, s.y = x, y
	}
	if text != "" && r.getCellWidth() >= minLabelWidth && image.Pt(int(s.x), int(s.y)).In(f.image.Rect) {
		f.labels = append(f.labels, label{text, s.x, s.y + offsetY, maxWidth})
	}
}

// getBackdropColors returns the two checkerboard colors for the backdrop and theme.
func (r frameRequest) getBackdropColors() [2]pixel {
	toGrayPair := func(a, b uint8) [2]pixel { return [2]pixel{toPixel(color.Gray{a}), toPixel(color.Gray{b})} }
	switch lightness, _, _, _ := color.GrayModel.Convert(r.background).RGBA(); {
	case r.Backdrop == Light:
		return toGrayPair(0xff, 0xff)
	case r.Backdrop == Dark:
		return toGrayPair(0x08, 0x08)
	case lightness < 0x8000:
		return toGrayPair(0x2c, 0x35)
	}
	return toGrayPair(0xff, 0xec)
}
