package engine

import (
	"context"
	"slices"
	"strings"

	"diamondmerge/engine/internal/geometry/infer"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// ScanResult is the result of a scan.
type ScanResult struct {
	Maps    []*Map             // by name, 10 after 2
	Ignored []*message.Message // why other images are not tiles
}

// Map is the tiles that share a name template, as they were when scanned. Arrange
// reports its defects. Its methods are safe for concurrent use.
type Map struct {
	layout.TileSet
	solver infer.Solver
}

// A Scanner finds maps. The zero value infers everything.
type Scanner struct {
	// Layout is what the maps will be arranged with. If it has a lattice, even a
	// single image that shows no diamond is a map.
	Layout layout.Options
	// Pattern states the template of the tiles' paths, such as {map}_{n}_{m}.
	Pattern string
	// Stack names maps that will be stacked. They need not show a lattice.
	Stack []string
}

// Scan finds the maps in directories and zip files, and among single tile files. If
// there are none, the error is message.NoTiles, and Ignored says what was found instead.
func Scan(ctx context.Context, paths ...string) (*ScanResult, error) {
	return Scanner{}.Scan(ctx, paths...)
}

// Scan is the function Scan with options.
func (s Scanner) Scan(ctx context.Context, paths ...string) (_ *ScanResult, err error) {
	cache := mapCache{}
	options := source.Options{MapNames: s.Stack, Verify: func(ctx context.Context, set *layout.TileSet) error {
		return cache.getMap(set).verifyLayout(ctx, s.Layout)
	}}
	if s.Pattern != "" {
		if options.Pattern, err = source.ParsePattern(s.Pattern); err != nil {
			return nil, err
		}
	}
	result, missingNames, err := cache.scanMaps(ctx, paths, options)
	if len(missingNames) > 0 {
		// A layer has no ground, so it may have been taken for unrelated images.
		options.MapNames = slices.Concat(s.Stack, missingNames)
		result, _, err = cache.scanMaps(ctx, paths, options)
	}
	if err != nil {
		return nil, err
	}
	if len(result.Maps) == 0 {
		return result, message.NoTiles.New().With("File", strings.Join(paths, ", "))
	}
	for _, m := range result.Maps {
		m.NamePattern = s.Pattern
	}
	return result, nil
}

// A mapCache holds maps by the path of their first tile, so that one which was verified is not measured again.
type mapCache map[string]*Map

func (c mapCache) getMap(set *layout.TileSet) *Map {
	if len(set.Tiles) == 0 {
		return &Map{TileSet: *set}
	}
	m := c[set.Tiles[0].Path]
	if m == nil || len(m.Tiles) != len(set.Tiles) {
		m = new(Map)
	}
	m.TileSet, c[set.Tiles[0].Path] = *set, m
	return m
}

// scanMaps omits the maps that a layout file stacks on another. It also returns
// the names in layout files that are neither layers nor maps.
func (c mapCache) scanMaps(ctx context.Context, paths []string, options source.Options) (result *ScanResult, missingNames []string, err error) {
	sets, ignored, err := source.Scan(ctx, paths, options)
	if err != nil {
		return nil, nil, err
	}
	result = &ScanResult{Ignored: ignored}
	setsByName, isStacked := map[string]*layout.TileSet{}, map[string]bool{}
	for _, set := range slices.Backward(sets) {
		setsByName[set.Name] = set
	}
	for _, set := range sets {
		m := c.getMap(set)
		m.OtherMaps, result.Maps = setsByName, append(result.Maps, m)
		if isStacked[m.Name] {
			continue
		}
		adjustments, _ := m.Remembered() // the caller meets the error again
		for _, entry := range adjustments.Stack {
			if m.FindLayerTiles(entry.Name) == nil {
				missingNames = append(missingNames, entry.Name)
			} else if entry.Name != "" && !m.HasLayer(entry.Name) {
				isStacked[entry.Name] = true
			}
		}
	}
	result.Maps = slices.DeleteFunc(result.Maps, func(m *Map) bool { return isStacked[m.Name] })
	return result, missingNames, nil
}

// verifyLayout returns nil if the intact tiles of the base layer of m can be arranged.
func (m *Map) verifyLayout(ctx context.Context, options layout.Options) error {
	adjustments, err := m.Remembered()
	if err != nil {
		return err
	}
	adjustments.Layout, adjustments.SkipDamaged = options.WithDefaults(adjustments.Layout), true
	adjustments.Stack, _ = m.ParseStack([]string{m.Name})
	_, err = m.Arrange(ctx, adjustments)
	return err
}
