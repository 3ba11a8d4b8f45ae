package raster

import "golang.org/x/sys/unix"

// populatePages maps the pages of a new buffer in one call, which takes half the time of a fault for each.
func populatePages(buffer []Pixel) {
	const minPixelCount = 128 << 10 // a smaller buffer is often half unused
	if len(buffer) >= minPixelCount {
		_ = unix.Madvise(Bytes(buffer), unix.MADV_POPULATE_WRITE) // only an optimization, and unknown before Linux 5.14
	}
}
