// Reading a deflate stream with a whole thread block, as block headers and rounds of tokens.
#pragma once
#include "tokenize.cuh"

enum {
    MAX_HEADER_WORDS = 160,  // a dynamic header has under 4,500 bits

    // A step is about the time of expanding one chunk, a few microseconds. Counting
    // them bounds the duration of a launch, and balances the tasks in it.
    STEPS_PER_PASS = 2,
    STEPS_PER_HEADER = 5,
};

// ReaderMemory is the shared memory of a StreamReader.
struct ReaderMemory {
    DecodeTask task;
    BlockCode code;
    Tokenizer tokenizer;
    u32 words[ROUND_WORDS];

    __device__ void load_task(const DecodeTask& source) {
        if (threadIdx.x < sizeof task / 4) ((u32*)&task)[threadIdx.x] = ((const u32*)&source)[threadIdx.x];
        __syncthreads();
    }
};

// A StreamReader is one thread's state. Its position is the same in all threads, which all call each method.
struct StreamReader {
    ReaderMemory& memory;
    StreamPosition position;
    u32 step_count = 0;

    __device__ bool is_in_compressed_block() const { return position.state == STATE_FIXED || position.state == STATE_DYNAMIC; }

    // load_words copies the input from the current word on to memory.words, and reports whether it has been uploaded.
    __device__ bool load_words(u32 word_count) {
        const DecodeTask& task = memory.task;
        u32 first = position.bit_offset / 32, mask = task.input_size / 4 - 1;
        if (!task.is_input_complete && 32 * (first + word_count) > task.input_end) return false;
        __syncthreads();
        for (u32 i = threadIdx.x; i < word_count; i += INFLATE_THREAD_COUNT) memory.words[i] = task.input[(first + i) & mask];
        __syncthreads();
        return true;
    }

    // read_header reports whether it advanced.
    __device__ bool read_header() {
        if (!load_words(MAX_HEADER_WORDS)) return false;
        step_count += STEPS_PER_HEADER;
        u32 base = position.bit_offset & ~31u, offset = position.bit_offset - base;
        if (position.is_final_block) {
            position.bit_offset = base + ((offset + 7) & ~7u) + 32;  // past the Adler-32
            position.state = STATE_FINISHED;
            return true;
        }
        u32 bits = peek_bits(memory.words, offset), type = bits >> 1 & 3;
        bool is_valid = false;
        offset += 3;
        if (type == STATE_STORED) {
            offset = ((offset + 7) & ~7u) + 32;
            u32 sizes = peek_bits(memory.words, offset - 32);
            position.stored_size = sizes & 0xffff;
            is_valid = position.stored_size == ~sizes >> 16;
        } else if (type == STATE_FIXED) {
            memory.code.set_fixed_lengths();
            is_valid = memory.code.build_tables();
        } else if (type == STATE_DYNAMIC) {
            offset = memory.code.read_dynamic_lengths(memory.words, offset);
            is_valid = offset && memory.code.build_tables();
        }
        position.bit_offset = base + offset, position.is_final_block = bits & 1, position.state = is_valid ? type : u32(STATE_INVALID);
        return true;
    }

    // read_tokens runs one round; see Tokenizer::run_round. The result's tokens are null if it did not advance.
    template <class Allocator>
    __device__ TokenRange read_tokens(u32 output_capacity, u32 history_size, Allocator allocate_tokens) {
        if (!load_words(ROUND_WORDS)) return {};
        u32 base = position.bit_offset & ~31u, first_bit = position.bit_offset - base;
        Round round = memory.tokenizer.run_round(memory.code, memory.words, first_bit, output_capacity, history_size, allocate_tokens);
        step_count += STEPS_PER_PASS * round.pass_count;
        position.bit_offset = base + (round.exit & ~EXIT_FLAGS);
        if (round.exit & EXIT_FLAGS) position.state = round.exit & EXIT_INVALID ? STATE_INVALID : STATE_HEADER;
        return position.state == STATE_INVALID ? TokenRange{} : round.range;
    }
};
