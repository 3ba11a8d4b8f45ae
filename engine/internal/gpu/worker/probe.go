package worker

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"diamondmerge/engine/internal/gpu"
)

// A Probe is what is known about the GPU: its properties, or why it is unusable.
type Probe struct {
	gpu.Properties
	Err error
}

// LastProbe is nil until a worker has answered a request, or recordFault has stored its fault.
var LastProbe atomic.Pointer[Probe]

// GetCacheDirectory is where the GPU's size is remembered between processes. Tests replace it.
var GetCacheDirectory = func() (string, error) {
	directory, err := os.UserCacheDir()
	return filepath.Join(directory, "diamondmerge"), err
}

const (
	cacheFileName = "gpu-multiprocessors"

	// cacheExpiry lets a replaced GPU be noticed, although the previous one was too small to be chosen.
	cacheExpiry = 7 * 24 * time.Hour
)

// GetProbe returns LastProbe or, without one, the multiprocessor count that an earlier process
// stored (0 if none), so that a backend can be chosen without starting CUDA.
func GetProbe() (probe Probe) {
	if last := LastProbe.Load(); last != nil {
		return *last
	}
	directory, err := GetCacheDirectory()
	if err != nil {
		return probe
	}
	path := filepath.Join(directory, cacheFileName)
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < cacheExpiry {
		text, _ := os.ReadFile(path) // a damaged file gives 0
		count, _ := strconv.ParseUint(string(text), 10, 16)
		probe.MultiprocessorCount = int(count)
	}
	return probe
}

func recordProperties(properties gpu.Properties) {
	isKnown := GetProbe().MultiprocessorCount == properties.MultiprocessorCount
	LastProbe.Store(&Probe{Properties: properties})
	if directory, err := GetCacheDirectory(); !isKnown && err == nil && os.MkdirAll(directory, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(directory, cacheFileName), []byte(strconv.Itoa(properties.MultiprocessorCount)), 0o600) // only a hint
	}
}

// FaultExpiry is how long a GPU counts as unusable after consecutive faults. Tests replace it.
var FaultExpiry = 5 * time.Minute

// recordFault keeps a GPU from being chosen if fault would probably recur, since an attempt can take ResponseTimeout.
func recordFault(fault error, consecutiveCount int) {
	probe := &Probe{Err: fault}
	if isAnyKind(fault, lastingFaults...) {
		LastProbe.Store(probe)
	} else if consecutiveCount > 1 {
		LastProbe.Store(probe)
		time.AfterFunc(FaultExpiry, func() { LastProbe.CompareAndSwap(probe, nil) })
	}
}

// Probe returns why the GPU is unusable, and starts a worker only if LastProbe is nil.
// Canceling ctx leaves that worker running.
func (c *Client) Probe(ctx context.Context) error {
	done := make(chan error, 1)
	go func() {
		c.probeMu.Lock()
		defer c.probeMu.Unlock()
		if probe := LastProbe.Load(); probe != nil {
			done <- probe.Err
			return
		}
		_, err := c.GetStatus(context.WithoutCancel(ctx))
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
