// Decoupled lookback in a fixed order: the total of all tiles before this one.
//
// The slots form a tree. Level 0 has each tile's total; the last tile of each 32 posts that group's
// at level 1, and so on upward. Write a tile's index in base 32: its prefix is, from the top digit
// down, the siblings before its node at each level. Which values are combined, and in what order,
// thus depends on the index alone. docs/architecture.md argues why it cannot hang.
#ifndef PRIMITIVES_DEVICE_LOOKBACK_CUH_
#define PRIMITIVES_DEVICE_LOOKBACK_CUH_

#include "primitives/device/slot.cuh"
#include "primitives/layout.h"

namespace gpuprims::internal {

template <class T>
struct level_totals {
  T of_level[GP_LOOKBACK_LEVELS];
};

// Every thread of a block calls, which needs a warp for each level; `total`, the tile's own, counts
// in thread 0. Tests lower digit_bits to reach the upper levels with few tiles.
template <int digit_bits = GP_LOOKBACK_DIGIT_BITS, class Op, class T = typename Op::value>
__device__ T look_back(const Op &op, const gp_args &args, unsigned tile, T total) {
  constexpr unsigned last_digit = (1U << digit_bits) - 1;
  if (!args.scratch) return op.identity();
  auto &before = block_shared<level_totals<T>>();

  unsigned levels = 0;  // the digits of `tile`
  unsigned closed = 0;  // the groups that end with it
  for (unsigned node = tile; node > 0; node >>= digit_bits, ++levels) {
    if (closed == levels && (node & last_digit) == last_digit) ++closed;
  }

  // Warp 0 climbs through the groups that this tile closes, posting each before it waits at the
  // next level. Every level above those has a warp of its own, so the waits overlap.
  const bool climbs = warp_index() == 0;
  if (climbs || (warp_index() > closed && warp_index() < levels)) {
    slot<T> *row = slots_in<T>(args.scratch);
    GP_NO_UNROLL
    for (unsigned level = 0; level <= (climbs ? closed : warp_index()); ++level) {
      const unsigned node = tile >> level * digit_bits;
      if (climbs || level == warp_index()) {
        if (threadIdx.x == 0) row[node].post(total);
        const bool is_earlier = lane_index() < (node & last_digit);
        const T siblings = warp_reduce(
            op, is_earlier ? row[(node & ~last_digit) + lane_index()].wait() : op.identity());
        if (lane_index() == 0) before.of_level[level] = siblings;
        total = op.combine(siblings, total);
      }
      row += (args.parts >> level * digit_bits | last_digit) + 1;
    }
  }
  __syncthreads();

  T prefix = op.identity();
  GP_NO_UNROLL
  while (levels > 0) prefix = op.combine(prefix, before.of_level[--levels]);
  return prefix;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_LOOKBACK_CUH_
