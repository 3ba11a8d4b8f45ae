// Reversal of PNG filters as a wavefront: a thread owns one row, and stays one
// group of pixels behind the thread that owns the row above.
#include "decode_task.cuh"

enum { UNFILTER_THREAD_COUNT = 256, GROUP_PIXELS = 8 };

// A ScanlineReader reads a scanline at any byte alignment with aligned 16-byte loads,
// one group ahead of use. It reads up to 128 bytes past the scanline's end.
template <int CHANNEL_COUNT>
struct ScanlineReader {
    const u8* next_group;
    uint4 loaded[3];

    __device__ void load_group(bool follows_loaded = false) {
        const uint4* aligned = (const uint4*)(u64(next_group) & ~15ull);
        for (int i = 0; i < 3; i++) loaded[i] = i == 0 && follows_loaded ? loaded[2] : aligned[i];
    }

    __device__ void read_group(pixel* residuals) {
        u32 misalignment = u64(next_group) & 15, words[12];
        for (int i = 0; i < 3; i++) words[4 * i] = loaded[i].x, words[4 * i + 1] = loaded[i].y, words[4 * i + 2] = loaded[i].z, words[4 * i + 3] = loaded[i].w;
        next_group += CHANNEL_COUNT * GROUP_PIXELS;
        load_group(CHANNEL_COUNT == 4);

        // Constant indices keep words in registers.
        for (int i = 0; i < 10; i++) words[i] = misalignment & 8 ? words[i + 2] : words[i];
        for (int i = 0; i < 9; i++) words[i] = misalignment & 4 ? words[i + 1] : words[i];
        for (int i = 0; i < 8; i++) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * misalignment);
        for (int i = 0; i < GROUP_PIXELS; i++) {
            int offset = CHANNEL_COUNT * i;
            residuals[i] = CHANNEL_COUNT == 4 ? words[i] : __funnelshift_r(words[offset / 4], words[offset / 4 + 1], 8 * offset) & 0xffffff;
        }
    }
};

// add_bytes adds each byte modulo 256.
__device__ inline u32 add_bytes(u32 a, u32 b) { return ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080); }

__device__ inline pixel predict_pixel(u32 filter, pixel left, pixel above, pixel corner) {
    pixel paeth = 0, average = (left & above) + ((left ^ above) >> 1 & 0x7f7f7f7f);
    for (int c = 0; c < 4; c++) paeth |= u32(predict_paeth(get_channel(left, c), get_channel(above, c), get_channel(corner, c))) << 8 * c;
    return filter == FILTER_PAETH ? paeth : filter == FILTER_AVERAGE ? average : filter == FILTER_UP ? above : filter == FILTER_SUB ? left : 0;
}

__device__ inline void load_pixels(pixel* group, const pixel* source) {
    for (int i = 0; i < GROUP_PIXELS; i += 4) {
        uint4 quad = *(const uint4*)(source + i);
        group[i] = quad.x, group[i + 1] = quad.y, group[i + 2] = quad.z, group[i + 3] = quad.w;
    }
}

__device__ inline void store_pixels(pixel* destination, const pixel* group) {
    for (int i = 0; i < GROUP_PIXELS; i += 4) *(uint4*)(destination + i) = {group[i], group[i + 1], group[i + 2], group[i + 3]};
}

// GroupExchange is shared memory in which each thread passes its last group to the next
// thread. Steps alternate between the two halves, so that one barrier per step suffices.
typedef pixel GroupExchange[2][UNFILTER_THREAD_COUNT + 1][GROUP_PIXELS];

