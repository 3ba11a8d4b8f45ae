package infer

import (
	"cmp"
	"context"
	"image"
	"math"

	"diamondmerge/engine/layout"
)

// A progress says whether more samples could improve a solution.
type progress int

const (
	progressNone      progress = iota // the tiles look unrelated
	progressPromising                 // some candidate fits, but not clearly better than the others
	progressDone
)

// analyze returns the best solution for the samples so far.
func (p *problem) analyze(ctx context.Context, samples []*sample) (*Solution, progress, error) {
	const conclusiveSupport = 0.75
	given := p.given
	if given.IsRectangular() {
		if err := readBorders(ctx, samples); err != nil {
			return nil, progressNone, err
		}
		solution, r := p.analyzeRectangles(samples)
		solution.IsUndecided = r.isColumnCountUnknown()
		return solution, r.getProgress(), nil
	}

	fit := fitDiamond(samples)
	mayBeRectangular := given.Axes == (layout.Axes{}) && !given.Stagger.IsStaggered() && !given.SpecifiesLattice()
	var rectangles *Solution
	rectangleProgress := progressNone
	isFullBleed := isMostlyFullBleed(samples, fit != nil)
	if mayBeRectangular && (fit == nil || fit.Edges.Support < conclusiveSupport && isFullBleed) {
		if err := readBorders(ctx, samples); err != nil {
			return nil, progressNone, err
		}
		var r ranking
		rectangles, r = p.analyzeRectangles(samples)
		rectangleProgress = r.getProgress()
		isLabeled := p.numbering == layout.NumberingColumnRow || p.numbering == layout.NumberingRowColumn
		if rectangles.IsRectangleProven && !r.isColumnCountUnknown() || isLabeled && isFullBleed && (fit == nil || !fit.IsClear) {
			return rectangles, rectangleProgress, nil
		}
	}

	fit = applyStandardPrior(fit, samples, isFullBleed)
	isHexagon := fit != nil && !given.SpecifiesLattice() && fit.isHexagon(samples)
	if !given.SpecifiesLattice() && (fit == nil || !fit.IsClear || isHexagon) {
		solution := &Solution{IsUndecided: true, Candidates: p.proposeLattices(samples, fit, isHexagon, rectangles)}
		return solution, rectangleProgress, nil
	}
	if fit != nil && !fit.IsClear {
		fit = nil
	}
	distinct, _ := deduplicate(samples)
	scores := scoreDiamonds(distinct, nil, func(s *sample) diamondCell { return p.getCell(s, fit) })
	r := p.rankCandidates(samples, false, scores, fit != nil && fit.isStandard())
	solution := r.buildSolution()
	solution.Fit, solution.IsUndecided = fit, r.isColumnCountUnknown()
	return solution, r.getProgress(), nil
}

// isMostlyFullBleed reports whether art covers a bottom corner, as it cannot beside
// a diamond, in at least a third of the images. Without a diamond, a flat color counts as art.
func isMostlyFullBleed(samples []*sample, hasDiamond bool) bool {
	balance := 0
	for _, s := range samples {
		if int(max(s.bottom[0], s.bottom[s.size.X-1])) == s.size.Y || s.isOpaque && !hasDiamond {
			balance += 2
		} else if s.countColumns() > 0 {
			balance--
		}
	}
	return balance > 0
}

func (p *problem) analyzeRectangles(samples []*sample) (*Solution, ranking) {
	pairLists := listAdjacentPairs(samples, p.numbering)
	overlap := image.Pt(measureOverlap(pairLists, 0), measureOverlap(pairLists, 1))
	distinct, _ := deduplicate(samples)
	r := p.rankCandidates(samples, true, scoreRectangles(distinct, nil, overlap), false)
	solution := r.buildSolution()

	// The first measurement may have matched tiles that turn out not to be adjacent.
	var pairs [2][][2]*sample
	for _, s := range listSeams(p.getSlots(samples, solution.Options, map[layout.Step]layout.Grid{}), true) {
		pairs[s.direction] = append(pairs[s.direction], [2]*sample{samples[s.first], samples[s.second]})
	}
	solution.Overlap = image.Pt(measureOverlap(pairs[:1], 0), measureOverlap(pairs[1:], 1))
	solution.IsRectangleProven = r.showsSeams() ||
		measureBorderMismatch(pairs[0], 0).isContinuous() && measureBorderMismatch(pairs[1], 1).isContinuous()
	return solution, r
}

