// The grid meets at a barrier, then its first block finishes. The barrier needs every block
// resident, which a cooperative launch guarantees by waiting until the whole grid fits.
//
// Tiles that are all resident need no tickets, and with numbered states no barrier either.
#ifndef SCHEMES_COOPERATIVE_CUH_
#define SCHEMES_COOPERATIVE_CUH_

#include "schemes/scheme.cuh"

namespace gpuprims {

struct cooperative : scheme {
  static constexpr bool needs_resident_grid = true;
  static constexpr bool numbers_states = true;

  static __device__ bool finishes(completion &) {
    internal::grid_sync();  // releases every block's writes, and acquires them in every block
    return blockIdx.x == 0 && internal::warp_index() == 0;
  }
};

}  // namespace gpuprims

#endif  // SCHEMES_COOPERATIVE_CUH_
