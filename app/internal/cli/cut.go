package cli

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

func newCutCommand(c *console) *cobra.Command {
	var (
		referenceDirectory string
		selected           selection
		options            engine.CutOptions
	)
	cmd := &cobra.Command{
		Use:   "cut PICTURE --out NEWFOLDER",
		Short: "Cut a painted picture into tiles",
		Long: "Compare PICTURE (PSB, PSD, TIFF, PNG or another tile format) with the merge of the tiles in --like.\n" +
			"Only the tiles that were painted change; the others are copied. The originals are never overwritten.\n" +
			"Without --like, cut PICTURE into new tiles of the size that --diamond gives.",
		Example: `  diamondmerge cut forest.psb --like tiles --map forest --out painted
  diamondmerge cut detail.psb --like tiles --at 8000,4000 --out painted
  diamondmerge cut island.png --diamond 256x128 --out tiles`,
		Args: validateArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			if referenceDirectory != "" {
				return runCut(cmd.Context(), c, args[0], referenceDirectory, &selected, options)
			}
			if err := validateCutAloneFlags(cmd, selected.layout); err != nil {
				return usageError{err}
			}
			return runCutAlone(cmd.Context(), c, args[0], selected.layout, options)
		},
	}
	cmd.Flags().StringVar(&referenceDirectory, "like", "", "the `FOLDER` of tiles that the picture was merged from")
	cmd.Flags().StringVar(&options.Out, "out", "", "`NEWFOLDER` for the new tiles")
	registerCompletion(cmd, "like", completeDirectories)
	registerCompletion(cmd, "out", completeDirectories)
	flagSpec{"at", "X,Y", "where a cropped picture starts in the full-size result"}.add(cmd, func(text string) error {
		position, err := export.ParsePosition(text)
		options.At = &position
		return err
	})
	cmd.Flags().BoolVar(&options.IgnoreOutside, "ignore-outside", false, "go on without paint that no tile can hold")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace tiles that were cut earlier")
	threadsFlag.addPositiveInt(cmd, &options.Threads)
	c.addJSONFlag(cmd.Flags())
	selected.addLayoutFlags(cmd)
	return cmd
}

func runCut(ctx context.Context, c *console, imagePath, referenceDirectory string, selected *selection, options engine.CutOptions) error {
	maps, err := selected.findMaps(ctx, c, referenceDirectory)
	if err != nil {
		return err
	}
	if len(maps) > 1 {
		return usageError{message.SeveralMaps.New().With("Folder", referenceDirectory).With("Maps", message.NewList(listMapNames(maps)))}
	}
	return selected.runForEachMap(ctx, c, "Cutting", maps, options.Threads, func(ctx context.Context, t mapContext, r *report) error {
		options.Progress = t.progress
		result, err := engine.Cut(ctx, imagePath, t.source, t.adjustments, options)
		if err = r.setMapResult(t.Arrangement, result, err); err == nil {
			r.setChangedTiles(result)
		}
		return err
	})
}

// validateCutAloneFlags requires --diamond, and refuses the flags that would have no effect.
func validateCutAloneFlags(cmd *cobra.Command, options layout.Options) (err error) {
	if options.Diamond == (layout.Diamond{}) {
		return message.CutNeedsLayout.New()
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"out", "overwrite", "threads", "json", "ignore-outside", "diamond", "axes", "stagger"}, flag.Name) {
			err = message.OptionNeedsTiles.New().With("Option", flag.Name)
		}
	})
	return err
}

func runCutAlone(ctx context.Context, c *console, imagePath string, given layout.Options, options engine.CutOptions) error {
	setProgress, closeBar := c.startProgressBar("Cutting", 1)
	options.Progress = func(p engine.Progress) { setProgress(0, p.Done) }
	result, err := engine.CutAlone(ctx, imagePath, given, options)
	closeBar()
	r := new(report)
	if r.setError(r.setResult(result, err)); err == nil {
		r.setChangedTiles(result)
	}
	if c.printReport(r); err != nil {
		return errReported
	}
	return nil
}

// setChangedTiles records the tiles that a cut wrote, and moves its notes into the summary.
func (r *report) setChangedTiles(result *engine.Result) {
	r.Changed = make([]string, len(result.Changed))
	for i, name := range result.Changed {
		r.Changed[i] = filepath.ToSlash(name)
	}
	r.notes, r.warnings = slices.Concat(r.notes, r.warnings), nil
}

// formatChangedTiles returns the summary's line about a cut, or nothing for another command.
func (r *report) formatChangedTiles() []string {
	count := english.Plural(len(r.Changed), "tile", "")
	switch {
	case r.Changed == nil:
		return nil
	case r.mapRecord == nil:
		return []string{"Made " + count + ": " + message.NewList(r.Changed).String()}
	case len(r.Changed) == 0:
		return []string{"  No tile changed."}
	}
	return []string{"  Changed " + count + ": " + message.NewList(r.Changed).String()}
}
