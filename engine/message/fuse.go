package message

const rawFormatAdvice = "A raw colour image is 8-bit RGB and a raw grey one is 16-bit little-endian, with no header."

// Why two images cannot be fused.
var (
	RawSizeUnknown = Kind{
		Code:          "raw-size-unknown",
		Summary:       "The size of {{.File}} cannot be told from its {{.Bytes}} bytes: it has no header, and as a raw {{.Role}} image it is neither square nor the shape of the other image, and its rows line up at no other width.",
		Advice:        "Enter its width and height. " + rawFormatAdvice,
		CommandAdvice: "Give it with --{{.Role}}-size WxH. " + rawFormatAdvice,
	}
	RawSizeMismatch = Kind{
		Code:          "raw-size-mismatch",
		Summary:       "{{.File}} has {{.Bytes}} bytes, but a raw {{.Role}} image of {{.Size}} px has {{.Needed}}.",
		Advice:        "Check its width and height, and that it was copied whole. " + rawFormatAdvice,
		CommandAdvice: "Check --{{.Role}}-size, and that the file was copied whole. " + rawFormatAdvice,
	}
	HeaderSizeMismatch = Kind{
		Code:          "png-size-mismatch",
		Summary:       "{{.File}} is {{.Actual}} px, not {{.Size}}.",
		Advice:        "Leave its size empty: the file states its own.",
		CommandAdvice: "Leave out --{{.Role}}-size: the file states its own.",
	}
	NotAnImage = Kind{
		Code:    "not-an-image",
		Summary: "{{.File}} is a folder or a device, not an image.",
		Advice:  "Choose a picture or a raw file.",
	}
	FusionSwapped = Kind{
		Code:          "fusion-swapped",
		Summary:       "{{.File}} seems to be the grey image, and {{.Other}} the colour one.",
		Advice:        "Swap them.",
		CommandAdvice: "Name the colour image first and the grey one second.",
	}
	GrayImageTooSmall = Kind{
		Code:    "grey-not-finer",
		Summary: "{{.File}} is {{.Size}} px, so it cannot sharpen {{.Other}}, which is {{.OtherSize}}.",
		Advice:  "Choose a grey image that is at least as wide and as tall as the colour one.",
	}
	RangeBeyondDepth = Kind{
		Code:          "range-beyond-depth",
		Summary:       "The values of {{.File}} end at 255, so its range cannot reach {{.High}}.",
		Advice:        "Enter a range within 0,255, or leave it empty.",
		CommandAdvice: "Give a --grey-range within 0,255, or leave it out.",
	}
)

// Notes on a fusion.
var (
	RawSizeInferred = Kind{
		Code:          "raw-size-inferred",
		Summary:       "{{.File}} was read as a raw {{.Role}} image of {{.Size}} px.",
		CommandAdvice: "If it is not, give --{{.Role}}-size.",
	}
	GrayRangeInferred = Kind{
		Code:          "grey-range-inferred",
		Summary:       "The grey range is 0 (black) to {{.High}} (white).",
		CommandAdvice: "To change it, give --grey-range.",
	}
	ColorStretched = Kind{
		Code:    "colour-stretched",
		Summary: "{{.File}} is {{.Size}} px, and was stretched to the different shape of the grey image, {{.OtherSize}}.",
		Advice:  "Check that both show the same area.",
	}
	NoColor = Kind{
		Code:    "no-colour",
		Summary: "{{.File}} has no colour, so the result is grey.",
	}
)
