package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
)

func newFuseCommand(c *console) *cobra.Command {
	var (
		fusion  engine.Fusion
		options engine.Options
	)
	cmd := &cobra.Command{
		Use:   "fuse COLOUR GREY --out FILE",
		Short: "Sharpen a colour image with a finer grey one",
		Long: "Enlarge COLOUR to the size of GREY, and give it GREY's lightness. Each is a picture or a raw file:\n" +
			"8-bit RGB for the colour, 16-bit little-endian for the grey.",
		Example: `  diamondmerge fuse colour.png grey.png --out sharp.png
  diamondmerge fuse colour.raw grey.raw --colour-size 6000x4000 --grey-range 0,4095 --out sharp.tif`,
		Args: validateArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			fusion.Colour, fusion.Grey = args[0], args[1]
			return runFuse(cmd.Context(), c, fusion, options)
		},
	}
	cmd.Flags().StringVar(&options.Out, "out", "", "the result's `FILE`")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace an earlier result")
	for _, f := range []flagSpec{
		{"colour-size", "WxH", "of a raw file (default: measured)"},
		{"grey-size", "WxH", "likewise"},
		{"grey-range", "LOW,HIGH", "black and white (default: matched to the colour image)"},
	} {
		f.add(cmd, func(text string) error { return fusion.Set(f.name, text) })
	}
	addEngineFlags(cmd, &options)
	c.addJSONFlag(cmd.Flags())
	addExportFlags(cmd, &options.Export)
	return cmd
}

func runFuse(ctx context.Context, c *console, fusion engine.Fusion, options engine.Options) error {
	if _, err := options.Export.Resolve(options.Out); err != nil {
		return usageError{err}
	}
	setProgress, closeBar := c.startProgressBar("Sharpening", 1)
	defer closeBar()
	options.Progress = func(p engine.Progress) { setProgress(0, p.Done) }

	r := new(report)
	r.setError(r.setResult(engine.Fuse(ctx, fusion, options)))
	r.notes = slices.DeleteFunc(slices.Clone(r.warnings), engine.IsDeviceNote) // the sizes and range that were inferred
	r.warnings = slices.DeleteFunc(r.warnings, func(note *message.Message) bool { return !engine.IsDeviceNote(note) })
	if c.printReport(r); r.err != nil {
		return errReported
	}
	return nil
}
