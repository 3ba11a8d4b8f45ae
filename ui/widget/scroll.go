package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynewidget "fyne.io/fyne/v2/widget"
)

// A Scroll scrolls a form vertically, even while the pointer is over one of its entries. Fyne
// sends a wheel event to the topmost scrollable object only, and every entry contains one.
type Scroll struct {
	fyne.CanvasObject
	area *container.Scroll
}

// NewScroll returns a Scroll of content.
func NewScroll(content fyne.CanvasObject) *Scroll {
	receiver := &wheelReceiver{target: container.NewVScroll(content)}
	receiver.ExtendBaseWidget(receiver)
	return &Scroll{container.NewStack(receiver.target, receiver), receiver.target}
}

// ScrollToTop shows the start of the content.
func (s *Scroll) ScrollToTop() { s.area.ScrollToTop() }

// A wheelReceiver is invisible, and forwards wheel events to target.
type wheelReceiver struct {
	fynewidget.BaseWidget
	target *container.Scroll
}

// Scrolled implements fyne.Scrollable.
func (r *wheelReceiver) Scrolled(event *fyne.ScrollEvent) { r.target.Scrolled(event) }

// CreateRenderer implements fyne.Widget.
func (*wheelReceiver) CreateRenderer() fyne.WidgetRenderer {
	return fynewidget.NewSimpleRenderer(container.NewStack())
}
