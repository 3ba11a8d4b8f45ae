package pansharpen

import (
	"image"
	"math"
	"path/filepath"
	"strings"

	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Plan is a fusion with its inputs identified. It is plain data.
type Plan struct {
	Color, Gray Input
	Range       [2]int // as Request.GreyRange; zero until ResolveRange
}

// Inspect identifies the images of a request without decoding them. The notes state what was inferred.
func Inspect(r Request) (*Plan, []*message.Message, error) {
	if err := r.validate(); err != nil {
		return nil, nil, err
	}
	p, err := buildPlan(r)
	if err != nil || p.Color.Gray && !p.Gray.Gray {
		if swapped, err := buildPlan(Request{Colour: r.Grey, Grey: r.Colour}); err == nil && swapped.hasUnambiguousRoles() {
			return nil, nil, message.FusionSwapped.NewForPath(r.Colour).With("Other", filepath.Base(r.Grey))
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return p, p.collectNotes(r), nil
}

func buildPlan(r Request) (*Plan, error) {
	color, err := identifyInput(r.Colour, colorRole)
	if err != nil {
		return nil, err
	}
	gray, err := identifyInput(r.Grey, grayRole)
	if err != nil {
		return nil, err
	}
	// A given size is validated first, so that an error in it is not attributed to the other image.
	if r.ColourSize != (image.Point{}) {
		if err := color.resolveSize(r.ColourSize, image.Point{}); err != nil {
			return nil, err
		}
	}
	if err := gray.resolveSize(r.GreySize, color.Size); err != nil {
		return nil, err
	}
	if err := color.resolveSize(r.ColourSize, gray.Size); err != nil {
		return nil, err
	}
	p := &Plan{Color: color, Gray: gray, Range: r.GreyRange}
	switch {
	case gray.Size.X < color.Size.X || gray.Size.Y < color.Size.Y:
		return nil, gray.newMessage(message.GrayImageTooSmall).With("Other", filepath.Base(r.Colour)).With("OtherSize", formatSize(color.Size))
	case p.Range[1]*p.getGrayScale() > math.MaxUint16:
		return nil, gray.newMessage(message.RangeBeyondDepth).With("High", p.Range[1])
	}
	return p, nil
}

// hasUnambiguousRoles reports whether the images fit their roles, and would not fit each other's.
func (p *Plan) hasUnambiguousRoles() bool {
	color, gray := &p.Color, &p.Gray
	if color.Raw && gray.Raw {
		// File lengths that fit in one order may fit in the other too: 3:2 images read as
		// squares. That is ruled out only if the gray image would then have the fewer pixels.
		return color.Bytes/int64(gray.GetPixelBytes()) < gray.Bytes/int64(color.GetPixelBytes())
	}
	return !color.Gray && (gray.Gray || gray.Raw)
}

func (p *Plan) collectNotes(r Request) []*message.Message {
	var notes []*message.Message
	for i, in := range []*Input{&p.Color, &p.Gray} {
		if givenSize := [...]image.Point{r.ColourSize, r.GreySize}[i]; in.Raw && givenSize != in.Size {
			notes = append(notes, in.newMessage(message.RawSizeInferred))
		}
	}
	if p.Color.Gray {
		notes = append(notes, p.Color.newMessage(message.NoColor))
	}
	// Rounding each side of the color image to whole pixels causes less skew than this.
	color, gray := p.Color.Size, p.Gray.Size
	if skew := color.X*gray.Y - color.Y*gray.X; max(skew, -skew) >= gray.X+gray.Y {
		notes = append(notes, p.Color.newMessage(message.ColorStretched).With("OtherSize", formatSize(gray)))
	}
	return notes
}

// Size is the size of the result.
func (p *Plan) Size() image.Point { return p.Gray.Size }

// HasAlpha reports whether the result may have transparent pixels.
func (p *Plan) HasAlpha() bool { return p.Color.HasAlpha || p.Gray.HasAlpha }

// GetName is the color image's file name, without its extension.
func (p *Plan) GetName() string {
	return strings.TrimSuffix(filepath.Base(p.Color.Path), filepath.Ext(p.Color.Path))
}

// BuildRequest returns the request that leaves nothing to infer.
func (p *Plan) BuildRequest() Request {
	return Request{p.Color.Path, p.Gray.Path, p.Color.Size, p.Gray.Size, p.Range}
}

// GetMetadata returns the result's metadata: the color image's profile, and the gray image's resolution.
func (p *Plan) GetMetadata() plan.Metadata {
	return plan.Metadata{
		ICCProfile:    colorspace.NormalizeProfile(p.Color.Metadata.ICCProfile, p.Color.Gray),
		PixelsPerInch: p.Gray.Metadata.PixelsPerInch,
	}
}
