// One block collects, polling the slots in which each partial arrives with its tag. No block
// fences, and none counts after its work, which saves a trip to L2 at the very end of the kernel.
//
// Forward progress: blocks count themselves as they start, and the last to start collects. It thus
// waits only for blocks that are running or done, and assumes only that those go on running.
//
// Nobody learns when the other blocks are done with scratch, so scans and segments cannot clear
// theirs. They number their states instead.
#ifndef SCHEMES_MAILBOX_CUH_
#define SCHEMES_MAILBOX_CUH_

#include "schemes/scheme.cuh"

namespace gpuprims {

struct mailbox : scheme {
  static constexpr bool waits_for_all_blocks = false;
  static constexpr bool numbers_states = true;

  // Relaxed, as it orders nothing. It wraps to zero, and its answer travels while the block works.
  static __device__ void begin(completion &block) {
    if (threadIdx.x == 0) block.kept = atomicInc(block.counter, gridDim.x - 1);
  }

  static __device__ bool finishes(completion &block) {
    return internal::warp_index() == 0 &&
           __shfl_sync(internal::kAllLanes, block.kept, 0) == gridDim.x - 1;
  }
};

}  // namespace gpuprims

#endif  // SCHEMES_MAILBOX_CUH_
