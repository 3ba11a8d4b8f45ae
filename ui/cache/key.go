package cache

import (
	"encoding/json"
	"image"

	"diamondmerge/engine/plan"
)

// IsWorthCaching reports whether decoding a tile of size is much slower than a cache lookup.
func IsWorthCaching(size image.Point) bool { return size.X*size.Y >= 1<<18 }

// BuildKey returns the key of the value of kind that is derived from p. It covers every field of
// p, including the version of each file.
func BuildKey(kind string, p *plan.Plan) []byte {
	key, _ := json.Marshal(p) // a plan is plain data
	return append(key, kind...)
}
