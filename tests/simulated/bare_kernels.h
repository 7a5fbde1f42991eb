// The lookback and the groups of a reduction, with so few items that many blocks are cheap.
#ifndef TESTS_SIMULATED_BARE_KERNELS_H_
#define TESTS_SIMULATED_BARE_KERNELS_H_

#include <cuda_runtime_api.h>

#include <cstdint>

// x -> scale * x + shift
struct affine {
  uint32_t scale, shift;
};

// Writes the composition of the maps before each. digit_bits is 1, or the library's own; `scratch`
// is 40 bytes a tile and 8192 more, all zero.
cudaError_t look_back_over(const affine *maps, affine *prefixes, unsigned tiles, int digit_bits,
                           void *scratch);

// A running sum with one item in each tile, and the same scratch.
cudaError_t sum_by_looking_back(const float *items, float *sums, unsigned tiles, void *scratch);

constexpr unsigned kItemsInPortion = 256;

// The reduction's kernel, with parts of 2 * kItemsInPortion maps that form groups.
cudaError_t compose_in_groups(const affine *maps, affine *all, size_t n, unsigned parts,
                              unsigned blocks, bool by_mailbox, void *scratch);

#endif  // TESTS_SIMULATED_BARE_KERNELS_H_
