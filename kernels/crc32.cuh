#include "common.cuh"

// CRC-32 is the remainder of a polynomial over GF(2), with x^0 in the top bit.
enum { CRC_BYTES_PER_THREAD = 512 };

__device__ inline u32 multiply_by_x(u32 a) { return a >> 1 ^ (a & 1 ? 0xedb88320u : 0); }

__device__ inline u32 multiply_polynomials(u32 a, u32 b) {
    u32 product = 0;
    for (; a; a <<= 1, b = multiply_by_x(b)) product ^= a >> 31 ? b : 0;
    return product;
}

// compute_crc32 XORs into results the CRC-32 register after each page of data, given initial_register.
// Each thread multiplies the remainder of its bytes by x to the power of the page's bit count after them.
KERNEL compute_crc32(u32* results, const u8* data, int size, int page_size, u32 initial_register) {
    __shared__ u32 table[256];
    for (u32 byte = threadIdx.x; byte < 256; byte += blockDim.x) {
        u32 remainder = byte;
        for (int bit = 0; bit < 8; bit++) remainder = multiply_by_x(remainder);
        table[byte] = remainder;
    }
    __syncthreads();

    int from = get_thread_index() * CRC_BYTES_PER_THREAD, to = min(from + CRC_BYTES_PER_THREAD, size);
    if (from >= size) return;
    u32 remainder = from % page_size ? 0 : initial_register;
    for (int i = from; i < to; i++) remainder = remainder >> 8 ^ table[(remainder ^ data[i]) & 255];
    const int page = from / page_size;
    u32 power = 1u << (31 - 8);  // x^8, for one byte
    for (int bytes_after = min(size, (page + 1) * page_size) - to; bytes_after; bytes_after >>= 1, power = multiply_polynomials(power, power)) {
        if (bytes_after & 1) remainder = multiply_polynomials(remainder, power);
    }
    atomicXor(&results[page], remainder);
}
