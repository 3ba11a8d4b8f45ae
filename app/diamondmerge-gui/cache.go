package main

import (
	"fmt"
	"os"
	"path/filepath"

	"diamondmerge/ui/cache"
)

const maxCacheBytes = 1 << 30

// openCache returns the store in the user's cache directory, or nil if there is no such directory.
// It is salted with the executable's identity, because another build may derive different values.
func openCache() *cache.Store {
	directory, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	executable, _ := os.Executable() // Stat fails on the empty path
	info, err := os.Stat(executable)
	if err != nil {
		return nil
	}
	return cache.New(filepath.Join(directory, "diamondmerge", "tiles"), fmt.Sprint(info.Size(), info.ModTime().UnixNano()), maxCacheBytes)
}
