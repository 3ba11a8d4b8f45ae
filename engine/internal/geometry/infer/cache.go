package infer

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
)

// A measurementCache holds every result that took decoding. Its fields are exported for gob.
type measurementCache struct {
	Solutions map[string]*Solution // by the options that constrain them

	// These are by path.
	Edges     map[string]lowerEdges
	Keys      map[string]plan.ColorKey
	Overhangs map[string]bool
}

// hashTiles returns a digest of the cells and the file versions of tiles.
func hashTiles(tiles []layout.Tile) []byte {
	hash := sha256.New()
	for _, tile := range tiles {
		fmt.Fprintf(hash, "%q %v %v\n", tile.Path, tile.Cell, tile.Header.GetVersion())
	}
	return hash.Sum(nil)
}

// Export returns the solver's measurements of tiles, for Import. It omits other
// files, whose versions it cannot vouch for, and solutions that met damage.
func (s *Solver) Export(tiles []layout.Tile) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	solutions := maps.Clone(s.cache.Solutions)
	maps.DeleteFunc(solutions, func(_ string, solution *Solution) bool { return len(solution.Damaged) > 0 })
	buffer := bytes.NewBuffer(hashTiles(tiles))
	err := gob.NewEncoder(buffer).Encode(measurementCache{
		solutions, selectByPath(s.cache.Edges, tiles), selectByPath(s.cache.Keys, tiles), selectByPath(s.cache.Overhangs, tiles),
	})
	return buffer.Bytes(), err
}

func selectByPath[T any](values map[string]T, tiles []layout.Tile) map[string]T {
	selected := map[string]T{}
	for _, tile := range tiles {
		if value, ok := values[tile.Path]; ok {
			selected[tile.Path] = value
		}
	}
	return selected
}

// Import restores the result of Export, and reports whether it is intact and from the same versions of tiles.
func (s *Solver) Import(tiles []layout.Tile, data []byte) bool {
	var cache measurementCache
	encoded, isCurrent := bytes.CutPrefix(data, hashTiles(tiles))
	if !isCurrent || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&cache) != nil {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.cache = cache
	return true
}
