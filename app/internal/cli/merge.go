package cli

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"diamondmerge/app/internal/heap"
	"diamondmerge/engine"
)

func newMergeCommand(c *console) *cobra.Command {
	var (
		selected selection
		options  engine.Options
	)
	cmd := &cobra.Command{
		Use:   "merge FOLDER",
		Short: "Merge each map in a folder into one picture",
		Long:  "Merge each map in FOLDER into {map}_all.png beside its tiles.\nOne map's failure does not stop the others.",
		Example: `  diamondmerge merge tiles
  diamondmerge merge tiles --update
  diamondmerge merge tiles --map forest --out forest.png --overwrite
  diamondmerge merge tiles --diamond 256x128 --axes down-right,down-left
  diamondmerge merge tiles --map forest --fit 4096 --out forest.jpg
  diamondmerge merge tiles --format html --out pages/`,
		Args:              validateArguments,
		ValidArgsFunction: completeDirectories,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runMerge(cmd.Context(), c, args[0], &selected, options)
		},
	}
	cmd.Flags().StringVar(&options.Out, "out", "", "the result's `FILE`, or a folder for the results")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace an earlier result")
	cmd.Flags().BoolVar(&options.ReplaceUnedited, "update", false, "merge only the maps whose result is missing or outdated")
	addEngineFlags(cmd, &options)
	c.addJSONFlag(cmd.Flags())
	selected.addFlags(cmd)
	addExportFlags(cmd, &options.Export)
	cmd.Flags().BoolVar(&options.Export.Layered, "layered", false, "give a PSB one layer for each tile")
	return cmd
}

func runMerge(ctx context.Context, c *console, directory string, selected *selection, options engine.Options) error {
	maps, err := selected.findMaps(ctx, c, directory)
	if err != nil {
		return err
	}
	output, exportOptions, err := newDestination(options.Out, len(maps), options.Export)
	if err != nil {
		return err
	}
	options.Out, options.OutputDirectory = output.result, output.directory
	options.Export, options.SkipDamaged = exportOptions, selected.skipDamaged
	selected.isProvisional = !options.ReplaceUnedited // the status of a result depends on the final order

	var merger engine.Merger
	defer merger.Close()
	merger.PrepareFor(maps, options)
	return selected.runForEachMap(ctx, c, "Merging", maps, options.Threads, func(ctx context.Context, t mapContext, r *report) error {
		o := options
		releaseInferenceMemory := sync.OnceFunc(func() { go heap.ReleaseIdleMemory() })
		o.Threads, o.Progress = t.threads, func(p engine.Progress) {
			if p.Engine == engine.CUDA && p.Done > 0 { // the worker runs, and allocates its own
				releaseInferenceMemory()
			}
			t.progress(p)
		}
		if o.ReplaceUnedited {
			if err := r.setStatus(ctx, t.Plan, o); err != nil {
				return err
			}
			if r.Status == engine.ResultCurrent {
				engine.RemoveAbandonedDrafts(filepath.Dir(r.Output))
				return nil
			}
		}
		final, result, err := merger.MergeMap(ctx, t.source, t.Arrangement, o)
		if final != t.Arrangement {
			if *r = *newMapReport(t.source); final != nil {
				r.setArrangement(final)
			}
		}
		return r.setMapResult(final, result, err)
	})
}
