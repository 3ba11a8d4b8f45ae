package session

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// debounceDelay is the time without events before a rescan, so that a file that is still being
// written is not reported as damaged.
const debounceDelay = 600 * time.Millisecond

type watcher struct {
	task
	directories []string
}

// updateWatcher rescans on every change in a directory that contains open tiles.
func (s *Session) updateWatcher() {
	var directories []string
	for _, m := range s.Maps {
		directories = append(directories, m.Directory)
		directories = append(directories, m.listTileDirectories()...)
		for _, path := range m.Adjustments.CellOverrides {
			if path != "" {
				directories = append(directories, filepath.Dir(path))
			}
		}
	}
	slices.Sort(directories)
	if directories = slices.Compact(directories); slices.Equal(directories, s.watcher.directories) {
		return
	}
	s.watcher.directories = directories
	ctx := s.watcher.restart(s.ctx)

	// Without a watcher, a merge still rejects a tile that changed after the scan.
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	addMissingWatches(events, directories)
	s.workers.Go(func() {
		defer events.Close()
		for ctx.Err() == nil {
			if onlyLayoutFiles := waitForChange(ctx, events, directories); onlyLayoutFiles {
				s.postUpdate(ctx, s.checkLayoutFiles)
			} else {
				s.postUpdate(ctx, s.Rescan)
			}
		}
	})
}

// listTileDirectories returns the directories of the tiles in a tree, up to a limit, since
// each watch is a scarce resource. A merge always rescans first.
func (m *Map) listTileDirectories() (directories []string) {
	const maxDirectoryCount = 64
	if m.Root != m.Directory { // in a zip file, which lies in Directory
		return nil
	}
	for _, tile := range m.Tiles {
		if directory := filepath.Dir(tile.Path); !slices.Contains(directories, directory) {
			if directories = append(directories, directory); len(directories) == maxDirectoryCount {
				break
			}
		}
	}
	return directories
}

// addMissingWatches reports whether it added a watch for any of directories. Deleting a directory removes
// its watch, and exporters may delete and recreate it.
func addMissingWatches(events *fsnotify.Watcher, directories []string) (added bool) {
	for _, directory := range directories {
		if !slices.Contains(events.WatchList(), directory) && events.Add(directory) == nil {
			added = true
		}
	}
	return added
}

// waitForChange blocks until debounceDelay after the last event, or until ctx is done.
func waitForChange(ctx context.Context, events *fsnotify.Watcher, directories []string) (onlyLayoutFiles bool) {
	var debounce <-chan time.Time
	onlyLayoutFiles = true
	retry := time.Tick(debounceDelay / 2)
	for {
		select {
		case <-ctx.Done():
			return false
		case <-debounce:
			return onlyLayoutFiles
		case <-retry:
			if addMissingWatches(events, directories) {
				debounce, onlyLayoutFiles = time.After(debounceDelay), false
			}
		case <-events.Errors: //nolint:errcheck // every error means that events were lost
			debounce, onlyLayoutFiles = time.After(debounceDelay), false
		case event := <-events.Events:
			if !strings.HasPrefix(filepath.Base(event.Name), ".") {
				debounce = time.After(debounceDelay)
				onlyLayoutFiles = onlyLayoutFiles && strings.HasSuffix(event.Name, ".layout.json")
			}
		}
	}
}
