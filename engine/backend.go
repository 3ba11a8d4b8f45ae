package engine

import (
	"context"
	"image"
	"slices"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/gpu/worker"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// selectBackend returns the backend to try first, and the reason if that is the CPU. It starts no worker.
// It takes the size of gpu from the last probe.
func selectBackend(j *job.Job, requested Backend, gpu job.GPU) (backend Backend, reason *message.Message, err error) {
	switch requested {
	case CUDA:
		if j.Export.Layered { // no stage of it runs on the GPU
			return CPU, message.CPUFaster.New(), nil
		}
		return CUDA, nil, nil
	case CPU:
		return CPU, message.CPUSelected.New(), nil
	case Auto, "":
	default:
		return CPU, nil, message.UnknownEngine.New().With("Engine", requested)
	}
	probe := worker.GetProbe()
	gpu.MultiprocessorCount = probe.MultiprocessorCount
	switch {
	case !job.IsGPUFaster(j, gpu):
		return CPU, message.CPUFaster.New(), nil
	case probe.Err != nil:
		return CPU, message.FromError(probe.Err), nil
	}
	return CUDA, nil, nil
}

// getFallbackNotes returns the notes of a job that ran on the CPU because of cause. Having no GPU is not a fault.
func getFallbackNotes(cause *message.Message) []*message.Message {
	if cause == nil || !worker.IsDeviceFault(cause) || worker.IsDeviceAbsent(cause) {
		return nil
	}
	return []*message.Message{cause, message.FinishedOnCPU.New()}
}

// IsDeviceNote reports whether a result's note is a fault of the GPU, or the fallback that followed one.
func IsDeviceNote(note *message.Message) bool {
	return worker.IsDeviceFault(note) || note.Kind.Is(message.FinishedOnCPU)
}

// PrepareFor starts the GPU worker in the background if merging maps is likely to use it,
// so that CUDA starts while they are arranged.
func (m *Merger) PrepareFor(maps []*Map, o Options) {
	selectsCUDA := func(gpu job.GPU, maps ...*Map) bool {
		j := &job.Job{Plan: stackTiles(maps), Export: export.Options{Layered: o.Export.Layered}, Threads: resolveThreadCount(o.Threads)}
		isPlain := o.Export.Crop.Empty() && o.Export.IsPlainPNG(j.Plan.Diamond.Size()) && !o.ReplaceUnedited
		backend, _, _ := selectBackend(j, o.Engine, gpu)
		return backend == CUDA && (isPlain || o.Engine == CUDA)
	}
	// The maps that a started GPU would take share the cost of starting it.
	maps = slices.DeleteFunc(slices.Clone(maps), func(source *Map) bool { return !selectsCUDA(job.GPU{IsStarted: true}, source) })
	if len(maps) > 0 && selectsCUDA(job.GPU{StartsDuringInference: true}, maps...) {
		m.worker.Start()
	}
}

// stackTiles approximates the plans of maps whose layout is not known yet: one column of tiles, each over half of the previous one.
func stackTiles(maps []*Map) *plan.Plan {
	stack := &plan.Plan{Lattice: plan.Lattice{Width: layout.StandardDiamond.Width, Height: layout.StandardDiamond.Height}}
	for _, source := range maps {
		for _, tile := range source.Tiles {
			bounds := image.Rectangle{Max: tile.Header.Size}.Add(image.Pt(0, stack.Diamond.Max.Y-tile.Header.Size.Y/2))
			stack.Tiles, stack.Diamond = append(stack.Tiles, plan.Tile{File: tile.Header, Bounds: bounds}), stack.Diamond.Union(bounds)
		}
	}
	return stack
}

// ChooseBackend returns the backend that m.Merge would use next, and the reason if that is the CPU.
// If a started GPU would be faster, it starts the worker and keeps it until Close, or for five
// idle minutes. The first such call waits for the GPU, which takes about half a second.
func (m *Merger) ChooseBackend(ctx context.Context, p *plan.Plan, o Options) (Backend, *message.Message) {
	j := &job.Job{Plan: p, Export: o.Export, Threads: resolveThreadCount(o.Threads)}
	backend, reason, err := selectBackend(j, o.Engine, job.GPU{IsStarted: true})
	if backend == CUDA {
		if err = m.worker.Probe(ctx); err == nil {
			backend, reason, err = selectBackend(j, o.Engine, job.GPU{IsStarted: true}) // now that its size is known
		}
	}
	if err != nil {
		return CPU, message.FromError(err)
	}
	if backend == CUDA {
		m.worker.Start()
	}
	return backend, reason
}
