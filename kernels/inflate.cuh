#include "expand.cuh"
#include "stream_reader.cuh"

static_assert(CHUNK_SIZE / 2 <= ROUND_WORDS, "the cells of a chunk reuse the words of a round");

// An Inflater is one thread's state. All threads of the block call each method.
struct Inflater : StreamReader {
    const DecodeTask& task;
    Expander expander;
    u32 expanded_run_count = 0;

    __device__ Inflater(ReaderMemory& memory) : StreamReader{memory, memory.task.position}, task(memory.task), expander{task.output} {}

    __device__ u32 count_steps() const { return step_count + expander.chunk_count; }

    __device__ u32 get_free_capacity() const { return task.output_capacity - expander.size; }

    __device__ u32 read_byte(u32 offset) const { return ((const u8*)task.input)[offset & (task.input_size - 1)]; }

    // The next three methods advance the stream, and report whether the slice continues.

    // start_block expands the run that starts here, if there is one, and otherwise reads a header.
    __device__ bool start_block() {
        // A run's distances are valid only after a full window.
        if (position.is_final_block || task.inflated_size + expander.size < WINDOW_SIZE) return read_header();
        const u32 run_index = (position.bit_offset - task.position.bit_offset) / task.run_bits;
        const bool is_past_runs = run_index >= task.run_count, has_run = !is_past_runs && task.runs[run_index].start_bit == position.bit_offset;
        if (!has_run || task.runs[run_index].output_size > get_free_capacity()) {
            bool is_next_slice_faster = expanded_run_count && (has_run || is_past_runs);
            return !is_next_slice_faster && read_header();
        }
        const Run& run = task.runs[run_index];
        __syncthreads();  // read_header may still be reading the words
        for (u32 i = 0; i < run.range_count; i++) expander.expand_tokens((u16*)memory.words, run.ranges[i]);
        position = run.end, expanded_run_count++;
        return true;
    }

    __device__ bool decode_round() {
        TokenRange range = read_tokens(get_free_capacity(), task.inflated_size + expander.size, [&](u32) { return task.tokens; });
        if (range.tokens) expander.expand_tokens((u16*)memory.words, range);
        return range.tokens;
    }

    __device__ bool copy_stored_bytes() {
        u32 count = min(position.stored_size, min((task.input_end - position.bit_offset) / 8, get_free_capacity()));
        for (u32 i = threadIdx.x; i < count; i += INFLATE_THREAD_COUNT) expander.write_byte(expander.size + i, read_byte(position.bit_offset / 8 + i));
        expander.zero_run_start = expander.size += count;
        position.bit_offset += 8 * count, position.stored_size -= count;
        if (position.stored_size == 0) position.state = STATE_HEADER;
        return position.stored_size == 0;
    }
};

// inflate_slice continues one deflate stream per thread block, until the stream ends, the
// uploaded input, the runs or the output capacity run out, or max_step_count is reached.
// It stays in bounds and terminates on any input.
KERNEL __launch_bounds__(INFLATE_THREAD_COUNT, 1024 / INFLATE_THREAD_COUNT) inflate_slice(DecodeTask* tasks) {
    __shared__ ReaderMemory memory;
    DecodeTask& result = tasks[blockIdx.x];
    const DecodeTask& task = memory.task;
    const u32 index = threadIdx.x;
    u8* code_lengths = memory.code.code_lengths;
    if (index < sizeof result.code_lengths) code_lengths[index] = result.code_lengths[index];
    memory.load_task(result);
    u8* window = task.output - task.history_size;
    for (u32 i = index; task.inflated_size && i < task.history_size / 16; i += INFLATE_THREAD_COUNT) ((uint4*)window)[i] = ((const uint4*)task.history)[i];

    Inflater inflater(memory);
    StreamPosition& position = inflater.position;
    if (inflater.is_in_compressed_block()) memory.code.build_tables();
    for (bool has_advanced = true; has_advanced && position.state < STATE_FINISHED && inflater.count_steps() < task.max_step_count;) {
        has_advanced = position.state == STATE_HEADER ? inflater.start_block() : position.state == STATE_STORED ? inflater.copy_stored_bytes() : inflater.decode_round();
        if (position.bit_offset > task.input_end) position.state = STATE_INVALID;
    }
    __syncthreads();

    for (u32 i = index; position.state != STATE_FINISHED && i < task.history_size; i += INFLATE_THREAD_COUNT) task.history[i] = window[inflater.expander.size + i];
    if (index < sizeof result.code_lengths) result.code_lengths[index] = code_lengths[index];
    u64 byte_sum = scan_block(inflater.expander.byte_sum, memory.tokenizer.warp_totals);
    u64 offset_weighted_sum = scan_block(inflater.expander.offset_weighted_sum, memory.tokenizer.warp_totals);
    if (index == INFLATE_THREAD_COUNT - 1) {
        u32 checksum = 0;
        for (u32 i = 4; i > 0; i--) checksum = checksum << 8 | inflater.read_byte(position.bit_offset / 8 - i);
        result.position = position, result.stored_checksum = checksum;
        result.step_count = inflater.count_steps(), result.expanded_run_count = inflater.expanded_run_count;
        result.output_size = inflater.expander.size, result.byte_sum = byte_sum, result.offset_weighted_sum = offset_weighted_sum;
    }
}
