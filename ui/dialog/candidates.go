package dialog

import (
	"image"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

// ShowCandidates shows the most probable layouts of the current map as images.
// Tapping one applies it, after a call to beforeApply.
func (m *Manager) ShowCandidates(beforeApply func()) {
	const columnCount, cardWidth, maxCardHeight, frameHeight = 4, 210, 150, 175
	cardHeight := min(maxCardHeight, (m.canvas.Size().Height-frameHeight)/2) // two rows fit the smallest window
	grid := container.NewGridWithColumns(columnCount)
	for range session.MaxCandidateCount {
		grid.Add(widget.WithMinSize(cardWidth, cardHeight, container.NewStack())) // the dialog keeps its size while images load
	}
	hint := widget.NewBody(lang.L("Click the picture in which the art joins up. The likeliest comes first."))
	d := m.Show(lang.L("Choose the layout"), widget.NewColumn(widget.GapMedium, hint, grid), widget.Action{Label: lang.L("None of these")})

	loadedCount := 0
	imageSize := image.Pt(cardWidth, maxCardHeight).Mul(2) // for high-density screens
	d.OnClosed = m.session.LoadCandidates(imageSize, func(candidate session.Candidate) {
		button := widget.NewImageButton(candidate.Image, describeCandidate(loadedCount+1, candidate), func() {
			m.Close(d)
			beforeApply()
			m.session.ApplyCandidate(candidate)
		})
		grid.Objects[loadedCount] = widget.WithMinSize(cardWidth, cardHeight, button)
		loadedCount++
		grid.Refresh()
	}, func() {
		grid.Objects = grid.Objects[:max(loadedCount, columnCount)] // without an empty second row
		grid.Refresh()
		d.popUp.Resize(d.popUp.MinSize())
	})
}

func describeCandidate(number int, candidate session.Candidate) string {
	args := i18n.Args{"Number": number}
	switch {
	case candidate.Lattice.Rectangular:
		return lang.L("{{.Number}}. Rectangles", args)
	case candidate.Staggered:
		return lang.L("{{.Number}}. Staggered", args)
	}
	return lang.L("{{.Number}}. Diamonds", args)
}
