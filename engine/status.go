package engine

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/plan"
)

// ResultStatus describes what exists at the output path of a merge.
type ResultStatus string

// The statuses.
const (
	ResultMissing  = ResultStatus(atomicfile.Missing)
	ResultCurrent  = ResultStatus(atomicfile.Current)  // merging would give the same result
	ResultOutdated = ResultStatus(atomicfile.Outdated) // a tile, the layout or an export option has changed
	ResultEdited   = ResultStatus(atomicfile.Edited)   // changed by another program, whether or not it is outdated
	ResultUnknown  = ResultStatus(atomicfile.Unknown)  // not recorded as a result of this map
)

// GetResultStatus returns the status of the result that Merge would write for p and
// o. It writes nothing, and reads the result only if its modification time changed.
func GetResultStatus(ctx context.Context, p *plan.Plan, o Options) (ResultStatus, error) {
	o, err := o.resolve(p.OutputBase)
	if err != nil {
		return "", err
	}
	status := o.completeTarget(newMapTarget(mergeOperation, p, o.Export)).GetStatus(ctx)
	return ResultStatus(status), ctx.Err()
}

// The operations that own results.
const (
	mergeOperation   = "merge"
	previewOperation = "preview"
)

// newMapTarget requires resolved options.
func newMapTarget(operation string, p *plan.Plan, options export.Options) atomicfile.Target {
	return atomicfile.Target{Owner: operation + " " + p.Name, Recipe: computeRecipe(p, options), Inputs: p.ListFiles()}
}

// computeRecipe fingerprints everything that determines the result of p. A tile is
// identified by its size, its modification time, its fingerprint and its path within the map's
// directory, so moving that directory does not change the recipe.
func computeRecipe(p *plan.Plan, options export.Options) string {
	directory, _ := json.Marshal(filepath.Dir(p.OutputBase))
	digest := sha256.New()
	write := func(value any) {
		data, _ := json.Marshal(value) // plain data
		digest.Write(bytes.ReplaceAll(data, bytes.TrimSuffix(directory, []byte(`"`)), nil))
	}
	header := *p
	header.Tiles = nil
	write(header)
	write(options)
	for _, tile := range p.Tiles {
		tile.File.Modified, tile.File.Metadata, tile.File.Revision = tile.File.Modified.UTC(), plan.Metadata{}, filesystem.Revision{}
		write(tile)
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}
