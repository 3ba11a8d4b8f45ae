package message

// Settings of a TIFF or Photoshop file that the decoders do not support.
var (
	UnsupportedColorMode = Kind{
		Code:    "unsupported-color-mode",
		Summary: "{{.File}} is in {{.Mode}} mode.",
		Advice:  "In Photoshop choose Image > Mode > RGB Color, and save it again.",
	}
	UnsupportedDepth = Kind{
		Code:    "unsupported-depth",
		Summary: "{{.File}} has a kind of {{.Depth}}-bit channel that cannot be read.",
		Advice:  "In Photoshop choose Image > Mode > 8 Bits/Channel, and save it again.",
	}
	UnsupportedEncoding = Kind{
		Code:    "unsupported-encoding",
		Summary: "{{.File}} was saved with a setting that cannot be read: {{.Encoding}}.",
		Advice:  "Save it again as a PNG, or as a TIFF with LZW or ZIP compression.",
	}
	NoMergedImage = Kind{
		Code:    "no-merged-image",
		Summary: "{{.File}} was saved without Maximize Compatibility, so it holds only layers and no whole picture.",
		Advice:  "In Photoshop set Preferences > File Handling > Maximize PSD and PSB File Compatibility to Always, and save it again.",
	}
)

// Reasons why a PSB cannot have a layer for each tile.
var (
	TooManyLayers = Kind{
		Code:          "too-many-layers",
		Summary:       "The result would have {{.Count}} layers, and Photoshop opens at most {{.Limit}}.",
		Advice:        "Crop it, or save it without a layer for each tile.",
		CommandAdvice: "Add --crop, or leave out --layered.",
	}
	LayersNeedPlainPSB = Kind{
		Code:          "layers-need-plain-psb",
		Summary:       "Only a full-size PSB of a map, without a background or a grid, can have a layer for each tile.",
		Advice:        "Save it without layers, or reset the other options.",
		CommandAdvice: "Use --layered with --format psb, and without --scale, --fit, --background or --grid.",
	}
)
