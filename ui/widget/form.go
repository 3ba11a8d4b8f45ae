package widget

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
	fynewidget "fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"diamondmerge/engine/export"
	"diamondmerge/engine/message"
	"diamondmerge/ui/i18n"
)

const fieldLabelWidth = 112

// A Field is one setting in text form. It is a drop-down list if it has Choices, else a text entry.
type Field struct {
	Label       string
	Choices     []Choice
	Placeholder string
	IsVisible   func() bool // nil means always
	Get         func() string
	Set         func(text string) error // an error is displayed below the field
}

// A Choice is one item of a drop-down list.
type Choice struct{ value, label string }

// NewChoice returns an item that displays label and sets value.
func NewChoice(value, label string) Choice { return Choice{value, label} }

// BindString returns a field that reads and writes *value.
func BindString(label string, value *string, choices ...Choice) Field {
	return Field{
		Label: label, Choices: choices,
		Get: func() string { return *value },
		Set: func(text string) error { *value = text; return nil },
	}
}

// These convert between the engine's "64x32" and "2,1" and the displayed "64 × 32" and "2, 1".
var (
	numberList          = regexp.MustCompile(`^-?[\d.]+([x,]-?[\d.]+)+$`)
	numberListFormatter = strings.NewReplacer("x", " × ", ",", ", ")
	numberListParser    = strings.NewReplacer("×", "x", "，", ",", " ", "")
)

// FormatNumberLists returns f with spaces and a multiplication sign between its numbers.
func (f Field) FormatNumberLists() Field {
	get, set := f.Get, f.Set
	f.Get = func() string { return numberList.ReplaceAllStringFunc(get(), numberListFormatter.Replace) }
	f.Set = func(text string) error { return set(numberListParser.Replace(text)) }
	return f
}

// A Form displays one field per row, and applies each edit immediately.
type Form struct {
	*fyne.Container
	updaters []func()
}

// NewForm returns a form of fields. Call Update to display their values.
func NewForm(fields ...Field) *Form {
	f := &Form{Container: NewColumn(4)}
	for _, field := range fields {
		errorText := NewCaption("").WithColor(fynetheme.ColorNameError)
		editor := newEditor(field, errorText)
		label := WithMinSize(fieldLabelWidth, 0, CenterVertically(NewBody(field.Label).TruncateEnd()))
		row := NewColumn(GapSmall, NewHBorder(label, editor, nil), errorText)
		f.Add(row)
		f.updaters = append(f.updaters, func() {
			SetVisible(row, field.IsVisible == nil || field.IsVisible())
			editor.update()
		})
	}
	return f
}

// Update displays each field's current value.
func (f *Form) Update() {
	for _, update := range f.updaters {
		update()
	}
}

// trySet calls Set, displays its error in errorText, and reports whether it succeeded.
func (f Field) trySet(text string, errorText *Text) bool {
	err := f.Set(strings.TrimSpace(text))
	errorText.SetText(i18n.FormatMessage(err))
	return err == nil
}

type fieldEditor interface {
	fyne.CanvasObject
	update()
}

func newEditor(field Field, errorText *Text) fieldEditor {
	if field.Choices == nil {
		return newEntry(field, errorText)
	}
	return newDropDown(field, errorText)
}

// A DropDown edits a field that has choices.
type DropDown struct {
	fynewidget.Select
	field Field
}

func newDropDown(field Field, errorText *Text) *DropDown {
	d := &DropDown{field: field}
	d.ExtendBaseWidget(d)
	for _, choice := range field.Choices {
		d.Options = append(d.Options, choice.label)
	}
	d.PlaceHolder, d.OnChanged = " ", func(string) { field.trySet(field.Choices[d.SelectedIndex()].value, errorText) }
	return d
}

func (d *DropDown) update() {
	value, label := d.field.Get(), ""
	if index := slices.IndexFunc(d.field.Choices, func(c Choice) bool { return c.value == value }); index >= 0 {
		label = d.field.Choices[index].label
	}
	if label != d.Selected {
		d.Selected = label
		d.Refresh()
	}
}

// An Entry edits a text field. It displays the typed text while focused, else the field's value.
type Entry struct {
	fynewidget.Entry
	field        Field
	errorText    *Text
	isFocused    bool
	initialValue string // when the focus was gained
}

func newEntry(field Field, errorText *Text) *Entry {
	e := &Entry{field: field, errorText: errorText}
	e.ExtendBaseWidget(e)
	e.PlaceHolder, e.OnChanged, e.Wrapping = field.Placeholder, e.applyText, fyne.TextWrap(fyne.TextTruncateClip) // as in fynewidget.NewEntry
	return e
}

// applyText restores initialValue if text is invalid, so that typing "150" does not leave the
// valid prefix "15" applied.
func (e *Entry) applyText(text string) {
	if e.isFocused && !e.field.trySet(text, e.errorText) && e.field.Get() != e.initialValue {
		_ = e.field.Set(e.initialValue) // it was valid when the focus was gained
	}
}

func (e *Entry) update() {
	if value := e.field.Get(); !e.isFocused && value != e.Text {
		e.SetText(value)
		e.errorText.SetText("")
	}
}

// FocusGained implements fyne.Focusable.
func (e *Entry) FocusGained() {
	e.isFocused, e.initialValue = true, e.field.Get()
	e.Entry.FocusGained()
}

// FocusLost implements fyne.Focusable.
func (e *Entry) FocusLost() {
	e.isFocused = false
	e.Entry.FocusLost()
	e.update()
}

// NumberRange is the inclusive range of a numeric field.
type NumberRange struct{ Min, Max float64 }

// PixelRange is the range of an image's width or height.
var PixelRange = NumberRange{1, export.MaxSide}

var outOfRange = message.Kind{Code: "out-of-range", Summary: "Enter a number from {{.Min}} to {{.Max}}."}

// Parse returns the number in text, or 0 if text is empty.
func (r NumberRange) Parse(text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, "%")), 64)
	if err != nil || !(number >= r.Min && number <= r.Max) { // also rejects NaN
		return 0, outOfRange.New().With("Min", humanize.Ftoa(r.Min)).With("Max", humanize.Ftoa(r.Max))
	}
	return number, nil
}
