package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// GetDefaultPath returns the path of a result that the user has not named. base
// is Plan.OutputBase or Map.GetOutputBase. A nonempty directory replaces that of base.
func GetDefaultPath(base, directory string, options export.Options) string {
	return replaceDirectory(base+options.GetDefaultSuffix(), directory)
}

// GetDefaultPreviewPath is GetDefaultPath for a preview.
func GetDefaultPreviewPath(base, directory string) string {
	return replaceDirectory(base+"_preview.png", directory)
}

func replaceDirectory(path, directory string) string {
	return filepath.Join(cmp.Or(directory, filepath.Dir(path)), filepath.Base(path))
}

// FindFreeName returns path if it does not exist, and otherwise the first unused
// one of "1_all (2).png", "1_all (3).png" and so on.
func FindFreeName(path string) string { return atomicfile.FindFreeName(path) }

// IsSavedUnderOtherName reports whether err means that a result is complete, but at the
// message's Path instead of the requested one.
func IsSavedUnderOtherName(err error) bool {
	return errors.Is(err, message.ResultInUse) || errors.Is(err, message.ResultNotReplaced) || errors.Is(err, message.ResultNotRenamed)
}

// IsResultDirectory reports whether path is a directory that was written as a
// result, such as a map in parts.
func IsResultDirectory(path string) bool { return atomicfile.IsResultDirectory(path) }

// MakeDirectory creates an output directory and any missing parents.
func MakeDirectory(path string) error { return atomicfile.MakeDirectory(path) }

// RemoveAbandonedDrafts deletes what killed processes left in an output directory.
// Writing a result there does the same.
func RemoveAbandonedDrafts(directory string) { atomicfile.Sweep(directory) }

// checkNotTile returns an error if the file at path is a tile of any map, whether or not this
// run has scanned it: by namePattern, unless that is empty, or by inference from its siblings.
// A file that is recorded as a result is exempt, however it is numbered.
func checkNotTile(ctx context.Context, path, namePattern string) error {
	info, err := os.Stat(path)
	if err != nil || !HasTileExtension(path) || atomicfile.IsResultFile(path) {
		return nil
	}
	if pattern, err := source.ParsePattern(namePattern); err == nil {
		if name, ok := pattern.FindMapName(path); ok {
			return message.ResultIsTile.NewForPath(path).With("Map", name)
		}
	}
	scan, _ := Scan(ctx, source.ListNumberedSiblings(path)...) // without maps, path is no tile
	for _, m := range cmp.Or(scan, new(ScanResult)).Maps {
		isMember := func(entry layout.StackEntry) bool {
			return slices.ContainsFunc(m.FindLayerTiles(entry.Name), func(tile layout.Tile) bool {
				tileInfo, err := os.Stat(tile.Path)
				return err == nil && os.SameFile(info, tileInfo)
			})
		}
		// Scan also returns running numbers whose art does not join, such as photographs.
		if len(m.Tiles) > 1 && slices.ContainsFunc(m.CompleteStack(nil), isMember) &&
			(m.Numbering != layout.NumberingSequence || m.verifyLayout(ctx, layout.Options{}) == nil) {
			return message.ResultIsTile.NewForPath(path).With("Map", m.Name)
		}
	}
	return ctx.Err()
}
