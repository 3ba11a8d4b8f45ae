// Package panel owns the window's pages (welcome, workspace and fusion) and the panels on them.
// Each has an update method that displays the session's current state.
package panel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynelayout "fyne.io/fyne/v2/layout"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/ui/command"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

const sidebarWidth = 324

// Dialogs is the subset of dialog.Manager that the panels use.
type Dialogs interface {
	ShowMessages(title string, messages []error, actions ...widget.Action)
	ChooseFile(title, directory string, onSelected func(path string))
	ChooseSavePath(title, suggestion string, onSelected func(path string))
}

// Workspace is the page for open maps: the map list, the map view and the sidebar.
type Workspace struct {
	fyne.CanvasObject
	session *session.Session

	nameText, summaryText *widget.Text
	resultTab, layoutTab  *widget.Option
	scroll                *widget.Scroll
	cropButton            *fynewidget.Button

	mapList     *mapList
	exportPanel *exportPanel
	layoutPanel *layoutPanel
	mergePanel  *mergePanel
	jobPanel    *jobPanel
}

// NewWorkspace returns the workspace around mapView.
func NewWorkspace(s *session.Session, mapView fyne.CanvasObject, dialogs Dialogs, commands *command.Set) *Workspace {
	w := &Workspace{
		session: s, cropButton: commands.Crop.NewButton(), mapList: newMapList(s),
		nameText: widget.NewTitle("").TruncateMiddle(), summaryText: widget.NewCaption("").DisableWrap(),
		layoutPanel: newLayoutPanel(s, commands), mergePanel: newMergePanel(s, commands),
	}
	w.exportPanel = newExportPanel(outputBinding{func() session.Output { return s.Output }, s.SetOutput, true}, widget.PadButton(w.cropButton))
	w.jobPanel = newJobPanel(s, dialogs, commands, w.mergePanel.CanvasObject)
	w.resultTab = widget.NewOption(widget.NewStrong(lang.L("Result")).AlignCenter().DisableWrap(), func() { w.selectTab(w.resultTab) })
	w.layoutTab = widget.NewOption(widget.NewStrong(lang.L("Layout")).AlignCenter().DisableWrap(), func() { w.selectTab(w.layoutTab) })
	w.scroll = widget.NewScroll(widget.Pad(widget.GapLarge, widget.GapMedium, widget.NewColumn(0, w.exportPanel.CanvasObject, w.layoutPanel.CanvasObject)))
	w.selectTab(w.resultTab)

	header := widget.NewColumn(0,
		widget.Pad(widget.GapLarge, widget.GapMedium, widget.NewColumn(6,
			widget.NewPaddedHBorder(nil, w.nameText, widget.CenterVertically(w.summaryText)),
			container.NewGridWithColumns(2, w.resultTab, w.layoutTab))),
		fynewidget.NewSeparator())
	open, move := commands.Open.NewToolbarButton(lang.L("Open")), commands.MoveTiles.NewToolbarButton(commands.MoveTiles.Label)
	grid, names := commands.Grid.NewToolbarButton(commands.Grid.Label), commands.Names.NewToolbarButton(lang.L("Names"))
	backdrop, preview := commands.Backdrop.NewToolbarButton(lang.L("Background")), commands.SavePreview.NewToolbarButton(lang.L("Save preview"))
	toolbar := widget.NewToolbar([]*fynewidget.Button{backdrop, open, grid, names, move, preview},
		open, move, commands.Undo.NewToolbarButton(""), commands.Redo.NewToolbarButton(""), fynelayout.NewSpacer(), grid, names, backdrop, preview)
	w.CanvasObject = widget.NewHBorder(w.mapList.CanvasObject, widget.NewVBorder(toolbar, mapView, nil),
		newSidebar(widget.NewVBorder(header, w.scroll.CanvasObject, w.jobPanel.CanvasObject)))
	return w
}

func newSidebar(content fyne.CanvasObject) fyne.CanvasObject {
	return widget.NewRow(0, fynewidget.NewSeparator(), widget.NewBar(widget.WithMinSize(sidebarWidth, 0, content)))
}

func (w *Workspace) selectTab(tab *widget.Option) {
	w.resultTab.SetSelected(tab == w.resultTab)
	w.layoutTab.SetSelected(tab == w.layoutTab)
	widget.SetVisible(w.exportPanel.CanvasObject, tab == w.resultTab)
	widget.SetVisible(w.layoutPanel.CanvasObject, tab == w.layoutTab)
	w.scroll.ScrollToTop()
}

// Update displays the session's current map, which must not be nil.
func (w *Workspace) Update() {
	m := w.session.Current
	w.nameText.SetText(i18n.FormatMapName(m.Name))
	if m.Arrangement == nil {
		w.summaryText.SetText(i18n.FormatTileCount(len(m.Tiles)))
	} else {
		countN, countM := m.Arrangement.CountCells()
		w.summaryText.SetText(i18n.JoinPhrases(i18n.FormatTileCount(len(m.Arrangement.Cells)), fmt.Sprintf("%d × %d", countN, countM)))
	}
	if w.session.Output.Export.Crop.Empty() {
		widget.UpdateButton(w.cropButton, lang.L("Crop to what is on screen"), fynewidget.MediumImportance)
	} else {
		widget.UpdateButton(w.cropButton, lang.L("Stop cropping"), fynewidget.MediumImportance)
	}
	w.mapList.update()
	w.exportPanel.update()
	w.layoutPanel.update()
	w.mergePanel.update()
	w.jobPanel.update()
}
