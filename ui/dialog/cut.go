package dialog

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/engine/layout"
	"diamondmerge/ui/session"
	"diamondmerge/ui/theme"
	"diamondmerge/ui/widget"
)

// cutPaths holds the two file fields that both cut dialogs have.
type cutPaths struct {
	manager                      *Manager
	imagePath, outputDirectory   string
	imageField, outputField      *widget.FileField
	pickerTitle, pickerDirectory string
}

func (m *Manager) newCutPaths(imageLabel, pickerTitle, pickerDirectory string) *cutPaths {
	p := &cutPaths{manager: m, pickerTitle: pickerTitle, pickerDirectory: pickerDirectory}
	p.imageField = widget.NewFileField(theme.ImageIcon, imageLabel, func() { p.chooseImage(func() {}) })
	p.outputField = widget.NewFileField(fynetheme.FolderNewIcon(), lang.L("New folder"), func() {
		m.ChooseSavePath(lang.L("Name the new folder"), p.outputDirectory, p.setOutputDirectory)
	})
	p.setImagePath("")
	p.setOutputDirectory("")
	return p
}

// setImagePath also suggests an output directory beside the image, if there is none yet.
func (p *cutPaths) setImagePath(path string) {
	p.imagePath = path
	p.imageField.SetPath(path)
	if path != "" && p.outputDirectory == "" {
		p.setOutputDirectory(engine.FindFreeName(strings.TrimSuffix(path, filepath.Ext(path)) + "_tiles"))
	}
}

func (p *cutPaths) setOutputDirectory(path string) {
	p.outputDirectory = path
	p.outputField.SetPath(path)
	widget.SetVisible(p.outputField.CanvasObject, path != "")
}

func (p *cutPaths) chooseImage(onSelected func()) {
	p.manager.ChooseFile(p.pickerTitle, p.pickerDirectory, func(path string) {
		p.setImagePath(path)
		onSelected()
	})
}

// show opens the dialog. Its action runs once an image is chosen.
func (p *cutPaths) show(title, description string, form *widget.Form, action widget.Action) {
	form.Update()
	body := []fyne.CanvasObject{widget.NewBody(description), p.imageField.CanvasObject, p.outputField.CanvasObject, form.Container}
	d := p.manager.Show(title, widget.NewColumn(widget.GapMedium, body...), newCancelAction(), widget.Action{Label: action.Label, Run: func() {
		if p.imagePath == "" {
			p.chooseImage(action.Run)
		} else {
			action.Run()
		}
	}})
	d.OnDropped = func(paths []string) { p.setImagePath(paths[0]) }
}

// ShowCut prompts for an edited image of the current map, compares them, and passes the changes to onCompared.
func (m *Manager) ShowCut(onCompared func(*session.CutReview)) {
	if m.warnIfPickerOpen() {
		return
	}
	request, positionText := session.CutRequest{Map: m.session.Current}, ""
	paths := m.newCutPaths(lang.L("Painted picture"), lang.L("Choose the painted picture"), request.Map.Directory)
	paths.setOutputDirectory(engine.FindFreeName(request.Map.GetOutputBase() + "_tiles"))
	paths.setImagePath(m.session.FindLatestResult(request.Map))
	form := widget.NewForm(widget.Field{
		Label: lang.L("Position"), Placeholder: lang.L("automatic, or left, top of a detail"), Get: func() string { return positionText },
		Set: func(text string) error {
			position, err := export.ParsePosition(text)
			if request.At, positionText = nil, ""; text == "" {
				return nil
			}
			if err == nil {
				request.At, positionText = &position, text
			}
			return err
		},
	})
	description := lang.L("Painted over the merged picture, or a detail of it? Only the tiles that you painted change, and you see them first. Your original tiles stay as they are.")
	paths.show(lang.L("Back to tiles"), description, form, widget.Action{Label: lang.L("Find changes"), Run: func() {
		request.ImagePath, request.Out = paths.imagePath, paths.outputDirectory
		m.session.StartCutReview(request, onCompared)
	}})
}

// ShowCutAlone prompts for an image and a tile size, and cuts the image into a new map.
func (m *Manager) ShowCutAlone() {
	if m.warnIfPickerOpen() {
		return
	}
	options := layout.Options{Diamond: layout.Diamond{Width: 256, Height: 128}, Axes: layout.StandardAxes}
	bindOption := func(name, label string, choices ...widget.Choice) widget.Field {
		return widget.Field{
			Label: label, Choices: choices,
			Get: func() string { return options.Get(name) }, Set: func(text string) error { return options.Set(name, text) },
		}
	}
	form := widget.NewForm(bindOption("diamond", lang.L("Tile size")).FormatNumberLists(), bindOption("axes", lang.L("Shape"),
		widget.NewChoice("up-right,down-right", lang.L("Diamonds")),
		widget.NewChoice("down-right,down-left", lang.L("Diamonds, numbered as in Tiled")),
		widget.NewChoice("right,down", lang.L("Rectangles"))))
	paths := m.newCutPaths(lang.L("Picture"), lang.L("Choose a picture"), "")
	description := lang.L("This cuts any picture into a folder of new tiles, and opens them as a map.")
	paths.show(lang.L("Cut a picture into tiles"), description, form, widget.Action{Label: lang.L("Cut tiles"), Run: func() {
		m.session.StartCutAlone(paths.imagePath, options, paths.outputDirectory)
	}})
}
