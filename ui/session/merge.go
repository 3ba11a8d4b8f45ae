package session

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A MergeRequest lists the maps to merge and the handling of existing outputs and damaged tiles.
type MergeRequest struct {
	Maps        []*Map
	OnConflict  ConflictPolicy
	SkipDamaged bool

	previousResults []*engine.Result // results of the request that this one retries
}

// ConflictPolicy selects the behavior when the output path exists.
type ConflictPolicy int

// The conflict policies.
const (
	FailOnConflict ConflictPolicy = iota
	Overwrite
	Rename
	ReplaceUnedited // fails on a result that is edited or unknown
)

// StartMerge starts a job that merges request.Maps with their current adjustments.
func (s *Session) StartMerge(request MergeRequest) {
	var steps []jobStep
	// Maps with equal names must not share an output path. Windows compares paths case-insensitively.
	reservedPaths := map[string]bool{}
	for _, result := range request.previousResults {
		reservedPaths[strings.ToLower(result.Output)] = true
	}
	for _, m := range request.Maps {
		source, adjustments, layoutErr := m.Map, m.Adjustments, m.file.err
		displayed, frame := m.Arrangement, m.frame
		adjustments.SkipDamaged = request.SkipDamaged
		options := engine.Options{
			Out: s.GetOutputPath(m), Overwrite: request.OnConflict == Overwrite, ReplaceUnedited: request.OnConflict == ReplaceUnedited,
			Engine: s.Output.Backend, SkipDamaged: request.SkipDamaged, Export: s.Output.getExport(m),
		}
		rename := request.OnConflict == Rename || reservedPaths[strings.ToLower(options.Out)]
		reservedPaths[strings.ToLower(options.Out)] = true
		steps = append(steps, jobStep{m, func(ctx context.Context, merger *engine.Merger, progress func(engine.Progress)) (*engine.Result, error) {
			if layoutErr != nil {
				return nil, layoutErr
			}
			a, err := source.Arrange(ctx, adjustments)
			if err != nil {
				return nil, err
			}
			if displayed != nil && reflect.DeepEqual(displayed.Plan, a.Plan) {
				options.Frame = frame
			}
			if options.Progress = progress; rename {
				options.Out = engine.FindFreeName(options.Out)
			}
			result, err := merger.Merge(ctx, a.Plan, options)
			if err == nil {
				result.Notes = append(filterDamageNotes(a), result.Notes...)
				s.postUpdate(s.ctx, func() {
					s.recordCrop(m, options.Export, result)
					if !options.SkipDamaged && result.Output == s.GetOutputPath(m) { // statuses are computed only after the last step
						m.Status = engine.ResultCurrent
					}
				})
			}
			return result, err
		}})
	}
	s.startJob(MergeJob, steps...)
}

func filterDamageNotes(a *layout.Arrangement) []*message.Message {
	return slices.DeleteFunc(slices.Clone(a.Notes), func(note *message.Message) bool { return !note.Kind.Is(message.DamagedTileSkipped) })
}

// BuildRetry returns a request that skips damaged tiles, for the maps in outcome that failed on
// one.
func (request MergeRequest) BuildRetry(outcome *Outcome) (retry MergeRequest, ok bool) {
	retry = MergeRequest{OnConflict: request.OnConflict, SkipDamaged: true, previousResults: outcome.Results}
	for _, failure := range outcome.Failures {
		if engine.IsDamaged(failure.Err) && failure.Map != nil {
			retry.Maps = append(retry.Maps, failure.Map)
		}
	}
	return retry, len(retry.Maps) > 0 && !request.SkipDamaged
}

// StartPreview starts a job that writes a reduced image of plan, skipping damaged tiles.
func (s *Session) StartPreview(plan *plan.Plan, options engine.PreviewOptions) {
	options.Engine = s.Output.Backend
	s.startJob(PreviewJob, jobStep{run: func(ctx context.Context, merger *engine.Merger, progress func(engine.Progress)) (*engine.Result, error) {
		options.SkipDamaged, options.Progress = true, progress
		return merger.Preview(ctx, plan, options)
	}})
}

// ClearOutcome discards the last job's outcome.
func (s *Session) ClearOutcome() {
	s.Outcome = nil
	s.listener.OnChanged()
}