// unfilter_rows unfilters up to UNFILTER_THREAD_COUNT rows, from first_row of the slice on.
// It reports whether this thread's filter type is valid.
template <int CHANNEL_COUNT>
__device__ bool unfilter_rows(const DecodeTask& task, const u8* scanlines, int first_row, int row_count, bool has_previous_row, GroupExchange& exchange) {
    const int index = threadIdx.x, row = first_row + min(index, row_count - 1), width = task.width, group_count = task.pitch / GROUP_PIXELS;
    const u8* scanline = scanlines + row * (1 + CHANNEL_COUNT * width);
    pixel *output = task.pixels + row * task.pitch, *previous_row = task.previous_row;
    const u32 filter = scanline[0];
    ScanlineReader<CHANNEL_COUNT> reader = {scanline + 1};
    reader.load_group();

    pixel left = 0, corner = 0, previous_group[GROUP_PIXELS] = {};
    if (index == 0 && has_previous_row) load_pixels(previous_group, previous_row);
    Span span = {width, 0};
    auto unfilter_group = [&](int step, int group_index) {
        const int x = GROUP_PIXELS * group_index;
        if (index == 0) {
            store_pixels(exchange[step % 2][0], previous_group);
            if (has_previous_row && group_index + 1 < group_count) load_pixels(previous_group, previous_row + x + GROUP_PIXELS);
        }
        pixel group[GROUP_PIXELS], above[GROUP_PIXELS], any_bits = left | corner;
        reader.read_group(group);
        load_pixels(above, exchange[step % 2][index]);
        for (int i = 0; i < GROUP_PIXELS; i++) any_bits |= group[i] | above[i];
        if (any_bits) {
#pragma unroll
            for (int i = 0; i < GROUP_PIXELS; i++) {
                left = group[i] = add_bytes(group[i], predict_pixel(filter, left, above[i], corner));
                corner = above[i];
            }
        }
        store_pixels(exchange[(step + 1) % 2][index + 1], group);
        if (index == row_count - 1) store_pixels(previous_row + x, group);

        u32 visible_mask = 0;
        for (int i = 0; i < GROUP_PIXELS; i++) {
            group[i] = CHANNEL_COUNT == 3 ? group[i] | 0xff000000 : group[i] >> 24 ? group[i] : 0;
            visible_mask |= u32(group[i] != 0) << i;
        }
        if (width - x < GROUP_PIXELS) visible_mask &= (1 << (width - x)) - 1;
        if (visible_mask) span = {min(span.from, x + __ffs(visible_mask) - 1), x + 32 - __clz(visible_mask)};
        if (span.to) store_pixels(output + x, group);
    };
    for (int step = 0; step < group_count + row_count - 1; step++) {
        if (index < row_count && u32(step - index) < u32(group_count)) unfilter_group(step, step - index);
        __syncthreads();
    }
    if (index < row_count) task.spans[row] = span.to ? span : Span{0, 0};
    return filter <= FILTER_PAETH;
}

// unfilter_slice converts the scanlines that inflate_slice has completed to pixels, one task
// per thread block. Pixels outside a row's span are undefined, and those of alpha 0 are 0.
KERNEL __launch_bounds__(UNFILTER_THREAD_COUNT) unfilter_slice(DecodeTask* tasks) {
    __shared__ __align__(16) GroupExchange exchange;
    DecodeTask& task = tasks[blockIdx.x];
    const u32 scanline_size = 1 + task.channel_count * task.width, partial_size = task.inflated_size % scanline_size;
    const int slice_row_count = (partial_size + task.output_size) / scanline_size;
    const u8* scanlines = task.output - partial_size;
    bool is_valid = true;
    for (int row = 0; row < slice_row_count; row += UNFILTER_THREAD_COUNT) {
        int row_count = min(slice_row_count - row, int(UNFILTER_THREAD_COUNT));
        bool has_previous_row = row > 0 || task.inflated_size >= scanline_size;
        is_valid &= task.channel_count == 3 ? unfilter_rows<3>(task, scanlines, row, row_count, has_previous_row, exchange)
                                            : unfilter_rows<4>(task, scanlines, row, row_count, has_previous_row, exchange);
    }
    if (__syncthreads_or(!is_valid) && threadIdx.x == 0) task.position.state = STATE_INVALID;
}
