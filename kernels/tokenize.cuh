// Parallel Huffman decoding of one deflate block.
//
// A round gives each thread SEGMENT_BITS of input. Only thread 0 knows where its
// first token starts; the others guess. A Huffman decoder that starts at a wrong
// offset soon resynchronizes, so most threads still end on a true token boundary.
// Each thread then restarts where its predecessor ended, until no start changes.
#pragma once
#include "huffman.cuh"

enum {
    INFLATE_THREAD_COUNT = 512,
    SEGMENT_WORDS = 9,  // odd, so that the lanes of a warp read different shared memory banks
    SEGMENT_BITS = 32 * SEGMENT_WORDS,
    ROUND_WORDS = INFLATE_THREAD_COUNT * SEGMENT_WORDS + 4,  // with the first word's offset and the last token's overrun
    MAX_ROUND_TOKENS = INFLATE_THREAD_COUNT * SEGMENT_BITS,
    MAX_PASS_COUNT = 12,  // after which a round keeps only the segments that have converged
};

// Flags on the bit offset at which a segment's decoding ended.
enum { EXIT_END_OF_BLOCK = 1 << 30, EXIT_INVALID = 1 << 29, EXIT_FLAGS = EXIT_END_OF_BLOCK | EXIT_INVALID };

// decode_segment calls visit(value, length) for each token that starts in
// [bit_offset, bit_limit), and returns the offset after the last, with any EXIT_FLAGS.
template <class Visitor>
__device__ u32 decode_segment(const BlockCode& code, const u32* words, u32 bit_offset, u32 bit_limit, Visitor visit) {
    while (bit_offset < bit_limit) {
        u32 bits = peek_bits(words, bit_offset), entry = code.literals.find_entry(bits);
        u32 value = entry >> 16, length = 1;
        bit_offset += get_entry_bit_count(entry);
        if (entry & ENTRY_MATCH) {
            length = get_entry_value(entry, bits);
            bits = peek_bits(words, bit_offset), entry = code.distances.find_entry(bits);
            value = get_entry_value(entry, bits);
            bit_offset += get_entry_bit_count(entry);
        }
        if (entry & (ENTRY_END_OF_BLOCK | ENTRY_INVALID)) return bit_offset | (entry & ENTRY_INVALID ? EXIT_INVALID : EXIT_END_OF_BLOCK);
        visit(value, length);
    }
    return bit_offset;
}

// A Round is the outcome of Tokenizer::run_round, the same in every thread.
struct Round {
    u32 exit;  // bit offset in the words, with any EXIT_FLAGS
    u32 pass_count;
    TokenRange range;
};

// A Tokenizer is in shared memory.
struct Tokenizer {
    u32 exits[INFLATE_THREAD_COUNT];
    u64 warp_totals[INFLATE_THREAD_COUNT / WARP_SIZE];
    u32 segment_count;  // that are accepted
    Round round;

    // run_round decodes from first_bit, which is below 32, as many whole segments as fit in
    // output_capacity bytes. A distance must not reach before -history_size. All threads call it, and
    // one calls allocate_tokens(count). The tokens are null if that fails or if no segment fits.
    template <class Allocator>
    __device__ Round run_round(const BlockCode& code, const u32* words, u32 first_bit, u32 output_capacity, u32 history_size, Allocator allocate_tokens) {
        const u32 index = threadIdx.x, limit = first_bit + (index + 1) * SEGMENT_BITS;
        u32 start = limit - SEGMENT_BITS, exit = 0, token_count = 0, output_size = 0, pass_count = 0;
        if (index == 0) segment_count = INFLATE_THREAD_COUNT, round = {first_bit, 0, {}};
        bool is_stale = true, follows_exit = false;
        do {
            if (is_stale) {
                token_count = output_size = 0;
                exits[index] = exit = decode_segment(code, words, start, limit, [&](u32, u32 length) { token_count++, output_size += length; });
            }
            __syncthreads();
            u32 previous_exit = index ? exits[index - 1] : start;
            follows_exit = previous_exit & EXIT_FLAGS;
            is_stale = !follows_exit && previous_exit != start;
            if (is_stale) start = previous_exit;
        } while (__syncthreads_or(is_stale) && ++pass_count < MAX_PASS_COUNT);

        u64 totals = scan_block(u64(token_count) << 32 | output_size, warp_totals);
        if (is_stale || follows_exit || u32(totals) > output_capacity) atomicMin(&segment_count, index);
        __syncthreads();
        if (index + 1 == segment_count) round = {exit, 0, {allocate_tokens(totals >> 32), u32(totals >> 32), u32(totals)}};
        __syncthreads();

        bool is_distance_invalid = false;
        if (index < segment_count && round.range.tokens) {
            Token* token = round.range.tokens + (totals >> 32) - token_count;
            u32 offset = u32(totals) - output_size;
            decode_segment(code, words, start, limit, [&](u32 value, u32 length) {
                is_distance_invalid |= length > 1 && value > history_size + offset;
                *token++ = {offset, u16(value), u16(length)};
                offset += length;
            });
        }
        u32 flags = __syncthreads_or(is_distance_invalid) ? EXIT_INVALID : 0;
        return {round.exit | flags, pass_count + 2, round.range};
    }
};
