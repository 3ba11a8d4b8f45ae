package kernels

// These mirror band.cuh, index.cuh and crc32.cuh.
const (
	segmentPixels    = 129
	indexGroupPixels = 8 * 1024
	indexGroupBytes  = 4 * 8 << 12

	// CRCBytesPerThread divides the pageSize of ComputeCRC32.
	CRCBytesPerThread = 512
)

// A Band is a range of rows with the buffers that the compression kernels use.
type Band struct {
	Width, RowCount int
	ChannelCount    int // bytes per pixel in the file
	FilterType      int

	Filtered Pointer // 4 bytes per pixel
	Tokens   Pointer // 4 bytes per pixel
	Index    Pointer // CountIndexBytes
	Sizes    Pointer // 4 bytes per segment
}

// CountPixels returns Width × RowCount.
func (b *Band) CountPixels() int { return b.Width * b.RowCount }

// CountSegments returns the number of segments that are compressed in parallel.
func (b *Band) CountSegments() int { return divideUp(b.Width, segmentPixels) * b.RowCount }

// CountIndexBytes returns the size of Index.
func (b *Band) CountIndexBytes() int {
	return divideUp(b.CountPixels(), indexGroupPixels) * indexGroupBytes
}

// FilterPixels fills Filtered from canvas, and adds to the two 64-bit adlerSums; see filter.cuh.
func (b *Band) FilterPixels(canvas, adlerSums Pointer) Call {
	return newSectionCall("filter_band", b.Width, b.RowCount, b.Filtered, adlerSums, canvas, Int(b.Width), Int(b.ChannelCount), Int(b.FilterType))
}

// IndexKeys fills Index, which must be zeroed.
func (b *Band) IndexKeys() Call {
	return newThreadCall("index_keys", b.CountPixels(), pixelBlockSize, b.Index, b.Filtered, Int(b.CountPixels()), Int(b.FilterType))
}

// FindMatches fills Tokens.
func (b *Band) FindMatches() Call {
	return b.newSegmentCall("find_matches", b.Tokens, b.Filtered, b.Index)
}

// CountSymbols adds each symbol's frequency to its 32-bit element of counts.
func (b *Band) CountSymbols(counts Pointer) Call {
	return b.newSegmentCall("count_symbols", counts, b.Tokens, b.Filtered)
}

// MeasureSegments fills Sizes, given a 32-bit Huffman code word for each symbol.
func (b *Band) MeasureSegments(code Pointer) Call {
	return b.newSegmentCall("measure_segments", b.Sizes, code, b.Tokens, b.Filtered)
}

// ComputeOffsets replaces Sizes with bit offsets that start at firstBit.
func (b *Band) ComputeOffsets(firstBit int) Call {
	return Call{"compute_offsets", 1, 512, []Arg{b.Sizes, Int(b.CountSegments()), Int(firstBit)}}
}

// EmitSegments ORs the coded symbols into output, whose size is a multiple of 4 bytes.
func (b *Band) EmitSegments(output, code Pointer) Call {
	return b.newSegmentCall("emit_segments", output, b.Sizes, code, b.Tokens, b.Filtered)
}

func (b *Band) newSegmentCall(name string, args ...Arg) Call {
	args = append(args, Int(b.Width), Int(b.CountSegments()), Int(b.ChannelCount), Int(b.FilterType))
	return newThreadCall(name, b.CountSegments(), segmentBlockSize, args...)
}

// ComputeCRC32 XORs into each 32-bit result the complement of crc32.Update(initial, page), for each page of data.
func ComputeCRC32(results, data Pointer, size, pageSize int, initial uint32) Call {
	return newThreadCall("compute_crc32", divideUp(size, CRCBytesPerThread), segmentBlockSize, results, data, Int(size), Int(pageSize), Int(^initial))
}
