//go:build cuda

package driver

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sync"

	"gorgonia.org/cu"

	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/message"
	"diamondmerge/kernels"
)

// minComputeCapability is the major version that the PTX targets.
const minComputeCapability = 5

type device struct {
	context    cu.CUContext
	properties gpu.Properties
	functions  map[string]cu.Function
	calls      sync.RWMutex // held for reading during each driver call

	// call runs a function with the context current. Tests replace it.
	call func(func() error) error
}

// Open starts the first GPU, which the driver considers the fastest.
func Open() (gpu.Device, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	d := &device{functions: map[string]cu.Function{}}
	d.call = d.callOnCurrentThread
	if err := d.createContext(); err != nil {
		return nil, wrapError(err)
	}
	return d, nil
}

func (d *device) createContext() error {
	handle, err := cu.GetDevice(0)
	if err != nil {
		return err
	}
	if d.properties.Name, err = handle.Name(); err != nil {
		return err
	}
	if d.properties.MemoryBytes, err = handle.TotalMem(); err != nil {
		return err
	}
	attributes, err := handle.Attributes(cu.MultiprocessorCount, cu.ComputeCapabilityMajor)
	if err != nil {
		return err
	}
	d.properties.MultiprocessorCount, d.properties.CUDAVersion = attributes[0], cu.Version()
	if attributes[1] < minComputeCapability {
		return message.DeviceTooOld.New().WithCause(fmt.Errorf("%s has compute capability %d.x", d.properties.Name, attributes[1]))
	}

	// A waiting thread must sleep, since its core can decode instead of spinning.
	if d.context, err = handle.MakeContext(cu.SchedBlockingSync); err != nil {
		return err
	}
	// By default the driver reserves a stack for every resident thread, hundreds of megabytes
	// in all. It grows the stack for a kernel that needs one. A failure only costs that memory.
	_ = cu.SetLimit(cu.StackSize, 0)

	module, err := cu.LoadData(kernels.PTX)
	if err != nil {
		return err
	}
	for _, name := range kernels.ListNames() {
		if d.functions[name], err = module.Function(name); err != nil {
			return err
		}
	}
	return nil
}

func (d *device) GetProperties() gpu.Properties { return d.properties }

func (d *device) GetFreeMemory() (int, error) {
	var bytes int64
	err := d.call(func() (err error) {
		bytes, _, err = cu.MemInfo()
		return err
	})
	return int(bytes), wrapError(err)
}

func (d *device) WaitForCalls() {
	d.calls.Lock()
	defer d.calls.Unlock()
}

// callOnCurrentThread makes the context current for f. A context is current on an
// OS thread, and a goroutine stays on one only while it is locked to it.
func (d *device) callOnCurrentThread(f func() error) error {
	d.calls.RLock()
	defer d.calls.RUnlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.SetCurrentContext(d.context); err != nil {
		return err
	}
	return f()
}

// kindsByResult maps the CUresult codes that have a more specific message than CardFailed.
var kindsByResult = map[int64]message.Kind{
	2:   message.DeviceOutOfMemory, // OUT_OF_MEMORY
	46:  message.DeviceOutOfMemory, // DEVICE_UNAVAILABLE
	100: message.NoDevice,          // NO_DEVICE
	101: message.NoDevice,          // INVALID_DEVICE
	209: message.DeviceTooOld,      // NO_BINARY_FOR_GPU
	221: message.DriverTooOld,      // JIT_COMPILER_NOT_FOUND
	222: message.DriverTooOld,      // UNSUPPORTED_PTX_VERSION
	702: message.DeviceTimeout,     // LAUNCH_TIMEOUT
}

// resultCode is the CUresult of a call that cu does not wrap.
type resultCode int

func (resultCode) Error() string { return "from a direct call" }

// wrapError converts a CUresult to a message.
func wrapError(err error) error {
	if _, isMessage := errors.AsType[*message.Message](err); isMessage || err == nil {
		return err
	}
	value := reflect.ValueOf(err) // cu's result codes have an unexported integer type
	if !value.CanInt() {
		return message.DeviceFailed.New().WithCause(err)
	}
	kind, isKnown := kindsByResult[value.Int()]
	if !isKnown {
		kind = message.DeviceFailed
	}
	return kind.New().WithCause(fmt.Errorf("CUDA error %d (%w)", value.Int(), err))
}
