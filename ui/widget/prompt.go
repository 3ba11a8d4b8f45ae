package widget

import "fyne.io/fyne/v2"

// minPromptTextWidth is about 30 characters.
const minPromptTextWidth = 200

// NewPrompt places buttons to the right of text or, if that leaves it too narrow, below it.
func NewPrompt(text, buttons fyne.CanvasObject) *fyne.Container {
	return &fyne.Container{Layout: &trackingLayout{layout: new(promptLayout)}, Objects: []fyne.CanvasObject{CenterVertically(text), buttons}}
}

type promptLayout struct{ isStacked bool }

func (l *promptLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	text, buttons := objects[0].MinSize(), objects[1].MinSize()
	if l.isStacked {
		return fyne.NewSize(buttons.Width, text.Height+GapSmall+buttons.Height)
	}
	return buttons.Max(text)
}

func (l *promptLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	buttons := objects[1].MinSize()
	text, buttonsTop := size.SubtractWidthHeight(buttons.Width+GapMedium, 0), (size.Height-buttons.Height)/2
	if l.isStacked = text.Width < minPromptTextWidth; l.isStacked {
		text, buttonsTop = size.SubtractWidthHeight(0, GapSmall+buttons.Height), size.Height-buttons.Height
	}
	objects[0].Resize(text)
	objects[1].Resize(buttons)
	objects[1].Move(fyne.NewPos(size.Width-buttons.Width, buttonsTop))
}
