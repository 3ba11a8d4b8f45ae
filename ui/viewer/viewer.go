// Package viewer owns the widget that displays, pans and zooms a map. Frames are rendered on a
// worker goroutine and the UI thread only swaps images, so its latency is independent of map size.
package viewer

import (
	"context"
	"image"
	"reflect"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

const zoomDuration = 140 * time.Millisecond

// A Viewer shows a Scene. Close it when it is no longer needed.
type Viewer struct {
	widget.BaseWidget
	Tool     Tool                 // may be nil
	OnStatus func(Status)         // called with each frame; may be nil
	OnKey    func(*fyne.KeyEvent) // receives unhandled keys; may be nil
	OnTapped func(image.Point)    // receives taps while Tool is nil; may be nil
	OnHover  func(*image.Point)   // receives the pointer's plan coordinates, or nil when it leaves; may be nil
	Minimap  *Minimap             // for the caller to place

	scene         Scene
	camera        camera
	pixelScale    float64
	autoFit       bool            // the camera is refitted when the map or the view size changes
	fitRegion     image.Rectangle // empty for the whole map
	zoomAnimation *fyne.Animation
	zoomTarget    float64
	drag          dragState
	pointer       *fyne.Position // nil while it is outside the viewer

	raster *canvas.Raster
	image  *image.RGBA
	labels labelLayer

	requests    chan frameRequest
	lastRequest frameRequest
	generation  int // incremented by Clear
	stop        context.CancelFunc
	renderLoop  sync.WaitGroup
}

// New returns an empty viewer. post schedules a function on the UI thread without blocking.
// predictPlan runs on a worker goroutine, and returns the likely plan of the first scene, or nil.
// Its thumbnails load while the UI thread creates the window.
func New(post func(func()), store *cache.Store, predictPlan func(context.Context) *plan.Plan) *Viewer {
	v := &Viewer{autoFit: true, pixelScale: 1, requests: make(chan frameRequest, 1), image: newBlankImage()}
	v.raster = &canvas.Raster{Generator: v.generateRaster, ScaleMode: canvas.ImageScaleFastest}
	v.Minimap = newMinimap(v)
	v.ExtendBaseWidget(v)

	var ctx context.Context
	ctx, v.stop = context.WithCancel(context.Background())
	v.renderLoop.Go(func() {
		runRenderLoop(ctx, store, v.requests, predictPlan(ctx), func(f frame) *image.RGBA {
			replaced := make(chan *image.RGBA, 1)
			post(func() { replaced <- v.present(f) })
			select {
			case img := <-replaced:
				return img
			case <-ctx.Done():
				return nil
			}
		})
	})
	return v
}

// Close stops the render loop and waits for it.
func (v *Viewer) Close() {
	v.stop()
	v.renderLoop.Wait()
}

// SetScene replaces the scene.
func (v *Viewer) SetScene(scene Scene) {
	v.scene = scene
	v.requestFrame()
}

// Clear removes the displayed frame and discards any that is being rendered, so that one map
// is not shown while the first frame of another is pending. Call SetScene next.
func (v *Viewer) Clear() {
	v.scene, v.image = Scene{}, newBlankImage()
	v.generation++
	v.labels.setLabels(nil, v.pixelScale)
	v.raster.Refresh()
}

func newBlankImage() *image.RGBA { return image.NewRGBA(image.Rect(0, 0, 1, 1)) }

// GetVisibleRegion returns the visible region of the plan.
func (v *Viewer) GetVisibleRegion() image.Rectangle { return v.camera.getVisibleRegion() }

// FitMap fits the whole map to the view until the user pans or zooms.
func (v *Viewer) FitMap() { v.FitRegion(image.Rectangle{}) }

// FitRegion is FitMap for region.
func (v *Viewer) FitRegion(fitRegion image.Rectangle) {
	v.stopZooming()
	v.autoFit, v.fitRegion = true, fitRegion
	v.requestFrame()
}

// ShiftCamera compensates for a translation of the map by shift in the next scene.
func (v *Viewer) ShiftCamera(shift image.Point) {
	v.camera.x += float64(shift.X)
	v.camera.y += float64(shift.Y)
	v.fitRegion = v.fitRegion.Add(shift)
}

// CenterOn moves point to the center of the view, at zoom.
func (v *Viewer) CenterOn(point image.Point, zoom float64) {
	v.stopZooming()
	v.setCamera(camera{x: float64(point.X), y: float64(point.Y), zoom: zoom, size: v.camera.size})
}

// ScrollTo centers point, unless it is already visible.
func (v *Viewer) ScrollTo(point image.Point) {
	if !point.In(v.GetVisibleRegion()) {
		v.CenterOn(point, v.camera.zoom)
	}
}

// ZoomToActualSize zooms to 100%.
func (v *Viewer) ZoomToActualSize() { v.zoomTo(1, 0, 0) }

// ZoomIn zooms in by one step.
func (v *Viewer) ZoomIn() { v.zoomBy(zoomStep, 0, 0) }

// ZoomOut zooms out by one step.
func (v *Viewer) ZoomOut() { v.zoomBy(1/zoomStep, 0, 0) }

// zoomBy multiplies the target of a running animation, so that wheel events accumulate.
func (v *Viewer) zoomBy(factor, dx, dy float64) {
	if v.zoomAnimation == nil {
		v.zoomTarget = v.camera.zoom
	}
	v.zoomTo(v.zoomTarget*factor, dx, dy)
}

// zoomTo animates to target, about the point dx, dy screen pixels from the center.
func (v *Viewer) zoomTo(target, dx, dy float64) {
	if !v.isReady() {
		return
	}
	v.stopZooming()
	minimum := min(1, v.camera.fitTo(v.scene.Plan.GetFullBounds()).zoom/2)
	from := v.camera.zoom
	v.zoomTarget = min(max(target, minimum), maxZoom)
	v.zoomAnimation = fyne.NewAnimation(zoomDuration, func(fraction float32) {
		v.setCamera(v.camera.zoomAt(interpolateZoom(from, v.zoomTarget, float64(fraction)), dx, dy))
	})
	v.zoomAnimation.Curve = fyne.AnimationEaseOut
	v.zoomAnimation.Start()
}

func (v *Viewer) stopZooming() {
	if v.zoomAnimation != nil {
		v.zoomAnimation.Stop()
		v.zoomAnimation = nil
	}
}

func (v *Viewer) setCamera(to camera) {
	if v.isReady() {
		v.camera, v.autoFit = to.clampTo(v.scene.Plan.GetFullBounds()), false
		v.requestFrame()
	}
}

func (v *Viewer) isReady() bool { return v.scene.Plan != nil && v.camera.size != image.Point{} }

// requestFrame replaces any request that the render loop has not started.
func (v *Viewer) requestFrame() {
	if v.camera.size == (image.Point{}) {
		return
	}
	if v.autoFit && v.isReady() {
		fitRegion := v.fitRegion
		if fitRegion.Empty() {
			fitRegion = v.scene.Plan.GetFullBounds()
		}
		v.camera = v.camera.fitTo(fitRegion)
	}
	next := frameRequest{v.scene, v.camera, v.pixelScale, theme.Color(theme.ColorNameBackground), v.generation}
	if next.Plan == v.lastRequest.Plan && reflect.DeepEqual(next, v.lastRequest) {
		return
	}
	select {
	case <-v.requests:
	default:
	}
	v.lastRequest = next
	v.requests <- next
}

// generateRaster is the only callback in which Fyne reports the size in screen pixels.
func (v *Viewer) generateRaster(width, height int) image.Image {
	if size := image.Pt(width, height); size != v.camera.size && width > 0 && height > 0 {
		v.camera.size, v.pixelScale = size, float64(width)/float64(v.Size().Width)
		v.requestFrame()
	}
	return v.image
}

func (v *Viewer) present(f frame) (replaced *image.RGBA) {
	if f.generation != v.generation {
		return f.image
	}
	replaced, v.image = v.image, f.image
	v.labels.setLabels(f.labels, v.pixelScale)
	v.raster.Refresh()
	if f.status.IsZoomedIn {
		v.Minimap.update(f.overview, f.visible)
	}
	if v.OnStatus != nil {
		v.OnStatus(f.status)
	}
	v.reportHover()
	return replaced
}

// Refresh implements fyne.CanvasObject. Fyne calls it when the theme changes.
func (v *Viewer) Refresh() { v.requestFrame() }

// CreateRenderer implements fyne.Widget.
func (v *Viewer) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(v.raster, &v.labels.Container))
}
