//go:build cuda

// Command diamondmerge-cuda runs Diamond Merge's jobs on an NVIDIA GPU. The
// window and the command line start it; it is not run by hand.
package main

import (
	"os"

	"diamondmerge/app/internal/heap"
	"diamondmerge/engine/gpuworker"
)

func main() {
	heap.SetMemoryLimit()
	gpuworker.Serve(os.Stdin, os.Stdout, heap.ReleaseIdleMemory)
}
