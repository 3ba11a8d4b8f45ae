// Package dialog owns the window's modal dialogs, and opens the pickers of package desktop one at
// a time. Each dialog is a method of Manager, in a file of its own.
package dialog

import (
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynelayout "fyne.io/fyne/v2/layout"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

const (
	dialogWidth       = 480
	maxListedMessages = 50
)

// A Dialog is a modal pop-up. Escape closes it, and Enter activates its last button.
type Dialog struct {
	OnDropped func(paths []string) // may be nil
	OnClosed  func()               // may be nil

	popUp         *fynewidget.PopUp
	defaultAction func()
}

// A Manager holds the stack of open dialogs. It is used on the UI thread only.
type Manager struct {
	canvas  fyne.Canvas
	session *session.Session
	desktop Desktop
	post    func(func())

	stack        []*Dialog            // topmost last
	picker       *activePicker        // nil unless a native picker is open
	mergeRequest session.MergeRequest // of the last merge
}

// NewManager returns a manager for dialogs on canvas. post schedules a function on the UI thread.
func NewManager(canvas fyne.Canvas, s *session.Session, desktop Desktop, post func(func())) *Manager {
	return &Manager{canvas: canvas, session: s, desktop: desktop, post: post}
}

// GetTop returns the topmost dialog, or nil.
func (m *Manager) GetTop() *Dialog {
	if len(m.stack) == 0 {
		return nil
	}
	return m.stack[len(m.stack)-1]
}

// Show opens a dialog with one button per action. A button closes the dialog and then runs its action.
func (m *Manager) Show(title string, body fyne.CanvasObject, actions ...widget.Action) *Dialog {
	return m.showWithButtons(title, body, widget.NewRow(widget.GapMedium), actions)
}

// showWithButtons is Show with the actions' buttons appended to the row buttons, right-aligned.
func (m *Manager) showWithButtons(title string, body fyne.CanvasObject, buttons *fyne.Container, actions []widget.Action) *Dialog {
	d := &Dialog{}
	buttons.Add(fynelayout.NewSpacer())
	for index, action := range actions {
		d.defaultAction = func() {
			m.Close(d)
			if action.Run != nil {
				action.Run()
			}
		}
		button := widget.NewDialogButton(action.Label, fynewidget.MediumImportance, d.defaultAction)
		if index == len(actions)-1 {
			button.Importance = fynewidget.HighImportance
		}
		buttons.Add(widget.PadButton(button))
	}
	content := widget.WithMinSize(dialogWidth, 0, widget.Pad(20, widget.GapLarge, widget.NewColumn(widget.GapLarge, widget.NewTitle(title), body, buttons)))
	content.Resize(fyne.NewSize(dialogWidth, 0)) // the height of wrapped text depends on its width
	d.popUp = fynewidget.NewModalPopUp(content, m.canvas)
	m.stack = append(m.stack, d)
	d.popUp.Show()
	return d
}

// Close closes d and, as Fyne's overlay stack does, every dialog above it.
func (m *Manager) Close(d *Dialog) {
	for slices.Contains(m.stack, d) {
		top := m.GetTop()
		m.stack = m.stack[:len(m.stack)-1]
		top.popUp.Hide()
		if top.OnClosed != nil {
			top.OnClosed()
		}
	}
}

// CloseAll closes every dialog.
func (m *Manager) CloseAll() {
	if len(m.stack) > 0 {
		m.Close(m.stack[0])
	}
}

// HandleKey passes key to the topmost dialog, and reports whether one is open.
func (m *Manager) HandleKey(key *fyne.KeyEvent) bool {
	top := m.GetTop()
	switch {
	case top == nil:
		return false
	case key.Name == fyne.KeyEscape:
		m.Close(top)
	case widget.IsEnter(key):
		top.defaultAction()
	}
	return true
}

// ShowMessages lists translated messages, with a Details button for their technical causes.
func (m *Manager) ShowMessages(title string, messages []error, actions ...widget.Action) {
	list, details := widget.NewColumn(widget.GapMedium), make([]string, len(messages))
	for index, err := range messages {
		if details[index] = i18n.FormatDetails(err); index < maxListedMessages {
			list.Add(widget.NewBody(i18n.FormatMessage(err)))
		}
	}
	if omitted := len(messages) - maxListedMessages; omitted > 0 {
		list.Add(widget.NewCaption(lang.L("And {{.Count}} more.", i18n.Args{"Count": omitted})))
	}
	var body fyne.CanvasObject = list
	if len(messages) > 4 {
		body = newScrollArea(list)
	}
	detailsButton := widget.NewDialogButton(lang.L("Details"), fynewidget.LowImportance, func() {
		header := formatProgramName() + " (" + runtime.GOOS + ")\n\n"
		listed := header + strings.Join(details[:min(len(details), maxListedMessages)], "\n\n")
		m.Show(lang.L("Details"), newScrollArea(widget.NewCaption(listed)), newCloseAction(), widget.Action{
			Label: lang.L("Copy"),
			Run:   func() { fyne.CurrentApp().Clipboard().SetContent(header + strings.Join(details, "\n\n")) },
		})
	})
	m.showWithButtons(title, body, widget.NewRow(widget.GapMedium, detailsButton), append([]widget.Action{newCloseAction()}, actions...))
}

func newCloseAction() widget.Action { return widget.Action{Label: lang.L("Close")} }

func newCancelAction() widget.Action { return widget.Action{Label: lang.L("Cancel")} }

// newScrollArea has a fixed height, so that the Details dialog covers the dialog below it.
func newScrollArea(content fyne.CanvasObject) fyne.CanvasObject {
	padded := container.New(fynelayout.NewCustomPaddedLayout(0, 0, 0, widget.GapLarge), content) // clears the scroll bar
	return widget.WithMinSize(0, 260, container.NewVScroll(padded))
}

// ShowNotice shows a title and one paragraph.
func (m *Manager) ShowNotice(title, text string) {
	m.Show(title, widget.NewBody(text), newCloseAction())
}
