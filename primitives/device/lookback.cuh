// Decoupled lookback in a fixed order: the total of all tiles before this one.
//
// The slots form a tree. Level 0 has each tile's total; the last tile of each 32 posts that group's
// at level 1, and so on upward. A node of the top level has the total of every tile up to its end.
// A tile reads the last few groups straight from level 0, which saves waiting for their totals to
// be passed up. For everything older it writes the group's index in base 32, and takes at each
// level the siblings before that digit. Which values are combined, and in what order, thus depends
// on the tile's index alone. docs/architecture.md has a picture, and argues why the lookback cannot
// hang.
#ifndef PRIMITIVES_DEVICE_LOOKBACK_CUH_
#define PRIMITIVES_DEVICE_LOOKBACK_CUH_

#include "primitives/device/prefix.cuh"
#include "primitives/device/slot.cuh"
#include "primitives/device/tuning.h"

namespace gpuprims::internal {

// A block's right to a tile, and the tag of its call's slots.
struct ticket {
  uint32_t tile, tag;
  // The operator forgets the tiles before this one, so the lookback need not wait for them.
  uint32_t first_needed = 0;
};

// Tests lower digit_bits to reach the upper levels with few tiles.
template <class T, int slot_words = words<T>::count, int digit_bits = GP_LOOKBACK_DIGIT_BITS>
struct lookback {
  using slot_type = polled_slot<T, slot_words>;
  static constexpr unsigned radix = 1U << digit_bits;
  static constexpr unsigned recent = GP_LOOKBACK_RECENT_GROUPS;
  static constexpr unsigned top = GP_LOOKBACK_LEVELS - 1;

  // A piece is the slots that one warp reads at once. The lower a piece's number, the later its
  // tiles.
  struct pieces {
    T total[recent + GP_LOOKBACK_LEVELS];
  };

  struct neighbour {
    T total;
  };

  static __device__ slot_type *slots_of_level(const gp_grid &grid, unsigned level) {
    auto *start = slots_in<slot_type>(grid.scratch);
    GP_NO_UNROLL
    for (unsigned below = 0; below < level; ++below)
      start += (grid.parts >> below * digit_bits | (radix - 1)) + 1;
    return start;
  }

  static __device__ void prefetch(const gp_grid &grid, unsigned tile) {
    prefetch_cache_line(slots_of_level(grid, 0) + tile);
    if (tile % radix == radix - 1) prefetch_cache_line(slots_of_level(grid, 1) + tile / radix);
  }

  // Returns how many of the nodes just before `node` are read at the node's own level.
  static __device__ unsigned siblings_before(unsigned level, unsigned node) {
    return level == top ? smaller(node, 1U) : node % radix;
  }

  // The total of the `count` nodes before `end`, in lane 0.
  template <bool nests, class Op>
  static __device__ T fold(const Op &op, const gp_grid &grid, ticket own, unsigned level,
                           unsigned end, unsigned count) {
    const unsigned node = end - count + lane_index();
    const bool is_needed = node >= own.first_needed >> level * digit_bits;
    slot_type *of_lane = slots_of_level(grid, level) + node;
    const T value = wait_for_slots<1>(
        op, [=](int) { return of_lane->read(); },
        [=](int) { return is_needed && lane_index() < count; }, own.tag);
    if constexpr (nests) return warp_reduce_serially(op, value, count);
    return warp_reduce(op, value);
  }

  // Posts the tile's total, then that of each group which ends with it. Returns piece 0.
  template <bool nests, class Op>
  static __device__ T climb(const Op &op, const gp_grid &grid, ticket own, T total) {
    T first_piece = total;
    unsigned node = own.tile;
    GP_NO_UNROLL
    for (unsigned level = 0;; ++level, node /= radix) {
      if (level < top && lane_index() == 0) slots_of_level(grid, level)[node].post(total, own.tag);
      const bool goes_on = node % radix == radix - 1 || level == top;
      if (level > 0 && !goes_on) return first_piece;
      const T siblings = fold<nests>(op, grid, own, level, node, siblings_before(level, node));
      if (level == 0) first_piece = siblings;
      if (!goes_on) return first_piece;
      total = op.combine(siblings, total);
      if (level == top) break;
    }
    if (lane_index() == 0) slots_of_level(grid, top)[node].post(total, own.tag);
    return first_piece;
  }

  // A tile *relays* if it posts a group's total, so that later tiles rely on its looking back.
  static __device__ bool relays(ticket own) { return own.tile % radix == radix - 1; }

  // Posts the tile's total as total_before() does, and returns the total of the previous tile
  // alone. A tile that relays must also look back over all tiles, and any other tile may.
  static __device__ T previous(const gp_grid &grid, ticket own, const T &total) {
    T &found = block_shared<neighbour>().total;
    if (threadIdx.x == 0) {
      slots_of_level(grid, 0)[own.tile].post(total, own.tag);
      found = slots_of_level(grid, 0)[own.tile - 1].wait(own.tag);
    }
    __syncthreads();
    return found;
  }

