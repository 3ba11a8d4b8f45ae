// Package heap tunes the garbage collector of the three programs.
package heap

import (
	"runtime"
	"runtime/debug"
)

// SetMemoryLimit sets a soft memory limit below the 1 GiB that each program may use. By
// default the garbage collector lets the heap grow to twice its live size.
func SetMemoryLimit() { debug.SetMemoryLimit(700 << 20) }

// ReleaseIdleMemory returns unused memory to the operating system. A sync.Pool takes two collections to empty.
func ReleaseIdleMemory() {
	runtime.GC()
	debug.FreeOSMemory()
}

// DelayFirstCollection lets the heap reach 40 MB, not 4 MB, before the first collection.
// A small merge then ends without one.
func DelayFirstCollection() {
	percent := debug.SetGCPercent(1000)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, percent)
}
