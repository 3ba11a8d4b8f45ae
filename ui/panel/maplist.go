package panel

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/engine"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/theme"
	"diamondmerge/ui/widget"
)

const (
	mapListWidth                    = 192
	thumbnailWidth, thumbnailHeight = 56, 36
)

// mapList selects the current map, and displays each map's thumbnail and result status. It is
// hidden unless several maps are open.
type mapList struct {
	fyne.CanvasObject
	session *session.Session
	heading *widget.Text
	list    *widget.List
	entries []mapEntry
}

type mapEntry struct {
	source    *session.Map
	tileCount int
	summary   session.Summary
}

func newMapList(s *session.Session) *mapList {
	l := &mapList{session: s, heading: widget.NewCaption("")}
	l.list = widget.NewList(
		func() int { return len(l.entries) },
		func() fyne.CanvasObject { return newMapRow() },
		func(index fynewidget.ListItemID, row fyne.CanvasObject) { row.(*mapRow).update(l.entries[index]) })
	l.list.OnSelected = func(index fynewidget.ListItemID) { s.SelectMap(l.entries[index].source) }
	content := widget.Pad(6, 0, widget.NewVBorder(widget.Pad(6, 14, l.heading), l.list, nil))
	l.CanvasObject = widget.NewRow(0, widget.NewBar(widget.WithMinSize(mapListWidth, 0, content)), fynewidget.NewSeparator())
	return l
}

func (l *mapList) update() {
	var entries []mapEntry
	for _, m := range l.session.Maps {
		entries = append(entries, mapEntry{m, len(m.Tiles), m.Summary})
	}
	if !slices.Equal(entries, l.entries) {
		l.entries = entries
		l.heading.SetText(lang.L("{{.Count}} maps", i18n.Args{"Count": len(entries)}))
		l.list.Refresh()
	}
	widget.SetVisible(l.CanvasObject, len(entries) > 1)
	if l.list.Size().Height > 0 { // Select would scroll a list without a size past the row
		l.list.Select(slices.Index(l.session.Maps, l.session.Current))
	}
}

type mapRow struct {
	fynewidget.BaseWidget
	thumbnail            *canvas.Image
	nameText, statusText *widget.Text
}

func newMapRow() *mapRow {
	r := &mapRow{
		thumbnail: &canvas.Image{FillMode: canvas.ImageFillContain},
		nameText:  widget.NewStrong(" ").TruncateMiddle(), statusText: widget.NewCaption(" ").TruncateEnd(),
	}
	r.thumbnail.SetMinSize(fyne.NewSize(thumbnailWidth, thumbnailHeight))
	r.ExtendBaseWidget(r)
	return r
}

// CreateRenderer implements fyne.Widget.
func (r *mapRow) CreateRenderer() fyne.WidgetRenderer {
	thumbnail := widget.NewCard(fynetheme.ColorNameButton, "", widget.Pad(2, 0, r.thumbnail)) // white art needs a background
	return fynewidget.NewSimpleRenderer(widget.Pad(6, 5, widget.NewPaddedHBorder(thumbnail, widget.NewColumn(0, r.nameText, r.statusText), nil)))
}

func (r *mapRow) update(entry mapEntry) {
	r.nameText.SetText(i18n.FormatMapName(entry.source.Name))
	status, colorName := describeStatus(entry.summary)
	r.statusText.SetColoredText(cmp.Or(status, i18n.FormatTileCount(entry.tileCount)), colorName)
	if thumbnail := entry.summary.Thumbnail; thumbnail == nil {
		r.thumbnail.Image, r.thumbnail.Resource = nil, fynetheme.NewDisabledResource(theme.GridIcon)
	} else {
		r.thumbnail.Image, r.thumbnail.Resource = thumbnail, nil
	}
	r.thumbnail.Refresh()
}

// describeStatus returns the label and color of a result status. The label is "" until it is known.
func describeStatus(summary session.Summary) (label string, colorName fyne.ThemeColorName) {
	if summary.HasProblem {
		return lang.L("Needs attention"), fynetheme.ColorNameError
	}
	switch summary.Status {
	case engine.ResultCurrent:
		return lang.L("Up to date"), fynetheme.ColorNameSuccess
	case engine.ResultOutdated:
		return lang.L("Out of date"), fynetheme.ColorNameWarning
	case engine.ResultEdited:
		return lang.L("Result edited"), fynetheme.ColorNameHyperlink
	case engine.ResultUnknown:
		return lang.L("Earlier result"), theme.ColorNameMuted
	case engine.ResultMissing:
		return lang.L("Not merged yet"), theme.ColorNameMuted
	}
	return "", theme.ColorNameMuted
}
