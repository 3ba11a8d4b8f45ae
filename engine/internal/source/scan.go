// Package source finds maps in directories, zip files and lists of files. It infers
// the template of their names, and reads their tiles' headers.
//
// A listing's paths are split into fields (field.go, notation.go) and grouped by the text around
// them (group.go). Each group's fields get roles (roles.go), which yields candidates
// (infer.go). Their suffixes make maps and layers (draft.go), of which the plausible
// ones are kept (select.go) and named (naming.go).
package source

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// MaxTiles is the most tiles that a map may have, in all its layers.
const MaxTiles = 100_000

// maxArchiveCount is the most archives that are tried in a directory without tiles.
const maxArchiveCount = 8

// ReadTile returns the image at path as a tile in the given cell.
func ReadTile(cell layout.Cell, path string) layout.Tile {
	header, err := registry.ReadTileHeader(path)
	return layout.Tile{Cell: cell, Path: path, Header: header, Problem: err}
}

// Options control a scan.
type Options struct {
	Pattern *Pattern // replaces inference, unless it is nil
	// MapNames are accepted as maps without verification.
	MapNames []string
	// Verify returns nil if the pixels of a set with doubtful names form a map.
	Verify func(context.Context, *layout.TileSet) error
}

type scanner struct {
	Options
	maps    []*layout.TileSet
	ignored []*message.Message
}

// Scan finds the maps under paths, sorted by name. Each directory or zip file has maps
// of its own; a single file joins the first map that its name fits.
func Scan(ctx context.Context, paths []string, options Options) (maps []*layout.TileSet, ignored []*message.Message, err error) {
	s := scanner{Options: options}
	var filePaths []string
	isScanned := map[string]bool{}
	for _, given := range paths {
		path, err := filepath.Abs(given)
		var info os.FileInfo
		if err == nil {
			info, err = os.Stat(path)
		}
		switch {
		case err != nil || isScanned[path]:
		case info.IsDir():
			err = s.scanDirectory(ctx, path)
		case IsArchive(path):
			err = s.scanArchive(ctx, path)
		default:
			filePaths = append(filePaths, path)
		}
		if isScanned[path] = true; err != nil {
			return nil, nil, cmp.Or[error](ctx.Err(), describeListingError(given, err))
		}
	}
	if err := s.scanFiles(ctx, filePaths); err != nil {
		return nil, nil, err
	}
	sortMaps(s.maps)
	return s.maps, s.ignored, nil
}

// scanDirectory searches downward only if the directory has no map of its own.
func (s *scanner) scanDirectory(ctx context.Context, root string) error {
	l := &listing{root: root}
	if err := l.listDirectory(ctx, ""); err != nil {
		return err
	}
	selected, err := s.selectMaps(ctx, l, l.parseFiles())
	if err != nil {
		return err
	}
	if !selected.hasGrid() && len(l.pending) > 0 {
		tree := *l
		tree.tileNames, tree.archiveNames = slices.Clone(l.tileNames), slices.Clone(l.archiveNames)
		if limitErr := tree.listSubdirectories(ctx); limitErr != nil {
			if selected.acceptFallback(); len(selected.accepted) == 0 {
				return limitErr
			}
		} else if selected, err = s.selectMaps(ctx, &tree, tree.parseFiles()); err != nil {
			return err
		}
	}
	if len(selected.accepted) == 0 && s.scanInnerArchives(ctx, selected.listing) {
		return nil
	}
	return s.addSelection(ctx, selected)
}

// scanInnerArchives reports whether the archives in l hold a map.
func (s *scanner) scanInnerArchives(ctx context.Context, l *listing) bool {
	names := slices.Sorted(slices.Values(l.archiveNames))
	if len(names) > maxArchiveCount { // those directly in the root may still be few
		names = slices.DeleteFunc(names, func(name string) bool { return getDirectory(name) != "" })
	}
	if len(names) > maxArchiveCount {
		return false
	}
	inner := scanner{Options: s.Options}
	for _, name := range names {
		if err := inner.scanArchive(ctx, l.getPath(name)); err != nil {
			inner.ignored = append(inner.ignored, describeListingError(l.getPath(name), err))
		}
	}
	assignDistinctNames(l.root, inner.maps)
	s.maps, s.ignored = append(s.maps, inner.maps...), append(s.ignored, inner.ignored...)
	return len(inner.maps) > 0
}

func (s *scanner) scanArchive(ctx context.Context, path string) error {
	l, err := listArchive(path)
	if err != nil {
		return err
	}
	selected, err := s.selectMaps(ctx, l, l.parseFiles())
	if err != nil {
		return err
	}
	return s.addSelection(ctx, selected)
}

// scanFiles treats files as one directory, wherever they are.
func (s *scanner) scanFiles(ctx context.Context, paths []string) error {
	var files []*file
	l := new(listing)
	for _, path := range paths {
		name := filepath.Base(path)
		switch {
		case !HasTileExtension(name) || isHidden(name) || isResult(name):
			s.ignored = append(s.ignored, message.IgnoredName.NewForPath(path))
		case !s.joinMap(path):
			files, l.tileNames = append(files, parseFile(path, name)), append(l.tileNames, name)
		}
	}
	if len(files) == 0 {
		return nil
	}
	l.root = filepath.Dir(files[0].path)
	selected, err := s.selectMaps(ctx, l, files)
	if err != nil {
		return err
	}
	return s.addSelection(ctx, selected)
}

// joinMap reports whether the name of the file at path fits a map, which then has it.
func (s *scanner) joinMap(path string) bool {
	for _, set := range s.maps {
		cell, ok := set.Template.ParseStem(GetStem(filepath.Base(path)))
		if !ok || set.Problem != nil {
			continue
		}
		index, found := slices.BinarySearchFunc(set.Tiles, cell, func(tile layout.Tile, cell layout.Cell) int { return tile.Cell.Compare(cell) })
		if !found || set.Tiles[index].Path != path {
			set.Tiles = slices.Insert(set.Tiles, index, ReadTile(cell, path))
		}
		return true
	}
	return false
}

func (s *scanner) addSelection(ctx context.Context, selected *selection) error {
	selected.acceptFallback()
	selected.addUnmatchedFiles()
	var sets []*layout.TileSet
	// A map with standard names keeps its name and its layout file in a clash.
	for _, isStandard := range []bool{true, false} {
		for _, d := range selected.accepted {
			if d.isStandard != isStandard {
				continue
			}
			if err := d.load(ctx, selected.listing); err != nil {
				return err
			}
			d.classifyLayers()
			if !selected.listing.isArchive || !joinArchivePart(s.maps, &d.set, selected.listing.root) {
				sets = append(sets, new(d.set))
			}
		}
	}
	assignDistinctNames(selected.listing.root, sets)
	s.maps, s.ignored = append(s.maps, sets...), append(s.ignored, selected.listIgnored()...)
	return ctx.Err()
}
