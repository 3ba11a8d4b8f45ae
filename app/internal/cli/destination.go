package cli

import (
	"errors"
	"os"
	"path/filepath"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
	"diamondmerge/engine/message"
)

// A destination is the value of --out: the path of one result, or a directory for
// results. The zero value selects the directory of each map.
type destination struct{ result, directory string }

// newDestination classifies out and creates a missing output directory. The
// returned options have their format resolved.
func newDestination(out string, mapCount int, options export.Options) (destination, export.Options, error) {
	d := destination{result: out}
	if out == "-" {
		return d, options, usageError{errors.New("a result cannot go to standard output; give --out a file's name")}
	}
	if out != "" && isOutputDirectory(out, mapCount, options) {
		d = destination{directory: out}
	}
	options, err := options.Resolve(d.result)
	switch {
	case err != nil:
		err = usageError{err}
	case d.result != "" && mapCount > 1:
		err = usageError{message.SeveralResults.NewForPath(out).With("Count", mapCount)}
	case d.directory != "":
		err = engine.MakeDirectory(d.directory)
	}
	return d, options, err
}

func isOutputDirectory(out string, mapCount int, options export.Options) bool {
	if os.IsPathSeparator(out[len(out)-1]) {
		return true
	}
	// Parts and web pages are directories, so for a single map out may name the result.
	options, err := options.Resolve(out)
	mayBeResult := err == nil && options.IsDirectory() && mapCount == 1
	if info, err := os.Stat(out); err == nil {
		return info.IsDir() && (!mayBeResult || !engine.IsResultDirectory(out))
	}
	return filepath.Ext(out) == "" && !mayBeResult
}
