// Package arrange turns the tiles of a map and the layout options into a plan.
package arrange

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"diamondmerge/engine/internal/geometry/infer"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A builder completes an Arrangement.
type builder struct {
	*layout.Arrangement
	set *layout.TileSet
}

// Arrange lays out set. The solver infers the options that adjustments leave unset.
// If isProvisional, it may leave tiles for the merge to check; see plan.Tile.AssumesNoOverhang.
func Arrange(ctx context.Context, set *layout.TileSet, solver *infer.Solver, adjustments layout.Adjustments, isProvisional bool) (*layout.Arrangement, error) {
	b := &builder{&layout.Arrangement{Adjustments: adjustments}, set}
	solution, err := solve(ctx, set, solver, adjustments)
	if err != nil {
		return nil, err
	}
	placed, err := applyAdjustments(adjustments, wrapTiles(set, solution.Options.Columns))
	if err != nil {
		return nil, err
	}
	readable, err := b.dropDamaged(placed, solution.Damaged)
	if err != nil {
		return nil, err
	}
	if solution.IsUndecided {
		return nil, newUndecidedError(set, solution.Candidates)
	}

	layers, err := b.listVisibleLayers(solution.Options.Columns)
	if err != nil {
		return nil, err
	}
	placed = appendLayerTiles(placed, layers)

	// A merge can check only the tiles that it draws, and only at their measured positions.
	isBaseVisible := slices.ContainsFunc(layers, func(layer layout.Layer) bool { return layer.Name == "" })
	isProvisional = isProvisional && isBaseVisible && len(adjustments.ImageBounds) == 0

	// A damaged tile's cell stays in the grid, as a gap.
	resolution, err := solver.Resolve(ctx, solution, readable, placed, adjustments.Layout, isProvisional)
	if err == nil && len(resolution.Damaged) > 0 {
		if readable, err = b.dropDamaged(readable, resolution.Damaged); err == nil {
			resolution, err = solver.Resolve(ctx, solution, readable, placed, adjustments.Layout, isProvisional)
		}
	}
	if err != nil {
		return nil, err
	}
	b.Layout, b.Origins, b.Grid = resolution.Options, resolution.Origins, resolution.Grid
	b.noteInferredOptions(readable, resolution.Keys)
	if err := b.checkDiamondFrame(placed); err != nil {
		return nil, err
	}
	b.buildPlan(readable, resolution)
	b.noteCells()
	if err := b.stackLayers(layers); err != nil {
		return nil, err
	}
	b.Plan.OmittedFiles, b.Plan.NamePattern = b.listOmittedFiles(), set.NamePattern
	b.Notes = append(b.Notes, resolveMetadata(b.Plan)...)
	if err := b.checkFullFrame(); err != nil {
		return nil, err
	}
	if set.CaseVariant != "" {
		b.addNote(message.MapCaseVariant.New().With("Map", set.Name).With("Twin", set.CaseVariant))
	}
	return b.Arrangement, nil
}

// BuildOutline lays out set without decoding, with the standard values for unset options.
// It reports false if the tiles are too small for the standard lattice, or on any error.
func BuildOutline(ctx context.Context, set *layout.TileSet, adjustments layout.Adjustments) (*layout.Arrangement, bool) {
	if len(set.Tiles) == 0 || set.Numbering != layout.NumberingUnlabeled || !infer.CanHoldStandardLattice(layout.GetMaxTileSize(set.Tiles)) {
		return nil, false
	}
	o := &adjustments.Layout
	*o = o.WithDefaults(layout.Options{
		Diamond: layout.StandardDiamond, Margin: new(layout.StandardMargin), Axes: layout.StandardAxes, Step: layout.ListSteps(set.Tiles)[0],
		Order: layout.OrderDepth, Blend: plan.BlendOver,
	})
	o.Axes, o.Margin = cmp.Or(o.Axes, layout.Axes{N: layout.Right, M: layout.Down}), cmp.Or(o.Margin, &layout.Margin{})
	o.Anchor, o.Clip, o.Key = layout.AnchorTop, nil, layout.KeyNone
	a, err := Arrange(ctx, set, new(infer.Solver), adjustments, false)
	return a, err == nil
}

// ListCandidates returns the most probable layouts of set, each over the options in adjustments.
func ListCandidates(ctx context.Context, set *layout.TileSet, solver *infer.Solver, adjustments layout.Adjustments) ([]layout.Options, error) {
	solution, err := solve(ctx, set, solver, adjustments)
	if err != nil {
		return nil, err
	}
	candidates := slices.Clone(solution.Candidates)
	for i := range candidates {
		candidates[i] = candidates[i].WithDefaults(adjustments.Layout)
	}
	return candidates, nil
}