// listAdjacentPairs returns the pairs of samples whose numbers are consecutive, for each axis and sign.
func listAdjacentPairs(samples []*sample, numbering layout.Numbering) (pairLists [][][2]*sample) {
	tiles := getTiles(samples)
	ranks, byRank := rankCells(tiles), map[image.Point]*sample{}
	for i, rank := range ranks {
		byRank[rank] = samples[i]
	}
	offsets := []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	for distance := 2; numbering == layout.NumberingSequence && distance < min(len(samples), 64); distance++ {
		offsets = append(offsets, image.Pt(distance, 0))
	}
	for _, offset := range offsets {
		var pairs [][2]*sample
		for i, rank := range ranks {
			if next, ok := byRank[rank.Add(offset)]; ok {
				pairs = append(pairs, [2]*sample{samples[i], next})
			}
		}
		pairLists = append(pairLists, pairs)
	}
	return pairLists
}

func getTiles(samples []*sample) []layout.Tile {
	tiles := make([]layout.Tile, len(samples))
	for i, s := range samples {
		tiles[i] = s.Tile
	}
	return tiles
}

// getCell returns the fitted diamond in the image of s, or the given one if fit is nil.
func (p *problem) getCell(s *sample, fit *diamondFit) diamondCell {
	if fit == nil {
		margin := cmp.Or(p.given.Margin, &layout.Margin{})
		return diamondCell{float64(margin.X), float64(margin.Y), p.given.Diamond.Width, p.given.Diamond.Height}
	}
	offset := fit.getImageOffset(&s.silhouette)
	return diamondCell{fit.X - float64(offset.X), fit.Y - float64(offset.Y), float64(fit.Size.X), float64(fit.Size.Y)}
}

func newStandardFit(imageSize image.Point) *diamondFit {
	return &diamondFit{
		Size: image.Pt(int(layout.StandardDiamond.Width), int(layout.StandardDiamond.Height)),
		X:    float64(layout.StandardMargin.X), Y: float64(layout.StandardMargin.Y),
		Margin: image.Point(layout.StandardMargin), ReferenceSize: imageSize, IsClear: true,
	}
}

func (f *diamondFit) isStandard() bool {
	const maxMarginError = 2
	standard := newStandardFit(f.ReferenceSize)
	return f.Size == standard.Size && math.Abs(f.X-standard.X) <= maxMarginError && math.Abs(f.Y-standard.Y) <= maxMarginError
}

// CanHoldStandardLattice reports whether an image of size has room for the standard diamond and margin.
func CanHoldStandardLattice(size image.Point) bool {
	standard := newStandardFit(size)
	return size.X >= int(standard.X)+standard.Size.X && size.Y >= int(standard.Y)+standard.Size.Y
}

// applyStandardPrior returns the standard lattice if the images can hold it, unless
// they show another diamond or are filled to their borders, like photographs.
func applyStandardPrior(fit *diamondFit, samples []*sample, isFullBleed bool) *diamondFit {
	largeCount, hasBackground := 0, false
	for _, s := range samples {
		if CanHoldStandardLattice(s.size) {
			largeCount++
		}
		hasBackground = hasBackground || s.key.Color != 0
	}
	switch {
	case fit != nil && fit.isStandard():
		if standard := newStandardFit(fit.ReferenceSize); fit.Margin != standard.Margin {
			fit.X, fit.Y, fit.Margin = standard.X, standard.Y, standard.Margin
		}
		fit.IsClear = true
		return fit
	case 2*largeCount <= len(samples), fit != nil && fit.IsClear, isFullBleed && !hasBackground:
		return fit
	}
	return newStandardFit(samples[0].size)
}

// proposeLattices returns layouts for the user to choose from when the art decides none.
func (p *problem) proposeLattices(samples []*sample, fit *diamondFit, isHexagon bool, rectangles *Solution) (proposals []layout.Options) {
	addDiamond := func(width, height float64, margin layout.Margin, stagger layout.Stagger) {
		proposals = append(proposals, layout.Options{Diamond: layout.Diamond{Width: width, Height: height}, Margin: &margin, Stagger: stagger})
	}
	if fit != nil {
		width, height, margin := float64(fit.Size.X), float64(fit.Size.Y), layout.Margin(fit.Margin)
		if isHexagon {
			thickness := math.Round(fit.Thickness)
			addDiamond(width, height+2*thickness, layout.Margin{X: margin.X, Y: margin.Y - int(thickness/2)}, layout.StaggerOddRows)
		}
		addDiamond(width, height, margin, "")
	}
	if rectangles != nil {
		proposals = append(proposals, rectangles.Candidates[:min(len(rectangles.Candidates), 2)]...)
	}
	size := layout.GetMaxTileSize(getTiles(samples))
	if fit == nil {
		height := max(min(size.X/2, size.Y), 1)
		addDiamond(float64(size.X), float64(height), layout.Margin{Y: size.Y - height}, "")
	}
	if rectangles == nil {
		proposals = append(proposals, layout.Options{Axes: layout.Axes{N: layout.Right, M: layout.Down}})
	}
	return proposals
}
