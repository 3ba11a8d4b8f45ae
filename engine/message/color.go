package message

// Notes on the color space, depth and resolution of a result.
var (
	ColorsConverted = Kind{
		Code:            "colours-converted",
		Summary:         "The colours of {{.Files}} were converted to the colour profile of the other tiles.",
		IsInformational: true,
	}
	DepthReduced = Kind{
		Code:            "depth-reduced",
		Summary:         "The 16 bits a channel of {{.Files}} were rounded to the result's 8.",
		IsInformational: true,
	}
	ResolutionsDiffer = Kind{
		Code:            "resolutions-differ",
		Summary:         "The print resolution of {{.Files}} differs from the other tiles', so the result states none.",
		IsInformational: true,
	}
)
