package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// An optionSpec is the text form of one field of Options, shared by flags, the layout file and JSON.
type optionSpec struct {
	name        string
	validValues string // completes "Use …"
	format      func(Options) string
	parse       func(o *Options, text string) bool
}

var optionSpecs = []optionSpec{
	{"diamond", "a width and a height from 1 to 1000000 pixels, such as 256x128", func(o Options) string { return formatValue(o.Diamond) }, parseDiamond},
	{"margin", "two whole numbers of pixels up to 32768, such as 32,64", func(o Options) string { return formatPointer(o.Margin) }, parseMargin},
	{
		"axes", "two directions at right angles, such as up-right,down-right or right,down, out of " + joinWords(directions, "and"),
		func(o Options) string { return formatValue(o.Axes) }, parseAxes,
	},
	newEnumSpec("stagger", func(o *Options) *Stagger { return &o.Stagger }, Staggers...),
	{"step", "a whole number from 1 up, or one for each axis, such as 128,64", func(o Options) string { return formatValue(o.Step) }, parseStep},
	{"columns", "a whole number from 1 up", func(o Options) string { return formatValue(o.Columns) }, parseColumns},
	newEnumSpec("gaps", func(o *Options) *Gaps { return &o.Gaps }, GapsKeep, GapsClose),
	newEnumSpec("frame", func(o *Options) *plan.Frame { return &o.Frame }, plan.FrameAuto, plan.FrameDiamond, plan.FrameFull),
	newEnumSpec("order", func(o *Options) *Order { return &o.Order }, OrderScript, OrderDepth),
	newEnumSpec("anchor", func(o *Options) *Anchor { return &o.Anchor }, AnchorTop, AnchorBottom, AnchorArt),
	{"clip", "true or false", func(o Options) string { return formatPointer(o.Clip) }, parseClip},
	newEnumSpec("key", func(o *Options) *Key { return &o.Key }, KeyAuto, KeyNone),
	newEnumSpec("blend", func(o *Options) *plan.Blend { return &o.Blend }, plan.BlendOver, plan.BlendSeamless),
}

// ListOptionNames returns the names that Set and Get accept.
func ListOptionNames() (names []string) {
	for _, spec := range optionSpecs {
		names = append(names, spec.name)
	}
	return names
}

// Set parses text into the named option, such as "256x128" into "diamond".
// On failure o is unchanged, and the message lists the valid values.
func (o *Options) Set(name, text string) error {
	for _, spec := range optionSpecs {
		if spec.name != name {
			continue
		}
		changed := *o
		if !spec.parse(&changed, strings.ToLower(strings.TrimSpace(text))) {
			return message.NewValueError(name, text, spec.validValues)
		}
		*o = changed
		return nil
	}
	return message.UnknownOption.New().With("Option", name).With("Valid", joinWords(ListOptionNames(), "and"))
}

// Get returns the named option in the form that Set parses, or "" if it is unset.
func (o Options) Get(name string) string {
	for _, spec := range optionSpecs {
		if spec.name == name {
			return spec.format(o)
		}
	}
	return ""
}

// FormatFlags returns the command-line flags for the options that are set.
func (o Options) FormatFlags() string {
	var flags []string
	for _, spec := range optionSpecs {
		if text := spec.format(o); text != "" {
			flags = append(flags, "--"+spec.name+"="+text)
		}
	}
	return strings.Join(flags, " ")
}

// Validate checks each option as Set does, and that axes and stagger are compatible.
func (o Options) Validate() error {
	for _, spec := range optionSpecs {
		if text := spec.format(o); text != "" {
			if err := new(Options).Set(spec.name, text); err != nil {
				return err
			}
		}
	}
	if o.Stagger.IsStaggered() && o.Axes != (Axes{}) && !o.Axes.IsOrthogonal() {
		return message.StaggerNeedsOrthogonalAxes.New().With("Stagger", message.Phrase(o.Stagger)).With("Axes", message.Phrase(o.Axes.String()))
	}
	return nil
}

func newEnumSpec[T ~string](name string, getField func(*Options) *T, values ...T) optionSpec {
	return optionSpec{
		name:        name,
		validValues: joinWords(values, "or"),
		format:      func(o Options) string { return string(*getField(&o)) },
		parse: func(o *Options, text string) bool {
			*getField(o) = T(text)
			return slices.Contains(values, T(text))
		},
	}
}

func parseDiamond(o *Options, text string) bool {
	first, second := splitPair(strings.ReplaceAll(text, "×", "x"), "x")
	width, errWidth := strconv.ParseFloat(first, 64)
	height, errHeight := strconv.ParseFloat(second, 64)
	o.Diamond = Diamond{width, height}
	return errWidth == nil && errHeight == nil && min(width, height) >= 1 && max(width, height) <= raster.MaxSide
}

// maxMargin is the maximum side of a tile. It bounds how far a tile lies from its cell.
const maxMargin = 32768

func parseMargin(o *Options, text string) bool {
	first, second := splitPair(text, ",")
	x, errX := strconv.ParseInt(first, 10, 32)
	y, errY := strconv.ParseInt(second, 10, 32)
	o.Margin = &Margin{int(x), int(y)}
	return errX == nil && errY == nil && max(x, -x, y, -y) <= maxMargin
}

func parseAxes(o *Options, text string) bool {
	n, m := splitPair(text, ",")
	o.Axes = Axes{Direction(n), Direction(m)}
	return slices.Contains(ListAxes(), o.Axes)
}

func parseStep(o *Options, text string) bool {
	first, second := splitPair(text, ",")
	if !strings.Contains(text, ",") {
		second = first
	}
	n, errN := strconv.Atoi(first)
	m, errM := strconv.Atoi(second)
	o.Step = Step{n, m}
	return errN == nil && errM == nil && min(n, m) >= 1
}

func parseColumns(o *Options, text string) bool {
	columnCount, err := strconv.Atoi(text)
	o.Columns = columnCount
	return err == nil && columnCount >= 1
}

func parseClip(o *Options, text string) bool {
	clip, err := strconv.ParseBool(text)
	o.Clip = &clip
	return err == nil
}

func splitPair(text, separator string) (first, second string) {
	first, second, _ = strings.Cut(text, separator)
	return strings.TrimSpace(first), strings.TrimSpace(second)
}

func formatValue[T comparable](value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprint(value)
}

func formatPointer[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

func joinWords[T ~string](words []T, conjunction string) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return english.WordSeries(texts, conjunction)
}

func (d Diamond) String() string {
	return strconv.FormatFloat(d.Width, 'f', -1, 64) + "x" + strconv.FormatFloat(d.Height, 'f', -1, 64)
}

func (m Margin) String() string { return fmt.Sprintf("%d,%d", m.X, m.Y) }

func (a Axes) String() string { return string(a.N + "," + a.M) }

func (s Step) String() string {
	if s.N == s.M {
		return strconv.Itoa(s.N)
	}
	return fmt.Sprintf("%d,%d", s.N, s.M)
}

// MarshalText returns the flag's form.
func (d Diamond) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// MarshalText returns the flag's form.
func (m Margin) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// MarshalText returns the flag's form.
func (a Axes) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// MarshalJSON returns a number if both axes have the same step, and otherwise the flag's form.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.N == s.M {
		return []byte(s.String()), nil
	}
	return []byte(strconv.Quote(s.String())), nil
}
