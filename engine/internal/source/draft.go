package source

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// maxLayerCount bounds the tiles that are decoded to classify layers.
const maxLayerCount = 64

// A draft is one possible map: a base variant and its layers.
type draft struct {
	*candidate
	name   string // of this map, where a candidate holds several
	base   *variant
	layers []*variant

	set layout.TileSet // filled by load
}

var copySuffixPattern = regexp.MustCompile(`(?i)( ?\(\d+\)|[ _-]+copy( \d+)?)$`)

func (v *variant) getName() string {
	return strings.ReplaceAll(strings.Trim(v.suffix, separators), "/", "_")
}

// isLayerSuffix accepts _objects, and rejects " (1)", " - Copy", @2x and .5.
func isLayerSuffix(suffix string) bool {
	suffix = strings.TrimLeft(suffix, ")]")
	name := strings.TrimLeft(suffix, "_-./")
	return len(name) < len(suffix) && hasLetter(string([]rune(name + " ")[:1])) && !copySuffixPattern.MatchString(suffix)
}

// splitDrafts decides which variants of c are maps, layers or copies.
func (c *candidate) splitDrafts(ignored *ignoredFiles) []*draft {
	for _, v := range c.variants {
		v.dropDuplicateFormats(ignored)
	}
	slices.SortFunc(c.variants, func(a, b *variant) int {
		return cmp.Or(cmp.Compare(buildSortKey(a.suffix), buildSortKey(b.suffix)), cmp.Compare(a.suffix, b.suffix))
	})
	variants, shortest := c.variants, slices.MinFunc(c.variants, func(a, b *variant) int { return len(a.suffix) - len(b.suffix) })
	isBare := !hasLetter(shortest.suffix) && !c.isStated
	variants = slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool {
		isCopy := v != shortest && (isBare && !isLayerSuffix(v.suffix) || copySuffixPattern.MatchString(v.suffix))
		if isCopy {
			v.entries = shortest.addUnmatchedEntries(v.entries)
			ignored.addCopies(v, shortest)
		}
		return isCopy
	})
	base := shortest
	if !isBare {
		if joined := joinDisjointVariants(variants); joined != nil {
			return []*draft{{candidate: c, name: cmp.Or(c.name, joined.getName()), base: joined}}
		}
		base = selectBase(variants)
	}

	first := &draft{candidate: c, name: cmp.Or(c.name, base.getName()), base: base}
	drafts := []*draft{first}
	for i, v := range variants {
		switch {
		case v == base:
		case i > maxLayerCount:
			ignored.addEntries(v.entries)
		case isBare || c.isStated || c.numbering != layout.NumberingSequence && !coversBase(v, base):
			first.layers = append(first.layers, v)
		default: // 3_4_forest beside 3_4_desert
			drafts = append(drafts, &draft{candidate: c, base: v})
		}
	}
	if len(drafts) > 1 {
		for _, d := range drafts {
			d.name = strings.TrimPrefix(c.name+"_"+d.base.getName(), "_")
		}
	}
	return drafts
}

// dropDuplicateFormats sorts the entries, and keeps the best-ranked format in each cell.
// Two files of one format stay, for Arrange to report.
func (v *variant) dropDuplicateFormats(ignored *ignoredFiles) {
	slices.SortFunc(v.entries, compareEntries)
	kept := v.entries[:0]
	for _, e := range v.entries {
		if last := len(kept) - 1; last < 0 || kept[last].cell != e.cell || kept[last].rank == e.rank && kept[last].path != e.path {
			kept = append(kept, e)
		} else if kept[last].path != e.path {
			ignored.addCopy(e.path, kept[last].path)
		}
	}
	v.entries = kept
}

func compareEntries(a, b entry) int {
	if order := cmp.Or(a.cell.Compare(b.cell), a.rank-b.rank); order != 0 {
		return order
	}
	return strings.Compare(a.path, b.path)
}

