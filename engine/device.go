package engine

import (
	"context"
	"fmt"

	"diamondmerge/engine/internal/gpu/selftest"
	"diamondmerge/engine/internal/gpu/worker"
	"diamondmerge/engine/message"
)

// DeviceReport is the result of CheckDevice.
type DeviceReport struct {
	Name    string
	Driver  string
	Memory  int64            // bytes
	Kernels []string         // those that ran twice and agreed with the CPU
	Problem *message.Message // nil if the GPU is usable
}

// CheckDevice identifies the GPU and its driver, and runs small jobs that use every
// kernel, twice each, comparing their pixels with the CPU's.
func CheckDevice(ctx context.Context) (report DeviceReport) {
	var client worker.Client
	defer client.Close()
	status, err := client.GetStatus(ctx)
	if err == nil {
		report.Name, report.Memory = status.Name, status.MemoryBytes
		report.Driver = fmt.Sprintf("CUDA %d.%d", status.CUDAVersion/1000, status.CUDAVersion%1000/10)
		if version := worker.QueryDriverVersion(ctx); version != "" {
			report.Driver = fmt.Sprintf("%s (%s)", version, report.Driver)
		}
		err = selftest.Run(ctx, client.Run)
	}
	if err == nil {
		status, err = client.GetStatus(ctx)
		report.Kernels = status.KernelNames
	}
	if err != nil {
		report.Problem = message.FromError(err)
	}
	return report
}
