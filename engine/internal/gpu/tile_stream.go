package gpu

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math/bits"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/zlib/adler"
	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/engine/message"
	"diamondmerge/kernels"
)

// The kernels' offsets have 32 bits, and count bits of input and bytes of output.
const (
	maxFileBytes     = 256 << 20
	maxInflatedBytes = 2 << 30
)

// minBytesPerStep is the throughput below which a CPU core decodes a stream much faster:
// one of tiny blocks, or whose Huffman codes do not resynchronize.
const minBytesPerStep = 100

// minRunCount is the fewest runs that are worth a launch.
const minRunCount = 3

// tileGeometry is the buffer sizes for decoding one tile, valid for RGB and for RGBA.
type tileGeometry struct {
	size                   image.Point
	pitch                  int // pixels
	inputSize, historySize int
	sliceRowCount          int
	runBytes, maxRunCount  int
}

func newTileGeometry(size image.Point, fileBytes int64, limits Limits) tileGeometry {
	g := tileGeometry{size: size, pitch: alignUp(size.X, kernels.PitchAlignment)}
	g.inputSize = min(2*limits.InputBytes, 1<<bits.Len64(uint64(fileBytes+4*codec.MinScanlineStreamRead)))
	g.historySize = alignUp(max(kernels.WindowSize, 1+4*size.X), 16)
	rowCount := limits.SliceBytes / (4 * g.pitch)
	if rowCount > kernels.UnfilterRowCount {
		rowCount -= rowCount % kernels.UnfilterRowCount
	}
	g.sliceRowCount = min(max(rowCount, kernels.MinOutputBytes/(1+3*size.X)+1), size.Y)
	if g.runBytes = limits.RunBytes; fileBytes >= int64(minRunCount*g.runBytes) {
		g.maxRunCount = int(min(fileBytes, int64(limits.getReadBytes()))) / g.runBytes
	}
	return g
}

// getStateBytes returns the device memory that persists between slices.
func (g tileGeometry) getStateBytes() int {
	return alignUp(g.inputSize+g.historySize+4*g.pitch, allocationAlignment)
}

// sliceSizes is the scratch memory of one DecodeTask.
type sliceSizes struct{ tokenBytes, outputBytes, pixelBytes, rowCount, inputBytes, runCount, runTokenBytes int }

func (g tileGeometry) getSliceSizes() sliceSizes {
	const tokenBytesPerInputByte = 14 // for literals of under five bits
	capacity := g.sliceRowCount * (1 + 4*g.size.X)
	return sliceSizes{
		tokenBytes:    kernels.TokenBytes * min(kernels.MaxRoundTokens, capacity),
		outputBytes:   alignUp(g.historySize+capacity+kernels.OutputPadding, 16),
		pixelBytes:    4 * g.pitch * g.sliceRowCount,
		rowCount:      g.sliceRowCount,
		inputBytes:    g.inputSize,
		runCount:      g.maxRunCount,
		runTokenBytes: alignUp(min(tokenBytesPerInputByte*g.maxRunCount*g.runBytes, max(capacity*3/2, 1<<20)), 16),
	}
}

func (a sliceSizes) union(b sliceSizes) sliceSizes {
	return sliceSizes{
		max(a.tokenBytes, b.tokenBytes), max(a.outputBytes, b.outputBytes), max(a.pixelBytes, b.pixelBytes),
		max(a.rowCount, b.rowCount), max(a.inputBytes, b.inputBytes), max(a.runCount, b.runCount), max(a.runTokenBytes, b.runTokenBytes),
	}
}

// A tileStream is the host's state of a tile that the device decodes.
type tileStream struct {
	tileGeometry
	tile     *prefetch.DeviceTile
	stream   codec.ScanlineStream
	task     kernels.DecodeTask // Input is also the allocation of getStateBytes
	checksum uint32             // of the inflated bytes so far

	predictedRunCount int // that the next slice can expand

	uploadedBytes   int
	isInputComplete bool
	pendingInput    []byte // pinned; read from the file but not yet uploaded
}

// openTileStream rejects a tile that the kernels cannot decode, or for which there is no memory.
func openTileStream(tile *prefetch.DeviceTile, memory *stripMemory) *tileStream {
	limits := memory.session.limits
	t := &tileStream{tileGeometry: newTileGeometry(tile.Size, tile.FileBytes, limits), tile: tile, checksum: adler.Initial, predictedRunCount: minRunCount}
	tile.Status = prefetch.TileRejected
	if tile.FileBytes > maxFileBytes || 4*tile.Size.X*tile.Size.Y > maxInflatedBytes {
		return t
	}
	stream, channelCount, ok := tile.Decoder.OpenScanlineStream()
	if !ok {
		return t
	}
	state, ok := memory.allocate(t.getStateBytes())
	if !ok {
		return t
	}
	const zlibHeaderBits = 16
	tile.Status, t.stream = prefetch.TileInProgress, stream
	t.task = kernels.DecodeTask{
		Input: state, History: state.Add(t.inputSize), PreviousRow: state.Add(t.inputSize + t.historySize),
		InputSize: uint32(t.inputSize), HistorySize: uint32(t.historySize), MaxStepCount: uint32(limits.MaxStepCount),
		Width: uint32(t.size.X), Pitch: uint32(t.pitch), ChannelCount: uint32(channelCount),
		RunBits: uint32(8 * t.runBytes), RunTokenCapacity: uint32(t.getSliceSizes().runTokenBytes / kernels.TokenBytes),
		Position: kernels.StreamPosition{BitOffset: zlibHeaderBits, State: kernels.StateHeader},
	}
	return t
}

