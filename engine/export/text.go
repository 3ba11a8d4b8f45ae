package export

import (
	"encoding/hex"
	"fmt"
	"image"
	"strconv"
	"strings"

	"diamondmerge/engine/message"
)

func newValueError(option string, value any, expected string) error {
	return message.InvalidExportValue.New().With("Option", message.Phrase(option)).With("Value", value).With("Valid", message.Phrase(expected))
}

// Set takes a format's name or any of its extensions, without the dot.
func (f *Format) Set(text string) error {
	format := DetectFormat("." + text)
	if format == "" || strings.Contains(text, ".") {
		return newValueError("format", text, "png, jpeg, tiff, psb or html")
	}
	*f = format
	return nil
}

func (f Format) String() string { return string(f) }

// Background is an opaque color to flatten onto. The zero value is none.
type Background struct {
	R, G, B uint8
	Given   bool
}

// Set takes #rrggbb. The # is optional, because shells parse it as a comment.
func (b *Background) Set(text string) error {
	rgb, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(rgb) != 3 {
		return newValueError("background", text, "a colour as #rrggbb, such as #ffffff for white")
	}
	*b = Background{R: rgb[0], G: rgb[1], B: rgb[2], Given: true}
	return nil
}

func (b Background) String() string {
	if !b.Given {
		return ""
	}
	return fmt.Sprintf("#%02x%02x%02x", b.R, b.G, b.B)
}

// Region is a rectangle with the text form X,Y,W,H.
type Region image.Rectangle

// Set takes X,Y,W,H.
func (r *Region) Set(text string) error {
	invalid := newValueError("region", text, "X,Y,W,H in whole pixels, such as 0,0,1920,1080")
	var n []int
	for field := range strings.SplitSeq(text, ",") {
		value, err := strconv.ParseInt(strings.TrimSpace(field), 10, 32)
		if err != nil {
			return invalid
		}
		n = append(n, int(value))
	}
	if len(n) != 4 || n[2] < 1 || n[3] < 1 {
		return invalid
	}
	*r = Region(image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]))
	return nil
}

func (r Region) String() string {
	if r == (Region{}) {
		return ""
	}
	return fmt.Sprintf("%d,%d,%d,%d", r.Min.X, r.Min.Y, r.Max.X-r.Min.X, r.Max.Y-r.Min.Y)
}
