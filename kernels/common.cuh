// Types and helpers that every kernel uses.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

// A pixel is R, G, B, A from the low byte up, as raster.Pixel is.
typedef u32 pixel;

#define KERNEL extern "C" __global__ void

const int WARP_SIZE = 32;
const u32 ALL_LANES = 0xffffffff;

__device__ inline int get_thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline int get_lane_index() { return threadIdx.x % WARP_SIZE; }

__device__ inline u32 get_channel(pixel p, int channel) { return p >> 8 * channel & 255; }

// PNG filter types.
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

// predict_paeth is PNG's predictor without absolute values: the corner is nearest to
// left + above - corner only if it lies in the middle third between the other two.
__device__ inline int predict_paeth(int left, int above, int corner) {
    int lower = min(left, above), upper = max(left, above), pivot = 3 * corner - left - above;
    return pivot <= lower ? upper : pivot >= upper ? lower : corner;
}

// The alphabets and limits of RFC 1951.
enum {
    END_OF_BLOCK = 256,
    FIRST_LENGTH_SYMBOL = 257,
    LITERAL_SYMBOL_COUNT = 286,
    DISTANCE_SYMBOL_COUNT = 30,
    MIN_MATCH_LENGTH = 3,
    MAX_MATCH_LENGTH = 258,
    WINDOW_SIZE = 32768,
};

// scan_warp returns the inclusive prefix sum of value over the lanes of a warp.
template <class T>
__device__ T scan_warp(T value) {
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        T lower = __shfl_up_sync(ALL_LANES, value, offset);
        if (get_lane_index() >= offset) value += lower;
    }
    return value;
}

// scan_block returns the inclusive prefix sum of value over the threads of a block.
// warp_totals is shared memory with one element per warp.
template <class T>
__device__ T scan_block(T value, T* warp_totals) {
    value = scan_warp(value);
    __syncthreads();  // an earlier scan may still be reading warp_totals
    if (get_lane_index() == WARP_SIZE - 1) warp_totals[threadIdx.x / WARP_SIZE] = value;
    __syncthreads();
    for (u32 warp = 0; warp < threadIdx.x / WARP_SIZE; warp++) value += warp_totals[warp];
    return value;
}
