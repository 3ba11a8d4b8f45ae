package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"diamondmerge/engine"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A selection holds the flags that select maps and override their layout.
type selection struct {
	names              []string
	stack              []string
	pattern            string
	layout             layout.Options
	skipDamaged        bool
	hasSkipDamagedFlag bool // the command has --skip-damaged
	isProvisional      bool // the command confirms each arrangement with engine.Merger.MergeMap
}

func (s *selection) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.skipDamaged, "skip-damaged", false, "leave out damaged tiles instead of failing")
	s.hasSkipDamagedFlag = true
	s.addLayoutFlags(cmd)
}

func (s *selection) addLayoutFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&s.names, "map", nil, "only the map `NAME`; may be repeated")
	registerCompletion(cmd, "map", completeMaps)
	cmd.Flags().StringSliceVar(&s.stack, "stack", nil, "draw these maps or layers as one, from the bottom up: `NAME,NAME`")
	cmd.Flags().StringVar(&s.pattern, "pattern", "", "how the tiles are named, as a `TEMPLATE` such as {map}_{n}_{m}")
	addLayoutFlags(cmd, &s.layout)
}

func completeMaps(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if likeFlag := cmd.Flag("like"); likeFlag != nil {
		args = []string{likeFlag.Value.String()}
	}
	var names []string
	if scan, err := engine.Scan(cmd.Context(), args...); err == nil {
		names = listMapNames(scan.Maps)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func listMapNames(maps []*engine.Map) []string {
	names := make([]string, len(maps))
	for i, m := range maps {
		names[i] = m.Name
	}
	return names
}

// findMaps returns the selected maps and prints what was ignored. An unknown name
// becomes a map with a Problem, so that the other maps are still processed.
func (s *selection) findMaps(ctx context.Context, c *console, path string) ([]*engine.Map, error) {
	// The engine would treat a single tile as a whole map and give it that result name.
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !engine.IsArchive(path) {
		return nil, message.NotADirectory.NewForPath(path)
	}
	for i, name := range s.stack {
		s.stack[i] = norm.NFC.String(strings.TrimSpace(name))
	}
	scan, err := engine.Scanner{Layout: s.layout, Pattern: s.pattern, Stack: s.stack}.Scan(ctx, path)
	if scan != nil {
		for _, ignored := range scan.Ignored {
			c.printError(ignored)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(s.stack) > 0 {
		if scan.Maps, err = selectStackedMaps(scan.Maps, s.stack); err != nil {
			return nil, err
		}
	}
	if len(s.names) == 0 {
		return scan.Maps, nil
	}
	var maps []*engine.Map
	mapNames := listMapNames(scan.Maps)
	for i, name := range s.names {
		if s.names[i] = norm.NFC.String(name); slices.Contains(s.names[:i], s.names[i]) {
			continue
		}
		if index := slices.Index(mapNames, s.names[i]); index >= 0 {
			maps = append(maps, scan.Maps[index])
			continue
		}
		missingMap := new(engine.Map)
		missingMap.Name, missingMap.Directory = name, path
		missingMap.Problem = message.NoSuchMap.New().With("Map", name).With("Folder", path).With("Maps", message.NewList(mapNames))
		maps = append(maps, missingMap)
	}
	return maps, nil
}

// selectStackedMaps returns the maps that the names in --stack apply to.
func selectStackedMaps(maps []*engine.Map, stack []string) (selected []*engine.Map, err error) {
	var names []string
	for _, m := range maps {
		if _, ok := m.ParseStack(stack); ok {
			selected = append(selected, m)
		}
		names = append(names, m.Name)
		for _, layer := range m.Layers {
			names = append(names, layer.Name)
		}
	}
	if len(selected) == 0 {
		return nil, message.NoSuchStack.New().With("Layers", strings.Join(stack, ",")).With("Names", message.NewList(names))
	}
	return selected, nil
}

// loadAdjustments reads the layout file of m and overrides it with the flags.
func (s *selection) loadAdjustments(m *engine.Map) (layout.Adjustments, error) {
	if m.Problem != nil {
		return layout.Adjustments{}, m.Problem
	}
	adjustments, err := m.Remembered()
	adjustments.Layout, adjustments.SkipDamaged = s.layout.WithDefaults(adjustments.Layout), s.skipDamaged
	if len(s.stack) > 0 {
		adjustments.Stack, _ = m.ParseStack(s.stack) // findMaps has checked it
	}
	return adjustments, err
}
