package session

import (
	"context"
	"image"
	"math"
	"slices"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// MaxCandidateCount is the number of layouts that LoadCandidates offers at most.
const MaxCandidateCount = 8

// A Candidate is a possible layout of the current map, with an image of its central tiles.
type Candidate struct {
	Options   layout.Options
	Lattice   plan.Lattice
	Staggered bool
	Image     *image.NRGBA
}

// LoadCandidates renders the most probable layouts of the current map in the background, each
// within imageSize. It calls onLoaded on the UI thread for each in turn, and then onDone,
// until cancel is called.
func (s *Session) LoadCandidates(imageSize image.Point, onLoaded func(Candidate), onDone func()) (cancel func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	source, adjustments := s.Current.Map, s.Current.Adjustments
	adjustments.SkipDamaged = true
	if adjustments.Layout.IsRectangular() {
		adjustments.Layout.Diamond, adjustments.Layout.Margin = layout.Diamond{}, nil
	}
	adjustments.Layout.Axes, adjustments.Layout.Stagger, adjustments.Layout.Columns = layout.Axes{}, "", 0
	s.workers.Go(func() {
		candidates, _ := source.ListCandidates(ctx, adjustments) // the map view reports the same error
		for _, options := range candidates[:min(len(candidates), MaxCandidateCount)] {
			adjustments.Layout = options
			arrangement, err := source.Arrange(ctx, adjustments)
			if err != nil {
				continue
			}
			if img, err := renderCentralTiles(ctx, arrangement, imageSize); err == nil {
				candidate := Candidate{options, arrangement.Lattice, arrangement.Layout.Stagger.IsStaggered(), img}
				s.postUpdate(ctx, func() { onLoaded(candidate) })
			}
		}
		s.postUpdate(ctx, onDone)
	})
	return cancel
}

// ApplyCandidate makes candidate the layout of the current map.
func (s *Session) ApplyCandidate(candidate Candidate) {
	if s.Current.IsEditable() {
		s.setLayout(candidate.Options, nil)
	}
}

// renderCentralTiles renders the cells in the middle of arrangement, as many as decode quickly and stay legible.
func renderCentralTiles(ctx context.Context, arrangement *layout.Arrangement, maxSize image.Point) (*image.NRGBA, error) {
	const maxPixelCount, minSide, maxSide = 16 << 20, 2, 8
	tileSize := arrangement.Plan.Tiles[0].File.Size
	side := min(max(int(math.Sqrt(maxPixelCount/float64(tileSize.X*tileSize.Y))), minSide), maxSide)
	cells := slices.SortedFunc(slices.Values(arrangement.Cells), layout.Cell.Compare)
	countN, countM := arrangement.CountCells()
	window := image.Rect(0, 0, side, side).Add(image.Pt(countN-side, countM-side).Div(2))
	isInWindow := func(cell layout.Cell) bool { return image.Pt(arrangement.GetIndexes(cell)).In(window) }
	if !slices.ContainsFunc(cells, isInWindow) {
		window = window.Add(image.Pt(arrangement.GetIndexes(cells[len(cells)/2])).Sub(window.Min))
	}

	central := *arrangement.Plan
	central.Tiles = nil
	var region image.Rectangle
	cellSize := central.Lattice.ToPixels(image.Pt(2, 2))
	for index, cell := range arrangement.Cells {
		if tile := arrangement.Plan.Tiles[index]; isInWindow(cell) {
			central.Tiles, region = append(central.Tiles, tile), region.Union(image.Rectangle{Min: tile.Cell, Max: tile.Cell.Add(cellSize)})
		}
	}
	scale := min(float64(maxSize.X)/float64(region.Dx()), float64(maxSize.Y)/float64(region.Dy()), 1)
	return engine.RenderSRGB(ctx, &central, region, image.Pt(max(int(scale*float64(region.Dx())), 1), max(int(scale*float64(region.Dy())), 1)))
}
