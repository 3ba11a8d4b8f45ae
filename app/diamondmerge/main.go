// Diamondmerge is Diamond Merge's command line.
package main

import (
	"os"

	"diamondmerge/app/internal/cli"
	"diamondmerge/app/internal/heap"
)

func main() {
	heap.SetMemoryLimit()
	heap.DelayFirstCollection()
	os.Exit(cli.Run(os.Args[1:]))
}
