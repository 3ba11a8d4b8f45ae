package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"diamondmerge/engine/message"
)

// A process is a running worker.
type process struct {
	command *exec.Cmd
	wait    func() error // command.Wait, once
	input   io.Closer
	encoder *gob.Encoder
	decoder *gob.Decoder
	stdout  prefixRecorder
	stderr  prefixRecorder

	hasSentEvent bool // so it has reached main
}

// A prefixRecorder keeps the start of what is written to it.
type prefixRecorder struct{ prefix []byte }

func (r *prefixRecorder) Write(data []byte) (int, error) {
	const maxPrefixBytes = 2000
	r.prefix = append(r.prefix, data[:min(len(data), maxPrefixBytes-len(r.prefix))]...)
	return len(data), nil
}

// FindExecutable looks for the worker beside this program, and then on the PATH,
// where a program that only imports the engine would have it. Tests replace it.
var FindExecutable = func() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), ExecutableName)); err == nil {
		return path, nil
	}
	return exec.LookPath(ExecutableName)
}

func startProcess() (*process, error) {
	path, err := FindExecutable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(path)}
	// Each of CUDA's eight default work queues adds 12 ms to its start. A later entry overrides this one.
	p.command.Env = append([]string{"CUDA_DEVICE_MAX_CONNECTIONS=4"}, os.Environ()...)
	p.command.SysProcAttr, p.command.Stderr, p.wait = getBackgroundAttributes(), &p.stderr, sync.OnceValue(p.command.Wait)
	in, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	p.input, p.encoder, p.decoder = in, gob.NewEncoder(in), gob.NewDecoder(io.TeeReader(out, &p.stdout))
	return p, nil
}

func (p *process) kill() { _ = p.command.Process.Kill() } // it may have exited already

// stop closes the worker's input, which makes it exit, and waits for that.
func (p *process) stop(timeout time.Duration) error {
	_ = p.input.Close() // it may be closed already
	defer time.AfterFunc(timeout, p.kill).Stop()
	return p.wait()
}

// kindsByLoaderStatus maps the exit statuses with which the system refuses to load the worker.
var kindsByLoaderStatus = map[uint32]message.Kind{
	127:        message.NoDriver,     // Linux: a library is missing
	0xc0000135: message.NoDriver,     // Windows: STATUS_DLL_NOT_FOUND
	0xc0000139: message.DriverTooOld, // Windows: STATUS_ENTRYPOINT_NOT_FOUND
}

// kindsByInitResult maps the names that gorgonia.org/cu prints for cuInit's result, before it exits.
var kindsByInitResult = map[string]message.Kind{
	"NoDevice":                   message.NoDevice,
	"InvalidDevice":              message.NoDevice,
	"UnknownErrorCode:34":        message.NoDriver,          // STUB_LIBRARY
	"UnknownErrorCode:46":        message.DeviceOutOfMemory, // DEVICE_UNAVAILABLE
	"OutOfMemory":                message.DeviceOutOfMemory,
	"CompatNotSupportedOnDevice": message.DriverTooOld,
}

// diagnoseExit returns the cause of an exit without a reply.
func (p *process) diagnoseExit(exitErr error) error {
	kind, output := message.DeviceFailed, p.stderr.prefix
	if !p.hasSentEvent {
		if loaderKind, ok := kindsByLoaderStatus[uint32(p.command.ProcessState.ExitCode())]; ok {
			kind = loaderKind
		} else if _, name, ok := bytes.Cut(p.stdout.prefix, []byte(" for details on: ")); ok {
			if kind, ok = kindsByInitResult[string(bytes.TrimSpace(name))]; !ok {
				kind = message.DriverNotReady
			}
			output = append([]byte("cuInit: "), name...)
		}
	}
	return kind.New().WithCause(fmt.Errorf("%s exited (%v)\n%s", ExecutableName, exitErr, output)) //nolint:errorlint // exitErr may be nil
}

// driverTool is installed with every NVIDIA driver.
const driverTool = "nvidia-smi"

// DriverToolTimeout bounds QueryDriverVersion, since nvidia-smi hangs with a hung driver.
var DriverToolTimeout = 5 * time.Second

// QueryDriverVersion returns the driver's release number, which CUDA does not report, or "" on any failure.
func QueryDriverVersion(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, DriverToolTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, driverTool, "--id=0", "--query-gpu=driver_version", "--format=csv,noheader")
	command.SysProcAttr = getBackgroundAttributes()
	version := make(chan string, 1)
	go func() { // a process that is blocked in the driver cannot even be killed
		output, err := command.Output()
		if fields := strings.Fields(string(output)); err == nil && len(fields) == 1 {
			version <- fields[0]
		}
		close(version)
	}()
	select {
	case v := <-version:
		return v
	case <-ctx.Done():
		return ""
	}
}
