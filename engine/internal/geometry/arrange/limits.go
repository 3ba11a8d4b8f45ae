package arrange

import (
	"github.com/dustin/go-humanize"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// checkDiamondFrame refuses a diamond frame above raster.MaxSide. An outlier among
// tiles is named in the error, or else in a note.
func (b *builder) checkDiamondFrame(tiles []layout.Tile) error {
	width, height := b.Lattice.GetPixelSize(b.GetFrameSize())
	var outlier *layout.Tile
	if b.Layout.Gaps == layout.GapsKeep {
		outlier = layout.FindOutlier(tiles, b.Layout.Step)
	}
	switch isTooLarge := max(width, height) > raster.MaxSide; {
	case isTooLarge && outlier != nil:
		return b.addSizeValues(message.OutlierExceedsLimit.NewForPath(outlier.Path), width, height)
	case isTooLarge:
		return b.addSizeValues(message.MapTooLarge.NewForPath(b.set.Directory), width, height)
	case outlier != nil:
		b.addNote(message.OutlierTile.NewForPath(outlier.Path))
	}
	return nil
}

// checkFullFrame refuses a full frame above raster.MaxSide if the result may use it.
func (b *builder) checkFullFrame() error {
	if size := b.Plan.GetFullBounds().Size(); b.Layout.Frame != plan.FrameDiamond && max(size.X, size.Y) > raster.MaxSide {
		return b.addSizeValues(message.MapTooLarge.NewForPath(b.set.Directory), float64(size.X), float64(size.Y))
	}
	return nil
}

func (b *builder) addSizeValues(problem *message.Message, width, height float64) error {
	return problem.With("Map", b.set.Name).With("Limit", message.Count(raster.MaxSide)).
		With("Width", humanize.Commaf(width)).With("Height", humanize.Commaf(height))
}
