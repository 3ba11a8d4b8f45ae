package gpu

import (
	"slices"
	"unsafe"

	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/codec/zlib/adler"
	"diamondmerge/engine/internal/codec/zlib/deflate"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/kernels"
)

// bandStatistics is what the kernels accumulate over a band.
type bandStatistics struct {
	byteSum, offsetWeightedSum uint64
	symbolCounts               deflate.Histogram
}

// compressBand compresses the pixels on canvas, which it overwrites. The device does all
// per-pixel work. The CPU chooses the filter from a sample, and builds the Huffman code.
func (c *streamContext) compressBand(canvas kernels.Pointer, b kernels.Band, pageSize int) ([]png.Segment, error) {
	filter, err := c.selectFilter(canvas, b)
	if err != nil {
		return nil, err
	}
	b.FilterType = int(filter)
	b.Filtered = c.getBuffer(bufferFiltered, 4*b.CountPixels())
	b.Tokens = canvas
	b.Index = c.getBuffer(bufferIndex, b.CountIndexBytes())
	b.Sizes = c.getBuffer(bufferSizes, 4*b.CountSegments())
	statisticsBytes := getSize[bandStatistics]()
	parameters := c.getBuffer(bufferParameters, statisticsBytes+getSize[deflate.Code]())

	statistics := make([]bandStatistics, 1)
	c.Clear(parameters, statisticsBytes)
	c.Clear(b.Index, b.CountIndexBytes())
	c.launchKernels(b.FilterPixels(canvas, parameters), b.IndexKeys(), b.FindMatches(), b.CountSymbols(parameters.Add(int(unsafe.Offsetof(statistics[0].symbolCounts)))))
	if err := c.downloadAndWait(viewAsBytes(statistics), parameters); err != nil {
		return nil, err
	}

	output, size := c.emitBlock(b, &statistics[0].symbolCounts, parameters.Add(statisticsBytes))
	segments, err := c.downloadPages(output, size, pageSize)
	last := &segments[len(segments)-1]
	last.Rows, last.Adler = b.RowCount, finishAdler32(b.RowCount*(1+b.ChannelCount*b.Width), statistics[0].byteSum, statistics[0].offsetWeightedSum)
	return segments, err
}

// downloadPages returns size bytes of data as segments of no rows, each in one of the backend's pinned pages.
func (c *streamContext) downloadPages(data kernels.Pointer, size, pageSize int) ([]png.Segment, error) {
	segments := make([]png.Segment, (size+pageSize-1)/pageSize)
	checksums := make([]uint32, len(segments))
	deviceChecksums := c.getBuffer(bufferOutput, alignUp(4*len(checksums), allocationAlignment))
	c.Clear(deviceChecksums, 4*len(checksums))
	c.launchKernels(kernels.ComputeCRC32(deviceChecksums, data, size, pageSize, png.IDATTypeCRC))
	for i := range segments {
		c.backend.mu.Lock()
		page := popLast(&c.backend.freePages)
		c.backend.mu.Unlock()
		segments[i].Data = c.growPinned(page[:cap(page)], pageSize)[:min(pageSize, size-i*pageSize)]
		c.Download(segments[i].Data, data.Add(i*pageSize))
	}
	err := c.downloadAndWait(viewAsBytes(checksums), deviceChecksums)
	for i, checksum := range checksums {
		segments[i].Adler, segments[i].CRC = adler.Initial, ^checksum
	}
	return segments, err
}

// emitBlock starts to write the band as one deflate block of size bytes, over the index.
func (c *streamContext) emitBlock(b kernels.Band, counts *deflate.Histogram, deviceCode kernels.Pointer) (output kernels.Pointer, size int) {
	var code deflate.Code
	code.Build(counts)
	symbolBits := code.CountBits(counts)
	header, firstBit, trailer := code.BuildFraming(symbolBits)
	trailerOffset := (firstBit + symbolBits) / 8
	size = trailerOffset + len(trailer)
	if trailerOffset < len(header) {
		trailer[0] |= header[trailerOffset] // a tiny band starts and ends in the same byte
	}

	output = c.getBuffer(bufferIndex, alignUp(size, 4))
	c.Clear(output, alignUp(size, 4))
	staging := c.getStaging(getSize[deflate.Code]() + len(header) + len(trailer))
	upload := func(dst kernels.Pointer, src []byte) {
		n := copy(staging, src)
		c.Upload(dst, staging[:n])
		staging = staging[n:]
	}
	upload(deviceCode, viewAsBytes(code[:]))
	upload(output, header)
	upload(output.Add(trailerOffset), trailer)
	c.launchKernels(b.MeasureSegments(deviceCode), b.ComputeOffsets(firstBit), b.EmitSegments(output, deviceCode))
	return output, size
}

// selectFilter samples the two rows in the middle of the band.
func (c *streamContext) selectFilter(canvas kernels.Pointer, b kernels.Band) (png.Filter, error) {
	if b.RowCount < 2 {
		return png.Sub, nil
	}
	c.sampleRows = slices.Grow(c.sampleRows[:0], 2*b.Width+png.Padding)[:2*b.Width]
	if err := c.downloadAndWait(raster.Bytes(c.sampleRows), canvas.Add(4*b.Width*(b.RowCount/2-1))); err != nil {
		return 0, err
	}
	above, row := c.sampleRows[:b.Width], c.sampleRows[b.Width:]
	span := raster.FindVisibleSpan(row)
	if span.Len() < 2 {
		return png.Sub, nil
	}
	c.trialEncoder.Start(nil, b.ChannelCount)
	return png.SelectFilter(&c.trialEncoder, row[span.From:span.To], above[span.From:span.To]), nil
}
