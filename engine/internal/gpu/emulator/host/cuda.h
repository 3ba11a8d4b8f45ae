// The subset of CUDA C++ that the kernels use. threads.h runs a block's threads as coroutines.
#pragma once
#include <math.h>
#include <stdlib.h>

#include <algorithm>

#include "threads.h"

#define __global__
#define __device__
#define __shared__ static
#define __align__(n) __attribute__((aligned(n)))
#define __launch_bounds__(...)

using std::max;
using std::min;

struct __align__(16) uint4 {
    unsigned x, y, z, w;
};

inline int __clz(unsigned n) { return n ? __builtin_clz(n) : 32; }
inline int __ffs(unsigned n) { return __builtin_ffs(n); }
inline int __popc(unsigned n) { return __builtin_popcount(n); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) { return (uint64_t(high) << 32 | low) >> shift % 32; }
inline float __fmul_rn(float a, float b) { return a * b; }

inline unsigned __brev(unsigned n) {
    n = (n & 0x55555555) << 1 | (n >> 1 & 0x55555555);
    n = (n & 0x33333333) << 2 | (n >> 2 & 0x33333333);
    return __builtin_bswap32((n & 0x0f0f0f0f) << 4 | (n >> 4 & 0x0f0f0f0f));
}

template <class T> T atomicAdd(T* target, T n) { return (*target += n) - n; }
template <class T> void atomicOr(T* target, T n) { *target |= n; }
template <class T> void atomicXor(T* target, T n) { *target ^= n; }
template <class T> void atomicMin(T* target, T n) { *target = min(*target, n); }
template <class T> void atomicMax(T* target, T n) { *target = max(*target, n); }

inline bool __syncthreads_or(bool predicate) { return wait_for_block(predicate); }
inline void __syncthreads() { wait_for_block(false); }

// The kernels pass only the full mask to warp functions.
template <class T> T __shfl_sync(unsigned, T value, int lane) { return exchange_in_warp(value).values[lane % 32]; }
template <class T> T __shfl_xor_sync(unsigned mask, T value, int lane_mask) { return __shfl_sync(mask, value, threadIdx.x % 32 ^ lane_mask); }
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned delta) {
    unsigned lane = threadIdx.x % 32;
    return __shfl_sync(mask, value, lane < delta ? lane : lane - delta);
}
inline unsigned __ballot_sync(unsigned, bool predicate) { return exchange_in_warp(predicate).nonzero_lanes; }
