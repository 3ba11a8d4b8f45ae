package message

const extractAdvice = "Extract it, then open the folder that holds the tiles."

// Why an archive cannot be read in place.
var (
	ArchiveEncrypted = Kind{
		Code:    "archive-encrypted",
		Summary: "{{.File}} is protected by a password.",
		Advice:  extractAdvice,
	}
	ArchiveUnsupported = Kind{
		Code:    "archive-unsupported",
		Summary: "{{.File}} is a kind of archive that cannot be opened here.",
		Advice:  extractAdvice,
	}
	ArchiveNested = Kind{
		Code:    "archive-nested",
		Summary: "{{.File}} holds other archives, and no pictures.",
		Advice:  extractAdvice,
	}
	ArchiveDamaged = Kind{
		Code:    "archive-damaged",
		Summary: "{{.File}} is not a complete zip file.",
		Advice:  "Download or copy it again.",
	}
	ArchiveDirectoryTooLarge = Kind{
		Code:    "archive-directory-too-large",
		Summary: "{{.File}} lists too many files: the limit for its list is {{.Limit}}.",
		Advice:  extractAdvice,
	}
	ArchiveExpandsTooMuch = Kind{
		Code:    "archive-expands-too-much",
		Summary: "The pictures in {{.File}} expand to {{.Size}}, over {{.Limit}} times its own size.",
		Advice:  "If you trust it, extract it, then open the folder that holds the tiles.",
	}
)
