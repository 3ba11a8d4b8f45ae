package layout

import "slices"

// An axis converts between the numbers in file names and cell indices from 0.
// Beyond either end, the numbers continue in steps.
type axis struct {
	numbers    []int // those in use, ascending
	step       int
	closesGaps bool // a number's index is its rank
}

func getN(c Cell) int { return c.N }

func getM(c Cell) int { return c.M }

func newAxis(tiles []Tile, getNumber func(Cell) int) axis {
	numbers := make([]int, len(tiles))
	for i := range tiles {
		numbers[i] = getNumber(tiles[i].Cell)
	}
	slices.Sort(numbers)
	return axis{numbers: slices.Compact(numbers)}
}

func (a axis) getMin() int { return a.numbers[0] }

func (a axis) getMax() int { return a.numbers[len(a.numbers)-1] }

func (a axis) countCells() int { return a.getIndex(a.getMax()) + 1 }

// getParity returns 1 if the cell at index 0 is an odd multiple of the step.
func (a axis) getParity() int { return a.getMin() / a.step & 1 }

func (a axis) getIndex(number int) int {
	if !a.closesGaps || number < a.getMin() {
		return (number - a.getMin()) / a.step
	}
	rank, _ := slices.BinarySearch(a.numbers, min(number, a.getMax()))
	return rank + max(number-a.getMax(), 0)/a.step
}

func (a axis) getNumber(index int) int {
	if !a.closesGaps || index < 0 {
		return a.getMin() + index*a.step
	}
	rank := min(index, len(a.numbers)-1)
	return a.numbers[rank] + (index-rank)*a.step
}

// getDivisor returns the greatest common divisor of initial and the differences between the numbers.
func (a axis) getDivisor(initial int) int {
	for _, number := range a.numbers {
		initial = computeGCD(initial, number-a.getMin())
	}
	return initial
}

// isOutlier reports whether the distance from number to the axis is many times the axis's length.
func (a axis) isOutlier(number, step int) bool {
	const maxDistanceRatio = 8
	distance := max(a.getMin()-number, number-a.getMax())
	return distance/maxDistanceRatio > a.getMax()-a.getMin()+step
}

// splitAtWidestGap partitions the numbers. With one number, above is empty.
func (a axis) splitAtWidestGap() (below, above axis) {
	splitIndex, widestGap := 1, 0
	for i := 1; i < len(a.numbers); i++ {
		if gap := a.numbers[i] - a.numbers[i-1]; gap > widestGap {
			splitIndex, widestGap = i, gap
		}
	}
	return axis{numbers: a.numbers[:splitIndex]}, axis{numbers: a.numbers[splitIndex:]}
}

func computeGCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
