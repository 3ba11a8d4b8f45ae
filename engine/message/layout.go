package message

// Layout errors.
var (
	InvalidOptionValue = Kind{
		Code:    "bad-option",
		Summary: "“{{.Value}}” is not a value for {{.Option}}.",
		Advice:  "Use {{.Valid}}.",
	}
	UnknownOption = Kind{
		Code:    "unknown-option",
		Summary: "There is no layout option called “{{.Option}}”.",
		Advice:  "The options are {{.Valid}}.",
	}
	NoLattice = Kind{
		Code:          "no-lattice",
		Summary:       "The tiles of map {{.Map}} do not show how they fit together.",
		Advice:        "Choose one of the pictures, move one neighbour into place, or enter the size of the diamond.",
		CommandAdvice: "The likeliest layouts are: {{.Candidates}}. Give one of them, or another with --diamond WxH and --margin X,Y, or with --axes for plain rectangles.",
	}
	StaggerNeedsOrthogonalAxes = Kind{
		Code:    "stagger-needs-orthogonal-axes",
		Summary: "A map with stagger {{.Stagger}} is numbered in rows and columns, so its axes cannot be {{.Axes}}.",
		Advice:  "Use axes such as right,down, or the stagger none.",
	}
	NumberNotOnStep = Kind{
		Code:          "off-step",
		Summary:       "The numbers of {{.File}} are not a whole number of steps of {{.Step}} from the map's lowest.",
		Advice:        "Change the step, or let it be chosen for you.",
		CommandAdvice: "Change --step, or leave it out.",
	}
	MapTooLarge = Kind{
		Code:          "map-too-large",
		Summary:       "Map {{.Map}} would be {{.Width}} × {{.Height}} pixels, and the limit is {{.Limit}} a side.",
		Advice:        "Check the diamond's size and the tiles' numbers, or divide the map.",
		CommandAdvice: "Check --diamond and the tiles' numbers, try --gaps close, or divide the map.",
	}
	OutlierExceedsLimit = Kind{
		Code:          "stray-tile",
		Summary:       "{{.File}} is numbered far from the other tiles, which would make map {{.Map}} {{.Width}} × {{.Height}} pixels; the limit is {{.Limit}} a side.",
		Advice:        "Rename or remove that tile, or leave it out.",
		CommandAdvice: "Rename or remove that tile, or give --gaps close.",
	}
	NothingToMerge = Kind{
		Code:    "nothing-to-merge",
		Summary: "Every tile of map {{.Map}} is damaged or left out.",
		Advice:  "Export the tiles again, or put one back.",
	}
)

// Errors in a layout file.
var (
	LayoutFileInvalid = Kind{
		Code:    "layout-file-wrong",
		Summary: "{{.File}}, line {{.Line}}: {{.Problem}}",
		Advice:  "Correct that line, or delete the file to start afresh.",
	}
	NotJSON = Kind{
		Code:    "not-json",
		Summary: "This is not valid JSON: a comma, quote or bracket is missing or out of place.",
	}
	NotUTF8 = Kind{
		Code:    "not-utf8",
		Summary: "This is not UTF-8 text. Choose that encoding when you save the file.",
	}
	NotObject = Kind{
		Code:    "not-object",
		Summary: "A list of names and values between { and } belongs here.",
	}
	NoVersion = Kind{
		Code:    "no-version",
		Summary: `The file must state "version": 1.`,
	}
	InvalidCell = Kind{
		Code:    "bad-cell",
		Summary: `“{{.Value}}” is not a cell with a file name, such as "0_1": "forest_2_2.png".`,
	}
	RemotePath = Kind{
		Code:    "on-another-computer",
		Summary: "{{.Value}} is on another computer. Copy it into the map's folder, and name it there.",
	}
	LayoutFileNewer = Kind{
		Code:    "layout-file-newer",
		Summary: "{{.File}} was saved by a newer Diamond Merge (layout version {{.Version}}).",
		Advice:  "Update Diamond Merge, or delete the file to start afresh.",
	}
	LayoutFileTooLarge = Kind{
		Code:    "layout-file-too-large",
		Summary: "{{.File}} is larger than {{.Limit}}, so it is not a layout.",
		Advice:  "Delete or rename the file.",
	}
	LayoutFileUnreadable = Kind{
		Code:    "layout-file-unreadable",
		Summary: "{{.File}}, which holds this map's layout, cannot be read.",
		Advice:  "Check that you are allowed to open it, or delete it to start afresh.",
	}
	LayoutNotSaved = Kind{
		Code:    "layout-not-saved",
		Summary: "Your changes could not be saved in {{.File}}, so they will be forgotten.",
		Advice:  "Check that the folder is not read-only or full.",
	}
)

