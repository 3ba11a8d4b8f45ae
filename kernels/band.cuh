// The layout of a band of rows during compression. A band has at most some tens
// of millions of pixels, so an int indexes it whatever the size of the image.
#pragma once
#include "common.cuh"

// get_row_filter returns the filter of row y. Row 0 has no row above it in the band.
__device__ inline int get_row_filter(int band_filter, int y) { return y == 0 && band_filter == FILTER_PAETH ? FILTER_SUB : band_filter; }

// A Segment is the part of a row that one thread compresses, so its length sets a band's latency.
// A transparent segment is two matches of MAX_MATCH_LENGTH.
enum { SEGMENT_PIXELS = 129 };

struct Segment {
    int y;
    int row_start, from, to;  // pixel indices in the band

    __device__ Segment(int index, int width) {
        int segments_per_row = (width + SEGMENT_PIXELS - 1) / SEGMENT_PIXELS;
        y = index / segments_per_row;
        row_start = y * width;
        from = row_start + index % segments_per_row * SEGMENT_PIXELS;
        to = min(from + SEGMENT_PIXELS, row_start + width);
    }
};

// A RowSection is the part of a row that one thread block processes in a per-pixel kernel.
enum { SECTION_THREAD_COUNT = 128, PIXELS_PER_THREAD = 8, SECTION_PIXELS = SECTION_THREAD_COUNT * PIXELS_PER_THREAD };

struct RowSection {
    int y, from;

    __device__ RowSection(int width) {
        int sections_per_row = (width + SECTION_PIXELS - 1) / SECTION_PIXELS;
        y = blockIdx.x / sections_per_row;
        from = blockIdx.x % sections_per_row * SECTION_PIXELS;
    }

    // get_column returns the column of this thread's pixel i, which may be past the row's end.
    __device__ int get_column(int i) const { return from + i * SECTION_THREAD_COUNT + threadIdx.x; }
};
