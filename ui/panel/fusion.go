package panel

import (
	"cmp"
	"errors"
	"image"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
	"diamondmerge/ui/command"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/theme"
	"diamondmerge/ui/widget"
)

// Fusion is the page for pansharpening a color image with a grayscale image.
type Fusion struct {
	fyne.CanvasObject
	Before, After *widget.ImageView

	session                              *session.Session
	colorField, grayField                *widget.FileField
	comparison, errorCard                fyne.CanvasObject
	statusText, errorText                *widget.Text
	sizeText, notesText, exportErrorText *widget.Text
	swapButton, backButton, saveButton   *fynewidget.Button
	form                                 *widget.Form
	exportPanel                          *exportPanel
	jobPanel                             *jobPanel
}

// NewFusion returns the fusion page. Its Back button calls onBack.
func NewFusion(s *session.Session, dialogs Dialogs, commands *command.Set, onBack func()) *Fusion {
	p := &Fusion{
		session: s, Before: widget.NewImageView(), After: widget.NewImageView(),
		statusText: widget.NewBody("").AlignCenter(), errorText: widget.NewBody(""), sizeText: widget.NewStrong(""), notesText: widget.NewCaption(""),
		exportErrorText: widget.NewBody("").WithColor(fynetheme.ColorNameError),
		exportPanel:     newExportPanel(outputBinding{func() session.Output { return s.Fusion.Output }, s.SetFusionOutput, false}),
	}
	for _, view := range []*widget.ImageView{p.Before, p.After} {
		view.OnDragged, view.OnDragEnd = s.PanFusion, s.RenderFusion
	}
	request := &s.Fusion.Request
	newChooser := func(title string, setPath func(path string)) func() {
		return func() { dialogs.ChooseFile(title, filepath.Dir(cmp.Or(request.Colour, request.Grey)), setPath) }
	}
	p.colorField = widget.NewFileField(fynetheme.ColorPaletteIcon(), lang.L("Colour image"), newChooser(lang.L("Choose the colour image"), p.setColorPath))
	p.grayField = widget.NewFileField(theme.ImageIcon, lang.L("Finer grey image"), newChooser(lang.L("Choose the grey image"), p.setGrayPath))
	p.swapButton = widget.NewPrimaryButton(lang.L("Swap them"), nil, func() { s.SetFusion(engine.Fusion{Colour: request.Grey, Grey: request.Colour}) })
	p.backButton = widget.NewFlatButton(lang.L("Back to maps"), fynetheme.NavigateBackIcon(), onBack)
	p.saveButton = widget.NewPrimaryButton(lang.L("Sharpen and save…"), nil, func() {
		dialogs.ChooseSavePath(lang.L("Save the sharpened image"), s.Fusion.SuggestOutputPath(), s.StartFusion)
	})
	p.form = widget.NewForm(
		p.bindParameter("colour-size", lang.L("Colour size"), lang.L("width × height")),
		p.bindParameter("grey-size", lang.L("Grey size"), lang.L("width × height")),
		p.bindParameter("grey-range", lang.L("Grey range"), lang.L("black, white")))
	p.jobPanel = newJobPanel(s, dialogs, commands,
		widget.NewColumn(widget.GapMedium, p.sizeText, p.exportErrorText, widget.WithMinSize(0, primaryButtonHeight, p.saveButton)))

	addCaption := func(caption string, content fyne.CanvasObject) fyne.CanvasObject {
		return widget.NewVBorder(widget.Pad(0, 6, widget.NewCaption(caption).AlignCenter()), content, nil)
	}
	p.comparison = container.NewGridWithColumns(2, addCaption(lang.L("Before, at 100%. Drag to look around."), p.Before), addCaption(lang.L("After"), p.After))
	p.errorCard = widget.NewColumn(widget.GapLarge,
		widget.NewCard(theme.ColorNameNotice, "", widget.Pad(12, 12, widget.NewPaddedHBorder(widget.Pad(4, 0, widget.NewWarningIcon()), p.errorText, nil))),
		container.NewCenter(widget.PadButton(p.swapButton)))
	messages := container.NewCenter(widget.WithMinSize(420, 0, widget.NewColumn(0, p.statusText, p.errorCard)))
	center := widget.NewVBorder(
		widget.NewToolbar(nil, p.backButton),
		widget.Pad(widget.GapLarge, widget.GapLarge, widget.NewVBorder(
			widget.WithMinSize(0, 88, container.NewGridWithColumns(2, p.colorField.CanvasObject, p.grayField.CanvasObject)),
			container.NewStack(widget.Pad(0, widget.GapMedium, p.comparison), messages), p.notesText)),
		nil)
	settings := widget.NewColumn(12, widget.NewTitle(lang.L("Sharpen with a grey image")), p.form.Container, p.exportPanel.CanvasObject)
	p.CanvasObject = widget.NewHBorder(nil, center,
		newSidebar(widget.NewVBorder(nil, widget.NewScroll(widget.Pad(widget.GapLarge, 10, settings)).CanvasObject, p.jobPanel.CanvasObject)))
	return p
}

