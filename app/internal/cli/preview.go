package cli

import (
	"context"

	"github.com/spf13/cobra"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
)

func newPreviewCommand(c *console) *cobra.Command {
	var (
		selected selection
		options  engine.PreviewOptions
	)
	cmd := &cobra.Command{
		Use:   "preview FOLDER",
		Short: "Save a small picture of a map, to check its layout",
		Long: "Save a small picture of each map in FOLDER as {map}_preview.png, in place of the last one.\n" +
			"An edited preview, any other file, or one that --out names is replaced only with --overwrite.",
		Example: `  diamondmerge preview tiles
  diamondmerge preview tiles --map forest --grid --size 2000 --out check.jpg`,
		Args:              validateArguments,
		ValidArgsFunction: completeDirectories,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runPreview(cmd.Context(), c, args[0], &selected, options)
		},
	}
	cmd.Flags().StringVar(&options.Out, "out", "", "the preview's `FILE`, PNG or JPEG, or a folder for the previews")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace whatever file has that name")
	flagSpec{"size", "PIXELS", "the longer side, unless the map is smaller (default 4096)"}.addPositiveInt(cmd, &options.Size)
	cmd.Flags().BoolVar(&options.Grid, "grid", false, "outline the cells")
	addBackendFlag(cmd, &options.Engine)
	c.addJSONFlag(cmd.Flags())
	selected.addFlags(cmd)
	return cmd
}

func runPreview(ctx context.Context, c *console, directory string, selected *selection, options engine.PreviewOptions) error {
	maps, err := selected.findMaps(ctx, c, directory)
	if err != nil {
		return err
	}
	output, _, err := newDestination(options.Out, len(maps), export.Options{})
	if err != nil {
		return err
	}
	options.Out, options.OutputDirectory = output.result, output.directory
	options.SkipDamaged = selected.skipDamaged
	var merger engine.Merger
	defer merger.Close()
	return selected.runForEachMap(ctx, c, "Drawing", maps, 0, func(ctx context.Context, t mapContext, r *report) error {
		o := options
		o.Threads, o.Progress = t.threads, t.progress
		result, err := merger.Preview(ctx, t.Plan, o)
		return r.setMapResult(t.Arrangement, result, err)
	})
}
