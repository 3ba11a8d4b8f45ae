// Huffman decoding of many deflate blocks of one stream at once.
//
// Where a block starts is known only after the previous one has been decoded. But few bit
// offsets hold a valid dynamic header, so each thread block searches its part of the input for
// one and decodes a Run from there. inflate_slice uses a Run only if it arrives at that very
// offset, and otherwise decodes the blocks itself, so a wrong guess costs only time.
#include "stream_reader.cuh"

// A RegisterCode is the code of a header's code lengths, decoded by one thread without a table.
struct RegisterCode {
    u32 length_bits[3] = {};  // bit n of element b is bit b of symbol n's code length

    __device__ RegisterCode(const DynamicHeader& header) {
#pragma unroll
        for (u32 i = 0; i < CodeLengthAlphabet::SIZE; i++) {
            for (int bit = 0; bit < 3; bit++) length_bits[bit] |= (header.get_code_length(i) >> bit & 1) << DynamicHeader::get_symbol(i);
        }
    }

    // find_entry requires a complete code.
    __device__ u32 find_entry(u32 bits) const {
        for (u32 length = 1, rank = 0;; length++, bits >>= 1) {
            u32 symbols = ~0u;
            for (int bit = 0; bit < 3; bit++) symbols &= length >> bit & 1 ? length_bits[bit] : ~length_bits[bit];
            rank = 2 * rank + (bits & 1);
            if (rank < u32(__popc(symbols))) {
                for (; rank; rank--) symbols &= symbols - 1;
                return CodeLengthAlphabet::get_entry(__ffs(symbols) - 1) + length;
            }
            rank -= __popc(symbols);
        }
    }
};

// has_complete_codes reports whether the lengths in the dynamic header at bit_offset form Huffman codes.
__device__ inline bool has_complete_codes(const u32* words, u32 bit_offset) {
    const u32 FULL_WEIGHT = 1 << MAX_CODE_LENGTH;
    const DynamicHeader header(words, bit_offset);
    u32 header_weight = 0, literal_weight = 0, distance_weight = 0;
#pragma unroll
    for (u32 i = 0; i < CodeLengthAlphabet::SIZE; i++) header_weight += (FULL_WEIGHT >> header.get_code_length(i)) % FULL_WEIGHT;
    if (header_weight != FULL_WEIGHT || !header.has_valid_counts()) return false;
    auto add_weight = [&](u32 symbol, u32 length) {
        u32 weight = FULL_WEIGHT >> length;
        literal_weight += symbol < LITERAL_CODE_SIZE ? weight : 0, distance_weight += symbol < LITERAL_CODE_SIZE ? 0 : weight;
        return max(literal_weight, distance_weight) <= FULL_WEIGHT;
    };
    return header.decode_lengths(RegisterCode(header), words, add_weight) && literal_weight == FULL_WEIGHT;
}

// find_header advances reader to the first plausible header of a dynamic, non-final block before bit_limit.
__device__ inline bool find_header(StreamReader& reader, u32 bit_limit) {
    const u32 SEARCH_WORDS = ROUND_WORDS - MAX_HEADER_WORDS, *words = reader.memory.words;
    __shared__ u32 first_match;
    if (threadIdx.x == 0) first_match = bit_limit;
    while (reader.position.bit_offset < bit_limit && reader.load_words(ROUND_WORDS)) {
        const u32 base = reader.position.bit_offset & ~31u;
        for (u32 word_start = 32 * threadIdx.x; word_start < min(32 * SEARCH_WORDS, bit_limit - base); word_start += 32 * INFLATE_THREAD_COUNT) {
            // Such a block starts with the bits 0, 0, 1.
            u32 candidates = ~peek_bits(words, word_start) & ~peek_bits(words, word_start + 1) & peek_bits(words, word_start + 2);
            for (; candidates; candidates &= candidates - 1) {
                u32 offset = word_start + __ffs(candidates) - 1;
                if (base + offset >= reader.position.bit_offset && has_complete_codes(words, offset + 3)) atomicMin(&first_match, base + offset);
            }
        }
        __syncthreads();
        bool is_found = first_match < bit_limit;
        reader.position.bit_offset = is_found ? first_match : base + 32 * SEARCH_WORDS;
        if (is_found) return true;
    }
    return false;
}

// speculate_runs fills the runs of each task, with runs_per_task thread blocks for each.
// It stays in bounds and terminates on any input.
KERNEL __launch_bounds__(INFLATE_THREAD_COUNT, 1024 / INFLATE_THREAD_COUNT) speculate_runs(DecodeTask* tasks, u32 runs_per_task) {
    __shared__ ReaderMemory memory;
    DecodeTask& result = tasks[blockIdx.x / runs_per_task];
    const u32 run_index = blockIdx.x % runs_per_task;
    if (run_index >= result.run_count) return;
    memory.load_task(result);
    const DecodeTask& task = memory.task;
    Run& run = task.runs[run_index];
    if (threadIdx.x == 0) run.start_bit = 0;

    StreamReader reader = {memory, {task.position.bit_offset + run_index * task.run_bits, STATE_HEADER, 0, 0}};
    const StreamPosition& position = reader.position;
    const u32 bit_limit = position.bit_offset + task.run_bits;
    if (!find_header(reader, bit_limit)) return;

    auto allocate_tokens = [&](u32 count) {
        u32 first = atomicAdd(&result.run_token_count, count);
        return first + count <= task.run_token_capacity ? task.run_tokens + first : nullptr;
    };
    const u32 start_bit = position.bit_offset;
    u32 range_count = 0, output_size = 0;
    while (position.bit_offset < bit_limit && !position.is_final_block && reader.read_header()) {
        while (reader.is_in_compressed_block()) {
            if (range_count == MAX_RUN_RANGES) return;
            TokenRange range = reader.read_tokens(task.output_capacity - output_size, WINDOW_SIZE, allocate_tokens);
            if (!range.tokens) return;
            if (threadIdx.x == 0) run.ranges[range_count] = range;
            range_count++, output_size += range.output_size;
        }
        if (position.state != STATE_HEADER) return;
        if (threadIdx.x == 0) run.start_bit = start_bit, run.end = position, run.output_size = output_size, run.range_count = range_count;
    }
}
