// Parsing of deflate block headers, and Huffman decoding tables built by a whole thread block.
#pragma once
#include "decode_task.cuh"

enum { MAX_CODE_LENGTH = 15 };

// peek_bits returns the 32 bits at bit_offset in words.
__device__ inline u32 peek_bits(const u32* words, u32 bit_offset) {
    return __funnelshift_r(words[bit_offset / 32], words[bit_offset / 32 + 1], bit_offset);
}

// A table entry holds, from the low byte up: the code length plus the extra bit
// count, the code length with the flags below, and a 16-bit base value.
enum { ENTRY_MATCH = 1 << 13, ENTRY_END_OF_BLOCK = 1 << 14, ENTRY_INVALID = 1 << 15 };

__device__ inline u32 make_entry(u32 base, u32 extra_bit_count, u32 flags = 0) { return base << 16 | flags | extra_bit_count; }

__device__ inline u32 get_entry_bit_count(u32 entry) { return entry & 255; }

// get_entry_value adds the extra bits, which follow the code in bits, to the entry's base.
__device__ inline u32 get_entry_value(u32 entry, u32 bits) {
    return (entry >> 16) + ((bits & ((1u << get_entry_bit_count(entry)) - 1)) >> (entry >> 8 & 15));
}

struct LiteralAlphabet {
    enum { SIZE = LITERAL_CODE_SIZE, TABLE_BITS = 11 };
    __device__ static u32 get_entry(u32 symbol) {
        if (symbol < END_OF_BLOCK) return make_entry(LITERAL_FLAG | symbol, 0);
        if (symbol == END_OF_BLOCK) return ENTRY_END_OF_BLOCK;
        if (symbol >= LITERAL_SYMBOL_COUNT) return ENTRY_INVALID;
        if (symbol == LITERAL_SYMBOL_COUNT - 1) return make_entry(MAX_MATCH_LENGTH, 0, ENTRY_MATCH);
        u32 index = symbol - FIRST_LENGTH_SYMBOL, extra = index < 4 ? 0 : index / 4 - 1;
        return make_entry(MIN_MATCH_LENGTH + ((index - 4 * extra) << extra), extra, ENTRY_MATCH);
    }
};

struct DistanceAlphabet {
    enum { SIZE = DISTANCE_CODE_SIZE, TABLE_BITS = 9 };
    __device__ static u32 get_entry(u32 symbol) {
        u32 extra = symbol < 2 ? 0 : symbol / 2 - 1;
        return symbol < DISTANCE_SYMBOL_COUNT ? make_entry(1 + ((symbol - 2 * extra) << extra), extra) : u32(ENTRY_INVALID);
    }
};

struct CodeLengthAlphabet {
    enum { SIZE = 19, TABLE_BITS = 7, REPEAT_PREVIOUS = 16, REPEAT_ZERO_SHORT = 17, REPEAT_ZERO_LONG = 18 };
    __device__ static u32 get_entry(u32 symbol) { return make_entry(symbol, 0); }
};

// A HuffmanTable is in shared memory. Codes longer than TABLE_BITS have the entry 0.
template <class Alphabet>
struct HuffmanTable {
    u32 entries[1 << Alphabet::TABLE_BITS];
    u32 counts[MAX_CODE_LENGTH + 1];       // of the codes of each length
    u32 code_limits[MAX_CODE_LENGTH + 1];  // the first left-aligned 15-bit code that is longer
    u16 index_limits[MAX_CODE_LENGTH + 1];  // its index in sorted_symbols
    u16 sorted_symbols[Alphabet::SIZE];     // by code length, then by symbol

    // build is called by all threads of a block, of which there are at least Alphabet::SIZE.
    // As in zlib, it rejects an incomplete code unless that is empty or one 1-bit code.
    __device__ bool build(const u8* code_lengths) {
        u32 symbol = threadIdx.x;
        if (symbol <= MAX_CODE_LENGTH) counts[symbol] = 0;
        __syncthreads();
        u32 length = symbol < Alphabet::SIZE ? code_lengths[symbol] : 0, rank = 0;
        if (length) {
            atomicAdd(&counts[length], 1u);
            for (u32 lower = 0; lower < symbol; lower++) rank += code_lengths[lower] == length;
        }
        __syncthreads();
        if (symbol <= MAX_CODE_LENGTH) {
            u32 code = 0, index = 0;
            for (u32 n = 1; n <= symbol; n++) code += counts[n] << (MAX_CODE_LENGTH - n), index += counts[n];
            code_limits[symbol] = code, index_limits[symbol] = index;
        }
        __syncthreads();
        if (length) sorted_symbols[index_limits[length - 1] + rank] = symbol;
        u32 code_count = index_limits[MAX_CODE_LENGTH];
        bool is_valid = code_limits[MAX_CODE_LENGTH] == 1 << MAX_CODE_LENGTH || (code_count <= 1 && code_count == counts[1]);
        __syncthreads();
        for (u32 bits = threadIdx.x; is_valid && bits < 1 << Alphabet::TABLE_BITS; bits += blockDim.x) {
            entries[bits] = search_entry(bits, 1, Alphabet::TABLE_BITS, 0);
        }
        __syncthreads();
        return is_valid;
    }

