// The interface of a completion scheme.
//
// A family says what each block computes, and has a finishing job: folding partials, or clearing
// scratch. A scheme says which warp does that job, and when. A scheme derives from `scheme`, hides
// the defaults that do not suit it, and defines
//
//   static __device__ bool finishes(completion &progress);
//
// Every thread of a block calls finishes() once, after the block's last use of scratch; uses by
// other warps than the first are behind a __syncthreads() by then. finishes() returns true in
// thread 0 of exactly one block, or nowhere if a second launch finishes. That thread's warp then
// has the job. docs/schemes.md has the other rules.
#ifndef SCHEMES_SCHEME_CUH_
#define SCHEMES_SCHEME_CUH_

#include "primitives/device/arguments.h"
#include "primitives/device/launch.h"
#include "primitives/device/warp.cuh"

namespace gpuprims {

// A thread's state for one launch.
struct completion {
  uint32_t *counter;  // the grid's; zero at launch
  uint32_t kept;      // the scheme's own, from begin() to finishes()
  uint32_t chosen;    // the library's: the bit of the call's scheme, where a kernel holds several
};

struct scheme {
  // The launch is cooperative: all blocks are resident at once.
  static constexpr bool needs_resident_grid = false;
  // A second kernel does the finishing job.
  static constexpr bool needs_second_launch = false;
  // The job runs after every block has called finishes(), and sees all that their first warps had
  // seen or written. A scheme that does not wait so serves only flat reductions, whose job polls,
  // unless the scheme numbers states.
  static constexpr bool waits_for_all_blocks = true;
  // Scans and segments call neither function. Their tiles' states carry the call's number, and need
  // no clearing. In scratch that must be left zero, such calls finish as under last_block. A
  // resident grid draws no tickets, and a grid too large to be resident is launched as any other.
  static constexpr bool numbers_states = false;

  // Only the library sets `choices`. Bit s says that options.scheme may choose gpu_scheme s at run
  // time.
  static constexpr uint32_t choices = 0;

  // Every thread calls begin() before its block's work.
  static __device__ void begin(completion &) {}
};

}  // namespace gpuprims

namespace gpuprims::internal {

__device__ inline completion completion_of(const gp_grid &grid) {
  return {grid.scratch ? &grid.scratch->scheme_counter : nullptr, 0, opaque_bit(grid.scheme)};
}

// The library's own schemes answer alike throughout the first warp, and leave their counter zero. A
// user's scheme is not trusted to do so, since its slip would spoil other calls.
template <class Scheme>
constexpr bool is_built_in = false;

// Whether this warp has the finishing job.
template <class Scheme>
__device__ bool finishes(completion &progress) {
  const bool answer = Scheme::finishes(progress);
  if constexpr (is_built_in<Scheme>) return answer;
  return warp_index() == 0 && shuffle_from(answer, 0);
}

// Whether this warp has a reduction's finishing job, which does not clear all of the scratch.
template <class Scheme>
__device__ bool finishes_reduction(const gp_grid &grid, completion &progress) {
  const bool has_job = finishes<Scheme>(progress);
  if constexpr (!is_built_in<Scheme>) {
    __syncthreads();  // the block's uses of the counter come before thread 0's release
    // Each block's release pairs with the last one's acquire. The count wraps to zero.
    const uint32_t last = gridDim.x - 1;
    if (threadIdx.x == 0 && increment_acquire_release(&grid.scratch->blocks_done, last) == last)
      *progress.counter = 0;
  }
  return has_job;
}

template <class Scheme>
constexpr uint32_t launch_flags_of() {
  return (Scheme::needs_resident_grid ? GP_LAUNCH_RESIDENT : 0) |
         (Scheme::needs_second_launch ? GP_LAUNCH_TWICE : 0) |
         (Scheme::numbers_states ? GP_LAUNCH_NUMBERS : 0);
}

}  // namespace gpuprims::internal

#endif  // SCHEMES_SCHEME_CUH_
