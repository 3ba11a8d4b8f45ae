// Parallel LZ77 expansion of tokens into bytes.
//
// The output is produced in chunks, with one 16-bit cell per byte. A byte whose source
// precedes the chunk is read from the output. A byte whose source is inside the chunk
// holds that cell's index, and pointer jumping resolves it in a logarithmic number of steps.
#pragma once
#include "tokenize.cuh"

enum {
    CELLS_PER_THREAD = 8,
    CHUNK_SIZE = CELLS_PER_THREAD * INFLATE_THREAD_COUNT,
    HOPS_PER_BARRIER = 3,
    TOKENS_IN_FLIGHT = 4,  // loads that a thread issues before it uses the first
    MIN_ZERO_RUN = 64,     // trailing zero bytes after which skip_zeros is tried
};

// An Expander is one thread's state. All threads of the block call each method.
struct Expander {
    u8* output;
    u32 size = 0;            // bytes written so far
    u32 range_start = 0;     // the size at which the current tokens' offsets are 0
    u32 chunk_count = 0;
    int zero_run_start = 0;  // the output is 0 from here up to size
    u64 byte_sum = 0, offset_weighted_sum = 0;  // this thread's part

    __device__ void write_byte(u32 offset, u32 byte) {
        output[offset] = byte;
        byte_sum += byte, offset_weighted_sum += u64(byte) * offset;
    }

    // expand_tokens appends the output of range.
    // cells is shared memory for CHUNK_SIZE elements, which are all 0 between chunks.
    __device__ void expand_tokens(u16* cells, const TokenRange range) {
        const Token* tokens = range.tokens;
        const u32 token_count = range.token_count, end = size + range.output_size;
        range_start = size;
        for (u32 i = threadIdx.x; i < CHUNK_SIZE / 2; i += INFLATE_THREAD_COUNT) ((u32*)cells)[i] = 0;
        u32 first_token = 0;  // the one that covers the byte at size
        while (size < end) {
            if (int(size) - zero_run_start >= MIN_ZERO_RUN) {
                u32 skipped_count = skip_zeros(tokens + first_token, token_count - first_token, end);
                first_token += skipped_count;
                if (skipped_count == INFLATE_THREAD_COUNT || size == end) continue;
            }
            first_token += expand_chunk(cells, tokens + first_token, token_count - first_token, min(end - size, u32(CHUNK_SIZE)));
        }
    }

    // skip_zeros writes the leading tokens that only extend the current run of zeros, and
    // returns their count. Three quarters of a typical tile take this path.
    __device__ u32 skip_zeros(const Token* tokens, u32 token_count, u32 end) {
        __shared__ u64 first_nonzero;  // its token index, then its output offset
        __syncthreads();
        if (threadIdx.x == 0) {
            first_nonzero = token_count > INFLATE_THREAD_COUNT ? u64(INFLATE_THREAD_COUNT) << 32 | (range_start + tokens[INFLATE_THREAD_COUNT].output_offset) : u64(token_count) << 32 | end;
        }
        Token token = tokens[min(threadIdx.x, token_count - 1)];
        u32 offset = max(range_start + token.output_offset, size);
        bool is_nonzero = token.length == 1 ? token.value != LITERAL_FLAG : int(offset - token.value) < zero_run_start;
        u32 nonzero_lanes = __ballot_sync(ALL_LANES, is_nonzero && threadIdx.x < token_count);
        __syncthreads();
        if (get_lane_index() == __ffs(nonzero_lanes) - 1) atomicMin(&first_nonzero, u64(threadIdx.x) << 32 | offset);
        __syncthreads();

        u32 run_end = u32(first_nonzero), aligned_start = min((size + 15) & ~15u, run_end), aligned_end = max(run_end & ~15u, aligned_start);
        if (size + threadIdx.x < aligned_start) output[size + threadIdx.x] = 0;
        for (u32 i = aligned_start / 16 + threadIdx.x; i < aligned_end / 16; i += INFLATE_THREAD_COUNT) ((uint4*)output)[i] = {0, 0, 0, 0};
        if (aligned_end + threadIdx.x < run_end) output[aligned_end + threadIdx.x] = 0;
        size = run_end;
        return first_nonzero >> 32;
    }