// bindParameter returns the field of the parameter name, which displays its set or inferred value.
func (p *Fusion) bindParameter(name, label, placeholder string) widget.Field {
	state := &p.session.Fusion
	return widget.Field{
		Label: label, Placeholder: placeholder,
		Get: func() string { return cmp.Or(state.Request.Get(name), state.Resolved.Get(name)) },
		Set: func(text string) error {
			request := state.Request
			if err := request.Set(name, text); err != nil {
				return err
			}
			p.session.SetFusion(request)
			return nil
		},
	}.FormatNumberLists()
}

// setColorPath also clears the parameters of the previous color image.
func (p *Fusion) setColorPath(path string) {
	request := p.session.Fusion.Request
	request.Colour, request.ColourSize = path, image.Point{}
	p.session.SetFusion(request)
}

// setGrayPath also clears the parameters of the previous grayscale image.
func (p *Fusion) setGrayPath(path string) {
	request := p.session.Fusion.Request
	p.session.SetFusion(engine.Fusion{Colour: request.Colour, ColourSize: request.ColourSize, Grey: path})
}

// HandleDrop assigns two paths to both fields, or one to the field at position or the first empty one.
func (p *Fusion) HandleDrop(position fyne.Position, paths []string) {
	_, isOverColor := widget.ToLocalPosition(p.colorField.CanvasObject, position)
	_, isOverGray := widget.ToLocalPosition(p.grayField.CanvasObject, position)
	switch {
	case len(paths) > 1:
		p.session.SetFusion(engine.Fusion{Colour: paths[0], Grey: paths[1]})
	case isOverColor, !isOverGray && p.session.Fusion.Request.Colour == "":
		p.setColorPath(paths[0])
	default:
		p.setGrayPath(paths[0])
	}
}

// Update displays the session's fusion state.
func (p *Fusion) Update() {
	state := &p.session.Fusion
	p.colorField.SetPath(state.Request.Colour)
	p.grayField.SetPath(state.Request.Grey)
	hasPreview := state.After != nil
	switch {
	case hasPreview:
		p.Before.SetImage(state.Before, state.Center)
		p.After.SetImage(state.After, state.Center)
	case state.IsLoading:
		p.statusText.SetText(lang.L("Reading the images…"))
	default:
		p.statusText.SetText(lang.L("Give two images of the same scene, as pictures or raw files. The result has the colours of the first and the detail of the second."))
	}
	var notes []string
	for _, note := range state.Notes {
		notes = append(notes, i18n.FormatMessage(note))
	}
	size, exportErr := state.PredictSize()
	p.sizeText.SetText(i18n.FormatPixelSize(size))
	p.exportErrorText.SetText(i18n.FormatMessage(exportErr))
	p.errorText.SetText(i18n.FormatMessage(state.Err))
	p.notesText.SetText(strings.Join(notes, " "))
	widget.SetVisible(p.comparison, hasPreview)
	widget.SetVisible(p.form.Container, state.Request.Colour != "" && state.Request.Grey != "")
	widget.SetVisible(p.sizeText, hasPreview && exportErr == nil)
	widget.SetVisible(p.statusText, !hasPreview && state.Err == nil)
	widget.SetVisible(p.errorCard, state.Err != nil)
	widget.SetVisible(p.swapButton, errors.Is(state.Err, message.FusionSwapped) || errors.Is(state.Err, message.GrayImageTooSmall))
	widget.SetEnabled(p.saveButton, hasPreview && exportErr == nil)
	widget.SetEnabled(p.backButton, p.session.Job == nil)
	p.form.Update()
	p.exportPanel.update()
	p.jobPanel.update()
}
