package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/ui/widget"
)

// ShowAbout shows the program's name and version.
func (m *Manager) ShowAbout() {
	m.Show(formatProgramName(),
		widget.NewBody(lang.L("Merges isometric map tiles into one picture, at any size. Your tiles are never changed.")), newCloseAction())
}

func formatProgramName() string {
	metadata := fyne.CurrentApp().Metadata()
	return metadata.Name + " " + metadata.Version
}
