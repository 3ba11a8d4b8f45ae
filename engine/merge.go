package engine

import (
	"cmp"
	"context"
	"image"
	"runtime"
	"slices"
	"time"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/gpu/worker"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// Options configures a merge.
type Options struct {
	Out             string // the result's path; GetDefaultPath if empty
	OutputDirectory string // applies if Out is empty; by default the map's directory
	Overwrite       bool   // replace a previous result
	ReplaceUnedited bool   // replace it only if its status is ResultCurrent or ResultOutdated
	Engine          Backend
	Threads         int  // 0 means one for each core
	SkipDamaged     bool // omit damaged tiles instead of failing
	Export          export.Options
	Frame           image.Rectangle // what MeasureFrame returned for the plan, if known; the merge then does not measure
	Progress        func(Progress)  // called from other goroutines, one call at a time
}

// resolve sets the default path, from outputBase, and the export format.
func (o Options) resolve(outputBase string) (_ Options, err error) {
	o.Out = cmp.Or(o.Out, GetDefaultPath(outputBase, o.OutputDirectory, o.Export))
	o.Export, err = o.Export.Resolve(o.Out)
	return o, err
}

// completeTarget returns target with the fields that resolved options determine.
func (o Options) completeTarget(target atomicfile.Target) atomicfile.Target {
	target.Path, target.IsDirectory = o.Out, o.Export.IsDirectory()
	target.Overwrite, target.ReplaceUnedited = o.Overwrite, o.ReplaceUnedited
	return target
}

// Progress is the completed fraction of a job. It restarts from 0 on a retry.
type Progress struct {
	Done   float64 // from 0 to 1
	Engine Backend
}

// Result describes what was written.
type Result struct {
	Output   string
	Size     image.Point
	Origin   image.Point     // where the diamond frame starts in the image, before any scaling
	Frame    image.Rectangle // what MeasureFrame returns for the plan
	Engine   Backend         // the one that wrote it: CUDA or CPU
	Bytes    int64
	Duration time.Duration
	Notes    []*message.Message
	Changed  []string // the tiles that a cut rewrote or added, relative to Output
}

// Merge writes p as one image. The result appears under its name only when it
// is complete. An error is a *message.Message, or that of ctx.
func Merge(ctx context.Context, p *plan.Plan, o Options) (*Result, error) {
	var m Merger
	defer m.Close()
	return m.Merge(ctx, p, o)
}

// A Merger writes several results while starting the GPU worker only once.
// Its zero value is ready, and it is safe for concurrent use.
type Merger struct{ worker worker.Client }

// Close stops the GPU worker.
func (m *Merger) Close() { m.worker.Close() }

// Merge is the function Merge, with the merger's GPU worker.
func (m *Merger) Merge(ctx context.Context, p *plan.Plan, o Options) (*Result, error) {
	return m.writeMap(ctx, mergeOperation, p, o)
}

func (m *Merger) writeMap(ctx context.Context, operation string, p *plan.Plan, o Options) (*Result, error) {
	o, err := o.resolve(p.OutputBase)
	if err != nil {
		return nil, err
	}
	target := newMapTarget(operation, p, o.Export)
	p = p.WithFrame(o.Frame)
	size, err := predictResultSize(ctx, p, o.Export)
	if err != nil {
		return nil, err
	}
	target.Bytes = codec.GetMinEncodedBytes(size)
	return m.write(ctx, job.Job{Plan: p}, target, o)
}

// write runs j into a temporary file, retries after recoverable errors, and commits the result.
func (m *Merger) write(ctx context.Context, j job.Job, target atomicfile.Target, o Options) (*Result, error) {
	start := time.Now()
	j.Export, j.Threads = o.Export, resolveThreadCount(o.Threads)
	result := &Result{Output: o.Out}
	backend, reason, err := selectBackend(&j, o.Engine, job.GPU{IsStarted: m.worker.IsStarted()})
	if err != nil {
		return nil, err
	}
	result.Engine, result.Notes = backend, getFallbackNotes(reason)

	pending, err := atomicfile.Begin(o.completeTarget(target))
	if err != nil {
		return nil, err
	}
	defer pending.Discard()
	if err := checkNotTile(ctx, o.Out, cmp.Or(j.Plan, new(plan.Plan)).NamePattern); err != nil {
		return nil, err
	}

	for {
		j.Path = pending.Path
		outcome, err := m.runJob(ctx, &j, result.Engine, o.Progress)
		var notes []*message.Message
		isRetryable := false
		switch {
		case err == nil:
			pending.Checksum = outcome.Checksum
			if result.Bytes, err = pending.Commit(); err != nil {
				return nil, err
			}
			result.Size, result.Origin, result.Frame, result.Duration = outcome.Size, outcome.Origin, outcome.Frame, time.Since(start)
			result.Notes = slices.Concat(result.Notes, outcome.Notes, pending.Notes)
			return result, nil
		case worker.IsDeviceFault(err) && o.Engine != CUDA:
			result.Engine, notes = CPU, getFallbackNotes(message.FromError(err))
			isRetryable = true
		case IsDamaged(err) && o.SkipDamaged && j.Plan != nil:
			j.Plan, notes = removeDamagedTiles(ctx, j.Plan, j.Threads)
			pending.SetRecipe(computeRecipe(j.Plan, o.Export))
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !isRetryable && len(notes) == 0 {
			return nil, message.FromError(err)
		}
		result.Notes = append(result.Notes, notes...)
		if err := pending.Reset(); err != nil {
			return nil, err
		}
	}
}

func (m *Merger) runJob(ctx context.Context, j *job.Job, engine Backend, report func(Progress)) (job.Outcome, error) {
	progress := func(done float64) {
		if report != nil {
			report(Progress{done, engine})
		}
	}
	progress(0)
	if engine == CUDA {
		return m.worker.Run(ctx, j, progress)
	}
	return j.Run(ctx, job.CPU{}, progress)
}

// maxThreadCount bounds the memory of the bands in flight. More would not help:
// few maps have that many tiles in one row.
const maxThreadCount = 32

func resolveThreadCount(requested int) int {
	coreCount := min(runtime.GOMAXPROCS(0), runtime.NumCPU()) // the window sets GOMAXPROCS higher
	return min(cmp.Or(max(requested, 0), coreCount), maxThreadCount)
}
