package kernels

// These mirror decode_task.cuh, tokenize.cuh and unfilter.cuh.
const (
	inflateThreadCount = 512
	segmentBits        = 288

	// UnfilterRowCount rows take as long to unfilter as one.
	UnfilterRowCount = 256
	// RunSize is the size of an element of Runs.
	RunSize = 288
	// WindowSize is the minimum HistorySize.
	WindowSize = 32 << 10
	// MaxRoundTokens is the most elements of Tokens that are used.
	MaxRoundTokens = inflateThreadCount * segmentBits
	// TokenBytes is the size of one of them.
	TokenBytes = 8
	// MinInputBytes is how much uploaded input guarantees progress before the stream's end.
	MinInputBytes = MaxRoundTokens/8 + 32
	// MinOutputBytes is the OutputCapacity that guarantees progress: one segment of 2-bit matches.
	MinOutputBytes = segmentBits / 2 * 258
	// OutputPadding is how many bytes after OutputCapacity may be read.
	OutputPadding = 128
	// PitchAlignment divides Pitch.
	PitchAlignment = 8
)

// The values of StreamPosition.State that the host uses.
const (
	StateHeader = 3 + iota
	StateFinished
	StateInvalid
)

// StreamPosition is the point at which inflating resumes.
type StreamPosition struct{ BitOffset, State, IsFinalBlock, StoredSize uint32 }

// A Span is the visible columns of an unfiltered row.
type Span struct{ From, To int32 }

// A DecodeTask is one slice of one PNG. decode_task.cuh documents its fields.
type DecodeTask struct {
	Input, History, PreviousRow   Pointer
	Tokens, Output, Pixels, Spans Pointer
	Runs, RunTokens               Pointer

	InputSize, InputEnd, IsInputComplete      uint32
	HistorySize, InflatedSize, OutputCapacity uint32
	Width, Pitch, ChannelCount                uint32
	MaxStepCount                              uint32
	RunCount, RunBits                         uint32
	RunTokenCapacity, RunTokenCount           uint32

	ByteSum, OffsetWeightedSum  uint64
	OutputSize, StoredChecksum  uint32
	StepCount, ExpandedRunCount uint32

	Position    StreamPosition
	CodeLengths [320]uint8
}

// SpeculateRuns decodes the runs of each DecodeTask, none of which has more than maxRunCount.
func SpeculateRuns(tasks Pointer, taskCount, maxRunCount int) Call {
	return Call{"speculate_runs", taskCount * maxRunCount, inflateThreadCount, []Arg{tasks, Int(maxRunCount)}}
}

// InflateSlices inflates the next slice of each DecodeTask.
func InflateSlices(tasks Pointer, taskCount int) Call {
	return Call{"inflate_slice", taskCount, inflateThreadCount, []Arg{tasks}}
}

// UnfilterSlices converts the scanlines that InflateSlices completed to pixels.
func UnfilterSlices(tasks Pointer, taskCount int) Call {
	return Call{"unfilter_slice", taskCount, UnfilterRowCount, []Arg{tasks}}
}

// A RowCopy is one copy within device memory.
type RowCopy struct {
	Destination, Source Pointer
	PixelCount          uint64
}

// CopyRows performs each RowCopy.
func CopyRows(copies Pointer, copyCount int) Call {
	return Call{"copy_rows", copyCount, pixelBlockSize, []Arg{copies}}
}
