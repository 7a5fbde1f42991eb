// One block collects, polling the slots in which each partial arrives with its tag. No block
// fences, and none counts after its work, which saves a trip to the L2 at the very end of the
// kernel.
//
// Forward progress: blocks count themselves as they start, and the last to start collects. The
// collector thus waits only for blocks that are running or done, and assumes only that a running
// block goes on running.
//
// Nobody learns when the other blocks are done with scratch, so scans and segments cannot clear
// their scratch. They number their states instead.
#ifndef SCHEMES_MAILBOX_CUH_
#define SCHEMES_MAILBOX_CUH_

#include "schemes/scheme.cuh"

namespace gpuprims {

struct mailbox : scheme {
  static constexpr bool waits_for_all_blocks = false;
  static constexpr bool numbers_states = true;

  // The increment is relaxed, as it orders nothing. The count wraps to zero, and the answer travels
  // while the block works.
  static __device__ void begin(completion &progress) {
    if (threadIdx.x == 0) progress.kept = atomicInc(progress.counter, gridDim.x - 1);
  }

  static __device__ bool finishes(completion &progress) {
    return internal::warp_index() == 0 &&
           __shfl_sync(internal::kAllLanes, progress.kept, 0) == gridDim.x - 1;
  }
};

}  // namespace gpuprims

#endif  // SCHEMES_MAILBOX_CUH_
