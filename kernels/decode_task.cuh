// The parameters and results of decoding one slice of a PNG. decode.go mirrors this file.
#pragma once
#include "common.cuh"

// What is next in a deflate stream. The first three are RFC 1951's block types.
enum { STATE_STORED, STATE_FIXED, STATE_DYNAMIC, STATE_HEADER, STATE_FINISHED, STATE_INVALID };

// The fixed Huffman code has two unused symbols in each alphabet.
enum { LITERAL_CODE_SIZE = 288, DISTANCE_CODE_SIZE = 32 };

// StreamPosition is all that inflate_slice needs to resume a stream, apart from its history.
struct StreamPosition {
    u32 bit_offset;
    u32 state;
    u32 is_final_block;
    u32 stored_size;  // bytes left in a stored block
};

// A Token is one literal or match. Its value is a distance, or LITERAL_FLAG | byte.
struct __align__(8) Token {
    u32 output_offset;
    u16 value, length;
};
const u32 LITERAL_FLAG = 0xff00;

// A TokenRange is consecutive tokens, whose offsets start at 0.
struct TokenRange {
    Token* tokens;
    u32 token_count, output_size;
};

// A Run is consecutive deflate blocks that speculate_runs has decoded to tokens.
enum { MAX_RUN_RANGES = 16 };
struct Run {
    u32 start_bit;  // 0 if no block was decoded
    StreamPosition end;
    u32 output_size, range_count;
    TokenRange ranges[MAX_RUN_RANGES];
};
static_assert(sizeof(Run) == 288, "decode.go has this size");

// A Span is the columns [from, to) outside which a row is transparent.
struct Span {
    int from, to;
};

struct DecodeTask {
    // Memory that persists between the slices of an image.
    const u32* input;     // ring buffer of the zlib stream, input_size bytes
    u8* history;          // the last history_size inflated bytes
    pixel* previous_row;  // the last unfiltered row, pitch pixels

    // Scratch memory.
    Token* tokens;  // min(MAX_ROUND_TOKENS, output_capacity) elements
    u8* output;     // preceded by history_size bytes, followed by output_capacity plus padding
    pixel* pixels;  // the unfiltered rows, pitch pixels apart
    Span* spans;    // one per unfiltered row
    Run* runs;      // run_count elements
    Token* run_tokens;  // run_token_capacity elements; may overlap pixels

    u32 input_size;         // a power of two
    u32 input_end;          // bit offset up to which the stream has been uploaded
    u32 is_input_complete;  // input_end is the end of the stream
    u32 history_size;       // at least WINDOW_SIZE and one scanline; a multiple of 16
    u32 inflated_size;      // bytes that earlier slices produced
    u32 output_capacity;
    u32 width, pitch, channel_count;
    u32 max_step_count;
    u32 run_count, run_bits;  // run n starts in the nth run_bits of input after position
    u32 run_token_capacity;
    u32 run_token_count;  // 0 before speculate_runs, which adds what it requests

    // Results.
    u64 byte_sum, offset_weighted_sum;  // of the output, for its Adler-32
    u32 output_size;
    u32 stored_checksum;  // the stream's Adler-32, in STATE_FINISHED
    u32 step_count, expanded_run_count;

    // Updated in place.
    StreamPosition position;
    u8 code_lengths[LITERAL_CODE_SIZE + DISTANCE_CODE_SIZE];  // of the current block
};
static_assert(sizeof(DecodeTask) == 496, "decode.go has this size");
