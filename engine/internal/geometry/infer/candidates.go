package infer

import (
	"cmp"
	"hash/maphash"
	"image"
	"slices"

	"diamondmerge/engine/layout"
)

// A candidate is one way to assign tiles to cells. Its scores are natural logarithms of odds.
type candidate struct {
	options  layout.Options // Axes, Stagger, Step and Columns
	prior    float64        // against the default candidate
	evidence float64        // that its seams are real, against the tiles being unrelated
}

func (c candidate) getScore() float64 { return c.prior + c.evidence }

// Thresholds, as natural logarithms of odds.
const (
	minLeadToMeasure            = 5 // over every candidate with another value
	minLeadToOverride           = 1 // over the default candidate, and over unrelated tiles
	minLeadToOverrideOnStandard = 5 // the same on the standard lattice, whose axes are known
)

func (p *problem) listSteps() []layout.Step {
	switch {
	case p.given.Step != (layout.Step{}):
		return []layout.Step{p.given.Step}
	case p.numbering == layout.NumberingSequence:
		return []layout.Step{{N: 1, M: 1}}
	case p.given.Gaps == layout.GapsClose:
		return layout.ListSteps(p.tiles)[:1]
	}
	return layout.ListSteps(p.tiles)
}

// listColumnCounts returns the counts that samples can tell apart, and then that of a single row.
func (p *problem) listColumnCounts(samples []*sample) []int {
	if p.numbering != layout.NumberingSequence {
		return []int{0}
	}
	if p.given.Columns > 0 {
		return []int{p.given.Columns}
	}
	counts := []int{p.getSequenceLength()}
	for count := 1; count < min(len(samples), counts[0]); count++ {
		counts = append(counts, count)
	}
	return counts
}

func (p *problem) getSequenceLength() int {
	return p.tiles[len(p.tiles)-1].Cell.N - p.tiles[0].Cell.N + 1
}

// listCandidates returns the candidates that satisfy the given options. The first is the default.
func (p *problem) listCandidates(isRectangular bool, samples []*sample) (candidates []candidate) {
	const unusualStepPrior, partialRowPrior = -2, -3
	for _, axes := range layout.ListAxes() {
		for _, stagger := range layout.Staggers {
			o := layout.Options{Axes: axes, Stagger: stagger}
			if o.IsRectangular() != isRectangular || stagger.IsStaggered() && !axes.IsOrthogonal() ||
				axes != cmp.Or(p.given.Axes, axes) || stagger != cmp.Or(p.given.Stagger, stagger) {
				continue
			}
			candidates = append(candidates, candidate{options: o, prior: p.getAxesPrior(o)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.prior, a.prior) })

	orientations := candidates
	if p.numbering == layout.NumberingSequence {
		orientations = orientations[:min(len(orientations), 8)]
	}
	candidates = nil
	for stepIndex, step := range p.listSteps() {
		for _, columnCount := range p.listColumnCounts(samples) {
			for _, c := range orientations {
				c.options.Step, c.options.Columns, c.prior = step, columnCount, c.prior-orientations[0].prior
				if stepIndex > 0 {
					c.prior += unusualStepPrior
				}
				if p.given.Columns == 0 && columnCount > 0 && p.getSequenceLength()%columnCount != 0 {
					c.prior += partialRowPrior
				}
				candidates = append(candidates, c)
			}
		}
	}
	return candidates
}

// getAxesPrior favors the conventions of the script and of Tiled, or the one that the file names state.
func (p *problem) getAxesPrior(o layout.Options) float64 {
	axes := o.Axes
	if p.numbering == layout.NumberingRowColumn {
		axes = layout.Axes{N: axes.M, M: axes.N}
	}
	isLabeled := p.numbering != layout.NumberingUnlabeled
	isTiled := axes == layout.Axes{N: layout.DownRight, M: layout.DownLeft}
	isColumnRow := axes == layout.Axes{N: layout.Right, M: layout.Down}
	switch {
	case o.IsRectangular() && isColumnRow, isLabeled && isTiled, !isLabeled && axes == layout.StandardAxes:
		return 0
	case isTiled:
		return -0.5
	case !o.Stagger.IsStaggered():
		return -1.5
	case isColumnRow && o.Stagger == layout.StaggerOddRows:
		return -1.5
	case isColumnRow:
		return -3
	}
	return -6
}

// A ranking is the candidates in descending order of score, with the chosen one first.
type ranking struct{ candidates []candidate }

// rankCandidates scores each candidate by the seams that it would render between samples.
func (p *problem) rankCandidates(samples []*sample, isRectangular bool, scores seamScores, isStandard bool) ranking {
	const sizeMismatchPrior = -12
	_, imageIndices := deduplicate(samples)
	var candidates []candidate
	grids, seen := map[layout.Step]layout.Grid{}, map[uint64]int{}
	for _, c := range p.listCandidates(isRectangular, samples) {
		slots := p.getSlots(samples, c.options, grids)
		if isRectangular && !areSizesConsistent(samples, slots) {
			c.prior += sizeMismatchPrior
		}
		// Candidates that place all tiles alike, as in a single row, are one candidate.
		if len(samples) == len(p.tiles) {
			placement := hashSlots(slots)
			if index, ok := seen[placement]; ok {
				if c.prior > candidates[index].prior {
					candidates[index].options, candidates[index].prior = c.options, c.prior
				}
				continue
			}
			seen[placement] = len(candidates)
		}
		// A repeated pair of images counts once, or repetition would turn noise into evidence.
		counted := map[seam]bool{}
		for _, s := range listSeams(slots, isRectangular) {
			if s = (seam{s.direction, imageIndices[s.first], imageIndices[s.second]}); !counted[s] {
				counted[s] = true
				c.evidence += scores.get(s)
			}
		}
		candidates = append(candidates, c)
	}

	fallback, minLead := candidates[0], float64(minLeadToOverride)
	if isStandard {
		minLead = minLeadToOverrideOnStandard
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.getScore(), a.getScore()) })
	if candidates[0].getScore() < max(fallback.evidence, 0)+fallback.prior+minLead {
		index := slices.Index(candidates, fallback)
		candidates = slices.Insert(slices.Delete(candidates, index, index+1), 0, fallback)
	}
	return ranking{candidates}
}

