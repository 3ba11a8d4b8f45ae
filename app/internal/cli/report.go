package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A report is the outcome for one map or image. Its fields are the keys of --json.
type report struct {
	*mapRecord
	Width   int                 `json:"width,omitzero"`
	Height  int                 `json:"height,omitzero"`
	Notes   []string            `json:"notes"`
	Status  engine.ResultStatus `json:"status,omitzero"` // before this command
	Output  string              `json:"output,omitzero"`
	Changed []string            `json:"changed,omitzero"` // by a cut
	*outputRecord
	Error string `json:"error,omitzero"`

	err            error
	notes          []*message.Message // part of the summary
	warnings       []*message.Message // fallbacks and skipped tiles
	estimatedBytes int64              // set if nothing was written
}

type mapRecord struct {
	Map     string   `json:"map"`
	Tiles   int      `json:"tiles"`
	Origin  *[2]int  `json:"origin,omitzero"`
	Missing [][2]int `json:"missing"`
	layout.Options
	Measured []string     `json:"measured,omitzero"` // names of options
	Assumed  []string     `json:"assumed,omitzero"`
	Seams    []seamRecord `json:"seams,omitzero"` // nil if they were not checked
}

type outputRecord struct {
	Engine  engine.Backend `json:"engine"`
	Bytes   int64          `json:"bytes"`
	Seconds float64        `json:"seconds"`
}

func newMapReport(m *engine.Map) *report {
	return &report{mapRecord: &mapRecord{Map: m.Name, Tiles: len(m.Tiles), Missing: [][2]int{}}}
}

func (r *report) setArrangement(a *layout.Arrangement) {
	r.Tiles, r.Options, r.notes = len(a.Plan.Tiles), a.Layout, a.Notes
	r.Measured, r.Assumed = a.ListOptions(layout.OriginMeasured), a.ListOptions(layout.OriginAssumed)
	for _, cell := range a.Missing {
		r.Missing = append(r.Missing, [2]int{cell.N, cell.M})
	}
}

// setFrame records the frame that "auto" resolved to.
func (r *report) setFrame(p *plan.Plan, frame image.Rectangle) {
	switch {
	case r.Frame != plan.FrameAuto:
	case frame == p.Diamond:
		r.Frame = plan.FrameDiamond
	default:
		r.Frame = plan.FrameFull
	}
}

func (r *report) setSize(size, origin image.Point) {
	r.Width, r.Height = size.X, size.Y
	if r.mapRecord != nil {
		r.Origin = &[2]int{origin.X, origin.Y}
	}
}

// setStatus records the status of the existing result of p and, if it is current, its path.
func (r *report) setStatus(ctx context.Context, p *plan.Plan, options engine.Options) (err error) {
	r.Status, err = engine.GetResultStatus(ctx, p, options)
	if r.Status == engine.ResultCurrent {
		r.Output = cmp.Or(options.Out, engine.GetDefaultPath(p.OutputBase, options.OutputDirectory, options.Export))
	}
	return err
}

// setResult records the return values of an engine function that writes a result.
func (r *report) setResult(result *engine.Result, err error) error {
	if err == nil {
		r.setSize(result.Size, result.Origin)
		r.Output, r.outputRecord = result.Output, &outputRecord{result.Engine, result.Bytes, result.Duration.Seconds()}
		r.warnings = result.Notes
	}
	return err
}

// setMapResult is setResult for a map, whose frame and damaged tiles are known only after rendering.
func (r *report) setMapResult(a *layout.Arrangement, result *engine.Result, err error) error {
	if err != nil {
		return err
	}
	r.setFrame(a.Plan, result.Frame)
	r.removeDamagedTiles(a, result.Notes)
	return r.setResult(result, nil)
}

// removeDamagedTiles moves the tiles that notes report as damaged to r.Missing.
func (r *report) removeDamagedTiles(a *layout.Arrangement, notes []*message.Message) {
	damaged := map[string]bool{}
	for _, note := range notes {
		if note.Kind.Is(message.DamagedTileSkipped) {
			damaged[note.Path] = true
		}
	}
	for i, cell := range a.Cells {
		if damaged[a.Plan.Tiles[i].File.Path] {
			r.Tiles, r.Missing = r.Tiles-1, append(r.Missing, [2]int{cell.N, cell.M})
		}
	}
	slices.SortFunc(r.Missing, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
}

func (r *report) setError(err error) *report {
	if r.err = err; err != nil {
		r.Error = formatError(err)
	}
	return r
}

func (c *console) printReport(r *report) {
	r.Notes = []string{}
	for _, note := range slices.Concat(r.notes, r.warnings) {
		r.Notes = append(r.Notes, note.FormatForCommandLine())
	}
	for _, warning := range r.warnings {
		c.printError(warning)
	}
	if r.err == nil {
		c.printRecord(r, r.formatSummary()...)
		return
	}
	c.printRecord(r)
	if !errors.Is(r.err, context.Canceled) { // reportExit prints that once
		c.printError(r.err)
	}
}

func (r *report) formatSummary() []string {
	if r.Status == engine.ResultCurrent {
		return []string{fmt.Sprintf("Map %s: %s is up to date.", r.Map, r.Output)}
	}
	var lines []string
	size := fmt.Sprintf("%d × %d pixels", r.Width, r.Height)
	if r.mapRecord != nil {
		lines = append(lines, fmt.Sprintf("Map %s: %s", r.Map, english.Plural(r.Tiles, "tile", "")), "  Layout: "+r.FormatFlags())
		if len(r.Measured) > 0 {
			lines = append(lines, "  Measured: "+strings.Join(r.Measured, ", "))
		}
		if len(r.Assumed) > 0 {
			lines = append(lines, "  Assumed: "+strings.Join(r.Assumed, ", "))
		}
	}
	for _, note := range r.notes {
		lines = append(lines, "  "+note.FormatForCommandLine())
	}
	lines = append(lines, r.formatChangedTiles()...)
	if r.outputRecord == nil {
		return append(lines, fmt.Sprintf("  The result would be %s, about %s.", size, formatFileSize(r.estimatedBytes)))
	}
	backendName := map[engine.Backend]string{engine.CPU: "processor", engine.CUDA: "graphics card"}[r.Engine]
	return append(lines, fmt.Sprintf("Saved %s: %s, %s, in %.2f s on the %s.", r.Output, size, formatFileSize(r.Bytes), r.Seconds, backendName))
}

func formatFileSize(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
