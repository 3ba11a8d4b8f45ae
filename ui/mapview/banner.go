package mapview

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/engine/message"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/theme"
	"diamondmerge/ui/widget"
)

// maxWarningRunes is about two lines of text. A warning may list many files.
const maxWarningRunes = 170

// A banner is overlaid on the top of the map. It displays the active tool's hint, or else the
// current map's warnings.
type banner struct {
	view           *View
	hiddenWarnings map[string]bool // by path and English text

	hintText, warningText *widget.Text
	actionRow             *widget.ActionRow
	confirmButton         *fynewidget.Button
	showAllButton         *fynewidget.Button
	toolCard, warningCard fyne.CanvasObject
}

func newBanner(view *View) *banner {
	b := &banner{view: view, hintText: widget.NewBody(""), warningText: widget.NewBody(""), actionRow: widget.NewActionRow(), hiddenWarnings: map[string]bool{}}
	b.showAllButton = widget.NewFlatButton("", nil, view.ShowWarnings)
	warningButtons := widget.NewRow(0, b.showAllButton, widget.NewFlatButton(lang.L("Hide"), nil, b.hideWarnings))
	b.confirmButton = widget.NewPrimaryButton("", nil, nil)
	buttons := widget.NewRow(6, b.actionRow.Container, widget.PadButton(b.confirmButton))
	b.toolCard = newColoredCard(theme.ColorNamePanel, fynetheme.ColorNamePrimary,
		widget.Pad(6, 6, widget.NewPrompt(widget.Pad(6, 0, b.hintText), buttons)))
	b.warningCard = newColoredCard(theme.ColorNameNotice, "",
		widget.Pad(6, 5, widget.NewPaddedHBorder(widget.Pad(4, 6, widget.NewWarningIcon()), b.warningText, widget.CenterVertically(warningButtons))))
	return b
}

func (b *banner) update() {
	tool := b.view.tool
	warnings := slices.DeleteFunc(b.view.ListWarnings(), func(warning error) bool { return b.hiddenWarnings[i18n.FormatDetails(warning)] })
	if tool != nil {
		hint, actions := tool.getHint()
		b.hintText.SetText(hint)
		b.actionRow.SetActions(actions)
		confirm := widget.Action{Label: lang.L("Done"), Run: b.view.FinishTool}
		if review, ok := tool.(*reviewTool); ok {
			confirm = review.getConfirmAction()
		}
		b.confirmButton.OnTapped = confirm.Run
		widget.UpdateButton(b.confirmButton, confirm.Label, fynewidget.HighImportance)
	} else if len(warnings) > 0 {
		b.setWarnings(warnings)
	}
	widget.SetVisible(b.toolCard, tool != nil)
	widget.SetVisible(b.warningCard, tool == nil && b.view.selected == nil && len(warnings) > 0) // with the inspector it would cover the tile
}

func (b *banner) setWarnings(warnings []error) {
	text := []rune(i18n.FormatMessage(warnings[0]))
	isTruncated := len(text) > maxWarningRunes
	if isTruncated {
		text = append(text[:maxWarningRunes], '…')
	}
	b.warningText.SetText(string(text))
	label := lang.L("Read more")
	if len(warnings) > 1 {
		label = lang.L("Show all {{.Count}}", i18n.Args{"Count": len(warnings)})
	}
	widget.UpdateButton(b.showAllButton, label, fynewidget.LowImportance)
	widget.SetVisible(b.showAllButton, len(warnings) > 1 || isTruncated || message.FromError(warnings[0]).Detail != "")
}

// hideWarnings hides the current warnings. The banner reappears for a new one.
func (b *banner) hideWarnings() {
	for _, warning := range b.view.ListWarnings() {
		b.hiddenWarnings[i18n.FormatDetails(warning)] = true
	}
	b.update()
}

// ShowWarnings lists the current map's warnings in a dialog, including hidden ones.
func (v *View) ShowWarnings() { v.dialogs.ShowMessages(lang.L("About this map"), v.ListWarnings()) }

// ListWarnings returns the current map's warnings, in descending severity.
func (v *View) ListWarnings() (warnings []error) {
	m := v.session.Current
	if m.SaveErr != nil {
		warnings = append(warnings, m.SaveErr)
	}
	warnings = append(warnings, v.status.Damaged...)
	if m.Arrangement != nil {
		for _, note := range m.Arrangement.Notes {
			if cause, _ := note.Arguments["Problem"].(*message.Message); note.Kind.Is(message.DamagedTileSkipped) && cause != nil { // omitted from the view only: a merge prompts first
				warnings = append(warnings, cause)
			} else if !note.Kind.IsInformational {
				warnings = append(warnings, note)
			}
		}
	}
	return append(warnings, i18n.ToErrors(v.session.Ignored)...)
}
