package message

// Messages that only the command line prints.
var (
	Interrupted = Kind{
		Code:    "interrupted",
		Summary: "Interrupted. No unfinished result was kept.",
	}
	NoSuchMap = Kind{
		Code:    "no-such-map",
		Summary: "There is no map called “{{.Map}}” in {{.Folder}}.",
		Advice:  "Its maps are: {{.Maps}}.",
	}
	SeveralMaps = Kind{
		Code:    "several-maps",
		Summary: "{{.Folder}} holds several maps: {{.Maps}}.",
		Advice:  "Choose one with --map.",
	}
	SeveralResults = Kind{
		Code:    "several-results",
		Summary: "{{.Count}} maps cannot all be saved as {{.File}}.",
		Advice:  "Choose one with --map, or give --out a folder (end its name with /).",
	}
	SampleExists = Kind{
		Code:    "sample-exists",
		Summary: "{{.File}} already has a map called {{.Map}}, and tiles are never replaced.",
		Advice:  "Name another folder.",
	}
	DeviceOptional = Kind{
		Code:    "works-without-card",
		Summary: "Everything works without an NVIDIA card: the processor gives the same pictures.",
	}
	CanSkipDamaged = Kind{
		Code:    "can-skip-damaged",
		Summary: "To go on without damaged tiles, add --skip-damaged.",
	}
)
