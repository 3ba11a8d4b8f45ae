package panel

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/ui/command"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

// layoutPanel edits the current map's layout options.
type layoutPanel struct {
	fyne.CanvasObject
	session                *session.Session
	form                   *widget.Form
	layers                 *layersPanel
	summaryText, notesText *widget.Text
	applyToAllButton       *fynewidget.Button
}

func newLayoutPanel(s *session.Session, commands *command.Set) *layoutPanel {
	p := &layoutPanel{session: s, summaryText: widget.NewStrong(""), notesText: widget.NewCaption(""), applyToAllButton: commands.ApplyToAll.NewButton()}
	p.layers = newLayersPanel(s)
	choice := widget.NewChoice
	columns := p.bindOption("columns", lang.L("Tiles in a row"))
	columns.IsVisible = func() bool { return s.Current.Numbering == layout.NumberingSequence }
	p.form = widget.NewForm(
		widget.Field{
			Label:   lang.L("Tiles are"),
			Choices: []widget.Choice{choice("diamonds", lang.L("Diamonds")), choice("rectangles", lang.L("Rectangles"))},
			Get:     p.getShape, Set: p.setShape,
		},
		p.bindOption("diamond", lang.L("Diamond size")),
		p.bindOption("margin", lang.L("Left, top offset")),
		p.bindOption("stagger", lang.L("Staggered"), choice("none", lang.L("No")),
			choice("odd-rows", lang.L("Odd rows")), choice("even-rows", lang.L("Even rows")),
			choice("odd-columns", lang.L("Odd columns")), choice("even-columns", lang.L("Even columns"))),
		columns,
		p.bindOption("order", lang.L("In front"), choice("depth", lang.L("Nearer tiles")), choice("script", lang.L("Lower numbers"))),
		p.bindOption("anchor", lang.L("Line up"), choice("bottom", lang.L("Bottom edges")), choice("top", lang.L("Top edges")),
			choice("art", lang.L("By their art"))),
		p.bindOption("clip", lang.L("Draw"), choice("false", lang.L("The whole picture")), choice("true", lang.L("Only the diamond"))),
		p.bindOption("key", lang.L("Flat background"), choice("auto", lang.L("Remove it")), choice("none", lang.L("Keep it"))),
		p.bindOption("blend", lang.L("Soft edges"), choice("over", lang.L("Overlap")), choice("seamless", lang.L("Join seamlessly"))),
		p.bindOption("frame", lang.L("Overhang"),
			choice("auto", lang.L("Keep it if visible")), choice("full", lang.L("Always keep it")), choice("diamond", lang.L("Cut it off"))),
		p.bindOption("gaps", lang.L("Missing rows"), choice("keep", lang.L("Leave a gap")), choice("close", lang.L("Close up"))),
		p.bindOption("step", lang.L("Numbers rise by")),
	)
	p.form.Hide()
	var settingsButton *fynewidget.Button
	settingsButton = widget.NewFlatButton(lang.L("All settings"), fynetheme.MenuExpandIcon(), func() {
		widget.SetVisible(p.form.Container, !p.form.Visible())
		settingsButton.SetIcon(map[bool]fyne.Resource{true: fynetheme.MenuDropDownIcon(), false: fynetheme.MenuExpandIcon()}[p.form.Visible()])
	})
	settingsButton.Alignment = fynewidget.ButtonAlignLeading
	p.CanvasObject = widget.NewColumn(widget.GapMedium,
		widget.NewColumn(widget.GapSmall, p.summaryText, p.notesText),
		container.NewGridWithColumns(2, commands.ChooseLayout.NewButton(), commands.CheckSeams.NewButton()),
		container.NewGridWithColumns(3, commands.Rotate.NewButton(), commands.Mirror.NewButton(), commands.Align.NewButton()),
		p.layers.Container, p.applyToAllButton, commands.Reset.NewButton(), settingsButton, p.form.Container)
	return p
}

func (p *layoutPanel) update() {
	p.form.Update()
	p.layers.update()
	var sentences []string
	if arrangement := p.session.Current.Arrangement; arrangement != nil {
		if axes := arrangement.Layout.Axes; p.session.Current.IsReady() && p.session.Current.Numbering != layout.NumberingSequence {
			sentences = append(sentences, lang.L("The first number runs {{.First}}, and the second {{.Second}}.",
				i18n.Args{"First": i18n.FormatPhrase(string(axes.N)), "Second": i18n.FormatPhrase(string(axes.M))}))
		}
		for _, note := range arrangement.Notes {
			if note.Kind.Is(message.AssumedAxes) {
				sentences = append(sentences, lang.L("The order is a guess: check that the art joins up."))
			} else if note.Kind.IsInformational && !slices.ContainsFunc(redundantNotes, note.Kind.Is) {
				sentences = append(sentences, i18n.FormatMessage(note))
			}
		}
	}
	p.summaryText.SetText(describeLattice(p.session.Current))
	p.notesText.SetText(strings.Join(sentences, "\n"))
	widget.SetVisible(p.applyToAllButton, len(p.session.Maps) > 1)
}

// redundantNotes are the notes whose content the panel displays in another form.
var redundantNotes = []error{
	message.InferredStandardLattice, message.InferredFittedLattice, message.InferredTileSize, message.MeasuredAxes, message.LayersStacked,
}

func describeLattice(m *session.Map) string {
	if !m.IsReady() {
		return ""
	}
	lattice := m.Arrangement.Plan.Lattice
	args := i18n.Args{"Width": humanize.Commaf(lattice.Width), "Height": humanize.Commaf(lattice.Height)}
	if lattice.Rectangular {
		return lang.L("Rectangles of {{.Width}} × {{.Height}} pixels", args)
	}
	return lang.L("Diamonds of {{.Width}} × {{.Height}} pixels", args)
}

// bindOption returns the field of the layout option name, which displays its effective value.
func (p *layoutPanel) bindOption(name, label string, choices ...widget.Choice) widget.Field {
	return widget.Field{
		Label: label, Choices: choices, Placeholder: lang.L("automatic"),
		Get: func() string { return p.session.Current.GetEffectiveLayout().Get(name) },
		Set: func(text string) error { return p.session.SetLayoutOption(name, text) },
	}.FormatNumberLists()
}

func (p *layoutPanel) getShape() string {
	if p.session.Current.GetEffectiveLayout().IsRectangular() {
		return "rectangles"
	}
	return "diamonds"
}

func (p *layoutPanel) setShape(shape string) error {
	if shape != p.getShape() {
		p.session.SetRectangular(shape == "rectangles")
	}
	return nil
}
