//go:build cuda

package driver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"gorgonia.org/cu"

	"diamondmerge/engine"
	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/internal/gpu/gputest"
	"diamondmerge/engine/internal/gpu/worker"
	"diamondmerge/engine/internal/testutil/workertest"
	"diamondmerge/engine/message"
)

// faultyPTX has a kernel that writes to an illegal address, and one that needs
// more registers than a block of inflate_slice's size can have.
var faultyPTX = `
.version 8.0
.target sm_50
.address_size 64
.visible .entry write_illegal_address() {
	.reg .b64 %address;
	mov.u64 %address, 0xdead0000beef00;
	st.global.u32 [%address], 1;
}
.visible .entry exhaust_registers(.param .u64 data) {
	.reg .b64 %address;
	.reg .b32 %r<200>;
	ld.param.u64 %address, [data];
` + repeatForEachRegister("ld.volatile.global.u32 %rN, [%address];") + repeatForEachRegister("st.volatile.global.u32 [%address], %rN;") + "}"

func repeatForEachRegister(instruction string) string {
	var lines strings.Builder
	for n := range 200 {
		lines.WriteString(strings.Replace(instruction, "N", strconv.Itoa(n), 1) + "\n")
	}
	return lines.String()
}

// serveWithFaultyKernel serves with a kernel of faultyPTX instead of inflate_slice.
func serveWithFaultyKernel(name string) {
	opened, err := Open() // before the job, so that the CPU takes no tile meanwhile
	if err == nil {
		d := opened.(*device)
		err = d.call(func() error {
			module, err := cu.LoadData(faultyPTX)
			if err == nil {
				d.functions["inflate_slice"], err = module.Function(name)
			}
			return err
		})
	}
	worker.Serve(os.Stdin, os.Stdout, func() (gpu.Device, error) { return opened, err }, func() {})
}

func TestMain(m *testing.M) {
	workertest.RunMain(m, map[string]func(){
		"healthy": func() { worker.Serve(os.Stdin, os.Stdout, Open, func() {}) },
		"700":     func() { serveWithFaultyKernel("write_illegal_address") },
		"701":     func() { serveWithFaultyKernel("exhaust_registers") },
	})
}

func openDevice(t *testing.T) *device {
	opened, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return opened.(*device)
}

func TestKernels(t *testing.T) { gputest.Run(t, openDevice(t)) }

// TestSerializedLaunches is for racecheck, which loses track of kernels that several threads launch.
func TestSerializedLaunches(t *testing.T) {
	d := openDevice(t)
	calls, results := make(chan func() error), make(chan error)
	d.call = func(f func() error) error {
		calls <- f
		return <-results
	}
	go func() {
		runtime.LockOSThread()
		for f := range calls {
			results <- d.callOnCurrentThread(func() error { return cmp.Or(f(), cu.Synchronize()) })
		}
	}()
	gputest.Run(t, d)
}

func TestRealFaultsDuringDecoding(t *testing.T) {
	for _, code := range []string{"700", "701"} {
		t.Run(code, func(t *testing.T) {
			fixture := workertest.NewFixture(t)
			workertest.SetRole(t, code)
			if detail := fixture.VerifyFallback(t, message.DeviceFailed); !strings.Contains(detail, "CUDA error "+code) {
				t.Errorf("expected error %s, got %q", code, detail)
			}
			workertest.SetRole(t, "healthy")
			if result, err := fixture.MergeAndVerify(t, engine.CUDA); err != nil || result.Engine != engine.CUDA {
				t.Fatalf("after error %s: %v, %v", code, result, err)
			}
		})
	}
}

func TestMemoryIsReturned(t *testing.T) {
	d := openDevice(t)
	getFreeBytes := func() int {
		bytes, err := d.GetFreeMemory()
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}
	waitUntilFree := func(expected int, when string) {
		const tolerance = 16 << 20 // other programs may use the GPU too
		for deadline := time.Now().Add(worker.ResponseTimeout); expected-getFreeBytes() > tolerance; time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%d bytes are still allocated %s", expected-getFreeBytes(), when)
			}
		}
	}
	workertest.SetRole(t, "healthy")
	fixture, initialBytes := workertest.NewFixture(t), getFreeBytes()
	merge := func() {
		if _, err := fixture.MergeAndVerify(t, engine.CUDA); err != nil {
			t.Fatal(err)
		}
	}

	merge()
	withWorkerBytes := getFreeBytes()
	for range 100 {
		merge()
	}
	waitUntilFree(withWorkerBytes, "after 100 merges in one worker")

	for i := range 8 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*60*time.Millisecond)
		_, _ = fixture.Merge(ctx, &fixture.Map.Plan, engine.Options{Out: filepath.Join(t.TempDir(), "a.png"), Engine: engine.CUDA})
		cancel()
		fixture.Close()
	}
	waitUntilFree(initialBytes, "after the last worker")
}