    // expand_chunk appends chunk_size bytes, and returns the count of tokens that it completed.
    __device__ u32 expand_chunk(u16* cells, const Token* tokens, u32 token_count, u32 chunk_size) {
        __shared__ u32 completed_count;
        __shared__ int nonzero_end;
        __syncthreads();
        if (threadIdx.x == 0) nonzero_end = zero_run_start;
        scatter_tokens(cells, tokens, token_count, chunk_size, completed_count);
        __syncthreads();

        u32 values[CELLS_PER_THREAD];
        gather_sources(cells, chunk_size, values);
        resolve_pointers(cells, values);

        u32 sum = 0, weighted_sum = 0;
        int last_nonzero = -1;
#pragma unroll
        for (int i = 0; i < CELLS_PER_THREAD; i++) {
            u32 cell = i * INFLATE_THREAD_COUNT + threadIdx.x, byte = values[i] & 255;
            cells[cell] = 0;
            if (cell < chunk_size) output[size + cell] = byte;
            sum += byte, weighted_sum += byte * cell;
            if (byte) last_nonzero = cell;
        }
        byte_sum += sum, offset_weighted_sum += u64(sum) * size + weighted_sum;
        for (int mask = 1; mask < WARP_SIZE; mask *= 2) last_nonzero = max(last_nonzero, __shfl_xor_sync(ALL_LANES, last_nonzero, mask));
        if (get_lane_index() == 0 && last_nonzero >= 0) atomicMax(&nonzero_end, int(size) + last_nonzero + 1);
        __syncthreads();
        chunk_count++, size += chunk_size, zero_run_start = nonzero_end;
        return completed_count;
    }

    // scatter_tokens stores each token's value in its first cell, and in each of
    // its other cells that lane 0 of a warp will read.
    __device__ void scatter_tokens(u16* cells, const Token* tokens, u32 token_count, int chunk_size, u32& completed_count) const {
        for (u32 first = threadIdx.x; first < token_count; first += TOKENS_IN_FLIGHT * INFLATE_THREAD_COUNT) {
            Token loaded[TOKENS_IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < TOKENS_IN_FLIGHT; i++) loaded[i] = tokens[min(first + i * INFLATE_THREAD_COUNT, token_count - 1)];
#pragma unroll
            for (int i = 0; i < TOKENS_IN_FLIGHT; i++) {
                u32 index = first + i * INFLATE_THREAD_COUNT;
                int start = loaded[i].output_offset - (size - range_start), end = start + loaded[i].length;
                if (index >= token_count || start >= chunk_size) return;
                if (end >= chunk_size) completed_count = index + (end == chunk_size), end = chunk_size;
#pragma unroll 1
                for (int cell = max(start, 0); cell < end; cell = (cell | (WARP_SIZE - 1)) + 1) cells[cell] = loaded[i].value;
            }
        }
    }

    // gather_sources sets each value to LITERAL_FLAG | byte, or to the index of an earlier cell.
    __device__ void gather_sources(const u16* cells, u32 chunk_size, u32* values) const {
#pragma unroll
        for (int i = 0; i < CELLS_PER_THREAD; i++) {
            u32 cell = i * INFLATE_THREAD_COUNT + threadIdx.x, value = cells[cell];
            u32 token_lanes = __ballot_sync(ALL_LANES, value) & ALL_LANES >> (WARP_SIZE - 1 - get_lane_index());
            value = __shfl_sync(ALL_LANES, value, 31 - __clz(token_lanes | 1));
            int source = cell - value;
            values[i] = cell >= chunk_size ? LITERAL_FLAG : value >= LITERAL_FLAG ? value : source;
        }
#pragma unroll
        for (int i = 0; i < CELLS_PER_THREAD; i++) {
            if (int(values[i]) < 0) values[i] = LITERAL_FLAG | output[int(size + values[i])];
        }
    }

    __device__ static void resolve_pointers(u16* cells, u32* values) {
        for (;;) {
            u32 lowest = LITERAL_FLAG;
#pragma unroll
            for (int i = 0; i < CELLS_PER_THREAD; i++) lowest = min(lowest, values[i]);
            if (!__syncthreads_or(lowest < LITERAL_FLAG)) return;
#pragma unroll
            for (int i = 0; i < CELLS_PER_THREAD; i++) cells[i * INFLATE_THREAD_COUNT + threadIdx.x] = values[i];
            __syncthreads();
            if (lowest >= LITERAL_FLAG) continue;
#pragma unroll
            for (int hop = 0; hop < HOPS_PER_BARRIER; hop++) {
#pragma unroll
                for (int i = 0; i < CELLS_PER_THREAD; i++) {
                    if (values[i] < LITERAL_FLAG) values[i] = cells[values[i]];
                }
            }
        }
    }
};