// searchCell returns the index in v.entries that cell has, or would be inserted at.
func (v *variant) searchCell(cell layout.Cell) (index int, found bool) {
	return slices.BinarySearchFunc(v.entries, cell, func(e entry, cell layout.Cell) int { return e.cell.Compare(cell) })
}

func (v *variant) findEntry(cell layout.Cell) (entry, bool) {
	if index, found := v.searchCell(cell); found {
		return v.entries[index], true
	}
	return entry{}, false
}

// joinDisjointVariants returns one variant if no two share a cell, as when each
// tile has a description of its own (3_4_lake, 3_5_harbor). Otherwise it returns nil.
func joinDisjointVariants(variants []*variant) *variant {
	if len(variants) == 1 {
		return variants[0]
	}
	joined := &variant{template: variants[0].template}
	owners := map[layout.Cell]*variant{}
	for _, v := range variants {
		for _, e := range v.entries {
			if owner := owners[e.cell]; owner != nil && owner != v {
				return nil
			}
			owners[e.cell] = v
		}
		joined.entries = append(joined.entries, v.entries...)
	}
	slices.SortFunc(joined.entries, compareEntries)
	return joined
}

// selectBase returns the variant with the most tiles, and of those the one whose art reaches lowest.
func selectBase(variants []*variant) *variant {
	tileCount := len(slices.MaxFunc(variants, func(a, b *variant) int { return len(a.entries) - len(b.entries) }).entries)
	var base *variant
	for _, v := range variants[:min(len(variants), maxLayerCount)] {
		if len(v.entries) == tileCount && (base == nil || isLower(v, base)) {
			base = v
		}
	}
	return cmp.Or(base, variants[0])
}

// load fills d.set and reads the headers of its tiles, once.
func (d *draft) load(ctx context.Context, l *listing) error {
	if d.set.Name != "" {
		return nil
	}
	d.set = layout.TileSet{OwnName: d.name, BaseLayerName: d.base.getName(), Numbering: d.numbering, Template: d.base.template}
	l.locateMap(&d.set, d)
	if tileCount := d.countTiles(); tileCount > MaxTiles {
		d.set.Problem = message.TooManyTiles.NewForPath(d.set.Root).With("Map", d.set.Name).
			With("Count", message.Count(tileCount)).With("Limit", message.Count(MaxTiles))
		return nil
	}
	d.set.Tiles = readTiles(ctx, d.base.entries)
	for _, v := range d.layers {
		d.set.Layers = append(d.set.Layers, layout.Layer{Name: v.getName(), Tiles: readTiles(ctx, v.entries)})
	}
	return ctx.Err()
}

// classifyLayers decodes tiles, so it is called only for an accepted draft.
func (d *draft) classifyLayers() {
	for i := range d.set.Layers {
		d.set.Layers[i].CoversBase = !d.isStated && coversBase(d.layers[i], d.base)
	}
}

func (d *draft) countTiles() int {
	count := len(d.base.entries)
	for _, v := range d.layers {
		count += len(v.entries)
	}
	return count
}

// isStandardPNG reports whether d is named {map}_{n}_{m}.png exactly, and so is surely meant as a map.
func (d *draft) isStandardPNG() bool {
	return d.isStandard && d.base.suffix == "" && slices.ContainsFunc(d.base.entries, func(e entry) bool {
		_, _, ok := ParseStandardName(filepath.Base(e.path))
		return ok && e.rank == 0
	})
}

// readTiles stops early if ctx ends.
func readTiles(ctx context.Context, entries []entry) []layout.Tile {
	const readerCount = 16 // enough to hide the latency of a network drive
	tiles := make([]layout.Tile, len(entries))
	// Each reader takes a contiguous range, so that readers do not contend for the locks of a directory.
	_ = raster.RunParallel(ctx, readerCount, readerCount, func(ctx context.Context, reader int) error {
		for i := reader * len(entries) / readerCount; i < (reader+1)*len(entries)/readerCount && ctx.Err() == nil; i++ {
			tiles[i] = ReadTile(entries[i].cell, entries[i].path)
		}
		return nil // defects are in Tile.Problem
	})
	return tiles
}
