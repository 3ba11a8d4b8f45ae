package infer

import (
	"slices"
	"sync"
)

// A mode is a local maximum of a distribution.
type mode struct {
	value float64 // the mean of the values near it
	count int
}

// findModes returns maxCount modes in descending order of the number of values within tolerance.
func findModes(values []float64, tolerance float64, maxCount int) []mode {
	const binsPerTolerance = 2
	modes := make([]mode, maxCount)
	if len(values) == 0 {
		return modes
	}
	lowest, highest, scale := slices.Min(values), slices.Max(values), binsPerTolerance/tolerance
	binCount := int((highest-lowest)*scale) + 4*binsPerTolerance + 1
	buffer := binPool.Get().(*[]bin)
	defer binPool.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], binCount)
	bins, occupied := (*buffer)[:binCount], make([]int32, 0, min(len(values), binCount))
	for _, value := range values {
		index := int((value-lowest)*scale) + 2*binsPerTolerance
		if bins[index].count++; bins[index].count == 1 {
			occupied = append(occupied, int32(index))
		}
		bins[index].sum += value
	}
	// The first of the fullest windows ends in an occupied bin.
	for i := range modes {
		var best []bin
		var bestEnd int32
		for _, end := range occupied {
			window, count := bins[end-2*binsPerTolerance:end+1], 0
			for _, b := range window {
				count += b.count
			}
			if bins[end].count > 0 && (count > modes[i].count || count == modes[i].count && end < bestEnd) {
				best, bestEnd, modes[i].count = window, end, count
			}
		}
		for _, b := range best {
			modes[i].value += b.sum
		}
		modes[i].value /= float64(max(modes[i].count, 1))
		clear(best)
	}
	for _, index := range occupied {
		bins[index] = bin{}
	}
	return modes
}

type bin struct {
	count int
	sum   float64
}

// binPool holds histograms that are zero throughout their capacity. Most bins are never written.
var binPool = sync.Pool{New: func() any { return new([]bin) }}
