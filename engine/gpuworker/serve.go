//go:build cuda

package gpuworker

import (
	"io"

	"diamondmerge/engine/internal/gpu/driver"
	"diamondmerge/engine/internal/gpu/worker"
)

// Serve answers the engine's requests until in closes.
// It calls releaseMemory whenever it has become idle.
func Serve(in io.Reader, out io.Writer, releaseMemory func()) {
	worker.Serve(in, out, driver.Open, releaseMemory)
}
