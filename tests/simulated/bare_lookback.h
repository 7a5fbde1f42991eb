// The ticket, the lookback and the clearing with no items around them, so that tiles are cheap.
#ifndef TESTS_SIMULATED_BARE_LOOKBACK_H_
#define TESTS_SIMULATED_BARE_LOOKBACK_H_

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

#endif  // TESTS_SIMULATED_BARE_LOOKBACK_H_
