// Package mapview owns the center of the workspace: it builds the viewer's scene from the current
// map, and holds the editing tools and the controls overlaid on the map.
package mapview

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynelayout "fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

// Dialogs is the subset of dialog.Manager that the view uses.
type Dialogs interface {
	ShowMessages(title string, messages []error, actions ...widget.Action)
	ChooseFile(title, directory string, onSelected func(path string))
	ShowCandidates(beforeApply func())
	OpenPath(path string)
	RevealPath(path string)
}

// Settings are the display options.
type Settings struct {
	Grid, Names, MissingCells bool
	Backdrop                  viewer.Backdrop
}

// A View displays the session's current map.
type View struct {
	fyne.CanvasObject
	Settings
	Viewer *viewer.Viewer

	session   *session.Session
	dialogs   Dialogs
	onChanged func()

	tool        Tool // nil if none is active
	cropHandles cropHandles
	status      viewer.Status

	selected, hovered *layout.Cell // either may be nil

	displayedMap *session.Map
	arrangement  *layout.Arrangement // of displayedMap
	missingMarks []viewer.Mark       // of arrangement

	inspector                         *inspector
	minimapCard                       fyne.CanvasObject
	banner                            *banner
	zoomText, activityText, errorText *widget.Text
	zoomCard, activityCard, errorCard fyne.CanvasObject
	revealButton                      fyne.CanvasObject
}

// New returns a view that draws in mapViewer. It calls onChanged when its own state changes.
func New(s *session.Session, mapViewer *viewer.Viewer, dialogs Dialogs, onChanged func()) *View {
	v := &View{
		Viewer: mapViewer, session: s, dialogs: dialogs, onChanged: onChanged, MissingCells: true,
		zoomText: widget.NewBody("").AlignCenter().DisableWrap(), activityText: widget.NewBody("").DisableWrap(), errorText: widget.NewBody(""),
	}
	v.cropHandles.view = v
	mapViewer.OnStatus = v.setStatus
	mapViewer.OnTapped = func(point image.Point) { v.setSelection(v.findCell(&point)) }
	mapViewer.OnHover = v.setHoverPoint
	v.banner, v.inspector, v.minimapCard = newBanner(v), newInspector(v), newOverlayCard(widget.Pad(4, 4, widget.NewCard(fynetheme.ColorNameButton, "", mapViewer.Minimap))) // white art needs a background
	v.activityCard = newOverlayCard(widget.Pad(10, 0, widget.CenterVertically(v.activityText)))
	v.revealButton = widget.PadButton(fynewidget.NewButton(lang.L("Show in folder"), func() { dialogs.RevealPath(v.getErrorPath()) }))
	v.errorCard = container.NewCenter(widget.WithMinSize(360, 0, newOverlayCard(widget.Pad(20, widget.GapLarge,
		widget.NewColumn(widget.GapMedium, widget.NewTitle(lang.L("This map cannot be laid out")), v.errorText, widget.NewRow(0, v.revealButton))))))
	v.zoomCard = newOverlayCard(widget.NewRow(0,
		widget.NewFlatButton("", fynetheme.ContentRemoveIcon(), mapViewer.ZoomOut),
		widget.WithMinSize(48, 0, widget.CenterVertically(v.zoomText)),
		widget.NewFlatButton("", fynetheme.ContentAddIcon(), mapViewer.ZoomIn),
		widget.NewFlatButton(lang.L("Fit"), nil, mapViewer.FitMap),
		widget.NewFlatButton("100%", nil, mapViewer.ZoomToActualSize)))
	corners := widget.NewColumn(6, fynelayout.NewSpacer(), widget.NewRow(0, fynelayout.NewSpacer(), v.minimapCard),
		widget.NewRow(0, v.activityCard, fynelayout.NewSpacer(), v.zoomCard))
	v.CanvasObject = container.NewStack(mapViewer, widget.Pad(12, 12, corners), v.errorCard,
		widget.Pad(12, 12, widget.NewColumn(6, v.banner.toolCard, v.banner.warningCard, v.inspector.CanvasObject)))
	return v
}

// GetDisplayedMap returns the map of the last Update, or nil.
func (v *View) GetDisplayedMap() *session.Map { return v.displayedMap }

// Update displays the session's current state.
func (v *View) Update() {
	m := v.session.Current
	if m == nil {
		v.displayedMap, v.arrangement, v.tool, v.selected = nil, nil, nil, nil
		v.Viewer.Tool = nil
		v.Viewer.SetScene(viewer.Scene{})
		return
	}
	v.syncWithMap(m)
	if v.Viewer.Tool = v.tool; v.showsCropHandles() {
		v.Viewer.Tool = &v.cropHandles
	}
	v.Viewer.SetScene(v.buildScene(m))
	v.errorText.SetText(i18n.FormatMessage(m.Err))
	widget.SetVisible(v.revealButton, v.getErrorPath() != "")
	widget.SetVisible(v.errorCard, m.Err != nil)
	widget.SetVisible(v.zoomCard, m.Arrangement != nil)
	v.banner.update()
	v.inspector.update()
	v.updateStatus()
}

