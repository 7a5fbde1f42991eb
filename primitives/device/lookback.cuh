// Decoupled lookback in a fixed order: the total of all tiles before this one.
//
// The slots form a tree. Level 0 has each tile's total; the last tile of each 32 posts that group's
// at level 1, and so on upward. A tile reads the last few groups straight from level 0, which saves
// waiting for their totals to be passed up. For everything older it writes the group's index in
// base 32, and takes at each level the siblings before that digit. Which values are combined, and
// in what order, thus depends on the tile's index alone. docs/architecture.md argues why it cannot
// hang.
#ifndef PRIMITIVES_DEVICE_LOOKBACK_CUH_
#define PRIMITIVES_DEVICE_LOOKBACK_CUH_

#include "primitives/device/slot.cuh"
#include "primitives/device/tuning.h"

namespace gpuprims::internal {

// A block's right to a tile, and the tag of its call's slots.
struct ticket {
  uint32_t tile, tag;
  uint32_t first_needed = 0;  // the operator forgets earlier tiles, so there is no waiting for them
};

// Tests lower digit_bits to reach the upper levels with few tiles.
template <class T, int slot_words = words<T>::count, int digit_bits = GP_LOOKBACK_DIGIT_BITS>
struct lookback {
  using slot_type = polled_slot<T, slot_words>;
  static constexpr unsigned radix = 1U << digit_bits;
  static constexpr unsigned recent = GP_LOOKBACK_RECENT_GROUPS;

  // A piece is what one warp reads at once. The lower its number, the later its tiles.
  struct pieces {
    T total[recent + GP_LOOKBACK_LEVELS];
  };

  struct neighbour {
    T total;
  };

  static __device__ slot_type *row(const gp_grid &grid, unsigned level) {
    auto *start = slots_in<slot_type>(grid.scratch);
    GP_NO_UNROLL
    for (unsigned below = 0; below < level; ++below)
      start += (grid.parts >> below * digit_bits | (radix - 1)) + 1;
    return start;
  }

  static __device__ void prefetch(const gp_grid &grid, unsigned tile) {
    prefetch_line(row(grid, 0) + tile);
    if (tile % radix == radix - 1) prefetch_line(row(grid, 1) + tile / radix);
  }

  // The total of the first `count` nodes in the group of `node`, in lane 0.
  template <class Op>
  static __device__ T fold(const Op &op, const gp_grid &grid, ticket own, unsigned level,
                           unsigned node, unsigned count) {
    const unsigned first = node / radix * radix;
    const bool is_needed = first + lane_index() >= own.first_needed >> level * digit_bits;
    slot_type *of_lane = row(grid, level) + first + lane_index();
    return warp_reduce(op, wait_for_slots<1>(
                               op, [=](int) { return of_lane->read(); },
                               [=](int) { return is_needed && lane_index() < count; }, own.tag));
  }

  // Posts the tile's total, then that of each group which ends with it. Returns piece 0.
  template <class Op>
  static __device__ T climb(const Op &op, const gp_grid &grid, ticket own, T total) {
    T first_piece = total;
    GP_NO_UNROLL
    for (unsigned level = 0, node = own.tile;; ++level, node /= radix) {
      if (lane_index() == 0) row(grid, level)[node].post(total, own.tag);
      const bool ends_group = node % radix == radix - 1;
      if (level > 0 && !ends_group) return first_piece;
      const T siblings = fold(op, grid, own, level, node, node % radix);
      if (level == 0) first_piece = siblings;
      if (!ends_group) return first_piece;
      total = op.combine(siblings, total);
    }
  }

  // Whether later tiles rely on this one's looking back.
  static __device__ bool relays(ticket own) { return own.tile % radix == radix - 1; }

  // Posts the tile's total as prefix() does, and returns that of the previous tile alone. A tile
  // that relays must call prefix() too, and any other may.
  static __device__ T previous(const gp_grid &grid, ticket own, const T &total) {
    T &found = block_shared<neighbour>().total;
    if (threadIdx.x == 0) {
      row(grid, 0)[own.tile].post(total, own.tag);
      found = row(grid, 0)[own.tile - 1].wait(own.tag);
    }
    __syncthreads();
    return found;
  }

  // The total of the earlier tiles. Every thread calls; `total`, the tile's own, counts in thread
  // 0.
  template <class Op>
  static __device__ T prefix(const Op &op, const gp_grid &grid, ticket own, T total) {
    if (!grid.scratch) return op.identity();
    pieces &found = block_shared<pieces>();
    const unsigned group = own.tile / radix;
    const unsigned older = group - smaller(group, recent);
    unsigned count = group - older + 1;
    for (unsigned node = older; node > 0; node /= radix) ++count;

    // Each piece has a warp of its own, if there are enough, so that the waits overlap.
    if (warp_index() == 0) {
      total = climb(op, grid, own, total);
      if (lane_index() == 0) found.total[0] = total;
    } else {
      GP_NO_UNROLL
      for (unsigned piece = warp_index(); piece < count; piece += blockDim.x / kWarpSize - 1) {
        const unsigned level = piece - smaller(piece, recent);
        const unsigned node =
            level == 0 ? (group - piece) * radix : older >> (level - 1) * digit_bits;
        total = fold(op, grid, own, level, node, level == 0 ? radix : node % radix);
        if (lane_index() == 0) found.total[piece] = total;
      }
    }
    __syncthreads();

    total = found.total[--count];
    GP_NO_UNROLL
    while (count > 0) total = op.combine(total, found.total[--count]);
    return total;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_LOOKBACK_CUH_