  // Posts the tile's total, and leaves the totals of its pieces in shared memory. Returns the
  // number of pieces.
  template <bool nests, class Op>
  static __device__ unsigned read_pieces(const Op &op, const gp_grid &grid, ticket own, T total) {
    pieces &found = block_shared<pieces>();
    const unsigned group = own.tile / radix;
    const unsigned older = group - smaller(group, recent);
    unsigned count = group - older + 1;
    GP_UNROLL
    for (unsigned level = 0; level < top; ++level) count += older >> level * digit_bits > 0;

    // Each piece has a warp of its own, if there are enough, so that the waits overlap.
    if (warp_index() == 0) {
      total = climb<nests>(op, grid, own, total);
      if (lane_index() == 0) found.total[0] = total;
    } else {
      GP_NO_UNROLL
      for (unsigned piece = warp_index(); piece < count; piece += blockDim.x / kWarpSize - 1) {
        const unsigned level = piece - smaller(piece, recent);
        const unsigned end =
            level == 0 ? (group - piece + 1) * radix : older >> (level - 1) * digit_bits;
        total = fold<nests>(op, grid, own, level, end,
                            level == 0 ? radix : siblings_before(level, end));
        if (lane_index() == 0) found.total[piece] = total;
      }
    }
    __syncthreads();
    return count;
  }

  // Returns the total of the earlier tiles. Every thread calls. `total` is the tile's own, and only
  // thread 0's counts.
  template <class Op>
  static __device__ T total_before(const Op &op, const gp_grid &grid, ticket own, T total) {
    if (!grid.scratch) return op.identity();
    unsigned count = read_pieces<false>(op, grid, own, total);
    const pieces &found = block_shared<pieces>();
    if constexpr (is_scaled<T>) {  // as in scan_warps_by_lanes()
      total = found.total[count - 1 - smaller(lane_index(), count - 1)];
      return shuffle_from(warp_scan<recent + GP_LOOKBACK_LEVELS>(op, total), count - 1);
    }
    total = found.total[--count];
    GP_NO_UNROLL
    while (count > 0) total = op.combine(total, found.total[--count]);
    return total;
  }

  template <class Op>
  using prefix_type = prefix<T, Op::nests ? GP_LOOKBACK_LEVELS : 1>;

  // Returns a prefix that has only the given total.
  template <class Op>
  static __device__ prefix_type<Op> prefix_of(const Op &op, const T &total) {
    auto before = no_prefix<Op::nests ? GP_LOOKBACK_LEVELS : 1>(op);
    before.addend[0] = total;
    return before;
  }

  // Does what total_before() does, but keeps an addend for each level if the operator nests.
  template <class Op>
  static __device__ prefix_type<Op> prefix_before(const Op &op, const gp_grid &grid, ticket own,
                                                  const T &total) {
    if constexpr (Op::nests) {
      if (!grid.scratch) return prefix_of(op, op.identity());
      return sort_into_levels(op, own.tile / radix, read_pieces<true>(op, grid, own, total));
    } else {
      return as_prefix(total_before(op, grid, own, total));
    }
  }

  // The recent groups are added to their older siblings, as the tiles that post would add them.
  // Where such a sum completes a node, the node is added to its own older siblings, a level up.
  template <class Op>
  static __device__ prefix_type<Op> sort_into_levels(const Op &op, unsigned group, unsigned count) {
    static_assert(radix > recent, "the recent groups would complete several nodes");
    const pieces &found = block_shared<pieces>();
    const auto piece = [&](unsigned i) { return i < count ? found.total[i] : op.identity(); };
    const unsigned older = group - smaller(group, recent);
    auto before = prefix_of(op, found.total[0]);
    if (older == 0) {  // A short call gets the same result from less code.
      GP_NO_UNROLL
      while (--count > 0) before.addend[1] = op.combine(before.addend[1], found.total[count]);
      return before;
    }
    GP_UNROLL
    for (unsigned level = 1; level <= top; ++level) before.addend[level] = piece(recent + level);

    T of_next_node = op.identity();
    GP_UNROLL
    for (unsigned i = recent; i > 0; --i) {
      const T of_group = found.total[i];
      if ((group - i) / radix == older / radix) {
        before.addend[1] = op.combine(before.addend[1], of_group);
      } else {
        of_next_node = op.combine(of_next_node, of_group);
      }
    }
    GP_UNROLL
    for (unsigned level = 1; level < top; ++level) {
      if (group >> level * digit_bits == older >> level * digit_bits) break;
      before.addend[level + 1] = op.combine(before.addend[level + 1], before.addend[level]);
      before.addend[level] = level == 1 ? of_next_node : op.identity();
    }
    return before;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_LOOKBACK_CUH_
