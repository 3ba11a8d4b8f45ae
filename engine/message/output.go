package message

// Output paths that are rejected.
var (
	ResultExists = Kind{
		Code:          "result-exists",
		Summary:       "{{.File}} already exists, and was kept.",
		Advice:        "Replace it, or choose another name.",
		CommandAdvice: "Add --overwrite to replace it, or choose another name with --out.",
	}
	ResultEdited = Kind{
		Code:          "result-edited",
		Summary:       "{{.File}} has been edited since it was made, and was kept.",
		Advice:        "Choose another name, or replace it and lose the edits.",
		CommandAdvice: "Choose another name with --out, or add --overwrite to replace it.",
	}
	ResultReadOnly = Kind{
		Code:          "result-read-only",
		Summary:       "{{.File}} is marked read-only, and was kept.",
		Advice:        "Choose another name, or remove the mark in its properties.",
		CommandAdvice: "Choose another name with --out, or make it writable.",
	}
	ResultIsInput = Kind{
		Code:          "result-is-input",
		Summary:       "Saving as {{.File}} would destroy {{.Input}}, which the result is made from.",
		Advice:        "Choose another name.",
		CommandAdvice: "Choose another name with --out.",
	}
	ResultNamedLikeTile = Kind{
		Code:    "result-named-like-tile",
		Summary: "{{.File}} is a tile's name, and a result never replaces a tile or passes for one.",
		Advice:  "Choose a name that does not end in two numbers.",
	}
	ResultIsTile = Kind{
		Code:          "result-is-tile",
		Summary:       "{{.File}} is a tile of map {{.Map}}, and a result never replaces a tile.",
		Advice:        "Choose another name.",
		CommandAdvice: "Choose another name with --out.",
	}
	ResultNameTaken = Kind{
		Code:          "result-name-taken",
		Summary:       "{{.File}} is a folder, link or device, so the picture cannot take its place.",
		Advice:        "Choose another name.",
		CommandAdvice: "Choose another name with --out.",
	}
	ResultDirectoryTaken = Kind{
		Code:          "result-folder-taken",
		Summary:       "{{.File}} already exists and is not a folder that Diamond Merge made, so it is never replaced.",
		Advice:        "Choose a new or empty folder.",
		CommandAdvice: "Name a new folder with --out.",
	}
	ResultHoldsTiles = Kind{
		Code:          "result-holds-tiles",
		Summary:       "{{.File}} holds the tiles of map {{.Map}}, so it is not replaced.",
		Advice:        "Choose a new or empty folder.",
		CommandAdvice: "Name a new folder with --out.",
	}
	ResultNameInvalid = Kind{
		Code:    "result-name-invalid",
		Summary: "The name {{.File}} is too long, or has a character that this disk does not allow.",
		Advice:  "Choose a shorter, plainer name.",
	}
	ResultDirectoryMissing = Kind{
		Code:          "result-folder-missing",
		Summary:       "{{.File}} cannot be saved, because the folder {{.Folder}} does not exist.",
		Advice:        "Create that folder, or choose another.",
		CommandAdvice: "Create that folder, or choose another with --out.",
	}
	ResultDirectoryReadOnly = Kind{
		Code:          "result-folder-read-only",
		Summary:       "{{.File}} cannot be saved, because the folder {{.Folder}} is read-only or you have no permission to write in it.",
		Advice:        "Choose another folder.",
		CommandAdvice: "Choose another folder with --out.",
	}
	NotADirectory = Kind{
		Code:    "not-a-folder",
		Summary: "{{.File}} is a file, and a folder is needed.",
		Advice:  "Choose a folder.",
	}
	ResultBusy = Kind{
		Code:    "result-busy",
		Summary: "Another merge is writing {{.File}} right now.",
		Advice:  "Wait for it to finish, or choose another name.",
	}
)

// Errors while a result is saved.
var (
	NotEnoughSpace = Kind{
		Code:          "not-enough-space",
		Summary:       "There is not enough disk space for {{.File}}: it needs at least {{.Needed}}, and {{.Free}} is free.",
		Advice:        "Free some space, or save it on another disk.",
		CommandAdvice: "Free some space, or save it on another disk with --out.",
	}
	DiskFull = Kind{
		Code:          "disk-full",
		Summary:       "The disk ran out of space while {{.File}} was being written, so it was not saved.",
		Advice:        "Free some space, or save it on another disk.",
		CommandAdvice: "Free some space, or save it on another disk with --out.",
	}
	TooLargeForDisk = Kind{
		Code:          "too-large-for-disk",
		Summary:       "{{.File}} is larger than one file may be on this disk (FAT32, as on many USB sticks, stops at 4 GiB).",
		Advice:        "Save it on another disk, or in parts.",
		CommandAdvice: "Save it on another disk with --out, or in parts with --split.",
	}
	// ResultInUse has the kept result as its Path.
	ResultInUse = Kind{
		Code:    "result-in-use",
		Summary: "{{.Target}} is open in another program or write-protected, so the new result was saved as {{.File}}.",
		Advice:  "Close that program, then rename the new result.",
	}
	// ResultNotReplaced has the kept result as its Path.
	ResultNotReplaced = Kind{
		Code:    "result-not-replaced",
		Summary: "{{.Target}} changed in the meantime or could not be replaced, so the new result was saved as {{.File}}.",
		Advice:  "Keep the one that you want.",
	}
	// ResultNotRenamed has the kept result as its Path.
	ResultNotRenamed = Kind{
		Code:    "result-not-renamed",
		Summary: "{{.Target}} is finished, but could not be given its name: a virus scanner may be holding it. It is kept in {{.Path}}.",
		Advice:  "The next result that you save in this folder moves it out.",
	}
	CannotWrite = Kind{
		Code:    "cannot-write",
		Summary: "{{.File}} could not be written: {{.Cause}}.",
		Advice:  "Check that the disk is still connected, or save it somewhere else.",
	}
)

// Notes on a directory result that was replaced.
var (
	UserFilesKept = Kind{
		Code:    "user-files-kept",
		Summary: "Files that you added or edited were kept in {{.File}}: {{.Files}}.",
	}
	PreviousResultKept = Kind{
		Code:    "previous-result-kept",
		Summary: "The earlier {{.Target}} could not be checked for edits, so it was kept as {{.File}}.",
		Advice:  "Delete it if you changed nothing in it.",
	}
)
