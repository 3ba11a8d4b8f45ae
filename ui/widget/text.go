package widget

import (
	"cmp"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynelayout "fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"

	"diamondmerge/ui/theme"
)

// Text is a paragraph without a label's padding, so that it aligns with button edges. It is hidden
// while it is empty.
type Text struct {
	fynewidget.BaseWidget
	text            string
	truncatesMiddle bool
	segment         *fynewidget.TextSegment
	rich            *fynewidget.RichText
}

// NewBody returns regular text.
func NewBody(text string) *Text { return newText(text, fynewidget.RichTextStyle{}) }

// NewStrong returns bold text.
func NewStrong(text string) *Text { return newText(text, fynewidget.RichTextStyleStrong) }

// NewCaption returns small text in the muted color.
func NewCaption(text string) *Text {
	return newText(text, fynewidget.RichTextStyle{ColorName: theme.ColorNameMuted, SizeName: fynetheme.SizeNameCaptionText})
}

// NewTitle returns the heading of a panel or dialog.
func NewTitle(text string) *Text { return newText(text, fynewidget.RichTextStyleSubHeading) }

// NewHeadline returns the heading of a page.
func NewHeadline(text string) *Text { return newText(text, fynewidget.RichTextStyleHeading) }

func newText(text string, style fynewidget.RichTextStyle) *Text {
	t := &Text{text: text, segment: &fynewidget.TextSegment{Text: text, Style: style}}
	t.rich = &fynewidget.RichText{Segments: []fynewidget.RichTextSegment{t.segment}, Wrapping: fyne.TextWrapWord, Scroll: container.ScrollNone}
	t.Hidden = text == ""
	t.ExtendBaseWidget(t)
	return t
}

// AlignCenter centers each line.
func (t *Text) AlignCenter() *Text {
	t.segment.Style.Alignment = fyne.TextAlignCenter
	return t
}

// WithColor sets the text color.
func (t *Text) WithColor(name fyne.ThemeColorName) *Text {
	t.segment.Style.ColorName = name
	return t
}

// DisableWrap keeps the text on one line, whose width becomes the minimum width.
func (t *Text) DisableWrap() *Text {
	t.rich.Wrapping = fyne.TextWrapOff
	return t
}

// TruncateEnd keeps the text on one line, and replaces any overflow with an ellipsis.
func (t *Text) TruncateEnd() *Text {
	t.rich.Truncation = fyne.TextTruncateEllipsis
	return t.DisableWrap()
}

// TruncateMiddle is TruncateEnd with the ellipsis in the middle, for file names.
func (t *Text) TruncateMiddle() *Text {
	t.truncatesMiddle = true
	return t.TruncateEnd()
}

// String returns the whole text.
func (t *Text) String() string { return t.text }

// SetText replaces the text.
func (t *Text) SetText(text string) {
	if text != t.text {
		t.text, t.Hidden = text, text == ""
		t.segment.Text = t.fitToWidth()
		t.Refresh()
	}
}

// SetColoredText replaces the text and its color.
func (t *Text) SetColoredText(text string, name fyne.ThemeColorName) {
	if name != t.segment.Style.ColorName {
		t.WithColor(name).Refresh()
	}
	t.SetText(text)
}

// Resize implements fyne.CanvasObject.
func (t *Text) Resize(size fyne.Size) {
	if size == t.Size() {
		return
	}
	t.BaseWidget.Resize(size)
	if fitted := t.fitToWidth(); fitted != t.segment.Text {
		t.segment.Text = fitted
		t.Refresh()
	}
}

// fitToWidth returns the text with the truncation or the line breaks that Fyne does not provide.
func (t *Text) fitToWidth() string {
	style := t.segment.Style
	isTooWide := func(text string) bool {
		return fyne.MeasureText(text, fynetheme.Size(cmp.Or(style.SizeName, fynetheme.SizeNameText)), style.TextStyle).Width >= t.Size().Width
	}
	switch {
	case t.Size().Width <= 0:
	case t.rich.Wrapping == fyne.TextWrapWord && containsHan(t.text):
		return insertLineBreaks(t.text, isTooWide)
	case t.truncatesMiddle && isTooWide(t.text):
		runes := []rune(t.text)
		keepEnds := func(n int) string { return string(runes[:n]) + "…" + string(runes[len(runes)-n:]) }
		return keepEnds(sort.Search(len(runes)/2, func(n int) bool { return isTooWide(keepEnds(n + 1)) }))
	}
	return t.text
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	trim := -fynetheme.InnerPadding()
	return fynewidget.NewSimpleRenderer(container.New(fynelayout.NewCustomPaddedLayout(trim, trim, trim, trim), t.rich))
}
