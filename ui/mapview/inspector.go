package mapview

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/widget"
)

const inspectorWidth = 300

// An inspector displays the selected cell's file, properties and error, with its actions.
type inspector struct {
	fyne.CanvasObject
	view                                *View
	nameText, propertiesText, errorText *widget.Text
	actions                             *widget.ActionRow
}

func newInspector(view *View) *inspector {
	i := &inspector{
		view: view, nameText: widget.NewStrong("").TruncateMiddle(), propertiesText: widget.NewCaption(""),
		errorText: widget.NewBody("").WithColor(fynetheme.ColorNameError), actions: widget.NewActionRow(),
	}
	closeButton := widget.NewFlatButton("", fynetheme.CancelIcon(), func() { view.setSelection(nil) })
	i.CanvasObject = widget.NewRow(0, newOverlayCard(widget.WithMinSize(inspectorWidth, 0, widget.Pad(10, 6, widget.NewColumn(6,
		widget.NewColumn(0, widget.NewPaddedHBorder(nil, i.nameText, closeButton), i.propertiesText), i.errorText, i.actions.Container)))))
	return i
}

func (i *inspector) update() {
	v := i.view
	isVisible := v.selected != nil && v.tool == nil && v.arrangement != nil
	if isVisible {
		cell := *v.selected
		path, properties := v.displayedMap.GetTilePath(cell), lang.L("Cell {{.Cell}}", i18n.Args{"Cell": cell.String()})
		if tile := v.arrangement.GetTileAt(cell); tile != nil {
			file := &tile.File
			properties = i18n.JoinPhrases(properties, i18n.FormatPixelSize(file.Size), strings.ToUpper(file.Format), i18n.FormatFileSize(file.Bytes))
		}
		if path == "" {
			i.nameText.SetText(lang.L("This cell is empty"))
		} else {
			i.nameText.SetText(filepath.Base(path))
		}
		i.propertiesText.SetText(properties)
		i.errorText.SetText(i18n.FormatMessage(i.findError(path)))
		i.actions.SetActions(append(i.listFileActions(cell, path), v.listExclusionActions()...))
	}
	widget.SetVisible(i.CanvasObject, isVisible)
}

// findError returns the first warning about the file at path, or nil.
func (i *inspector) findError(path string) error {
	for _, warning := range i.view.ListWarnings() {
		if path != "" && message.FromError(warning).Path == path {
			return warning
		}
	}
	return nil
}

func (i *inspector) listFileActions(cell layout.Cell, path string) (actions []widget.Action) {
	v, m := i.view, i.view.displayedMap
	chooseFile := func() {
		v.dialogs.ChooseFile(lang.L("Choose a picture for this cell"), m.Directory, func(selected string) {
			if m == v.session.Current { // the picker is not modal
				v.session.PlaceTile(cell, selected)
			}
		})
	}
	if path == "" {
		return []widget.Action{{Label: lang.L("Choose a file…"), Run: chooseFile}}
	}
	// A layout file can name any path, and opening a script would run it.
	diskPath := engine.GetDiskPath(path)
	if engine.HasTileExtension(diskPath) {
		actions = append(actions, widget.Action{Label: lang.L("Open file"), Run: func() { v.dialogs.OpenPath(path) }})
	}
	return append(actions,
		widget.Action{Label: lang.L("Show in folder"), Run: func() { v.dialogs.RevealPath(diskPath) }},
		widget.Action{Label: lang.L("Replace…"), Run: chooseFile})
}
