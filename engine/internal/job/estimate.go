package job

import (
	"cmp"
	"image"
	"math"

	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/engine/plan"
)

// GPU is what the choice of a backend depends on, apart from the job.
type GPU struct {
	MultiprocessorCount   int // 0 if unknown
	IsStarted             bool
	StartsDuringInference bool // if it is not started
}

// IsGPUFaster predicts whether the CUDA backend would finish j sooner than the CPU backend. Tests replace it.
var IsGPUFaster = func(j *Job, gpu GPU) bool {
	w := j.estimateWorkload()
	return !j.Export.Layered && w.predictGPUSeconds(gpu, j.Threads) < w.predictCPUSeconds(j.Threads)
}

// The model's coefficients, fitted to the measurements in docs/performance.md. "Per byte" is per
// byte of the tiles' files, which also predicts the size of the result. The count of deflate
// symbols is estimated as the geometric mean of those bytes and the visible pixels.
const (
	nanosecond = 1e-9

	// The time of one core.
	decodePerSymbol  = 4.5 * nanosecond
	decodePerPixel   = 0.4 * nanosecond
	encodePerSymbol  = 5 * nanosecond
	encodePerPixel   = 0.4 * nanosecond
	resizePerPixel   = 0.3 * nanosecond
	fusePerPixel     = 11 * nanosecond // with encoding
	uploadPerByte    = 0.6 * nanosecond
	downloadPerPixel = 0.8 * nanosecond

	// The time of one multiprocessor.
	deviceDecodePerByte = 10 * nanosecond
	deviceEncodePerByte = 10 * nanosecond

	// Times that more cores or multiprocessors do not reduce.
	writePerByte        = 0.5 * nanosecond
	deviceBandsPerPixel = 0.25 * nanosecond
	latencySeconds      = 0.05 // until the first tiles are decoded, beyond the CPU's
	startupSeconds      = 0.15
	inferenceSeconds    = 0.1

	// With few cores, CUDA's start competes with inference, whose pixels only the CPU reuses.
	startupCoreSeconds = 0.6

	scalingExponent    = 0.85 // the speedup of n threads is n to this power
	lossyBytesPerPixel = 1.5  // of a photograph as a PNG

	// An unknown GPU is assumed to be large, so that it is tried once and its size is learned.
	assumedMultiprocessorCount = 128
)

// A workload is the seconds that one core needs for each stage of a job, and the sizes that the GPU's time depends on.
type workload struct {
	decodeSeconds, resizeSeconds, encodeSeconds float64

	hostSeconds     float64 // what remains for the CPU with the CUDA backend
	deviceSeconds   float64 // on one multiprocessor
	regionPixels    float64
	resultFileBytes float64
}

func computeSpeedup(threadCount int) float64 { return math.Pow(float64(threadCount), scalingExponent) }

func (w workload) predictCPUSeconds(threadCount int) float64 {
	return max((w.decodeSeconds+w.resizeSeconds+w.encodeSeconds)/computeSpeedup(threadCount), writePerByte*w.resultFileBytes)
}

func (w workload) predictGPUSeconds(gpu GPU, threadCount int) float64 {
	seconds := latencySeconds + max(
		w.hostSeconds/computeSpeedup(threadCount),
		w.deviceSeconds/float64(cmp.Or(gpu.MultiprocessorCount, assumedMultiprocessorCount)),
		deviceBandsPerPixel*w.regionPixels,
		writePerByte*w.resultFileBytes,
	)
	if !gpu.IsStarted {
		seconds += startupSeconds + startupCoreSeconds/float64(threadCount)
	}
	if gpu.StartsDuringInference {
		seconds -= inferenceSeconds
	}
	return seconds
}

// estimateWorkload decodes nothing.
func (j *Job) estimateWorkload() (w workload) {
	var frame image.Rectangle
	if j.Fusion != nil {
		frame.Max = j.Fusion.Size()
	} else {
		frame = j.Plan.Diamond
	}
	region, size, err := j.Export.PredictSize(frame)
	if err != nil { // which Run reports
		return w
	}
	regionPixels, resultPixels := countPixels(region.Size()), countPixels(size)
	w.regionPixels = regionPixels

	if j.Fusion != nil {
		w.encodeSeconds, w.resultFileBytes = fusePerPixel*resultPixels, resultPixels
		w.hostSeconds = uploadPerByte * 3 * regionPixels
	} else {
		for i := range j.Plan.Tiles {
			w.addTile(j.Plan, &j.Plan.Tiles[i], region)
		}
		w.resultFileBytes *= resultPixels / regionPixels
		w.encodeSeconds = w.encodeSeconds*resultPixels/regionPixels + encodePerPixel*resultPixels
	}
	if size != region.Size() {
		w.resizeSeconds = resizePerPixel * regionPixels
	}
	if j.Export.IsPlainPNG(region.Size()) {
		w.deviceSeconds += deviceEncodePerByte * w.resultFileBytes
		w.hostSeconds += writePerByte * w.resultFileBytes
	} else {
		w.hostSeconds += downloadPerPixel*resultPixels + w.encodeSeconds
	}
	return w
}

func (w *workload) addTile(p *plan.Plan, t *plan.Tile, region image.Rectangle) {
	shown := t.Bounds.Intersect(region)
	if shown.Empty() {
		return
	}
	pixels, bytes := countPixels(t.Bounds.Size()), float64(t.File.Bytes)
	visiblePixels := min(pixels, cmp.Or(p.Lattice.GetArea(), pixels))
	if registry.FindByName(t.File.Format).Lossy {
		bytes = max(bytes, lossyBytesPerPixel*visiblePixels)
	}
	symbols := math.Sqrt(bytes * visiblePixels)

	// Rows are decoded from the top of the file, and whole.
	decodedShare, shownShare := float64(shown.Max.Y-t.Bounds.Min.Y)/float64(t.Bounds.Dy()), countPixels(shown.Size())/pixels
	seconds := decodedShare * (decodePerSymbol*symbols + decodePerPixel*pixels)
	w.decodeSeconds += seconds
	w.encodeSeconds += shownShare * encodePerSymbol * symbols
	w.resultFileBytes += shownShare * bytes
	if prefetch.IsStreamable(p, t) {
		w.hostSeconds += decodedShare * uploadPerByte * bytes
		w.deviceSeconds += decodedShare * deviceDecodePerByte * bytes
	} else {
		w.hostSeconds += seconds + decodedShare*uploadPerByte*visiblePixels
	}
}

func countPixels(size image.Point) float64 { return float64(size.X) * float64(size.Y) }
