package gpu

import (
	"context"
	"slices"

	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/kernels"
)

// A batchDecoder is a prefetch.BatchDecoder. It is safe for concurrent use.
type batchDecoder struct {
	memory    *stripMemory
	batchSize int
	maxSlice  sliceSizes // over all tiles
}

const (
	// urgentInputBytes is read before a launch for a tile that would otherwise stall or stop early.
	urgentInputBytes = 96 << 10
	// readerCount goroutines read the files of a batch.
	readerCount = 4
)

func (d *batchDecoder) GetBatchLimits() (tileCount, sliceBytes int) {
	return d.batchSize, d.maxSlice.pixelBytes
}

// A batch is the memory of one DecodeBatch. The parameters are the tasks, then the spans,
// then the copies, and lie at the same offsets in staging and on the device.
type batch struct {
	*batchDecoder
	*streamContext
	parameters                kernels.Pointer
	spansOffset, copiesOffset int
	inputOffset, inputBytes   int // of each tile's part of staging, which follows the parameters
}

func (d *batchDecoder) DecodeBatch(tiles []*prefetch.DeviceTile) error {
	s := d.memory.session
	return s.useContext(roleDecode, func(c *streamContext) error {
		b := batch{batchDecoder: d, streamContext: c, inputBytes: min(d.maxSlice.inputBytes, s.limits.getReadBytes())}
		b.spansOffset = d.batchSize * getSize[kernels.DecodeTask]()
		b.copiesOffset = b.spansOffset + d.batchSize*d.maxSlice.rowCount*getSize[kernels.Span]()
		b.inputOffset = b.copiesOffset + d.batchSize*d.maxSlice.rowCount*getSize[kernels.RowCopy]()
		b.parameters = c.getBuffer(bufferParameters, b.inputOffset)
		c.getStaging(b.inputOffset + d.batchSize*b.inputBytes)

		err := b.decodeSlices(tiles)
		for _, tile := range tiles {
			if state := tile.State.(*tileStream).task.Input; state != 0 && tile.Status != prefetch.TileInProgress {
				d.memory.free(state)
			}
			if tile.Status == prefetch.TileFinished {
				s.tileCount.Add(1)
			}
		}
		return err
	})
}

func (b *batch) decodeSlices(tiles []*prefetch.DeviceTile) error {
	// Most of a tile's input is read while the kernels work on the input of earlier batches.
	freeStaging := make([][]byte, len(tiles))
	streams := make([]*tileStream, len(tiles))
	readInParallel(len(tiles), func(i int) {
		if tiles[i].State == nil {
			tiles[i].State = openTileStream(tiles[i], b.memory)
		}
		streams[i], freeStaging[i] = tiles[i].State.(*tileStream), b.staging[b.inputOffset+i*b.inputBytes:][:b.inputBytes]
		if streams[i].countBufferedBytes() < urgentInputBytes {
			streams[i].readInput(freeStaging[i][:min(b.inputBytes, urgentInputBytes)])
			freeStaging[i] = freeStaging[i][len(streams[i].pendingInput):]
		}
	})
	active := slices.DeleteFunc(slices.Clone(streams), func(t *tileStream) bool { return t.tile.Status != prefetch.TileInProgress })
	if len(active) == 0 {
		return nil
	}
	tasks := b.launchTasks(active)
	readInParallel(len(streams), func(i int) { streams[i].readInput(freeStaging[i]) })
	for _, t := range active {
		t.uploadInput(b.streamContext)
	}
	if err := b.Wait(); err != nil {
		return err
	}
	return b.packRows(active, tasks)
}

// readInParallel calls read for each index below count.
func readInParallel(count int, read func(i int)) {
	// A failed read sets its tile's status instead.
	_ = raster.RunParallel(context.Background(), readerCount, count, func(_ context.Context, i int) error { read(i); return nil })
}

// launchTasks starts the next slice of each stream. The returned tasks hold the results after Wait.
func (b *batch) launchTasks(streams []*tileStream) []kernels.DecodeTask {
	sizes := b.maxSlice
	tokens := b.getBuffer(bufferTokens, b.batchSize*sizes.tokenBytes)
	output := b.getBuffer(bufferFiltered, b.batchSize*sizes.outputBytes)
	pixelBytes, runBytes := max(sizes.pixelBytes, sizes.runTokenBytes), sizes.runCount*kernels.RunSize
	pixels, runs := b.getBuffer(bufferCanvas, b.batchSize*pixelBytes), b.getBuffer(bufferIndex, b.batchSize*runBytes)
	spanBytes := sizes.rowCount * getSize[kernels.Span]()

	tasks := viewAs[kernels.DecodeTask](b.staging)[:len(streams)]
	maxRunCount := 0
	for i, t := range streams {
		t.uploadInput(b.streamContext)
		tasks[i] = t.prepareTask()
		tasks[i].Tokens, tasks[i].Output = tokens.Add(i*sizes.tokenBytes), output.Add(i*sizes.outputBytes+t.historySize)
		tasks[i].Pixels, tasks[i].Spans = pixels.Add(i*pixelBytes), b.parameters.Add(b.spansOffset+i*spanBytes)
		tasks[i].Runs, tasks[i].RunTokens = runs.Add(i*runBytes), tasks[i].Pixels
		maxRunCount = max(maxRunCount, int(tasks[i].RunCount))
	}
	b.Upload(b.parameters, viewAsBytes(tasks))
	if maxRunCount > 0 {
		b.launchKernels(kernels.SpeculateRuns(b.parameters, len(tasks), maxRunCount))
	}
	b.launchKernels(kernels.InflateSlices(b.parameters, len(tasks)), kernels.UnfilterSlices(b.parameters, len(tasks)))
	b.Download(b.staging[:b.spansOffset+len(tasks)*spanBytes], b.parameters)
	return tasks
}

// packRows copies the visible pixels of each slice from scratch memory to a strip.
func (b *batch) packRows(streams []*tileStream, tasks []kernels.DecodeTask) error {
	deviceSpans := viewAs[kernels.Span](b.staging[b.spansOffset:b.copiesOffset])
	copies := viewAs[kernels.RowCopy](b.staging[b.copiesOffset:b.inputOffset])[:0]
	var spans []raster.Span
	for i, t := range streams {
		b.backend.runCount.Add(int64(tasks[i].ExpandedRunCount))
		spans = spans[:0]
		for _, span := range deviceSpans[i*b.maxSlice.rowCount:][:t.applyResult(&tasks[i])] {
			spans = append(spans, raster.Span{From: int(span.From), To: int(span.To)})
		}
		pixelCount := t.tile.AddRows(spans)
		if pixelCount == 0 {
			continue
		}
		destination, ok := b.memory.allocate(4 * pixelCount)
		if !ok {
			t.tile.Status = prefetch.TileRejected
			continue
		}
		t.tile.SetAddress(uint64(destination))
		for y, span := range spans {
			if !span.Empty() {
				copies = append(copies, kernels.RowCopy{Destination: destination, Source: tasks[i].Pixels.Add(4 * (y*t.pitch + span.From)), PixelCount: uint64(span.Len())})
				destination = destination.Add(4 * span.Len())
			}
		}
	}
	if len(copies) == 0 {
		return nil
	}
	b.Upload(b.parameters.Add(b.copiesOffset), viewAsBytes(copies))
	b.launchKernels(kernels.CopyRows(b.parameters.Add(b.copiesOffset), len(copies)))
	return b.Wait()
}
