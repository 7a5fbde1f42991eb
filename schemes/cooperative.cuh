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

  static __device__ bool finishes(completion &progress) {
    if constexpr (internal::kHasGridSync) {
      internal::grid_sync();  // releases every block's writes, and acquires them in every block
    } else if (internal::warp_index() == 0) {
      meet_first_block(progress.counter);
    }
    return blockIdx.x == 0 && internal::warp_index() == 0;
  }

 private:
  // This is as much of a barrier as is needed: all blocks arrive, and the first waits.
  static __device__ void meet_first_block(uint32_t *arrivals) {
    __syncwarp();  // the other lanes' writes come before lane 0's release
    if (threadIdx.x == 0) {
      internal::add_release(arrivals, 1);  // pairs with the first block's acquire
      if (blockIdx.x == 0) {
        while (internal::load_acquire(arrivals) < gridDim.x) internal::keep_waiting();
        *arrivals = 0;
      }
    }
    __syncwarp();  // The other lanes' reads come after lane 0's acquire.
  }
};

}  // namespace gpuprims

#endif  // SCHEMES_COOPERATIVE_CUH_
