package dialog

import (
	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine/message"
	"diamondmerge/ui/widget"
)

// Desktop is the operating system's pickers and file manager. Its methods may block, and at most
// one picker is open at a time. A canceled picker returns "".
type Desktop interface {
	ChooseDirectory(title, directory string) (string, error)
	ChooseFile(title, directory string) (string, error)
	ChooseSavePath(title, suggestion string) (string, error)
	RevealPath(path string) error
	OpenPath(path string) error
}

// An activePicker is an open native picker, which is neither modal nor kept above the window.
type activePicker struct{ warning *Dialog }

// warnIfPickerOpen reports whether a native picker is open, and if so shows a warning. No job may
// start in that state, because the picker's callback may start one.
func (m *Manager) warnIfPickerOpen() bool {
	if m.picker != nil {
		m.picker.warning = m.Show(lang.L("You are already choosing a file or folder"),
			widget.NewBody(lang.L("Finish or cancel that first. Its window may be behind this one.")), newCloseAction())
	}
	return m.picker != nil
}

// runPicker calls picker off the UI thread, and then onSelected unless it was canceled.
func (m *Manager) runPicker(picker func(title, start string) (string, error), title, start string, onSelected func(path string)) {
	if m.warnIfPickerOpen() {
		return
	}
	m.picker = &activePicker{}
	go func() {
		path, err := picker(title, start)
		m.post(func() {
			m.Close(m.picker.warning)
			m.picker = nil
			if err != nil {
				m.ShowMessages(lang.L("Nothing was chosen"), []error{err})
			} else if path != "" {
				onSelected(path)
			}
		})
	}()
}

// ChooseDirectory opens the directory picker in directory.
func (m *Manager) ChooseDirectory(title, directory string, onSelected func(path string)) {
	m.runPicker(m.desktop.ChooseDirectory, title, directory, onSelected)
}

// ChooseFile opens the picker for an existing file in directory.
func (m *Manager) ChooseFile(title, directory string, onSelected func(path string)) {
	m.runPicker(m.desktop.ChooseFile, title, directory, onSelected)
}

// ChooseSavePath opens the save picker at the path suggestion.
func (m *Manager) ChooseSavePath(title, suggestion string, onSelected func(path string)) {
	m.runPicker(m.desktop.ChooseSavePath, title, suggestion, onSelected)
}

// RevealPath shows path in the file manager, and reports a failure in a dialog.
func (m *Manager) RevealPath(path string) {
	go func() {
		if err := m.desktop.RevealPath(path); err != nil {
			m.post(func() {
				m.ShowMessages(lang.L("The folder could not be shown"), []error{noFileManager.NewForPath(path).With("Path", path).WithCause(err)})
			})
		}
	}()
}

// OpenPath opens path in its default application, and reports a failure in a dialog.
func (m *Manager) OpenPath(path string) {
	go func() {
		if err := m.desktop.OpenPath(path); err != nil {
			m.post(func() {
				m.ShowMessages(lang.L("The file could not be opened"), []error{noApplication.NewForPath(path).With("Path", path).WithCause(err)})
			})
		}
	}()
}

var (
	noFileManager = message.Kind{Code: "no-file-manager", Summary: "No file manager opened.", Advice: "Look for {{.Path}}."}
	noApplication = message.Kind{Code: "no-application", Summary: "No program opened {{.File}}.", Advice: "Look for {{.Path}}."}
)
