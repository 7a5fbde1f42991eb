// The interface of a completion scheme.
//
// A primitive says what each block computes, and has a finishing job: folding partials, or clearing
// scratch. A scheme says which warp does that job, and when. It derives from `scheme`, hides the
// defaults that do not suit it, and defines
//
//   static __device__ bool finishes(completion &block);
//
// Every thread of a block calls that once, after the block's last use of scratch; uses by other
// warps than the first are behind a __syncthreads() by then. It returns true in the first warp of
// exactly one block, or nowhere if a second launch finishes.
#ifndef SCHEMES_SCHEME_CUH_
#define SCHEMES_SCHEME_CUH_

#include "primitives/device/arguments.h"
#include "primitives/device/warp.cuh"
#include "primitives/launch.h"

namespace gpuprims {

// A thread's state for one launch.
struct completion {
  uint32_t *counter;  // the grid's; zero at launch, and the scheme leaves it zero
  uint32_t kept;      // the scheme's own, from begin() to finishes()
  uint32_t chosen;    // the library's: the bit of the call's scheme, where a kernel holds several
};

struct scheme {
  // The launch is cooperative: all blocks are resident at once.
  static constexpr bool needs_resident_grid = false;
  // A second kernel does the finishing job.
  static constexpr bool needs_second_launch = false;
  // The job runs after every block has called finishes(), and sees all that their
  // first warps had seen or written. Without this a scheme serves only flat reductions, whose job
  // polls, unless it numbers states.
  static constexpr bool waits_for_all_blocks = true;
  // Scans and segments call neither function. Their tiles' states carry the call's number, and need
  // no clearing; in scratch that must be left zero they finish as under last_block. A resident
  // grid then draws no tickets, and one too large to be resident is launched as any other.
  static constexpr bool numbers_states = false;

  // Every thread calls this before its block's work.
  static __device__ void begin(completion &) {}
};

}  // namespace gpuprims

namespace gpuprims::internal {

__device__ inline completion completion_of(const gp_grid &grid) {
  return {grid.scratch ? &grid.scratch->scheme_counter : nullptr, 0, opaque_bit(grid.scheme)};
}

template <class Scheme>
constexpr uint32_t launch_flags_of() {
  return (Scheme::needs_resident_grid ? GP_LAUNCH_RESIDENT : 0) |
         (Scheme::needs_second_launch ? GP_LAUNCH_TWICE : 0) |
         (Scheme::numbers_states ? GP_LAUNCH_NUMBERS : 0);
}

}  // namespace gpuprims::internal

#endif  // SCHEMES_SCHEME_CUH_
