package widget

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	fynelayout "fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/ui/theme"
)

// The standard gaps, in Fyne units.
const (
	GapSmall  = 2
	GapMedium = 8
	GapLarge  = 16
)

// NewColumn lays out objects vertically, gap apart.
func NewColumn(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&trackingLayout{layout: fynelayout.NewCustomPaddedVBoxLayout(gap)}, objects...)
}

// NewRow lays out objects horizontally, gap apart.
func NewRow(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&trackingLayout{layout: fynelayout.NewCustomPaddedHBoxLayout(gap)}, objects...)
}

// A trackingLayout lays its objects out again when their minimum size has changed. Fyne does that
// before each frame, but misses a container if one of its later descendants also needs it.
type trackingLayout struct {
	layout        fyne.Layout
	size, minSize fyne.Size // at the last Layout
}

func (l *trackingLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	l.size, l.minSize = size, l.layout.MinSize(objects)
	l.layout.Layout(objects, size)
}

func (l *trackingLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	minSize := l.layout.MinSize(objects)
	if minSize != l.minSize && !l.size.IsZero() {
		l.Layout(objects, l.size)
	}
	return minSize
}

// CenterVertically centers object vertically at full width.
func CenterVertically(object fyne.CanvasObject) *fyne.Container {
	return NewColumn(0, fynelayout.NewSpacer(), object, fynelayout.NewSpacer())
}

// NewPaddedHBorder is NewHBorder with gaps beside a vertically centered center.
func NewPaddedHBorder(left, center, right fyne.CanvasObject) *fyne.Container {
	gap := func(side fyne.CanvasObject) float32 {
		if side == nil {
			return 0
		}
		return 6
	}
	return NewHBorder(left, container.New(fynelayout.NewCustomPaddedLayout(0, 0, gap(left), gap(right)), CenterVertically(center)), right)
}

// Pad adds a margin around object.
func Pad(horizontal, vertical float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(fynelayout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// WithMinSize sets a lower bound on object's size.
func WithMinSize(width, height float32, object fyne.CanvasObject) *fyne.Container {
	spacer := canvas.NewRectangle(color.Transparent)
	spacer.SetMinSize(fyne.NewSize(width, height))
	return container.NewStack(spacer, object)
}

// PadButton adds horizontal padding to button and gives it a minimum width.
func PadButton(button fyne.CanvasObject) *fyne.Container {
	visible := container.NewStack(button) // has zero size while button is hidden
	return newSizedStack(func() fyne.Size { return visible.MinSize().AddWidthHeight(GapLarge, 0).Max(fyne.NewSize(88, 0)) }, visible)
}

// NewPageStack stacks pages with a fixed minSize. Wrapped text reports a large height until it has
// a width, and Fyne would otherwise enlarge the window.
func NewPageStack(minSize fyne.Size, pages ...fyne.CanvasObject) *fyne.Container {
	return newSizedStack(func() fyne.Size { return minSize }, pages...)
}

// newSizedStack stacks objects with the minimum size that getMinSize returns.
func newSizedStack(minSize func() fyne.Size, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(sizedLayout{fynelayout.NewStackLayout(), minSize}, objects...)
}

type sizedLayout struct {
	stack      fyne.Layout
	getMinSize func() fyne.Size
}

func (s sizedLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	s.stack.Layout(objects, size)
}
func (s sizedLayout) MinSize([]fyne.CanvasObject) fyne.Size { return s.getMinSize() }

// SetVisible shows or hides object.
func SetVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
		object.Refresh() // Container.Show neither lays out nor repaints
	default:
		object.Hide()
	}
}

// SetEnabled enables or disables control.
func SetEnabled(control fyne.Disableable, enabled bool) {
	switch {
	case enabled != control.Disabled():
	case enabled:
		control.Enable()
	default:
		control.Disable()
	}
}

// A Surface is content on a background with theme colors.
type Surface struct {
	fynewidget.BaseWidget
	fill, border fyne.ThemeColorName // either may be empty
	background   canvas.Rectangle
	content      fyne.CanvasObject
}

// NewBar returns a rectangular surface for toolbars and sidebars.
func NewBar(content fyne.CanvasObject) *Surface {
	s := &Surface{fill: theme.ColorNamePanel, content: content}
	s.ExtendBaseWidget(s)
	return s
}

// NewCard returns a surface with rounded corners.
func NewCard(fill, border fyne.ThemeColorName, content fyne.CanvasObject) *Surface {
	s := NewBar(content)
	s.fill, s.border = fill, border
	s.background.CornerRadius, s.background.StrokeWidth = 9, 1
	return s
}

// SetColors sets the background's fill and border colors.
func (s *Surface) SetColors(fill, border fyne.ThemeColorName) {
	s.fill, s.border = fill, border
	s.applyColors()
	s.background.Refresh()
}

// Refresh implements fyne.CanvasObject.
func (s *Surface) Refresh() {
	s.applyColors()
	s.BaseWidget.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (s *Surface) CreateRenderer() fyne.WidgetRenderer {
	s.applyColors()
	return fynewidget.NewSimpleRenderer(container.NewStack(&s.background, s.content))
}

func (s *Surface) applyColors() {
	s.background.FillColor, s.background.StrokeColor = resolveColor(s.fill), resolveColor(s.border)
}

func resolveColor(name fyne.ThemeColorName) color.Color {
	if name == "" {
		return color.Transparent
	}
	return fynetheme.Color(name)
}
