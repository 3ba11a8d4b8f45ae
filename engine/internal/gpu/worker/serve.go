package worker

import (
	"context"
	"encoding/gob"
	"io"
	"runtime"
	"sync"
	"time"

	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/message"
)

// releaseDelay lets consecutive jobs reuse their buffers.
const releaseDelay = time.Second

// Serve answers requests until in closes. It then returns at once, even during a job, for the caller to exit.
// It calls releaseMemory when no request has followed a reply for releaseDelay.
func Serve(in io.Reader, out io.Writer, open func() (gpu.Device, error), releaseMemory func()) {
	backend := gpu.Start(open, gpu.ChooseLimits)

	// The goroutines that feed the device and the file sleep in system calls. Without
	// extra threads, each would wake only to wait for a decoder's time slice to end.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + gpu.DefaultStreamCount + 1)

	var mu sync.Mutex
	encoder := gob.NewEncoder(out)
	sendEvent := func(e event) {
		mu.Lock()
		defer mu.Unlock()
		_ = encoder.Encode(e) // fails only if the parent has exited, and then in closes
	}
	go func() {
		for range time.Tick(heartbeatInterval) {
			backend.WaitForDevice()
			sendEvent(event{})
		}
	}()

	decoder, releaseTimer := gob.NewDecoder(in), time.AfterFunc(releaseDelay, releaseMemory)
	for {
		var r request
		if decoder.Decode(&r) != nil {
			return
		}
		releaseTimer.Stop()
		go func() {
			result := handleRequest(r, backend, func(done float64) { sendEvent(event{Done: done}) })
			releaseTimer.Reset(releaseDelay)
			sendEvent(event{Reply: result})
		}()
	}
}

func handleRequest(r request, backend *gpu.Backend, progress func(float64)) *reply {
	var (
		result reply
		err    error
	)
	switch {
	case r.Protocol != protocolVersion:
		err = message.NoWorker.New()
	case r.Job == nil:
		result.Status, err = backend.GetStatus()
	default:
		result.Outcome, err = r.Job.Run(context.Background(), backend, progress)
		if err == nil {
			result.Status.Properties, err = backend.GetProperties()
		}
	}
	if err != nil {
		result.Err = message.FromError(err)
	}
	return &result
}
