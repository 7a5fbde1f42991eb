// Each block fences and increments a counter, and the block that completes the count finishes. No
// block waits for another, so the scheme assumes nothing about how blocks are scheduled.
#ifndef SCHEMES_LAST_BLOCK_CUH_
#define SCHEMES_LAST_BLOCK_CUH_

#include "schemes/scheme.cuh"

namespace gpuprims {

struct last_block : scheme {
  static __device__ void begin(completion &progress) {
    if (threadIdx.x == 0) internal::prefetch_cache_line(progress.counter);
  }

  static __device__ bool finishes(completion &progress) {
    if (internal::warp_index() != 0) return false;
    const uint32_t last = gridDim.x - 1;
    uint32_t earlier = 0;
    __syncwarp();  // the other lanes' writes come before lane 0's release
    // __threadfence(), atomicInc(), __threadfence() in one. Every block's release pairs with the
    // last block's acquire, and the count wraps to zero for the next call.
    if (threadIdx.x == 0) earlier = internal::increment_acquire_release(progress.counter, last);
    __syncwarp();  // The other lanes' reads come after lane 0's acquire.
    return __shfl_sync(internal::kAllLanes, earlier, 0) == last;
  }
};

}  // namespace gpuprims

#endif  // SCHEMES_LAST_BLOCK_CUH_