// Notes on inferred options and on the tiles of a map.
var (
	InferredStandardLattice = Kind{
		Code:            "chose-standard-lattice",
		Summary:         "The tiles are full size, so they meet on the standard diamond of {{.Diamond}} with margin {{.Margin}}.",
		IsInformational: true,
	}
	InferredFittedLattice = Kind{
		Code:            "chose-fitted-lattice",
		Summary:         "A diamond of {{.Diamond}} with margin {{.Margin}} was found in the tiles.",
		IsInformational: true,
	}
	InferredTileSize = Kind{
		Code:            "chose-tile-size",
		Summary:         "The tiles are laid edge to edge, {{.Diamond}} apart.",
		IsInformational: true,
	}
	AssumedAxes = Kind{
		Code:            "chose-axes",
		Summary:         "The art does not prove which way the numbers run, so {{.Axes}} is assumed.",
		IsInformational: true,
	}
	MeasuredAxes = Kind{
		Code:            "chose-measured-axes",
		Summary:         "The art joins up when the numbers run {{.Axes}}.",
		IsInformational: true,
	}
	InferredStagger = Kind{
		Code:            "chose-stagger",
		Summary:         "The map is staggered: {{.Stagger}} are shifted by half a diamond.",
		IsInformational: true,
	}
	InferredColumns = Kind{
		Code:            "chose-columns",
		Summary:         "The tiles are numbered in one run, with {{.Columns}} to a row.",
		IsInformational: true,
	}
	InferredStep = Kind{
		Code:            "chose-step",
		Summary:         "The tiles are numbered in steps of {{.Step}}.",
		IsInformational: true,
	}
	InferredScriptOrder = Kind{
		Code:            "chose-script-order",
		Summary:         "Tiles with lower numbers cover those with higher ones.",
		IsInformational: true,
	}
	OverhangFound = Kind{
		Code:    "overhang-found",
		Summary: "{{.File}} overhangs a tile that would cover it.",
	}
	InferredDepthOrder = Kind{
		Code:            "chose-depth-order",
		Summary:         "Nearer tiles cover farther ones.",
		IsInformational: true,
	}
	InferredTopAnchor = Kind{
		Code:            "chose-top-anchor",
		Summary:         "The tiles differ in height, and are lined up by their top edges.",
		IsInformational: true,
	}
	InferredBottomAnchor = Kind{
		Code:            "chose-bottom-anchor",
		Summary:         "The tiles differ in height, and are lined up by their bottom edges.",
		IsInformational: true,
	}
	InferredArtAnchor = Kind{
		Code:            "chose-art-anchor",
		Summary:         "The tiles differ in size, and each is lined up by its own art.",
		IsInformational: true,
	}
	InferredKey = Kind{
		Code:            "chose-key",
		Summary:         "A flat background colour is removed from these tiles: {{.Files}}.",
		IsInformational: true,
	}
	InferredSeamless = Kind{
		Code:            "chose-seamless",
		Summary:         "The tiles were cut along soft edges, so they are blended to leave no hairline.",
		IsInformational: true,
	}
	SeamMismatch = Kind{
		Code:    "seams-stand-out",
		Summary: "The art does not join up between these tiles: {{.Files}}.",
		Advice:  "Check whether one of them is swapped or outdated.",
	}
	MissingCells = Kind{
		Code:    "missing-cells",
		Summary: "Cells with no tile ({{.Count}}): {{.Cells}}.",
	}
	OutlierTile = Kind{
		Code:    "far-tile",
		Summary: "{{.File}} is numbered far from the other tiles, so most of the map is empty.",
		Advice:  "If that is a mistake, rename or remove it.",
	}
	MapCaseVariant = Kind{
		Code:    "twin-map",
		Summary: "{{.Map}} and {{.Twin}} differ in capitals, so they are two maps.",
		Advice:  "If they are one, spell its name the same in every tile.",
	}
	CellsOverridden = Kind{
		Code:            "placed-by-hand",
		Summary:         "Cells arranged by hand ({{.Count}}): {{.Cells}}.",
		IsInformational: true,
	}
	ExternalFiles = Kind{
		Code:            "from-elsewhere",
		Summary:         "Pictures from other folders are part of this map: {{.Files}}.",
		IsInformational: true,
	}
	DamagedTileSkipped = Kind{
		Code:    "damaged-left-out",
		Summary: "{{.File}} was left out. {{.Problem}}",
	}
)
