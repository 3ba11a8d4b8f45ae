package session

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
)

// measureDelay defers backend selection and frame measurement, which compete with rendering.
const measureDelay = 300 * time.Millisecond

// An Estimate predicts the result of merging the current map.
type Estimate struct {
	Size         image.Point
	IsUpperBound bool // frame measurement or trimming may reduce Size
	Bytes        int64
	Err          error // why the export options are invalid for this map

	Backend       engine.Backend   // empty until selected
	BackendReason *message.Message // why Backend is not CUDA

	refinedInputs estimateInputs // of Bytes, once a sample has refined it
}

// estimateInputs is everything that Estimate.Bytes depends on.
type estimateInputs struct {
	plan    *plan.Plan
	frame   image.Rectangle
	options export.Options
}

// GetFrame returns the region of the plan that a full-size result covers, or its upper bound while
// the frame is not measured.
func (m *Map) GetFrame() image.Rectangle {
	return cmp.Or(m.frame, m.Arrangement.Plan.GetFrameBounds())
}

// IsFrameFinal reports whether GetFrame is exact, so that crop coordinates can be relative to it.
func (m *Map) IsFrameFinal() bool { return !m.frame.Empty() || m.Arrangement.Plan.IsFrameFinal() }

// GetCroppedFrame returns the current map's frame after the crop option is applied.
func (s *Session) GetCroppedFrame() image.Rectangle {
	frame := s.Current.GetFrame()
	if cropped, err := s.Output.Export.GetCropRegion(frame); err == nil {
		return cropped
	}
	return frame
}

// updateEstimate computes the size synchronously, then selects the backend and measures the frame
// in the background.
func (s *Session) updateEstimate() {
	s.updateSummaries()
	ctx, m := s.estimateTask.restart(s.ctx), s.Current
	if !m.IsReady() {
		s.Estimate = Estimate{}
		return
	}
	s.estimateSize(m)
	if s.Job != nil {
		return
	}
	mapPlan, frame, options := m.Arrangement.Plan, m.frame, engine.Options{Export: s.Output.getExport(m), Engine: s.Output.Backend}
	s.workers.Go(func() {
		if !sleepContext(ctx, measureDelay) {
			return
		}
		backend, reason := s.merger.ChooseBackend(ctx, mapPlan, options)
		s.postUpdate(ctx, func() { s.Estimate.Backend, s.Estimate.BackendReason = backend, reason })
		if frame.Empty() {
			frame = s.measureFrame(ctx, m, mapPlan)
		}
		if frame.Empty() {
			return
		}
		if bytes, err := engine.RefineEstimate(ctx, mapPlan, frame, options.Export); err == nil {
			s.postUpdate(ctx, func() {
				s.Estimate.Bytes, s.Estimate.refinedInputs = bytes, estimateInputs{mapPlan, frame, options.Export}
			})
		}
	})
}

// measureFrame runs on a worker goroutine. Like the viewer, it skips damaged tiles. It
// returns an empty frame on failure.
func (s *Session) measureFrame(ctx context.Context, m *Map, mapPlan *plan.Plan) (frame image.Rectangle) {
	key := cache.BuildKey("frame", mapPlan)
	if value, ok := s.Cache.Get(key); !ok || json.Unmarshal(value, &frame) != nil {
		measured, notes, err := engine.MeasureIntactFrame(ctx, mapPlan)
		if frame = measured; err != nil {
			return image.Rectangle{}
		}
		if value, err := json.Marshal(frame); err == nil && len(notes) == 0 { // a read error may be transient
			s.Cache.Put(key, value)
		}
	}
	s.postUpdate(ctx, func() {
		m.frame = frame
		s.estimateSize(m)
	})
	return frame
}

func (s *Session) estimateSize(m *Map) {
	estimate, inputs := &s.Estimate, estimateInputs{m.Arrangement.Plan, m.GetFrame(), s.Output.getExport(m)}
	if inputs != estimate.refinedInputs { // a rescan without changes retains the refined value
		estimate.Size, estimate.Bytes, estimate.Err = engine.Estimate(inputs.plan, inputs.frame, inputs.options)
		estimate.refinedInputs = estimateInputs{}
	}
	estimate.IsUpperBound = s.Output.Export.Trim || !m.IsFrameFinal()
}
