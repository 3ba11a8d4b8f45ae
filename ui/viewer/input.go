package viewer

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const (
	zoomStep       = math.Sqrt2
	wheelNotch     = 25 // Fyne's scroll delta for one wheel notch
	keyPanDistance = 60 // in Fyne's units
)

// A Tool receives pointer and key events before the viewer's panning. Points are plan coordinates.
type Tool interface {
	Tap(at image.Point)
	BeginDrag(at image.Point) bool // false pans the map instead
	Drag(by image.Point)           // total offset since BeginDrag
	EndDrag()
	HandleKey(name fyne.KeyName) bool // false passes the key to the viewer
}

// ArrowDirections maps each arrow key to a unit vector.
var ArrowDirections = map[fyne.KeyName]image.Point{
	fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1},
}

// dragState describes the drag in progress.
type dragState struct {
	started bool
	from    fyne.Position
	tool    Tool // nil while panning
}

// ToPlanPoint converts a position in the viewer to plan coordinates.
func (v *Viewer) ToPlanPoint(position fyne.Position) image.Point {
	x, y := v.camera.toPlan(float64(position.X)*v.pixelScale, float64(position.Y)*v.pixelScale)
	return image.Pt(int(math.Floor(x)), int(math.Floor(y)))
}

// Scrolled implements fyne.Scrollable: the wheel zooms about the pointer.
func (v *Viewer) Scrolled(e *fyne.ScrollEvent) {
	notches := min(max(float64(e.Scrolled.DY)/wheelNotch, -3), 3)
	fromCenter := e.Position.SubtractXY(v.Size().Width/2, v.Size().Height/2)
	v.zoomBy(math.Pow(zoomStep, notches/2), float64(fromCenter.X)*v.pixelScale, float64(fromCenter.Y)*v.pixelScale)
}

// Dragged implements fyne.Draggable.
func (v *Viewer) Dragged(e *fyne.DragEvent) {
	if !v.isReady() {
		return
	}
	v.pointer = new(e.Position) // a drag sends no MouseMoved
	if !v.drag.started {
		v.drag = dragState{started: true, from: e.Position.Subtract(e.Dragged)}
		v.Focus()
		if v.Tool != nil && v.Tool.BeginDrag(v.ToPlanPoint(v.drag.from)) {
			v.drag.tool, v.autoFit = v.Tool, false
		}
	}
	if v.isToolDragging() {
		v.Tool.Drag(v.ToPlanPoint(e.Position).Sub(v.ToPlanPoint(v.drag.from)))
		return
	}
	v.pan(e.Dragged.DX, e.Dragged.DY)
}

// DragEnd implements fyne.Draggable.
func (v *Viewer) DragEnd() {
	if v.isToolDragging() {
		v.Tool.EndDrag()
	}
	v.drag = dragState{}
}

// isToolDragging reports whether the active tool began the current drag.
func (v *Viewer) isToolDragging() bool { return v.Tool != nil && v.Tool == v.drag.tool }

// Tapped implements fyne.Tappable.
func (v *Viewer) Tapped(e *fyne.PointEvent) {
	v.Focus()
	switch {
	case !v.isReady():
	case v.Tool != nil:
		v.Tool.Tap(v.ToPlanPoint(e.Position))
	case v.OnTapped != nil:
		v.OnTapped(v.ToPlanPoint(e.Position))
	}
}

// MouseIn implements desktop.Hoverable.
func (v *Viewer) MouseIn(e *desktop.MouseEvent) { v.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (v *Viewer) MouseMoved(e *desktop.MouseEvent) {
	v.pointer = new(e.Position)
	v.reportHover()
}

// reportHover is also called for each frame, because the map can move under a resting pointer.
func (v *Viewer) reportHover() {
	switch {
	case v.OnHover == nil:
	case v.pointer == nil || !v.isReady():
		v.OnHover(nil)
	default:
		v.OnHover(new(v.ToPlanPoint(*v.pointer)))
	}
}

// MouseOut implements desktop.Hoverable.
func (v *Viewer) MouseOut() {
	v.pointer = nil
	v.reportHover()
}

// Cursor implements desktop.Cursorable.
func (v *Viewer) Cursor() desktop.Cursor {
	if v.Tool != nil {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// TypedKey implements fyne.Focusable.
func (v *Viewer) TypedKey(e *fyne.KeyEvent) {
	if v.Tool != nil && v.isReady() && v.Tool.HandleKey(e.Name) {
		return
	}
	if v.OnKey != nil {
		v.OnKey(e)
	}
}

// PanStep moves the camera by one key press in direction.
func (v *Viewer) PanStep(direction image.Point) {
	v.pan(float32(-keyPanDistance*direction.X), float32(-keyPanDistance*direction.Y))
}

// TypedRune implements fyne.Focusable: plus and minus zoom.
func (v *Viewer) TypedRune(r rune) {
	switch r {
	case '+', '=':
		v.ZoomIn()
	case '-':
		v.ZoomOut()
	}
}

// FocusGained implements fyne.Focusable.
func (*Viewer) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*Viewer) FocusLost() {}

// Focus gives the viewer the keyboard focus.
func (v *Viewer) Focus() {
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(v); canvas != nil {
		canvas.Focus(v)
	}
}

func (v *Viewer) pan(dx, dy float32) {
	v.setCamera(v.camera.panBy(float64(dx)*v.pixelScale, float64(dy)*v.pixelScale))
}