// getErrorPath returns the file that prevents the displayed map's layout, or "".
func (v *View) getErrorPath() string {
	if v.displayedMap == nil || v.displayedMap.Err == nil {
		return ""
	}
	return engine.GetDiskPath(message.FromError(v.displayedMap.Err).Path)
}

// syncWithMap updates the camera and the active tool for m's arrangement.
func (v *View) syncWithMap(m *session.Map) {
	previous, current := v.arrangement, m.Arrangement
	if m != v.displayedMap {
		previous, v.tool, v.status = nil, nil, viewer.Status{}
		v.selected, v.hovered = nil, nil
		v.Viewer.FitMap()
		v.Viewer.Clear()
	}
	v.displayedMap, v.arrangement = m, current
	if current != nil && current != previous {
		v.missingMarks = markMissingCells(m)
	}
	switch {
	case current == nil, v.isReviewOutdated(), v.areSeamsOutdated():
		v.tool = nil
	case current != previous && m.NeedsAlignment && !v.isAligning():
		v.StartAligning()
		v.ShowCandidates()
	case previous != nil && v.tool != nil:
		v.Viewer.ShiftCamera(v.tool.getAnchor(current).Sub(v.tool.getAnchor(previous)))
	}
}

func (v *View) buildScene(m *session.Map) viewer.Scene {
	if m.Arrangement == nil {
		return viewer.Scene{}
	}
	scene := viewer.Scene{
		Plan: m.Arrangement.Plan, Frame: m.GetFrame(), Backdrop: v.Backdrop, Reducer: v.session.GetTileReducer(),
		Grid: v.Grid, Names: v.Names, Paused: v.session.Job != nil, DamagedLabel: lang.L("damaged"),
	}
	if v.showsCropHandles() {
		scene.Spotlight, scene.Handles = []image.Rectangle{v.session.GetCroppedFrame()}, true
	}
	if v.MissingCells {
		scene.Marks = slices.Clip(v.missingMarks)
	}
	if v.tool != nil {
		v.tool.decorateScene(&scene)
	} else if v.selected != nil {
		scene.Marks = append(scene.Marks, viewer.Mark{Cell: getCellOrigin(m.Arrangement, *v.selected), Style: viewer.Selected})
	}
	return scene
}

// markMissingCells returns a mark for each empty cell of m, labeled with the cause.
func markMissingCells(m *session.Map) (marks []viewer.Mark) {
	paths := map[layout.Cell]string{}
	for _, tile := range m.ListScannedTiles() {
		paths[tile.Cell] = tile.Path
	}
	maps.Copy(paths, m.Adjustments.CellOverrides)
	excluded, noTile := m.ListExcludedCells(), lang.L("no tile")
	for _, cell := range m.Arrangement.Missing {
		mark := viewer.Mark{Cell: getCellOrigin(m.Arrangement, cell), Label: noTile}
		if paths[cell] != "" {
			mark.Style, mark.Label = viewer.Damaged, lang.L("damaged")
		} else if slices.Contains(excluded, cell) {
			mark.Label = lang.L("left out")
		}
		marks = append(marks, mark)
	}
	return marks
}

func (v *View) setStatus(status viewer.Status) {
	damageChanged := len(status.Damaged) != len(v.status.Damaged)
	v.status = status
	v.session.SetViewLoading(status.PendingCount > 0)
	v.updateStatus()
	if damageChanged {
		v.onChanged()
	}
}

func (v *View) updateStatus() {
	percent := 100 * v.status.Zoom
	if percent >= 10 {
		percent = math.Round(percent)
	}
	v.zoomText.SetText(humanize.FtoaWithDigits(percent, 1) + "%")
	v.activityText.SetText(cmp.Or(v.describeActivity(), v.describeHoveredCell()))
	widget.SetVisible(v.minimapCard, v.status.IsZoomedIn && !v.isAligning() && !v.showsCropHandles()) // it would cover what is dragged
	widget.SetVisible(v.activityCard, v.activityText.Visible())
}

func (v *View) describeActivity() string {
	switch m := v.session.Current; {
	case m == nil, m.Err != nil:
	case v.session.IsOpening, v.session.IsRescanning():
		return lang.L("Looking for tiles…")
	case m.Arrangement == nil, m.IsProvisional:
		return lang.L("Working out how the tiles fit…")
	case v.status.PendingCount > 0 && v.session.Job == nil:
		return lang.L("Loading pictures, {{.Count}} to go", i18n.Args{"Count": humanize.Comma(int64(v.status.PendingCount))})
	case v.status.IsRefining:
		return lang.L("Loading detail…")
	}
	return ""
}

// CycleBackdrop selects the next backdrop.
func (v *View) CycleBackdrop() { v.Backdrop = (v.Backdrop + 1) % (viewer.Dark + 1) }

// GetCellAt returns the cell at a window position, or nil if position is outside the viewer.
func (v *View) GetCellAt(position fyne.Position) *layout.Cell {
	local, isInside := widget.ToLocalPosition(v.Viewer, position)
	if !isInside || v.arrangement == nil {
		return nil
	}
	return new(v.arrangement.FindCellAt(v.Viewer.ToPlanPoint(local)))
}
