package widget

import "fyne.io/fyne/v2"

// NewVBorder gives center the height not used by top and bottom. Either may be nil.
func NewVBorder(top, center, bottom fyne.CanvasObject) *fyne.Container {
	return newBorder(borderLayout{center: center, vertical: true}, top, bottom)
}

// NewHBorder gives center the width not used by left and right. Either may be nil.
func NewHBorder(left, center, right fyne.CanvasObject) *fyne.Container {
	return newBorder(borderLayout{center: center}, left, right)
}

// borderLayout is Fyne's border layout without padding. Its objects are in reading order, which
// determines the Tab order.
type borderLayout struct {
	center   fyne.CanvasObject
	vertical bool
}

func newBorder(e borderLayout, before, after fyne.CanvasObject) *fyne.Container {
	c := &fyne.Container{Layout: &trackingLayout{layout: e}}
	for _, object := range []fyne.CanvasObject{before, e.center, after} {
		if object != nil {
			c.Objects = append(c.Objects, object)
		}
	}
	return c
}

// transpose swaps the axes of a vertical layout, so that the other methods handle only widths.
func (e borderLayout) transpose(size fyne.Size) fyne.Size {
	if e.vertical {
		return fyne.NewSize(size.Height, size.Width)
	}
	return size
}

func (e borderLayout) MinSize(objects []fyne.CanvasObject) (total fyne.Size) {
	for _, object := range objects {
		if object.Visible() {
			minSize := e.transpose(object.MinSize())
			total = fyne.NewSize(total.Width+minSize.Width, max(total.Height, minSize.Height))
		}
	}
	return e.transpose(total)
}

func (e borderLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	size = e.transpose(size)
	extraWidth, offset := size.Width-e.transpose(e.MinSize(objects)).Width, float32(0)
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		width := e.transpose(object.MinSize()).Width
		if object == e.center {
			width += extraWidth
		}
		object.Move(fyne.Position{}.Add(e.transpose(fyne.NewSize(offset, 0))))
		object.Resize(e.transpose(fyne.NewSize(width, size.Height)))
		offset += width
	}
}