    __device__ u32 search_entry(u32 bits, u32 min_length, u32 max_length, u32 default_entry) const {
        u32 code = __brev(bits) >> (32 - MAX_CODE_LENGTH), length = min_length;
        if (code >= code_limits[max_length]) return default_entry;
        while (code >= code_limits[length]) length++;
        u32 index = index_limits[length - 1] + ((code - code_limits[length - 1]) >> (MAX_CODE_LENGTH - length));
        return Alphabet::get_entry(sorted_symbols[index]) + (length << 8 | length);
    }

    // find_entry returns the entry of the code in the low end of bits.
    __device__ u32 find_entry(u32 bits) const {
        u32 entry = entries[bits % (1 << Alphabet::TABLE_BITS)];
        return entry ? entry : search_entry(bits, Alphabet::TABLE_BITS + 1, MAX_CODE_LENGTH, ENTRY_INVALID);
    }
};

// A DynamicHeader is the fixed-width fields of a dynamic block's header (RFC 1951, 3.2.7).
struct DynamicHeader {
    u32 literal_count, distance_count;
    u64 code_lengths;  // of the CodeLengthAlphabet, 3 bits each
    u32 end_offset;

    __device__ DynamicHeader(const u32* words, u32 bit_offset) {
        const u32 sizes = peek_bits(words, bit_offset), length_bit_count = 3 * (4 + (sizes >> 10 & 15));
        literal_count = 257 + (sizes & 31), distance_count = 1 + (sizes >> 5 & 31), end_offset = bit_offset + 14 + length_bit_count;
        code_lengths = (u64(peek_bits(words, bit_offset + 46)) << 32 | peek_bits(words, bit_offset + 14)) & ((1ull << length_bit_count) - 1);
    }

    __device__ bool has_valid_counts() const { return literal_count <= LITERAL_SYMBOL_COUNT && distance_count <= DISTANCE_SYMBOL_COUNT; }

    __device__ u32 get_code_length(u32 index) const { return code_lengths >> 3 * index & 7; }

    // The symbols' order is 16, 17, 18, 0, and then outwards from 8: 8, 7, 9, 6, 10, ...
    __device__ static u32 get_symbol(u32 index) { return index < 3 ? 16 + index : index == 3 ? 0 : index % 2 ? 8 - (index - 3) / 2 : 8 + (index - 4) / 2; }

    // decode_lengths calls visit(symbol, length) for each nonzero code length that follows, with the distance
    // symbols after LITERAL_CODE_SIZE. It returns the offset of the end, or 0 if they are invalid or visit returns false.
    template <class Code, class Visitor>
    __device__ u32 decode_lengths(const Code& code, const u32* words, Visitor visit) const {
        u32 bit_offset = end_offset;
        for (u32 i = 0, length = 0, total_count = literal_count + distance_count; i < total_count;) {
            u32 bits = peek_bits(words, bit_offset), entry = code.find_entry(bits);
            u32 symbol = entry >> 16, repeat_count = 1;
            bit_offset += get_entry_bit_count(entry);
            if (symbol < CodeLengthAlphabet::REPEAT_PREVIOUS) {
                length = symbol;
            } else {
                bool is_long = symbol == CodeLengthAlphabet::REPEAT_ZERO_LONG, is_previous = symbol == CodeLengthAlphabet::REPEAT_PREVIOUS;
                u32 extra = is_long ? 7 : is_previous ? 2 : 3;
                repeat_count = (is_long ? 11 : 3) + (bits >> get_entry_bit_count(entry) & ((1 << extra) - 1));
                bit_offset += extra;
                if (!is_previous) length = 0;
                if ((is_previous && i == 0) || i + repeat_count > total_count) return 0;
            }
            if (entry & ENTRY_INVALID) return 0;
#pragma unroll 1
            for (u32 end = i + repeat_count; length && i < end; i++) {
                if (!visit(i < literal_count ? i : i - literal_count + LITERAL_CODE_SIZE, length)) return 0;
            }
            if (!length) i += repeat_count;
        }
        return bit_offset;
    }
};

// A BlockCode is the two codes of a compressed block, in shared memory.
struct BlockCode {
    HuffmanTable<LiteralAlphabet> literals;
    HuffmanTable<DistanceAlphabet> distances;
    HuffmanTable<CodeLengthAlphabet> header_code;
    u8 code_lengths[LITERAL_CODE_SIZE + DISTANCE_CODE_SIZE];
    u8 header_code_lengths[CodeLengthAlphabet::SIZE];
    u32 header_end;

    __device__ bool build_tables() { return literals.build(code_lengths) && distances.build(code_lengths + LITERAL_CODE_SIZE); }

    __device__ void set_fixed_lengths() {
        u32 i = threadIdx.x;
        if (i < sizeof code_lengths) code_lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < LITERAL_CODE_SIZE ? 8 : 5;
    }

    // read_dynamic_lengths parses the header at bit_offset in words, and returns the
    // offset of its end, or 0 if it is invalid. All threads call it.
    __device__ u32 read_dynamic_lengths(const u32* words, u32 bit_offset) {
        const DynamicHeader header(words, bit_offset);
        const u32 i = threadIdx.x;
        if (i < sizeof code_lengths) code_lengths[i] = 0;
        if (i < CodeLengthAlphabet::SIZE) header_code_lengths[DynamicHeader::get_symbol(i)] = header.get_code_length(i);
        if (!header_code.build(header_code_lengths) || !header.has_valid_counts()) return 0;
        auto store_length = [&](u32 symbol, u32 length) {
            code_lengths[symbol] = length;
            return true;
        };
        if (i == 0) header_end = header.decode_lengths(header_code, words, store_length);
        __syncthreads();
        return header_end;
    }
};