func (t *tileStream) getScanlineSize() int { return 1 + int(t.task.ChannelCount)*t.size.X }

func (t *tileStream) countInflatedRows() int { return int(t.task.InflatedSize) / t.getScanlineSize() }

// countBufferedBytes returns how much of the input ring buffer the kernel has yet to read.
func (t *tileStream) countBufferedBytes() int {
	return max(t.uploadedBytes-int(t.task.Position.BitOffset/32*4), 0)
}

// readInput sets pendingInput to as much of the stream as fits in staging and in the ring buffer.
func (t *tileStream) readInput(staging []byte) {
	staging = staging[:min(len(staging), t.inputSize-t.countBufferedBytes())]
	size := 0
	for t.tile.Status == prefetch.TileInProgress && !t.isInputComplete && len(staging)-size >= codec.MinScanlineStreamRead {
		n, err := t.stream.Read(staging[size:])
		size += n
		if t.isInputComplete = errors.Is(err, io.EOF); err != nil && !t.isInputComplete {
			t.tile.Status = prefetch.TileRejected
		}
	}
	t.pendingInput = staging[:size]
	t.tile.Decoder.Suspend()
}

func (t *tileStream) uploadInput(c *streamContext) {
	for len(t.pendingInput) > 0 {
		offset := t.uploadedBytes % t.inputSize
		size := min(len(t.pendingInput), t.inputSize-offset)
		c.Upload(t.task.Input.Add(offset), t.pendingInput[:size])
		t.uploadedBytes, t.pendingInput = t.uploadedBytes+size, t.pendingInput[size:]
	}
}

// prepareTask returns the task for the next slice, without its scratch memory.
func (t *tileStream) prepareTask() kernels.DecodeTask {
	scanlineSize := t.getScanlineSize()
	t.task.OutputCapacity = uint32(min(t.sliceRowCount*scanlineSize, t.size.Y*scanlineSize-int(t.task.InflatedSize)))
	t.task.InputEnd = uint32(8 * t.uploadedBytes)
	runInputBytes := t.countBufferedBytes() - t.runBytes/2 - kernels.MinInputBytes // the last run ends in the input after it
	if t.isInputComplete {
		t.task.IsInputComplete, runInputBytes = 1, t.countBufferedBytes()+t.runBytes-1
	}
	t.task.RunCount, t.task.RunTokenCount = uint32(max(min(t.predictedRunCount, t.maxRunCount, runInputBytes/t.runBytes), 0)), 0
	return t.task
}

// predictRunCount extrapolates a slice that consumed inputSize bytes to the first limit that it
// would reach: its output capacity, its steps or its runs' tokens. Further runs would be discarded.
func predictRunCount(slice *kernels.DecodeTask, inputSize int) int {
	divide := func(dividend, divisor uint32) float64 { return float64(dividend) / float64(divisor+1) }
	expandable := divide(uint32(8*inputSize), slice.RunBits) * min(divide(slice.OutputCapacity, slice.OutputSize), divide(slice.MaxStepCount, slice.StepCount))
	storable := float64(slice.RunCount+1) * divide(slice.RunTokenCapacity, slice.RunTokenCount)
	return max(int(min(1.25*expandable+1, 0.9*storable)), minRunCount)
}

// applyResult advances the tile past a slice and updates its status. It returns how many rows the slice completed.
func (t *tileStream) applyResult(result *kernels.DecodeTask) (rowCount int) {
	if t.tile.Status != prefetch.TileInProgress {
		return 0
	}
	previous, previousRowCount := t.task.Position, t.countInflatedRows()
	t.task = *result
	t.task.InflatedSize += result.OutputSize
	outputSize, inputSize := int(result.OutputSize), int(result.Position.BitOffset-previous.BitOffset)/8
	t.checksum = adler.Combine(t.checksum, finishAdler32(outputSize, result.ByteSum, result.OffsetWeightedSum), int64(outputSize))

	t.predictedRunCount = predictRunCount(result, inputSize)

	state := result.Position.State
	isComplete := state == kernels.StateFinished && t.countInflatedRows() == t.size.Y && t.checksum == result.StoredChecksum
	isSlow := result.StepCount >= result.MaxStepCount && inputSize+outputSize/16 < minBytesPerStep*int(result.StepCount)
	switch {
	case isComplete, state != kernels.StateInvalid && t.tile.RowCount < t.size.Y && t.countInflatedRows() >= t.tile.RowCount:
		t.tile.Status = prefetch.TileFinished
		if t.stream.Finish() != nil {
			t.tile.Status = prefetch.TileRejected
		}
	case state == kernels.StateInvalid, state == kernels.StateFinished:
		// Earlier slices may have been composited, so a file that the CPU accepts means a wrong result.
		t.tile.Status = prefetch.TileRejected
		t.tile.Err = message.DeviceFailed.New().WithCause(fmt.Errorf("inflate on the GPU: state %d at bit %d of a valid PNG", state, result.Position.BitOffset))
	case result.Position == previous, isSlow: // the stream is truncated, or continues after the last row
		t.tile.Status = prefetch.TileRejected
	}
	if t.tile.Status == prefetch.TileRejected {
		return 0
	}
	return t.countInflatedRows() - previousRowCount
}
