package message

const exportAgainAdvice = "Export or copy that file again."

// Defects of one image file.
var (
	Truncated = Kind{
		Code:    "cut-short",
		Summary: "{{.File}} is cut short.",
		Advice:  exportAgainAdvice,
	}
	Corrupt = Kind{
		Code:    "corrupt",
		Summary: "{{.File}} is damaged: {{.Cause}}.",
		Advice:  exportAgainAdvice,
	}
	EmptyFile = Kind{
		Code:    "empty-file",
		Summary: "{{.File}} is an empty file.",
		Advice:  exportAgainAdvice,
	}
	UnrecognizedFormat = Kind{
		Code:    "not-png",
		Summary: "{{.File}} is not a PNG, JPEG, WebP, TIFF, BMP, TGA or GIF picture.",
		Advice:  "Export it again as a PNG.",
	}
	UnsupportedFormat = Kind{
		Code:    "misnamed",
		Summary: "{{.File}} is really in {{.Format}} format, which cannot be read.",
		Advice:  "Open it in an image editor and export it as a PNG; renaming it is not enough.",
	}
	ImageTooLarge = Kind{
		Code:    "picture-too-large",
		Summary: "{{.File}} says that it is {{.Width}} × {{.Height}} px, and the limit is {{.Limit}} px a side.",
		Advice:  "Export it again in smaller pieces.",
	}
	TooLargeToDecode = Kind{
		Code:    "too-large-to-decode",
		Summary: "{{.File}} is {{.Width}} × {{.Height}} px, and a picture saved this way is limited to {{.Limit}} megapixels.",
		Advice:  "Export it as a PNG or a TIFF, or in smaller pieces.",
	}
	ExcessDataTooLarge = Kind{
		Code:    "surplus-too-large",
		Summary: "{{.File}} holds over {{.Limit}} MB more pixel data than a picture of its size needs.",
		Advice:  exportAgainAdvice,
	}
	ProfileTooLarge = Kind{
		Code:    "profile-too-large",
		Summary: "{{.File}} holds a colour profile of over {{.Limit}} MB.",
		Advice:  "Export it again without the profile.",
	}
	Unreadable = Kind{
		Code:    "unreadable",
		Summary: "{{.File}} cannot be read: {{.Cause}}.",
		Advice:  "Check that you may open it, and that no other program is using it.",
	}
	FileNotFound = Kind{
		Code:    "vanished",
		Summary: "{{.File}} is not there: it, or the file that it links to, was moved or deleted.",
		Advice:  "Put it back and try again.",
	}
	FileChanged = Kind{
		Code:    "changed",
		Summary: "{{.File}} changed while it was in use.",
		Advice:  "Wait until it has been saved, then try again.",
	}
)

// NoTemporarySpace means that decoded images exceed the memory budget and cannot be spilled to disk.
var NoTemporarySpace = Kind{
	Code:    "no-temporary-space",
	Summary: "These tiles need temporary space in {{.Path}}, which is full or cannot be written.",
	Advice:  "Free some space on that drive, or export the tiles as PNG files.",
}