func solve(ctx context.Context, set *layout.TileSet, solver *infer.Solver, adjustments layout.Adjustments) (*infer.Solution, error) {
	if err := cmp.Or(set.Problem, adjustments.Layout.Validate()); err != nil {
		return nil, err
	}
	return solver.Solve(ctx, selectEvidence(set, adjustments), set.Numbering, adjustments.Layout)
}

func newUndecidedError(set *layout.TileSet, candidates []layout.Options) error {
	const maxCandidateCount = 3
	var flags []string
	for _, candidate := range candidates[:min(len(candidates), maxCandidateCount)] {
		flags = append(flags, candidate.FormatFlags())
	}
	return message.NoLattice.NewForPath(set.Directory).With("Map", set.Name).With("Candidates", strings.Join(flags, "; "))
}

// dropDamaged returns the tiles that have neither a Problem nor an entry in damaged, which is keyed by path.
func (b *builder) dropDamaged(tiles []layout.Tile, damaged map[string]error) ([]layout.Tile, error) {
	readable := make([]layout.Tile, 0, len(tiles))
	for _, tile := range tiles {
		switch problem := cmp.Or(tile.Problem, damaged[tile.Path]); {
		case problem == nil:
			readable = append(readable, tile)
		case b.Adjustments.SkipDamaged:
			b.addNote(message.DamagedTileSkipped.NewForPath(tile.Path).With("Problem", problem))
		default:
			return nil, problem
		}
	}
	if len(readable) == 0 {
		return nil, message.NothingToMerge.NewForPath(b.set.Directory).With("Map", b.set.Name)
	}
	return readable, nil
}

// buildPlan sets Plan, Cells and TileIndex. tiles is sorted by cell.
func (b *builder) buildPlan(tiles []layout.Tile, resolution *infer.Resolution) {
	o := b.Layout
	width, height := b.Lattice.GetPixelSize(b.GetFrameSize())
	b.Plan = &plan.Plan{
		Name:       b.set.Name,
		Tiles:      make([]plan.Tile, len(tiles)),
		Diamond:    image.Rect(0, 0, int(width), int(height)),
		Frame:      o.Frame,
		Blend:      o.Blend,
		Lattice:    b.Lattice,
		OutputBase: b.set.GetOutputBase(),
	}
	slots, drawOrder := make([]image.Point, len(tiles)), make([]int, len(tiles))
	for i := range tiles {
		slots[i], drawOrder[i] = b.GetSlot(tiles[i].Cell), len(tiles)-1-i
	}
	if o.Order == layout.OrderDepth {
		slices.SortFunc(drawOrder, func(i, j int) int { return cmp.Or(slots[i].Y-slots[j].Y, slots[i].X-slots[j].X) })
	}
	b.Cells, b.TileIndex = make([]layout.Cell, len(tiles)), make(map[layout.Cell]int, len(tiles))
	var imageBounds image.Rectangle
	for drawIndex, i := range drawOrder {
		cell := b.Lattice.ToPixels(slots[i])
		bounds := image.Rectangle{Max: tiles[i].Header.Size}.Add(cell.Sub(resolution.Margins[i]))
		pinned := b.Adjustments.ImageBounds[tiles[i].Cell]
		if o.Anchor == layout.AnchorArt && pinned.Size() == bounds.Size() && b.Adjustments.CellOverrides[tiles[i].Cell] == "" {
			bounds = pinned.Add(cell)
		}
		b.Plan.Tiles[drawIndex] = plan.Tile{
			File: tiles[i].Header, Bounds: bounds, Cell: cell, Slot: slots[i], Clip: *o.Clip, Key: resolution.Keys[i],
			AssumesNoOverhang: resolution.DeferredPaths[tiles[i].Path],
		}
		b.Cells[drawIndex], b.TileIndex[tiles[i].Cell] = tiles[i].Cell, drawIndex
		imageBounds = imageBounds.Union(bounds)
	}
	if o.IsRectangular() && o.Anchor == layout.AnchorArt {
		b.Plan.Diamond.Max = imageBounds.Max // a sliced image ends with its last tiles, not with their cells
	}
}

func (b *builder) addNote(note *message.Message) { b.Notes = append(b.Notes, note) }
