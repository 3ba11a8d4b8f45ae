package gpu

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// A Backend implements job.Backend on one Device, for one job at a time. Between jobs it
// keeps its streams and pinned memory, but no device memory.
type Backend struct {
	getDevice    func() (Device, error) // waits for it to open
	isOpen       atomic.Bool
	chooseLimits func(Properties, int) Limits
	cleanup      sync.WaitGroup // frees the last job's memory

	tileCount, runCount atomic.Int64 // for Status

	mu           sync.Mutex
	idleContexts [roleCount][]*streamContext
	freePages    [][]byte // pinned, for compressed bands
	kernelNames  map[string]bool
}

// Start opens a device in the background, so that the CPU can decode meanwhile.
// chooseLimits is ChooseLimits outside tests.
func Start(open func() (Device, error), chooseLimits func(properties Properties, freeBytes int) Limits) *Backend {
	b := &Backend{chooseLimits: chooseLimits, kernelNames: map[string]bool{}}
	b.getDevice = sync.OnceValues(func() (Device, error) {
		defer b.isOpen.Store(true)
		return open()
	})
	go b.WaitForDevice()
	return b
}

// Status describes a device and the work that it has done.
type Status struct {
	Properties
	KernelNames      []string // those that have run, sorted
	DecodedTileCount int      // tiles that it decoded without the CPU
	ExpandedRunCount int      // speculated runs that it used; see speculate.cuh
}

// GetProperties waits for the device to open.
func (b *Backend) GetProperties() (Properties, error) {
	device, err := b.getDevice()
	if err != nil {
		return Properties{}, err
	}
	return device.GetProperties(), nil
}

// GetStatus also waits for the last job's memory to be freed.
func (b *Backend) GetStatus() (Status, error) {
	properties, err := b.GetProperties()
	if err != nil {
		return Status{}, err
	}
	b.cleanup.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	return Status{properties, slices.Sorted(maps.Keys(b.kernelNames)), int(b.tileCount.Load()), int(b.runCount.Load())}, nil
}

// WaitForDevice returns once the device has finished its current calls. If it hangs, so does this.
func (b *Backend) WaitForDevice() {
	if device, err := b.getDevice(); err == nil { // a job reports the error
		device.WaitForCalls()
	}
}

// A session is the device resources of one job.
type session struct {
	*Backend
	waitUntilOpen func() error

	// These are set once waitUntilOpen has returned nil.
	device Device
	limits Limits
}

func (b *Backend) newSession() *session {
	s := &session{Backend: b}
	s.waitUntilOpen = sync.OnceValue(func() (err error) {
		if s.device, err = b.getDevice(); err != nil {
			return err
		}
		b.cleanup.Wait()
		freeBytes, err := s.device.GetFreeMemory()
		s.limits = b.chooseLimits(s.device.GetProperties(), freeBytes)
		return err
	})
	return s
}

// useContext lends use a streamContext. It creates one rather than waiting: a band that held
// the last one while waiting for its rows would block the bands before it.
func (s *session) useContext(role contextRole, use func(*streamContext) error) error {
	if err := s.waitUntilOpen(); err != nil {
		return err
	}
	s.mu.Lock()
	c := popLast(&s.idleContexts[role])
	s.mu.Unlock()
	if c == nil {
		c = &streamContext{Stream: s.device.NewStream(role == roleDecode), backend: s.Backend}
	}
	err := use(c)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idleContexts[role] = append(s.idleContexts[role], c)
	return err
}

// close frees the device memory in the background. No context may be in use.
func (s *session) close() {
	s.mu.Lock()
	contexts := slices.Concat(s.idleContexts[:]...)
	s.mu.Unlock()
	if len(contexts) == 0 {
		return
	}
	s.cleanup.Go(func() {
		for _, c := range contexts {
			c.freeBuffers()
		}
	})
}

// popLast removes the last element of stack, and returns the zero value if there is none.
func popLast[T any](stack *[]T) (last T) {
	if n := len(*stack); n > 0 {
		last, *stack = (*stack)[n-1], (*stack)[:n-1]
	}
	return last
}
