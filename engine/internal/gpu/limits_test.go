package gpu

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/kernels"
)

func TestLimitsFitInHalfOfFreeMemory(t *testing.T) {
	for _, c := range []struct {
		variable            string
		freeMiB, allowedMiB int
	}{{"", 80_000, 4096}, {"", 8000, 4096}, {"", 3500, 1942}, {"", 1024, 704}, {"1024", 80_000, 1024}, {"99999", 80_000, 4096}} {
		t.Setenv(MemoryLimitVariable, c.variable)
		for _, multiprocessorCount := range []int{4, 28, 132} {
			limits := ChooseLimits(Properties{MultiprocessorCount: multiprocessorCount}, c.freeMiB<<20)
			slice := newTileGeometry(image.Pt(7680, 4656), 20<<20, limits).getSliceSizes()
			band := kernels.Band{Width: 61_440, RowCount: limits.BandPixels / 61_440}
			bytes := contextBytes + limits.StripBytes +
				limits.BandCount*((4+4)*band.CountPixels()+band.CountIndexBytes()) +
				limits.DecoderCount*limits.BatchSize*(slice.tokenBytes+slice.outputBytes+max(slice.pixelBytes, slice.runTokenBytes))
			if bytes > c.allowedMiB<<20 || band.RowCount < 2 {
				t.Errorf("%+v with %d multiprocessors: %d MiB for %+v", c, multiprocessorCount, bytes>>20, limits)
			}
		}
	}
}

func TestAllocatorNeverOverlapsAndCoalesces(t *testing.T) {
	enginetest.CheckProperty(t, 100, func(t *rapid.T) {
		buffer := allocation{1 << 20, 40 * allocationAlignment}
		allocator := newDeviceAllocator(buffer)
		var live []allocation
		for _, size := range rapid.SliceOfN(rapid.IntRange(-2000, 3000), 30, 60).Draw(t, "sizes") {
			if size <= 0 {
				if len(live) > 0 {
					allocator.free(live[-size%len(live)].address)
					live = slices.Delete(live, -size%len(live), -size%len(live)+1)
				}
			} else if address, ok := allocator.allocate(size); ok {
				overlaps := func(other allocation) bool {
					return address < other.address.Add(other.size) && other.address < address.Add(size)
				}
				if slices.ContainsFunc(live, overlaps) || address < buffer.address || address.Add(size) > buffer.address.Add(buffer.size) {
					t.Fatalf("allocated %d bytes at %d beside %v", size, address, live)
				}
				live = append(live, allocation{address, size})
			}
		}
		for _, a := range live {
			allocator.free(a.address)
		}
		if _, ok := allocator.allocate(buffer.size); !ok {
			t.Fatalf("the free list is %v", allocator.freeList)
		}
	})
}
