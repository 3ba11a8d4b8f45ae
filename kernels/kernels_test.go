package kernels

import (
	"regexp"
	"slices"
	"testing"
	"unsafe"
)

// A pointer passed for an integer, or the reverse, causes an illegal memory access.
func TestCallsMatchPTXSignatures(t *testing.T) {
	var b Band
	calls := []Call{
		SpeculateRuns(0, 0, 0), InflateSlices(0, 0), UnfilterSlices(0, 0), CopyRows(0, 0), BlendLayers(0, 0, 0, 0, 0, false), new(Fusion).FusePixels(0),
		new(Reduction).SumRows(0, 0, 0), new(Reduction).ResolveSums(0),
		b.FilterPixels(0, 0), b.IndexKeys(), b.FindMatches(), b.CountSymbols(0), b.MeasureSegments(0), b.ComputeOffsets(0),
		b.EmitSegments(0, 0), ComputeCRC32(0, 0, 0, 0, 0),
	}
	var names []string
	for _, call := range calls {
		names = append(names, call.Name)
		var actual, expected []string
		for _, arg := range call.Args {
			if _, isPointer := arg.(Pointer); isPointer {
				actual = append(actual, "u64")
			} else {
				actual = append(actual, "u32")
			}
		}
		for _, param := range regexp.MustCompile(`\.param \.(\w+) `+call.Name+`_param_`).FindAllStringSubmatch(PTX, -1) {
			expected = append(expected, param[1])
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%s receives %v, expected %v", call.Name, actual, expected)
		}
	}
	if !slices.Equal(names, ListNames()) {
		t.Errorf("checked %v, but the module has %v", names, ListNames())
	}
}

func TestDecodeTaskHasSizeAssertedInCUDA(t *testing.T) {
	if size := unsafe.Sizeof(DecodeTask{}); size != 496 {
		t.Errorf("DecodeTask has %d bytes", size)
	}
}