var hashSeed = maphash.MakeSeed()

func hashSlots(slots []image.Point) uint64 {
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	for _, slot := range slots {
		maphash.WriteComparable(&hash, slot)
	}
	return hash.Sum64()
}

// getSlots returns the slots of samples under o, relative to the first. grids caches a grid for each step.
func (p *problem) getSlots(samples []*sample, o layout.Options, grids map[layout.Step]layout.Grid) []image.Point {
	o.Gaps = p.given.Gaps
	if _, ok := grids[o.Step]; !ok {
		tiles := p.tiles
		if o.Columns > 0 {
			tiles, o.Gaps = []layout.Tile{{}}, layout.GapsKeep
		}
		grids[o.Step], _ = layout.NewGrid(tiles, o) // Solve has checked a given step, and the others are divisors
	}
	grid := grids[o.Step].Reorient(o.Axes, o.Stagger)
	slots := make([]image.Point, len(samples))
	for i, s := range samples {
		cell := s.Cell
		if o.Columns > 0 {
			cell = layout.WrapNumber(cell.N-p.tiles[0].Cell.N, o.Columns)
		}
		slots[i] = grid.GetSlot(cell)
	}
	for i := len(slots) - 1; i >= 0; i-- {
		slots[i] = slots[i].Sub(slots[0])
	}
	return slots
}

// A seam is two adjacent tiles or images, by index.
type seam struct{ direction, first, second int }

func (scores seamScores) get(s seam) float64 {
	return scores[s.direction].values[s.first*scores[s.direction].size+s.second]
}

func listSeams(slots []image.Point, isRectangular bool) (seams []seam) {
	indices := make(map[image.Point]int, len(slots))
	for i, slot := range slots {
		indices[slot] = i
	}
	for direction, offset := range seamOffsets[isRectangular] {
		for first, slot := range slots {
			if second, ok := indices[slot.Add(offset)]; ok {
				seams = append(seams, seam{direction, first, second})
			}
		}
	}
	return seams
}

// areSizesConsistent reports whether the images of each column have one width, and those of each row one height.
func areSizesConsistent(samples []*sample, slots []image.Point) bool {
	widths, heights := map[int]int{}, map[int]int{}
	for i, s := range samples {
		if cmp.Or(widths[slots[i].X], s.size.X) != s.size.X || cmp.Or(heights[slots[i].Y], s.size.Y) != s.size.Y {
			return false
		}
		widths[slots[i].X], heights[slots[i].Y] = s.size.X, s.size.Y
	}
	return true
}

var numberingOptionNames = []string{"axes", "stagger", "step", "columns"}

// isMeasured reports whether the chosen candidate leads all that differ in the named option.
func (r ranking) isMeasured(name string) bool {
	// Errors of the model accumulate with the number of seams, so the lead must grow with the evidence.
	const relativeLead = 0.15
	chosen := r.candidates[0]
	minLead := minLeadToMeasure + relativeLead*max(chosen.evidence, 0)
	for _, rival := range r.candidates[1:] {
		if rival.options.Get(name) != chosen.options.Get(name) && (chosen.getScore() < rival.getScore()+minLead || !r.showsSeams()) {
			return false
		}
	}
	// Consecutive numbers prove a step of 1, and a given column count needs no proof.
	return r.showsSeams() || name == "step" && chosen.options.Step == layout.Step{N: 1, M: 1} || name == "columns"
}

func (r ranking) hasRival(name string) bool {
	return slices.ContainsFunc(r.candidates, func(c candidate) bool { return c.options.Get(name) != r.candidates[0].options.Get(name) })
}

// showsSeams reports whether the chosen candidate's seams match clearly better than chance.
func (r ranking) showsSeams() bool { return r.candidates[0].evidence >= minLeadToMeasure }

func (r ranking) isColumnCountUnknown() bool {
	return r.candidates[0].options.Columns > 0 && !r.isMeasured("columns")
}

func (r ranking) getProgress() progress {
	if !slices.ContainsFunc(numberingOptionNames, func(name string) bool { return r.hasRival(name) && !r.isMeasured(name) }) {
		return progressDone
	}
	if slices.ContainsFunc(r.candidates, func(c candidate) bool { return c.evidence > minLeadToOverride }) {
		return progressPromising
	}
	return progressNone
}

func (r ranking) buildSolution() *Solution {
	const maxCandidateCount = 8
	solution := &Solution{Options: r.candidates[0].options}
	for _, name := range numberingOptionNames {
		if r.isMeasured(name) {
			solution.Measured = append(solution.Measured, name)
		}
	}
	for _, c := range r.candidates[:min(len(r.candidates), maxCandidateCount)] {
		if c.options.Step == (layout.Step{N: 1, M: 1}) && solution.Options.Step == c.options.Step {
			c.options.Step = layout.Step{}
		}
		if !c.options.Stagger.IsStaggered() {
			c.options.Stagger = ""
		}
		solution.Candidates = append(solution.Candidates, c.options)
	}
	return solution
}
