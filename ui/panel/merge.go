package panel

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
	"diamondmerge/ui/command"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

// mergePanel displays the estimated result and its path above the Merge button.
type mergePanel struct {
	fyne.CanvasObject
	session                             *session.Session
	sizeText, bytesText, errorText      *widget.Text
	fileText, locationText, backendText *widget.Text
	statusText                          *widget.Text
	mergeAllButton                      fyne.CanvasObject
}

func newMergePanel(s *session.Session, commands *command.Set) *mergePanel {
	p := &mergePanel{
		session: s, sizeText: widget.NewStrong("").TruncateEnd(), bytesText: widget.NewCaption("").DisableWrap(),
		errorText: widget.NewBody("").WithColor(fynetheme.ColorNameError),
		fileText:  widget.NewBody("").TruncateMiddle(), locationText: widget.NewCaption("").TruncateMiddle(),
		statusText: widget.NewCaption("").DisableWrap(), backendText: widget.NewCaption(""), mergeAllButton: widget.PadSecondaryButton(commands.MergeAll.NewButton()),
	}
	mergeButton, changeButton := commands.Merge.NewButton(), widget.NewFlatButton(lang.L("Change…"), nil, commands.ChangeOutput.Run)
	mergeButton.Importance = fynewidget.HighImportance
	p.CanvasObject = widget.NewColumn(widget.GapMedium,
		widget.NewPaddedHBorder(nil, p.sizeText, widget.CenterVertically(p.bytesText)),
		p.errorText,
		widget.NewPaddedHBorder(nil, widget.NewColumn(0, p.fileText, widget.NewPaddedHBorder(nil, p.locationText, p.statusText)), widget.CenterVertically(changeButton)),
		p.backendText,
		widget.WithMinSize(0, primaryButtonHeight, widget.NewHBorder(nil, mergeButton, p.mergeAllButton))) // last, so that text updates do not move it
	return p
}

func (p *mergePanel) update() {
	m, estimate := p.session.Current, p.session.Estimate
	size, fileSize := "", ""
	if m.IsReady() && estimate.Err == nil {
		size, fileSize = i18n.FormatPixelSize(estimate.Size), lang.L("about {{.Size}}", i18n.Args{"Size": i18n.FormatFileSize(estimate.Bytes)})
		if estimate.IsUpperBound {
			size = lang.L("Up to {{.Size}}", i18n.Args{"Size": size})
		}
	}
	if m.NeedsAlignment {
		size = lang.L("First fit the tiles together, and press Done")
	}
	p.sizeText.SetText(size)
	p.bytesText.SetText(fileSize)
	p.errorText.SetText(i18n.FormatMessage(estimate.Err))

	path := p.session.GetOutputPath(m)
	location := lang.L("In {{.Folder}}", i18n.Args{"Folder": filepath.Base(filepath.Dir(path))})
	if filepath.Dir(path) == m.Directory {
		location = lang.L("Beside the tiles")
	}
	if status, colorName := describeStatus(m.Summary); m.IsReady() && m.Status != engine.ResultMissing {
		p.statusText.SetColoredText(status, colorName)
	} else {
		p.statusText.SetText("")
	}
	p.fileText.SetText(filepath.Base(path))
	p.locationText.SetText(location)
	widget.SetVisible(p.mergeAllButton, len(p.session.Maps) > 1)

	switch {
	case !m.IsReady(), estimate.Err != nil:
		p.backendText.SetText("")
	case estimate.Backend == engine.CUDA:
		p.backendText.SetText(lang.L("Uses the graphics card."))
	case estimate.BackendReason != nil && estimate.BackendReason.Kind.Is(message.CPUFaster):
		p.backendText.SetText(lang.L("Uses the processor, which is faster here."))
	case estimate.BackendReason != nil:
		p.backendText.SetText(lang.L("Uses the processor.") + " " + i18n.FormatSummary(estimate.BackendReason))
	}
}
