package engine

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/geometry/sidecar"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/internal/output/cut"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// CutOptions configures a cut.
type CutOptions struct {
	Out           string       // a directory that is new, empty or, with Overwrite, a previous cut of the map
	At            *image.Point // where a cropped image starts in the full-size result; nil for the whole map
	IgnoreOutside bool         // discard paint that no tile can hold, instead of failing
	Overwrite     bool
	Threads       int
	Progress      func(Progress)
}

func (o CutOptions) newPipeline() raster.Pipeline {
	pipeline := raster.Pipeline{Threads: resolveThreadCount(o.Threads)}
	if o.Progress != nil {
		pipeline.Progress = func(done float64) { o.Progress(Progress{done, CPU}) }
	}
	return pipeline
}

// Cut turns an edited merge of a map back into tiles. It rewrites the tiles in which the image
// differs from the merge, copies the others byte for byte, and adds a layout file by which they
// merge to the image.
func Cut(ctx context.Context, imagePath string, like *Map, adjustments layout.Adjustments, o CutOptions) (*Result, error) {
	start := time.Now()
	task, err := prepareCut(ctx, imagePath, like, adjustments, o.At)
	if err != nil {
		return nil, err
	}
	return task.write(ctx, o, start, nil)
}

// A CutPreview describes what Cut would change.
type CutPreview struct {
	Cells         []layout.Cell // each cell in which a tile would change or be added, once
	TileCount     int
	PaintedPixels int64            // summed over the tiles, plus those that no tile can hold
	Outside       *message.Message // the error that IgnoreOutside would suppress, or nil
}

// PreviewCut compares an image with a map as Cut does, and writes nothing.
func PreviewCut(ctx context.Context, imagePath string, like *Map, adjustments layout.Adjustments, o CutOptions) (*CutPreview, error) {
	task, err := prepareCut(ctx, imagePath, like, adjustments, o.At)
	if err != nil {
		return nil, err
	}
	difference, err := task.Compare(ctx, o.newPipeline())
	if err != nil {
		return nil, err
	}
	preview := &CutPreview{PaintedPixels: difference.OutsidePixels}
	for index, count := range difference.ChangedPixels {
		if count > 0 {
			preview.Cells, preview.TileCount, preview.PaintedPixels = append(preview.Cells, task.cells[index]), preview.TileCount+1, preview.PaintedPixels+count
		}
	}
	slices.SortFunc(preview.Cells, layout.Cell.Compare)
	preview.Cells = slices.Compact(preview.Cells)
	if difference.OutsidePixels > 0 {
		preview.Outside = task.NewOutsideError(difference.FirstOutside)
	}
	return preview, nil
}

// ReadImageSize returns the dimensions of an image in any format that Cut reads.
func ReadImageSize(path string) (image.Point, error) {
	ref, err := registry.ReadImageHeader(path)
	return ref.Size, err
}

// A cutTask is a cut.Job with the names and the layout of its result.
type cutTask struct {
	cut.Job
	directory     cut.Directory
	cells         []layout.Cell // by tile index
	tileSet       *layout.TileSet
	baseDirectory string                   // of the base layer and the layout file, within the result
	formatStem    func(layout.Cell) string // of a base tile's name
	adjustments   layout.Adjustments       // for the layout file
	frame         image.Rectangle
}

func prepareCut(ctx context.Context, imagePath string, like *Map, adjustments layout.Adjustments, at *image.Point) (*cutTask, error) {
	ref, err := registry.ReadImageHeader(imagePath)
	if err != nil {
		return nil, err
	}
	adjustments.SkipDamaged = false // an omitted tile could change where the others lie
	a, err := like.Arrange(ctx, adjustments)
	if err != nil {
		return nil, err
	}
	task := &cutTask{Plan: a.Plan, Image: ref, tileSet: &like.TileSet, adjustments: pinAdjustments(a)}
	if err := task.locateImage(ctx, at); err != nil {
		return nil, err
	}
	task.nameTiles(a)
	task.addEmptyCells(a, a.Missing)
	return task, nil
}

// locateImage sets the image's origin. It also pins the frame, because paint could change how "auto" resolves.
func (t *cutTask) locateImage(ctx context.Context, at *image.Point) (err error) {
	formatSize := func(r image.Rectangle) string { return fmt.Sprintf("%d×%d", r.Dx(), r.Dy()) }
	diamond, full, bounds := t.Plan.Diamond, t.Plan.GetFullBounds(), image.Rectangle{Max: t.Image.Size}
	switch {
	case at != nil:
		if t.frame, err = MeasureFrame(ctx, t.Plan); err != nil {
			return err
		}
		if t.Origin = t.frame.Min.Add(*at); !bounds.Add(t.Origin).In(t.frame) {
			return message.CropOutsideMap.NewForPath(t.Image.Path).With("Size", formatSize(bounds)).
				With("X", at.X).With("Y", at.Y).With("Frame", formatSize(t.frame))
		}
	case t.Image.Size == diamond.Size():
		t.frame, t.Origin = diamond, diamond.Min
	case t.Image.Size == full.Size():
		t.frame, t.Origin = full, full.Min
	default:
		return message.ImageSizeMismatch.NewForPath(t.Image.Path).With("Map", t.Plan.Name).
			With("Size", formatSize(bounds)).With("Diamond", formatSize(diamond)).With("Full", formatSize(full))
	}
	if t.adjustments.Layout.Frame = plan.FrameFull; t.frame == diamond {
		t.adjustments.Layout.Frame = plan.FrameDiamond
	}
	return nil
}

// write commits the tiles and their layout file. finishTiles, if set, may rename and add tiles before that.
func (t *cutTask) write(ctx context.Context, o CutOptions, start time.Time, finishTiles func(*cut.Outcome) error) (*Result, error) {
	inputs := append(t.Plan.ListFiles(), t.Image.Path)
	pending, err := atomicfile.Begin(atomicfile.Target{Path: o.Out, IsDirectory: true, Overwrite: o.Overwrite, Inputs: inputs, TilesOf: t.tileSet.Name})
	if err != nil {
		return nil, err
	}
	defer pending.Discard()

	t.directory.Path, t.directory.IgnoreOutside = pending.Path, o.IgnoreOutside
	outcome, err := t.Write(ctx, o.newPipeline(), t.directory)
	if err == nil && finishTiles != nil {
		err = finishTiles(outcome)
	}
	if err != nil {
		return nil, pending.TranslateError(err)
	}
	t.pinImageBounds(outcome.ChangedNames)
	outputDirectory, err := filepath.Abs(o.Out)
	if err != nil {
		return nil, err
	}
	layoutName := cmp.Or(t.tileSet.OwnName, t.baseDirectory, filepath.Base(outputDirectory)) + ".layout.json"
	if err := sidecar.Write(filepath.Join(pending.Path, t.baseDirectory, layoutName), t.adjustments); err != nil {
		return nil, err
	}
	result := &Result{
		Output: o.Out, Size: t.Image.Size, Origin: t.Origin.Mul(-1), Frame: t.frame, Engine: CPU,
		Changed: slices.Sorted(maps.Values(outcome.ChangedNames)),
	}
	if result.Bytes, err = pending.Commit(); err != nil {
		return nil, err
	}
	result.Notes, result.Duration = slices.Concat(outcome.Notes, pending.Notes), time.Since(start)
	return result, nil
}
