package session

import (
	"context"
	"image"
	"slices"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/viewer/pyramid"
)

const (
	// summaryDelay debounces summaries during a drag, and lets the view report that it is loading.
	summaryDelay = 150 * time.Millisecond

	thumbnailMaxSide = 192
)

// A Summary is a map's entry in the map list.
type Summary struct {
	Status     engine.ResultStatus // for the current output settings; empty until known
	HasProblem bool                // the map cannot be merged without the user's action
	Thumbnail  *image.RGBA         // nil until rendered
}

// summaryInput is a snapshot of a map for a worker goroutine.
type summaryInput struct {
	target       *Map
	measurements *measurementCache
	adjustments  layout.Adjustments
	layoutErr    error
	options      engine.Options
}

// SetViewLoading defers background work on the other maps while the view loads the current one.
func (s *Session) SetViewLoading(isLoading bool) {
	if isLoading != s.isViewLoading {
		s.isViewLoading = isLoading
		s.updateSummaries()
	}
}

// GetTileReducer returns the reducer that shares the jobs' GPU worker and choice of backend.
func (s *Session) GetTileReducer() engine.TileReducer {
	return engine.TileReducer{Merger: &s.merger, Engine: s.Output.Backend}
}

// ListStaleMaps returns the maps whose results are neither current nor edited by the user.
func (s *Session) ListStaleMaps() []*Map {
	return slices.DeleteFunc(slices.Clone(s.Maps), func(m *Map) bool {
		return m.Status == engine.ResultCurrent || m.Status == engine.ResultEdited
	})
}

// updateSummaries recomputes the result statuses, current map first, and then the thumbnails.
func (s *Session) updateSummaries() {
	ctx := s.summaryTask.restart(s.ctx)
	if s.Current == nil || s.Job != nil {
		return
	}
	request, reducer := s.rescanRequest, s.GetTileReducer()
	isAwaited := request != nil && request.isScanned
	inputs := []summaryInput{s.newSummaryInput(s.Current)}
	for _, m := range s.Maps {
		if m != s.Current && (isAwaited || !s.isViewLoading) {
			inputs = append(inputs, s.newSummaryInput(m))
		}
	}
	s.workers.Go(func() {
		if !isAwaited && !sleepContext(ctx, summaryDelay) {
			return
		}
		plans := make([]*plan.Plan, len(inputs))
		for index, input := range inputs {
			plans[index] = s.checkResult(ctx, input)
		}
		if isAwaited {
			s.postUpdate(ctx, s.completeRescanRequest)
		}
		for index, input := range inputs {
			if len(inputs) > 1 && plans[index] != nil && ctx.Err() == nil {
				thumbnail := pyramid.RenderOverview(ctx, plans[index], s.Cache, reducer, thumbnailMaxSide)
				s.postUpdate(ctx, func() { input.target.Thumbnail = thumbnail })
			}
		}
	})
}

func (s *Session) newSummaryInput(m *Map) summaryInput {
	return summaryInput{m, m.measurements, m.Adjustments, m.file.err, engine.Options{Out: s.GetOutputPath(m), Export: s.Output.getExport(m)}}
}

// checkResult posts input's result status, and returns its plan, or nil if it cannot be arranged.
func (s *Session) checkResult(ctx context.Context, input summaryInput) (mapPlan *plan.Plan) {
	var status engine.ResultStatus
	arranged := input.measurements.arrange(ctx, s.Cache, input.adjustments, nil)
	hasProblem := arranged.err != nil || arranged.needsAlignment || input.layoutErr != nil
	if !hasProblem {
		mapPlan = arranged.arrangement.Plan
		status, _ = engine.GetResultStatus(ctx, mapPlan, input.options) // Estimate.Err reports invalid options
		hasProblem = len(filterDamageNotes(arranged.arrangement)) > 0 && status != engine.ResultCurrent && status != engine.ResultEdited
	}
	s.postUpdate(ctx, func() {
		input.target.Status, input.target.HasProblem = status, hasProblem
		isReported := slices.ContainsFunc(s.GetResults(), func(result *engine.Result) bool { return result.Output == input.options.Out })
		if isReported && s.Outcome.Kind == MergeJob && (status == engine.ResultOutdated || status == engine.ResultEdited || status == engine.ResultMissing) {
			s.Outcome = nil
		}
	})
	return mapPlan
}
