package colorspace

// convertGrayProfile returns an RGB profile in which equal channels have the color of that gray
// value, or nil if profile is malformed. A lookup table may tint its grays, so each channel has its own curve.
func convertGrayProfile(profile []byte) []byte {
	toLab, err := buildTransformToLab(profile)
	if err != nil {
		return nil
	}
	toXYZ, _ := computeMatrixToPCS(srgbPrimaries)
	toLinearRGB, _ := toXYZ.Inverted() // a constant, regular matrix
	var curves [3]toneCurve
	for channel := range curves {
		curves[channel] = func(value float64) float64 {
			red, green, blue := toLinearRGB.Transform(d50.Lab_to_XYZ(toLab(value, 0, 0)))
			return [...]float64{red, green, blue}[channel]
		}
	}
	return buildMatrixProfile("Gray tone curve", srgbPrimaries, curves)
}

// BuildToneMap returns the function that converts a gray value, from 0 to 1, between two RGB profiles.
// It returns nil if there is nothing to convert.
func BuildToneMap(sourceProfile, targetProfile []byte) func(value float64) float64 {
	c := getConverter(sourceProfile, targetProfile)
	if c == nil {
		return nil
	}
	return func(value float64) float64 {
		lightness, _, _ := c.toLab(value, value, value)
		_, green, _ := c.fromLab(lightness, 0, 0)
		return clampChannel(green)
	}
}
