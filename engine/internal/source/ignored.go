package source

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"diamondmerge/engine/message"
)

// maxMessagesPerKind keeps the report short when every tile has a copy.
const maxMessagesPerKind = 8

// ignoredFiles collects the images that are not used as tiles.
type ignoredFiles struct {
	messages  []*message.Message
	counts    map[string]int // by code, including the messages past maxMessagesPerKind
	unrelated []*file        // reported together
}

func (i *ignoredFiles) add(m *message.Message) {
	if i.counts == nil {
		i.counts = map[string]int{}
	}
	if i.counts[m.Kind.Code]++; i.counts[m.Kind.Code] <= maxMessagesPerKind {
		i.messages = append(i.messages, m)
	}
}

func (i *ignoredFiles) addUnrelated(files ...*file) { i.unrelated = append(i.unrelated, files...) }

func (i *ignoredFiles) addEntries(entries []entry) {
	for _, e := range entries {
		i.addUnrelated(e.file)
	}
}

func (i *ignoredFiles) addCopy(path, tilePath string) {
	i.add(message.IgnoredCopy.NewForPath(path).With("Tile", filepath.Base(tilePath)))
}

// addCopies advises renaming a file of copies only if its cell in base is free.
func (i *ignoredFiles) addCopies(copies, base *variant) {
	for _, e := range copies.entries {
		if tile, found := base.findEntry(e.cell); found {
			i.addCopy(e.path, tile.path)
		} else {
			i.add(message.IgnoredSuffix.NewForPath(e.path).With("Tile", path.Base(base.template.FormatPath(e.cell))+filepath.Ext(e.path)))
		}
	}
}

// listIgnored returns the messages for all that s does not use, sorted by path.
func (s *selection) listIgnored() []*message.Message {
	ignored, l := &s.ignored, s.listing
	for _, d := range s.rejected {
		if len(d.base.entries) == 1 && d.isStandard && d.base.suffix == "" {
			ignored.add(message.IgnoredSingleImage.NewForPath(d.base.entries[0].path))
		} else {
			ignored.addEntries(d.base.entries)
		}
		for _, layer := range d.layers {
			ignored.addEntries(layer.entries)
		}
	}
	for _, m := range l.skipped {
		ignored.add(m)
	}
	tileStems := map[string]bool{}
	if len(l.otherImageNames) > 0 {
		for _, name := range l.tileNames {
			tileStems[GetStem(name)] = true
		}
	}
	for _, name := range l.otherImageNames {
		// The source file of an exported tile is not reported.
		if stem := GetStem(strings.TrimSuffix(name, path.Ext(name))); len(l.tileNames) > 0 && !tileStems[stem] && len(parseFile("", stem).fields) >= 2 {
			ignored.add(message.IgnoredFormat.NewForPath(l.getPath(name)))
		}
	}
	slices.SortStableFunc(ignored.messages, func(a, b *message.Message) int { return cmp.Compare(a.Path, b.Path) })

	messages, omittedCount := ignored.messages, -len(ignored.messages)
	for _, count := range ignored.counts {
		omittedCount += count
	}
	if omittedCount > 0 {
		messages = append(messages, message.IgnoredMore.New().With("Count", message.Count(omittedCount)))
	}
	if len(s.accepted) == 0 {
		return append(s.describeContent(), messages...)
	}
	if len(ignored.unrelated) > 0 {
		messages = append(messages, describeFiles(message.IgnoredUnrelated, ignored.unrelated))
	}
	return messages
}

// describeContent says what a listing without maps holds instead.
func (s *selection) describeContent() []*message.Message {
	if s.pattern != nil && len(s.ignored.unrelated) > 0 {
		return []*message.Message{describeFiles(message.FoundNoMatch, s.ignored.unrelated).With("Pattern", s.pattern.text)}
	}
	var numbered, unnumbered []*file
	for _, f := range s.ignored.unrelated {
		if last := len(f.fields) - 1; last >= 0 && f.isInFileName(last) {
			numbered = append(numbered, f)
		} else {
			unnumbered = append(unnumbered, f)
		}
	}
	var messages []*message.Message
	describe := func(kind message.Kind, files []*file) {
		if len(files) == 1 {
			messages = append(messages, message.IgnoredName.NewForPath(files[0].path))
		} else if len(files) > 1 {
			messages = append(messages, describeFiles(kind, files))
		}
	}
	describe(message.FoundUnnumbered, unnumbered)
	describe(message.FoundNoGrid, numbered)
	switch l := s.listing; {
	case len(l.tileNames) > 0:
	case len(l.otherImageNames) == 1:
		messages = append(messages, message.IgnoredFormat.NewForPath(l.getPath(l.otherImageNames[0])))
	case len(l.otherImageNames) > 1:
		messages = append(messages, describePaths(message.FoundOtherFormat, l.otherImageNames))
	case l.isArchive && len(l.archiveNames) > 0:
		messages = append(messages, message.ArchiveNested.NewForPath(l.root))
	case l.resultCount > 0:
		messages = append(messages, message.FoundOnlyResults.NewForPath(l.root))
	default:
		messages = append(messages, message.FoundNoImages.NewForPath(l.root))
	}
	return messages
}

func describeFiles(kind message.Kind, files []*file) *message.Message {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return describePaths(kind, paths)
}

// describePaths fills in the count, the formats and the first few names.
func describePaths(kind message.Kind, paths []string) *message.Message {
	slices.Sort(paths)
	var names, formats []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
		if format := strings.ToUpper(strings.TrimPrefix(filepath.Ext(path), ".")); !slices.Contains(formats, format) {
			formats = append(formats, format)
		}
	}
	return kind.New().With("Count", message.Count(len(paths))).With("Formats", strings.Join(formats, "/")).With("Files", message.NewList(names))
}
