package worker

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"sync"
	"time"

	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/message"
)

var (
	// ResponseTimeout is how long a worker may be silent before it counts as hung.
	// A cold driver on a slow disk takes several seconds to start.
	ResponseTimeout = 20 * time.Second

	// IdleTimeout is how long a worker is kept after its last use.
	IdleTimeout = 5 * time.Minute
)

// lastingFaults are those that only installing or restarting something can fix.
var lastingFaults = []message.Kind{
	message.NoWorker, message.NoDriver, message.NoDevice, message.DriverNotReady, message.DriverTooOld, message.DeviceTooOld,
}

func isAnyKind(err error, kinds ...message.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind message.Kind) bool { return errors.Is(err, kind) })
}

// IsDeviceFault reports whether err is the fault of the GPU, its driver or the
// worker, so that the CPU could run the same job.
func IsDeviceFault(err error) bool {
	return isAnyKind(err, lastingFaults...) || isAnyKind(err, message.DeviceOutOfMemory, message.DeviceFailed, message.DeviceTimeout)
}

// IsDeviceAbsent reports whether err means that the computer has no NVIDIA GPU.
func IsDeviceAbsent(err error) bool {
	if errors.Is(err, message.NoWorker) {
		_, err := exec.LookPath(driverTool)
		return err != nil
	}
	return isAnyKind(err, message.NoDriver, message.NoDevice)
}

// A Client sends one request at a time to a worker. It starts a worker when it has none, and
// keeps none that has failed or has been idle for IdleTimeout. Its zero value is ready to use.
type Client struct {
	requestMu  sync.Mutex // held during a request
	faultCount int        // consecutive device faults; guarded by requestMu
	probeMu    sync.Mutex

	mu        sync.Mutex
	process   *process
	idleTimer *time.Timer
}

// Run runs j on the GPU.
func (c *Client) Run(ctx context.Context, j *job.Job, progress func(float64)) (job.Outcome, error) {
	r, err := c.sendRequest(ctx, j.StripTileMetadata(), progress)
	return r.Outcome, err
}

// GetStatus waits for the GPU to start, and describes it.
func (c *Client) GetStatus(ctx context.Context) (gpu.Status, error) {
	r, err := c.sendRequest(ctx, nil, nil)
	return r.Status, err
}

// Start starts a worker in the background, or postpones the running one's idle timeout.
func (c *Client) Start() { _, _ = c.getProcess() } // a request reports the error

// IsStarted reports whether a request would find a worker running.
func (c *Client) IsStarted() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.process != nil
}

// Close stops the worker without waiting for the driver's cleanup. A request in progress fails.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.process; p != nil {
		c.process = nil
		c.idleTimer.Stop()
		_ = p.input.Close()                         // stop repeats it, but this program may exit first
		go func() { _ = p.stop(ResponseTimeout) }() // its exit status is of no use
	}
}

func (c *Client) getProcess() (*process, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.process != nil {
		c.idleTimer.Reset(IdleTimeout)
		return c.process, nil
	}
	p, err := startProcess()
	if err != nil {
		return nil, message.NoWorker.New().WithCause(err)
	}
	c.process = p
	c.idleTimer = time.AfterFunc(IdleTimeout, func() {
		if c.requestMu.TryLock() { // otherwise the request's end restarts the timer
			defer c.requestMu.Unlock()
			c.Close()
		}
	})
	return p, nil
}

func (c *Client) sendRequest(ctx context.Context, j *job.Job, progress func(float64)) (r reply, err error) {
	c.requestMu.Lock()
	defer c.requestMu.Unlock()
	p, err := c.getProcess()
	if err == nil {
		r, err = p.exchange(ctx, request{protocolVersion, j}, progress)
	}
	if err == nil {
		c.faultCount = 0
		recordProperties(r.Status.Properties)
	} else if IsDeviceFault(err) {
		c.faultCount++
		recordFault(err, c.faultCount)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.process != p || p == nil:
	case err != nil:
		c.process = nil
		c.idleTimer.Stop()
	default:
		c.idleTimer.Reset(IdleTimeout)
	}
	return r, err
}

// exchange sends a request and waits for its reply. After an error the worker has exited.
func (p *process) exchange(ctx context.Context, sent request, progress func(float64)) (r reply, err error) {
	// Killing the worker unblocks the pipes.
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(watched, p.kill)()
	watchdog := time.AfterFunc(ResponseTimeout, func() { cancel(message.DeviceTimeout.New()) })
	defer watchdog.Stop()

	// If the worker has exited, its output says why.
	if p.encoder.Encode(sent) != nil {
		_ = p.input.Close()
	}
	for err == nil {
		var e event
		if err = p.decoder.Decode(&e); e.Reply != nil {
			r = *e.Reply
			break
		}
		p.hasSentEvent = p.hasSentEvent || err == nil
		watchdog.Stop() // progress blocks for as long as a console is paused
		if e.Done > 0 {
			progress(e.Done)
		}
		watchdog.Reset(ResponseTimeout)
	}
	if err == nil && r.Err == nil && watched.Err() == nil {
		return r, nil
	}

	// The worker must have exited before anything else touches its file.
	if r.Err != nil {
		p.kill()
	}
	exitErr := p.stop(ResponseTimeout)
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case r.Err != nil:
		return r, r.Err
	case watched.Err() != nil:
		return r, context.Cause(watched)
	}
	return r, p.diagnoseExit(exitErr)
}
