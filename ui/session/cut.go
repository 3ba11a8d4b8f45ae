package session

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/engine/layout"
)

// A CutRequest names an edited image of a map, and the directory for its tiles.
type CutRequest struct {
	Map       *Map
	ImagePath string
	Out       string
	At        *image.Point // of a crop; nil selects the whole map, or a remembered crop of the image's size
}

// A CutReview is a request whose changes are known and not yet written.
type CutReview struct {
	CutRequest
	*engine.CutPreview
	source      *engine.Map
	adjustments layout.Adjustments
}

// IsOutdated reports whether the map's tiles or layout have changed since the comparison.
func (r *CutReview) IsOutdated() bool {
	return r.source != r.Map.Map || !equalAdjustments(r.adjustments, r.Map.Adjustments)
}

// FindLatestResult returns the most recently saved file that may be an edited image of m, or "".
func (s *Session) FindLatestResult(m *Map) (latestPath string) {
	paths := []string{s.GetOutputPath(m)}
	for _, format := range []export.Format{export.PSB, export.PNG, export.TIFF} {
		paths = append(paths, engine.GetDefaultPath(m.GetOutputBase(), "", export.Options{Format: format}))
	}
	for _, crop := range s.listCrops(m) {
		paths = append(paths, crop.Path)
	}
	var latest time.Time
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && info.ModTime().After(latest) {
			latestPath, latest = path, info.ModTime()
		}
	}
	return latestPath
}

// StartCutReview starts a job that compares the image with its map, and calls onDone if it succeeds.
func (s *Session) StartCutReview(request CutRequest, onDone func(*CutReview)) {
	source, adjustments, crops := request.Map.Map, request.Map.Adjustments, s.listCrops(request.Map)
	s.startJob(CutReviewJob, jobStep{run: func(ctx context.Context, _ *engine.Merger, progress func(engine.Progress)) (_ *engine.Result, err error) {
		var best *CutReview
		positions := []*image.Point{request.At}
		if request.At == nil {
			positions = listPositions(crops, request.ImagePath)
		}
		for _, request.At = range positions {
			review := &CutReview{CutRequest: request, source: source, adjustments: adjustments}
			review.CutPreview, err = engine.PreviewCut(ctx, request.ImagePath, source, adjustments, engine.CutOptions{At: request.At, Progress: progress})
			if err == nil && (best == nil || review.PaintedPixels < best.PaintedPixels) {
				best = review
			}
		}
		if best == nil {
			return nil, err
		}
		s.postUpdate(s.ctx, func() { s.Job.onFinished = func() { onDone(best) } })
		return nil, nil
	}})
}

// StartCut starts a job that writes the reviewed changes, without any paint that no tile can hold.
func (s *Session) StartCut(review *CutReview) {
	options := engine.CutOptions{Out: review.Out, At: review.At, IgnoreOutside: review.Outside != nil}
	s.startJob(CutJob, jobStep{run: func(ctx context.Context, _ *engine.Merger, progress func(engine.Progress)) (*engine.Result, error) {
		options.Progress = progress
		return engine.Cut(ctx, review.ImagePath, review.source, review.adjustments, options)
	}})
}

// StartCutAlone starts a job that cuts an image into new tiles in the directory out, and then opens them.
func (s *Session) StartCutAlone(imagePath string, options layout.Options, out string) {
	s.startJob(CutJob, jobStep{run: func(ctx context.Context, _ *engine.Merger, progress func(engine.Progress)) (*engine.Result, error) {
		result, err := engine.CutAlone(ctx, imagePath, options, engine.CutOptions{Out: out, Progress: progress})
		if err == nil {
			s.postUpdate(s.ctx, func() { s.Open(filepath.Clean(out)) })
		}
		return result, err
	}})
}
