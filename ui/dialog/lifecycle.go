package dialog

import (
	"fyne.io/fyne/v2/lang"

	"diamondmerge/ui/widget"
)

// ShowCrashReport reports that the previous run crashed, and names the file reportPath.
func (m *Manager) ShowCrashReport(reportPath string) {
	m.Show(lang.L("Diamond Merge closed unexpectedly last time"), widget.NewColumn(widget.GapMedium,
		widget.NewBody(lang.L("Your tiles and earlier results are unharmed. If you report the fault, please attach this file:")),
		widget.NewCaption(reportPath),
	), widget.Action{Label: lang.L("Show in folder"), Run: func() { m.RevealPath(reportPath) }}, newCloseAction())
}

// ConfirmQuit calls quit if the user agrees to cancel the running job.
func (m *Manager) ConfirmQuit(quit func()) {
	m.Show(lang.L("Quit before it is finished?"), widget.NewBody(lang.L("The unfinished result will be discarded.")),
		widget.Action{Label: lang.L("Quit"), Run: quit}, widget.Action{Label: lang.L("Keep working")})
}
