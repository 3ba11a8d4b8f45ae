package message

// Invalid export options.
var (
	InvalidExportValue = Kind{
		Code:    "bad-export-value",
		Summary: "“{{.Value}}” is not a valid {{.Option}}.",
		Advice:  "Give {{.Valid}}.",
	}
	UnknownFormat = Kind{
		Code:    "unknown-format",
		Summary: "{{.File}} asks for a kind of file that Diamond Merge does not write.",
		Advice:  "End the name with .png, .jpg, .tif or .psb.",
	}
	FormatMismatch = Kind{
		Code:          "format-mismatch",
		Summary:       "{{.File}} is not a name for a {{.Format}} result.",
		Advice:        "Change the end of the name, or choose another format.",
		CommandAdvice: "Change the end of the name, or leave out --format.",
	}
	DirectoryNamedLikeFile = Kind{
		Code:          "directory-named-like-file",
		Summary:       "{{.File}} is a name for one file, but this result is a folder of files.",
		Advice:        "Choose a name without that ending.",
		CommandAdvice: "Give --out a name without that ending, and add --format {{.Format}}.",
	}
	ScaleAndFit = Kind{
		Code:          "scale-and-fit",
		Summary:       "The size is given both as a scale and in pixels.",
		Advice:        "Choose one of them.",
		CommandAdvice: "Give either --scale or --fit.",
	}
	FormatHasNoParts = Kind{
		Code:          "format-has-no-parts",
		Summary:       "A {{.Format}} result cannot be split into parts.",
		Advice:        "Choose PNG or JPEG for the parts.",
		CommandAdvice: "Use --format png or jpeg with --split.",
	}
	CropOutsideResult = Kind{
		Code:          "crop-misses-result",
		Summary:       "The region {{.Region}} lies outside the picture, which is {{.Width}}×{{.Height}} pixels.",
		Advice:        "Choose a region inside it.",
		CommandAdvice: "Give --crop a region inside it.",
	}
	NothingVisible = Kind{
		Code:    "nothing-visible",
		Summary: "Nothing is left after trimming, because that part of the map is transparent.",
		Advice:  "Choose another part, or do not trim.",
	}
	ViewOutsideMap = Kind{
		Code:    "view-misses-map",
		Summary: "No part of the map is in view.",
		Advice:  "Move the map into view, or save all of it.",
	}
	OnlyForJPEG = Kind{
		Code:          "only-for-jpeg",
		Summary:       "A quality applies only to JPEG, and a largest file size only to a single JPEG.",
		Advice:        "Choose JPEG, or leave them unset.",
		CommandAdvice: "Add --format jpeg, or leave them out.",
	}
)

// Results that their format cannot hold.
var (
	TooLargeForFormat = Kind{
		Code:          "too-large-for-format",
		Summary:       "The result would be {{.Width}}×{{.Height}} pixels, and {{.Format}} holds at most {{.Limit}} a side.",
		Advice:        "Scale it to {{.Percent}}% or less, or choose PNG or TIFF.",
		CommandAdvice: "Add --scale {{.Scale}} or --fit {{.Limit}}, or use --format png or tiff.",
	}
	PartsTooLarge = Kind{
		Code:          "parts-too-large",
		Summary:       "A {{.Format}} part can be at most {{.Limit}} pixels a side.",
		Advice:        "Choose smaller parts, or PNG.",
		CommandAdvice: "Use --split {{.Limit}} or less, or --format png.",
	}
	TooManyParts = Kind{
		Code:          "too-many-parts",
		Summary:       "Parts of {{.Side}} pixels would make {{.Count}} files, and the limit is {{.Limit}}.",
		Advice:        "Choose larger parts.",
		CommandAdvice: "Give --split a larger size.",
	}
	CannotFitBytes = Kind{
		Code:    "cannot-fit-bytes",
		Summary: "Even at the lowest quality the JPEG is larger than {{.Bytes}}.",
		Advice:  "Allow a larger file.",
	}
)
