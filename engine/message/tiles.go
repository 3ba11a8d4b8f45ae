package message

const openSubdirectoryAdvice = "Open the folder that holds the tiles, rather than one above it."

// Why a directory or a map cannot be used.
var (
	PathNotFound = Kind{
		Code:    "no-folder",
		Summary: "{{.Path}} does not exist.",
		Advice:  "Check the name, and that its drive is connected.",
	}
	DirectoryUnreadable = Kind{
		Code:    "folder-unreadable",
		Summary: "{{.Path}} cannot be read.",
		Advice:  "Check that you are allowed to open it, and that its drive is connected.",
	}
	NoTiles = Kind{
		Code:          "no-tiles",
		Summary:       "There are no tiles in {{.File}}.",
		Advice:        "Tiles are PNG, JPEG, WebP, TIFF, BMP, TGA or GIF files whose names are alike but for their numbers, such as a column and a row.",
		CommandAdvice: "Tiles are PNG, JPEG, WebP, TIFF, BMP, TGA or GIF files whose names are alike but for their numbers. --pattern says where the numbers are.",
	}
	TooManyTiles = Kind{
		Code:    "too-many-tiles",
		Summary: "Map {{.Map}} has {{.Count}} tiles, and the limit is {{.Limit}}.",
		Advice:  "Divide it into smaller maps.",
	}
	TooManyFiles = Kind{
		Code:    "too-many-files",
		Summary: "{{.File}} is too large to search: it holds over {{.Limit}} files.",
		Advice:  openSubdirectoryAdvice,
	}
	TooManyDirectories = Kind{
		Code:    "too-many-directories",
		Summary: "{{.File}} is too large to search: it holds over {{.Limit}} folders.",
		Advice:  openSubdirectoryAdvice,
	}
	NestedTooDeeply = Kind{
		Code:    "nested-too-deeply",
		Summary: "{{.File}} is too large to search: its folders go over {{.Limit}} levels deep.",
		Advice:  openSubdirectoryAdvice,
	}
	DuplicateCell = Kind{
		Code:    "duplicate-cell",
		Summary: "{{.File}} and {{.Other}} both belong in cell {{.Cell}}.",
		Advice:  "Remove or rename one of them.",
	}
	InvalidPattern = Kind{
		Code:    "bad-pattern",
		Summary: "The pattern {{.Pattern}} is not valid: it needs {n}, and may have {m}, {map}, {layer} and {z} once each, and {*}.",
	}
)

// What a scan found instead of tiles.
var (
	FoundUnnumbered = Kind{
		Code:    "found-unnumbered",
		Summary: "Found {{.Count}} {{.Formats}} files, with no numbers in their names: {{.Files}}.",
		Advice:  "If they are tiles, export them with their column and row in their names.",
	}
	FoundNoGrid = Kind{
		Code:          "found-no-grid",
		Summary:       "Found {{.Count}} {{.Formats}} files whose numbers do not form a grid: {{.Files}}.",
		Advice:        "If they are tiles, export them with their column and row in their names.",
		CommandAdvice: "If they are tiles, give --pattern to say which numbers are their column and row.",
	}
	FoundNoMatch = Kind{
		Code:    "found-no-match",
		Summary: "The pattern {{.Pattern}} fits none of these pictures ({{.Count}}): {{.Files}}.",
	}
	FoundOtherFormat = Kind{
		Code:    "found-other-format",
		Summary: "Found {{.Count}} {{.Formats}} files, which cannot be tiles: {{.Files}}.",
		Advice:  "Export them as PNG files.",
	}
	FoundOnlyResults = Kind{
		Code:    "found-only-results",
		Summary: "{{.File}} holds only results of Diamond Merge.",
	}
	FoundNoImages = Kind{
		Code:    "found-no-pictures",
		Summary: "{{.File}} holds no pictures.",
	}
)

// Why an image is not used as a tile.
var (
	IgnoredFormat = Kind{
		Code:    "ignored-format",
		Summary: "{{.File}} was ignored: tiles must be PNG, JPEG, WebP, TIFF, BMP, TGA or GIF files.",
		Advice:  "If it is a tile, export it as a PNG.",
	}
	IgnoredSuffix = Kind{
		Code:    "ignored-suffix",
		Summary: "{{.File}} was ignored: its name goes on after the two numbers.",
		Advice:  "If it is a tile, rename it {{.Tile}}.",
	}
	IgnoredCopy = Kind{
		Code:    "ignored-copy",
		Summary: "{{.File}} was ignored: {{.Tile}} is used for that cell.",
	}
	IgnoredName = Kind{
		Code:    "ignored-name",
		Summary: "{{.File}} was ignored: it is not named like a tile.",
	}
	IgnoredNumber = Kind{
		Code:    "ignored-number",
		Summary: "{{.File}} was ignored: a number in its name is too large.",
	}
	IgnoredNotFile = Kind{
		Code:    "ignored-not-file",
		Summary: "{{.File}} was ignored: it is a folder or something else that is not a picture.",
	}
	IgnoredSingleImage = Kind{
		Code:          "ignored-lone",
		Summary:       "{{.File}} was ignored: it is a single picture with no diamond in it.",
		CommandAdvice: "If it is a tile, give --diamond WxH or --axes right,down.",
	}
	IgnoredResult = Kind{
		Code:    "ignored-result",
		Summary: "{{.File}} was ignored: it is a result of Diamond Merge.",
		Advice:  "To merge what it holds, open that folder itself.",
	}
	IgnoredUnrelated = Kind{
		Code:    "ignored-unrelated",
		Summary: "Pictures that are not part of a map were ignored ({{.Count}}): {{.Files}}.",
	}
	IgnoredMore = Kind{
		Code:    "ignored-more",
		Summary: "More files were ignored for the same reasons ({{.Count}}).",
	}
)
