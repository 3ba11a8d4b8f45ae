package arrange

import (
	"maps"
	"path/filepath"
	"slices"

	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// noteInferredOptions adds a note for each inferred value that affects the result. keys is indexed like tiles.
func (b *builder) noteInferredOptions(tiles []layout.Tile, keys []plan.ColorKey) {
	o, hasNeighbors := b.Layout, len(tiles) > 1
	isStandard := o.Diamond == layout.StandardDiamond && *o.Margin == layout.StandardMargin
	heightsDiffer := slices.ContainsFunc(tiles, func(tile layout.Tile) bool { return tile.Header.Size.Y != tiles[0].Header.Size.Y })
	var keyedFiles []string
	for i, key := range keys {
		if key.Color != 0 {
			keyedFiles = append(keyedFiles, b.set.GetRelativePath(tiles[i].Path))
		}
	}
	for _, note := range []struct {
		option  string
		applies bool
		message *message.Message
	}{
		{"diamond", o.IsRectangular(), message.InferredTileSize.New().With("Diamond", o.Diamond)},
		{"diamond", !o.IsRectangular() && isStandard, message.InferredStandardLattice.New().With("Diamond", o.Diamond).With("Margin", o.Margin)},
		{"diamond", !o.IsRectangular() && !isStandard, message.InferredFittedLattice.New().With("Diamond", o.Diamond).With("Margin", o.Margin)},
		{"axes", hasNeighbors && b.Origins["axes"] == layout.OriginMeasured, message.MeasuredAxes.New().With("Axes", message.Phrase(o.Axes.String()))},
		{"axes", hasNeighbors && b.Origins["axes"] == layout.OriginAssumed, message.AssumedAxes.New().With("Axes", message.Phrase(o.Axes.String()))},
		{"stagger", o.Stagger.IsStaggered(), message.InferredStagger.New().With("Stagger", message.Phrase(o.Stagger))},
		{"step", max(o.Step.N, o.Step.M) > 1 && o.Gaps == layout.GapsKeep, message.InferredStep.New().With("Step", o.Step)},
		{"columns", o.Columns > 0, message.InferredColumns.New().With("Columns", o.Columns)},
		{"order", hasNeighbors && o.Order == layout.OrderScript, message.InferredScriptOrder.New()},
		{"order", hasNeighbors && o.Order == layout.OrderDepth && !o.IsRectangular(), message.InferredDepthOrder.New()},
		{"anchor", heightsDiffer && o.Anchor == layout.AnchorTop, message.InferredTopAnchor.New()},
		{"anchor", heightsDiffer && o.Anchor == layout.AnchorBottom, message.InferredBottomAnchor.New()},
		{"anchor", o.Anchor == layout.AnchorArt, message.InferredArtAnchor.New()},
		{"key", keyedFiles != nil, message.InferredKey.New().With("Files", message.NewList(keyedFiles))},
		{"blend", o.Blend == plan.BlendSeamless, message.InferredSeamless.New()},
	} {
		if note.applies && b.Origins[note.option] != layout.OriginGiven {
			b.addNote(note.message)
		}
	}
}

// noteCells sets Missing and MissingCount, and notes the empty cells, the cells
// that the user changed, and the files from outside the map's directory.
func (b *builder) noteCells() {
	countN, countM := b.CountCells()
	b.MissingCount = countN*countM - len(b.Cells)
	for k := 0; len(b.Missing) < min(b.MissingCount, source.MaxTiles); k++ {
		if cell := b.GetCell(k/countM, k%countM); b.GetTileAt(cell) == nil {
			b.Missing = append(b.Missing, cell)
		}
	}
	if b.MissingCount > 0 {
		b.addNote(message.MissingCells.New().With("Count", message.Count(b.MissingCount)).With("Cells", message.NewList(b.Missing)))
	}
	cells := slices.SortedFunc(maps.Keys(b.Adjustments.CellOverrides), layout.Cell.Compare)
	if len(cells) > 0 {
		b.addNote(message.CellsOverridden.New().With("Count", message.Count(len(cells))).With("Cells", message.NewList(cells)))
	}
	scanned := make(map[string]bool, len(cells))
	for i := 0; len(cells) > 0 && i < len(b.set.Tiles); i++ {
		scanned[b.set.Tiles[i].Path] = true
	}
	var externalPaths []string
	for _, cell := range cells {
		if path := b.Adjustments.CellOverrides[cell]; b.GetTileAt(cell) != nil && !scanned[path] && filepath.Dir(path) != b.set.Directory {
			externalPaths = append(externalPaths, path)
		}
	}
	if externalPaths != nil {
		b.addNote(message.ExternalFiles.New().With("Files", message.NewList(externalPaths)))
	}
}
