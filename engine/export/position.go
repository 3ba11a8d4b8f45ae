package export

import (
	"image"
	"strconv"
	"strings"

	"diamondmerge/engine/message"
)

// ParsePosition parses "X,Y": the top-left corner of a crop in the full-size result.
func ParsePosition(text string) (image.Point, error) {
	first, second, _ := strings.Cut(text, ",")
	x, errX := strconv.ParseUint(strings.TrimSpace(first), 10, 31)
	y, errY := strconv.ParseUint(strings.TrimSpace(second), 10, 31)
	if errX != nil || errY != nil {
		return image.Point{}, message.InvalidPosition.New().With("Value", text)
	}
	return image.Pt(int(x), int(y)), nil
}
