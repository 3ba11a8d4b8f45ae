// Package pansharpen sharpens a color image with a finer gray image of the same scene:
// each pixel of the result has the hue and saturation of the color image,
// enlarged bilinearly in RGB, and the lightness of the gray image.
//
// Inspect makes a Plan of a Request, OpenInputs starts reading its Inputs, and
// Inputs.NewFusedSource is the raster.Source of the result.
package pansharpen

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// A Request has the fields of engine.Fusion.
type Request struct {
	Colour, Grey         string
	ColourSize, GreySize image.Point
	GreyRange            [2]int // the values of black and white, in the file's own units
}

// The names of the options, as Set and Get take them.
const (
	colorSizeOption = "colour-size"
	graySizeOption  = "grey-size"
	grayRangeOption = "grey-range"
)

// Set reads a size option from WxH, or the range option from LOW,HIGH.
// Empty text leaves the value to be inferred.
func (r *Request) Set(name, text string) (err error) {
	updated := *r
	switch name {
	case colorSizeOption:
		updated.ColourSize, err = parseSize(name, text)
	case graySizeOption:
		updated.GreySize, err = parseSize(name, text)
	case grayRangeOption:
		updated.GreyRange, err = parseRange(text)
	default:
		err = message.UnknownOption.New().With("Option", name).With("Valid", colorSizeOption+", "+graySizeOption+" and "+grayRangeOption)
	}
	if err == nil {
		*r = updated
	}
	return err
}

// Get returns the named option as Set reads it.
func (r Request) Get(name string) string {
	switch {
	case name == colorSizeOption && r.ColourSize != image.Point{}:
		return formatSize(r.ColourSize)
	case name == graySizeOption && r.GreySize != image.Point{}:
		return formatSize(r.GreySize)
	case name == grayRangeOption && r.GreyRange != [2]int{}:
		return fmt.Sprintf("%d,%d", r.GreyRange[0], r.GreyRange[1])
	}
	return ""
}

// validate applies the rules of Set to fields that were assigned directly.
func (r Request) validate() error {
	for _, name := range []string{colorSizeOption, graySizeOption, grayRangeOption} {
		if err := r.Set(name, r.Get(name)); err != nil {
			return err
		}
	}
	return nil
}

func formatSize(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }

func parseSize(name, text string) (image.Point, error) {
	width, height, ok := parsePair(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	if strings.TrimSpace(text) != "" && (!ok || min(width, height) < 1 || max(width, height) > raster.MaxSide) {
		return image.Point{}, message.NewValueError(name, text, "a width and a height from 1 to 1000000 pixels, such as 4000x3000")
	}
	return image.Pt(width, height), nil
}

func parseRange(text string) ([2]int, error) {
	low, high, ok := parsePair(text, ",")
	if strings.TrimSpace(text) != "" && (!ok || low < 0 || low >= high || high > math.MaxUint16) {
		return [2]int{}, message.NewValueError(grayRangeOption, text, "two whole numbers from 0 to 65535, the lower first, such as 0,4095")
	}
	return [2]int{low, high}, nil
}

func parsePair(text, separator string) (first, second int, ok bool) {
	before, after, _ := strings.Cut(text, separator)
	first, errFirst := strconv.Atoi(strings.TrimSpace(before))
	second, errSecond := strconv.Atoi(strings.TrimSpace(after))
	return first, second, errFirst == nil && errSecond == nil
}
