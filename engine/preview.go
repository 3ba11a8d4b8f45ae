package engine

import (
	"cmp"
	"context"
	"image"

	"diamondmerge/engine/export"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// DefaultPreviewSize is a preview's longer side, in pixels.
const DefaultPreviewSize = 4096

// PreviewOptions configures a preview.
type PreviewOptions struct {
	Out             string // its extension gives the format; GetDefaultPreviewPath if empty
	OutputDirectory string // applies if Out is empty; by default the map's directory
	Overwrite       bool
	Size            int             // the longer side, unless the map is smaller; 0 means DefaultPreviewSize
	Region          image.Rectangle // in the plan's coordinates; the zero value is the whole map
	Grid            bool            // outline the cells
	SkipDamaged     bool
	Engine          Backend
	Threads         int
	Progress        func(Progress)
}

// Preview writes a downscaled image of p, or of its intersection with o.Region.
// At the default path it replaces an unedited preview of the same map.
func Preview(ctx context.Context, p *plan.Plan, o PreviewOptions) (*Result, error) {
	var m Merger
	defer m.Close()
	return m.Preview(ctx, p, o)
}

// Preview is the function Preview, with the merger's GPU worker.
func (m *Merger) Preview(ctx context.Context, p *plan.Plan, o PreviewOptions) (*Result, error) {
	out := cmp.Or(o.Out, GetDefaultPreviewPath(p.OutputBase, o.OutputDirectory))
	if o.Region != (image.Rectangle{}) {
		view := *p
		if view.Frame, view.Diamond = plan.FrameDiamond, o.Region.Intersect(p.GetFrameBounds()); view.Diamond.Empty() {
			return nil, message.ViewOutsideMap.New()
		}
		p = &view
	}
	return m.writeMap(ctx, previewOperation, p, Options{
		Out: out, Overwrite: o.Overwrite, ReplaceUnedited: o.Out == "",
		Engine: o.Engine, Threads: o.Threads, SkipDamaged: o.SkipDamaged, Progress: o.Progress,
		Export: export.Options{Fit: cmp.Or(o.Size, DefaultPreviewSize), Grid: o.Grid},
	})
}
