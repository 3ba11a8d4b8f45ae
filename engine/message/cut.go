package message

// Reasons why an image cannot be cut into tiles.
var (
	ImageSizeMismatch = Kind{
		Code:          "picture-does-not-match",
		Summary:       "{{.File}} is {{.Size}} pixels, but map {{.Map}} merges to {{.Diamond}}, or {{.Full}} in its full frame.",
		Advice:        "Use a picture that was merged from this map at full size, with the same layout. For a detail, enter its position.",
		CommandAdvice: "Use a picture that was merged from this map at full size, with the same layout. For a crop, add --at X,Y.",
	}
	CropOutsideMap = Kind{
		Code:    "crop-outside-map",
		Summary: "{{.File}} is {{.Size}} pixels, so from x {{.X}}, y {{.Y}} it would reach beyond the map, which is {{.Frame}}.",
		Advice:  "Check the position, and that the picture was not enlarged.",
	}
	PaintOutsideTiles = Kind{
		Code:          "paint-outside-tiles",
		Summary:       "{{.File}} has paint where no tile can hold it, first at x {{.X}}, y {{.Y}}.",
		Advice:        "Erase it or hide the background layer and save again, or go on without it.",
		CommandAdvice: "Erase it or hide the background layer and save again, or add --ignore-outside.",
	}
	CutNeedsLayout = Kind{
		Code:          "cut-needs-layout",
		Summary:       "Nothing says how to cut the picture.",
		Advice:        "Enter the size of a tile.",
		CommandAdvice: "Give the original tiles with --like FOLDER, or the size of a tile with --diamond WxH.",
	}
	InvalidPosition = Kind{
		Code:    "bad-position",
		Summary: "“{{.Value}}” is not a position.",
		Advice:  "Give left and top in pixels, such as 8000,4000.",
	}
	OptionNeedsTiles = Kind{
		Code:    "option-needs-tiles",
		Summary: "--{{.Option}} applies only to a picture that was merged from tiles.",
		Advice:  "Add --like FOLDER, or leave it out.",
	}
	TooManyCells = Kind{
		Code:    "too-many-cells",
		Summary: "{{.File}} would make about {{.Count}} tiles, and a map has at most {{.Limit}}.",
		Advice:  "Choose larger tiles.",
	}
	ImageTransparent = Kind{
		Code:    "picture-is-blank",
		Summary: "{{.File}} is wholly transparent, so there is nothing to cut.",
		Advice:  "Show its layers and save it again.",
	}
)

// Notes on a finished cut.
var (
	PaintIgnored = Kind{
		Code:    "paint-ignored",
		Summary: "Paint that no tile can hold was left out: {{.Count}} px, first at x {{.X}}, y {{.Y}}.",
	}
	TilesBecamePNG = Kind{
		Code:    "tiles-became-png",
		Summary: "These tiles were saved as PNG, because their own format cannot be written or has no transparency: {{.Files}}.",
	}
	TilesRecompressed = Kind{
		Code:    "tiles-recompressed",
		Summary: "These tiles were saved as JPEG again, which alters their pixels very slightly: {{.Files}}.",
	}
	LossyImage = Kind{
		Code:    "lossy-picture",
		Summary: "{{.File}} is a JPEG, in which faint paint cannot be told from compression, so only strong changes were taken.",
		Advice:  "For an exact result, paint on a PSB, TIFF or PNG.",
	}
)
