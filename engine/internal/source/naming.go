package source

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"diamondmerge/engine/internal/codec/archive"
	"diamondmerge/engine/layout"
)

// LayoutSuffix follows the name of a map in the name of its layout file.
const LayoutSuffix = ".layout.json"

// locateMap sets the name, the directories and the layout file of the map of d.
func (l *listing) locateMap(set *layout.TileSet, d *draft) {
	// The draft's directory is in NFC, so the stored spelling is taken from a tile's path.
	first := d.base.entries[0]
	set.Root = filepath.Dir(first.path)
	for directory := getDirectory(first.stem); directory != d.directory; directory = getDirectory(directory) {
		set.Root = filepath.Dir(set.Root)
	}
	set.Template.Text[0] = strings.TrimPrefix(set.Template.Text[0][len(d.directory):], "/")
	set.Directory, set.Name = set.Root, cmp.Or(set.OwnName, l.getDirectoryName(set.Root))
	set.LayoutPath = JoinStoredName(set.Directory, set.Name+LayoutSuffix)
	if !l.isArchive {
		return
	}
	// Archives in one directory often hold maps of the same name, so a layout file
	// is named for both, unless the user has put one there that is named for the map.
	set.Directory = filepath.Dir(l.root)
	qualifiedName := strings.ReplaceAll(path.Join(filepath.Base(l.root), d.directory, set.Name), "/", ".") + LayoutSuffix
	if _, entry := archive.Find(set.LayoutPath); entry != nil {
		set.DeliveredLayoutPath = set.LayoutPath
	}
	set.LayoutPath = JoinStoredName(set.Directory, set.Name+LayoutSuffix)
	if fileExists(set.Directory, qualifiedName) || !fileExists("", set.LayoutPath) {
		set.LayoutPath = filepath.Join(set.Directory, qualifiedName)
	}
}

// getDirectoryName returns a name for a map from the directory that it lies in.
func (l *listing) getDirectoryName(directory string) string {
	name := filepath.Base(directory)
	if l.isArchive && directory == l.root {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	// A leading dot would hide the result, and the root of a drive has no name.
	return norm.NFC.String(cmp.Or(strings.TrimLeft(name, `./\`), "map"))
}

// assignDistinctNames renames maps of the same name after their directories: forest/1
// and desert/1 become forest and desert, or forest_1 and desert_1 beside other maps.
func assignDistinctNames(root string, sets []*layout.TileSet) {
	countNames := func() map[string]int {
		counts := map[string]int{}
		for _, set := range sets {
			counts[set.Name]++
		}
		return counts
	}
	mapCounts, unusedDirectories := map[string]int{}, make([]string, len(sets))
	for i, set := range sets {
		mapCounts[set.Root]++
		if unusedDirectories[i] = set.Root; set.OwnName == "" {
			unusedDirectories[i] = filepath.Dir(set.Root)
		}
	}
	for range maxDepth {
		counts := countNames()
		for i, set := range sets {
			directory := unusedDirectories[i]
			if counts[set.Name] == 1 || len(directory) <= len(root) {
				continue
			}
			name := norm.NFC.String(strings.TrimSuffix(filepath.Base(directory), ".zip"))
			if directory != set.Root || mapCounts[set.Root] > 1 {
				name += "_" + set.Name
			}
			set.Name, unusedDirectories[i] = name, filepath.Dir(directory)
		}
	}

	// What remains are maps in one directory, such as map_0_0 and map-0-0.
	isNameUsed, isLayoutUsed := map[string]bool{}, map[string]bool{}
	for _, set := range sets {
		for number, name := 2, set.Name; isNameUsed[set.Name]; number++ {
			set.Name = fmt.Sprintf("%s (%d)", name, number)
		}
		if isLayoutUsed[set.LayoutPath] {
			set.LayoutPath = filepath.Join(set.Directory, set.Name+LayoutSuffix)
		}
		isNameUsed[set.Name], isLayoutUsed[set.LayoutPath] = true, true
	}
}

// sortMaps orders maps by name, and marks those whose names differ only in case.
func sortMaps(sets []*layout.TileSet) {
	keys := map[*layout.TileSet]string{}
	for _, set := range sets {
		keys[set] = buildSortKey(set.Name)
	}
	slices.SortStableFunc(sets, func(a, b *layout.TileSet) int {
		return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a.Name, b.Name))
	})
	previous := map[string][]*layout.TileSet{}
	for _, set := range sets {
		key := strings.ToLower(set.Name)
		for _, other := range previous[key] {
			// Equal names come from different scanned paths, and clash only in one directory.
			if other.Name != set.Name || other.Directory == set.Directory {
				set.DuplicateIndex++
			}
			if other.Name != set.Name && other.Root == set.Root {
				other.CaseVariant, set.CaseVariant = set.Name, other.Name
			}
		}
		previous[key] = append(previous[key], set)
	}
}
