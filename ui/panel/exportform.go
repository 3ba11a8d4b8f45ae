package panel

import (
	"cmp"
	"slices"
	"strconv"

	"fyne.io/fyne/v2/lang"
	"github.com/dustin/go-humanize"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/ui/session"
	"diamondmerge/ui/widget"
)

// An outputBinding reads and writes one of the session's Output values.
type outputBinding struct {
	get      func() session.Output
	set      func(session.Output)
	hasTiles bool // the output is that of a map
}

// newExportForm returns a form of all export options.
func newExportForm(o outputBinding) *widget.Form {
	isFormat := func(formats ...export.Format) func() bool {
		return func() bool { return slices.Contains(formats, cmp.Or(o.get().Export.Format, export.PNG)) }
	}
	return widget.NewForm(
		o.bindField(widget.Field{Label: lang.L("Format"), Choices: []widget.Choice{
			widget.NewChoice(string(export.PNG), "PNG"),
			widget.NewChoice(string(export.JPEG), "JPEG"),
			widget.NewChoice(string(export.TIFF), "TIFF"),
			widget.NewChoice(string(export.PSB), lang.L("Photoshop (PSB)")),
			widget.NewChoice(string(export.HTML), lang.L("Web page")),
		}}, formatOption),
		o.bindField(widget.Field{Label: lang.L("Photoshop layers"), Choices: []widget.Choice{
			widget.NewChoice(string(session.LayersAuto), lang.L("Automatic")),
			widget.NewChoice(string(session.LayersPerTile), lang.L("One for each tile")),
			widget.NewChoice(string(session.LayersSingle), lang.L("A single one")),
		}, IsVisible: func() bool { return o.hasTiles && o.get().Export.AllowsLayers() }}, layerModeOption),
		o.bindField(widget.Field{Label: lang.L("Scale, %"), Placeholder: "100"}, scaleOption),
		o.bindField(widget.Field{Label: lang.L("Longest side"), Placeholder: lang.L("pixels")}, fitOption),
		o.bindField(widget.Field{Label: lang.L("Crop"), Placeholder: lang.L("left, top, width, height")}, cropOption).FormatNumberLists(),
		o.bindField(widget.Field{Label: lang.L("Empty borders"), Choices: []widget.Choice{widget.NewChoice("false", lang.L("Keep")), widget.NewChoice("true", lang.L("Trim"))}}, trimOption),
		o.bindField(widget.Field{Label: lang.L("Background"), Placeholder: lang.L("none, or #ffffff")}, backgroundOption),
		o.bindField(widget.Field{Label: lang.L("Parts of"), Placeholder: lang.L("pixels square"), IsVisible: isFormat(export.PNG, export.JPEG)}, splitOption),
		o.bindField(widget.Field{Label: lang.L("JPEG quality"), Placeholder: lang.L("1 to 100"), IsVisible: isFormat(export.JPEG)}, qualityOption),
		o.bindField(widget.Field{Label: lang.L("JPEG limit, MB"), Placeholder: lang.L("none"), IsVisible: isFormat(export.JPEG)}, limitOption),
		o.bindField(widget.Field{Label: lang.L("Work on"), Choices: []widget.Choice{
			widget.NewChoice(string(engine.Auto), lang.L("Whichever is faster")),
			widget.NewChoice(string(engine.CUDA), lang.L("The graphics card")),
			widget.NewChoice(string(engine.CPU), lang.L("The processor")),
		}}, backendOption),
	)
}

// bindField connects f to option. It rejects values that fail the engine's validation.
func (o outputBinding) bindField(f widget.Field, option outputOption) widget.Field {
	f.Get = func() string { return option.format(o.get()) }
	f.Set = func(text string) error {
		output := o.get()
		if err := option.parse(&output, text); err != nil {
			return err
		}
		if _, err := output.Export.Resolve(""); err != nil {
			return err
		}
		o.set(output)
		return nil
	}
	return f
}

// An outputOption is one setting in text form. Empty text means unset.
type outputOption struct {
	format func(session.Output) string
	parse  func(o *session.Output, text string) error
}

var (
	formatOption = outputOption{
		func(o session.Output) string { return string(cmp.Or(o.Export.Format, export.PNG)) },
		func(o *session.Output, text string) error { *o = o.WithFormat(export.Format(text)); return nil },
	}
	backendOption = outputOption{
		func(o session.Output) string { return string(cmp.Or(o.Backend, engine.Auto)) },
		func(o *session.Output, text string) error { o.Backend = engine.Backend(text); return nil },
	}
	layerModeOption = outputOption{
		func(o session.Output) string { return string(o.LayerMode) },
		func(o *session.Output, text string) error { o.LayerMode = session.LayerMode(text); return nil },
	}
	trimOption = outputOption{
		func(o session.Output) string { return strconv.FormatBool(o.Export.Trim) },
		func(o *session.Output, text string) error { o.Export.Trim = text == "true"; return nil },
	}
	cropOption       = newFlagOption(func(e *export.Options) *export.Region { return (*export.Region)(&e.Crop) })
	backgroundOption = newFlagOption(func(e *export.Options) *export.Background { return &e.Background })
	scaleOption      = newNumberOption(0.01, widget.NumberRange{Min: 0.01, Max: 100}, func(e *export.Options) *float64 { return &e.Scale })
	fitOption        = newNumberOption(1, widget.PixelRange, func(e *export.Options) *int { return &e.Fit })
	splitOption      = newNumberOption(1, widget.PixelRange, func(e *export.Options) *int { return &e.Split })
	qualityOption    = newNumberOption(1, widget.NumberRange{Min: 1, Max: export.MaxQuality}, func(e *export.Options) *int { return &e.Quality })
	limitOption      = newNumberOption(1e6, widget.NumberRange{Min: export.MinSizeLimit / 1e6, Max: 10_000}, func(e *export.Options) *int64 { return &e.MaxBytes })
)

// newFlagOption adapts a value that implements flag.Value.
func newFlagOption[T any, P interface {
	*T
	Set(string) error
	String() string
}](getField func(*export.Options) P) outputOption {
	return outputOption{
		func(o session.Output) string { return getField(&o.Export).String() },
		func(o *session.Output, text string) error {
			if *getField(&o.Export) = *new(T); text == "" {
				return nil
			}
			return getField(&o.Export).Set(text)
		},
	}
}

// newNumberOption adapts a number that is displayed in multiples of unit.
func newNumberOption[T int | int64 | float64](unit float64, allowed widget.NumberRange, getField func(*export.Options) *T) outputOption {
	return outputOption{
		func(o session.Output) string {
			if *getField(&o.Export) == 0 {
				return ""
			}
			return humanize.Ftoa(float64(*getField(&o.Export)) / unit)
		},
		func(o *session.Output, text string) error {
			number, err := allowed.Parse(text)
			*getField(&o.Export) = T(number * unit)
			return err
		},
	}
}
