package gpuworker_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/message"
	"diamondmerge/kernels"
)

// TestDevice needs the worker and driver-tests beside it, where `make gpu-tests` puts them. They
// cannot start without a driver, so this program skips for them, but only if there is no GPU:
// a worker that crashes, or a driver that does not initialize, fails the test.
func TestDevice(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(filepath.Dir(self), "driver-tests")
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("run bin/gpu-tests/gpu.test, which `make gpu-tests` builds")
	}
	report := engine.CheckDevice(t.Context())
	if report.Problem != nil {
		if errors.Is(report.Problem, message.NoDriver) || errors.Is(report.Problem, message.NoDevice) {
			t.Skip(report.Problem)
		}
		t.Fatal(report.Problem, "\n", report.Problem.Detail)
	}
	if t.Log(report.Name, report.Driver); !slices.Equal(report.Kernels, slices.Sorted(slices.Values(kernels.ListNames()))) {
		t.Errorf("the check ran only %v", report.Kernels)
	}

	names, err := exec.Command(program, "-test.list=.").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, names)
	}
	for name := range strings.FieldsSeq(string(names)) {
		t.Run(strings.TrimPrefix(name, "Test"), func(t *testing.T) {
			if output, err := exec.Command(program, "-test.run=^"+name+"$").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
