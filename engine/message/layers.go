package message

// Notes and errors about the layers of a map.
var (
	LayersStacked = Kind{
		Code:            "chose-layers",
		Summary:         "Layers, from the bottom up: {{.Layers}}.",
		IsInformational: true,
	}
	LayerHidden = Kind{
		Code:          "layer-hidden",
		Summary:       "Layer {{.Layer}} is hidden: it looks like another version of the map, and would cover it.",
		Advice:        "To draw it, tick it under Layers.",
		CommandAdvice: "To draw it, name it in --stack.",
	}
	LayerMissing = Kind{
		Code:    "layer-missing",
		Summary: "Layer {{.Layer}} was left out: its tiles were not found.",
	}
	CanStack = Kind{
		Code:    "can-stack",
		Summary: "If one map is a layer of another, give both to --stack, the ground first.",
	}
	NoSuchStack = Kind{
		Code:    "no-such-stack",
		Summary: "{{.Layers}} cannot be stacked. Give each name once, starting with the ground. The maps and layers are: {{.Names}}.",
	}
	InvalidLayers = Kind{
		Code:    "bad-layers",
		Summary: `The layers must be a list such as [{"name": "objects", "hidden": true}], with each name once.`,
	}
)
