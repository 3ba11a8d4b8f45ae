package colorspace

import (
	"math"
)

// A fingerprint is the CIELAB values of a fixed grid of device colors.
type fingerprint [][3]float64

// computeFingerprint fails for a malformed profile.
func computeFingerprint(profile []byte) (fingerprint, error) {
	toLab, err := buildTransformToLab(profile)
	if err != nil {
		return nil, err
	}
	levels := [...]float64{0, 0.05, 0.12, 0.25, 0.5, 0.75, 1}
	var samples fingerprint
	for _, red := range levels {
		for _, green := range levels {
			for _, blue := range levels {
				l, a, b := toLab(red, green, blue)
				samples = append(samples, [3]float64{l, a, b})
			}
		}
	}
	return samples, nil
}

// matches tolerates half of a just noticeable difference, which covers the rounding in the many editions of sRGB.
func (f fingerprint) matches(other fingerprint) bool {
	const maxDeltaE = 0.5
	for i, color := range f {
		deltaE := math.Hypot(color[0]-other[i][0], math.Hypot(color[1]-other[i][1], color[2]-other[i][2]))
		if deltaE > maxDeltaE || math.IsNaN(deltaE) {
			return false
		}
	}
	return true
}

// AreEquivalent reports whether two well-formed RGB profiles describe the same colors.
func AreEquivalent(first, second []byte) bool {
	firstPrint, firstErr := computeFingerprint(first)
	secondPrint, secondErr := computeFingerprint(second)
	return firstErr == nil && secondErr == nil && firstPrint.matches(secondPrint)
}
