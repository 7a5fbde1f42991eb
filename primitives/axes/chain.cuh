// A lookback for many lines at once, with one slot for each part of each line.
//
// Write a part's link, its place in the chain, in base 2^digit_bits. It ends a group at each level
// up to its first digit that is not the highest, and it posts the total of the largest such group.
// What precedes a link is then, at each level, the groups before that digit. So the order depends
// on the link alone, and a post waits only for posts of lower levels, by earlier tickets.
#ifndef PRIMITIVES_AXES_CHAIN_CUH_
#define PRIMITIVES_AXES_CHAIN_CUH_

#include "primitives/axes/box.cuh"
#include "primitives/axes/team.cuh"
#include "primitives/device/slot.cuh"

namespace gpuprims::internal {

// Each of a reduction's slots has one reader, which is much quicker to clear it than the finishing
// job would be.
__device__ inline bool readers_clear(const gp_axes_args &args) {
  return !(args.grid.granted & GP_GRANTED_NUMBERS);
}

template <class T, bool scans>
struct chain {
  // The slots polled at once.
  static constexpr unsigned batch_bits = is_bulky<T> || (scans && sizeof(T) > 12) ? 0
                                         : sizeof(T) <= 8                         ? 2
                                                                                  : 1;
  // Each lane reads all of so short a chain of scaled values itself, which spares the team a scan.
  // No chain of this length has a second level.
  static constexpr unsigned most_unshared_links = 4;

  const gp_axes_args &args;
  const team &lanes;
  uint32_t link, tag;
  bool has_line, posts;
  uint64_t lines;   // of a stack. A link has the first word of each, then the second, and so on.
  uint64_t *first;  // of this line

  __device__ chain(const gp_axes_args &of_call, const team &of_line, const part_place &part,
                   uint32_t of_slots, bool exists)
      : args(of_call),
        lanes(of_line),
        link(part.link),
        tag(of_slots),
        has_line(exists),
        posts(exists && lanes.lane() == 0 && (!scans || lanes.column() < part.own_columns(args))) {
    const uint64_t columns = args.side[GP_ACROSS].extent;
    lines = columns * (args.folds_outer ? 1 : args.tile[GP_OUTER]);
    tagged<T> *of_stack = slots_in<tagged<T>>(args.grid.scratch) +
                          uint64_t{part.stack} * (args.links.count - 1) * lines;
    first = of_stack->word + lanes.slab() * columns + part.first_column(args) + lanes.column();
  }

  __device__ slot<T> slot_of(uint64_t poster) const {
    return {first + poster * lines * slot<T>::count, lines};
  }

  __device__ unsigned highest_digit() const { return (1U << args.digit_bits) - 1; }

  // Adds this lane's share of the groups that precede the link at the levels [low, high), in order.
  template <class Op>
  __device__ T gather(const Op &op, unsigned low, unsigned high, T total) const {
    const unsigned level_bits = args.digit_bits - batch_bits;
    const unsigned batches = (high - low) << level_bits;
    const unsigned share = ((batches - 1) >> lanes.lane_bits) + 1;
    GP_NO_UNROLL
    for (unsigned i = 0; i < share; ++i) {
      const unsigned batch = lanes.lane() * share + i;
      const bool is_wanted = has_line && batch < batches;
      const unsigned shift = is_wanted ? (high - 1 - (batch >> level_bits)) * args.digit_bits : 0;
      const unsigned own_group = link >> shift;
      const unsigned group =
          (own_group & ~highest_digit()) + (batch << batch_bits & highest_digit());
      const int left = is_wanted ? static_cast<int>(own_group - group) : 0;
      const auto earliest = slot_of(((uint64_t{group} + 1) << shift) - 1);
      const auto of_group = [&](int k) -> slot<T> {
        return {earliest.first + k * (lines * slot<T>::count << shift), lines};
      };
      total = op.combine(total, wait_for_slots<1 << batch_bits>(
                                    op, [&](int k) { return of_group(k).read(); },
                                    [&](int k) { return k < left; }, tag));
      const int spent = !scans && readers_clear(args) ? smaller(left, 1 << batch_bits) : 0;
      GP_NO_UNROLL
      for (int k = 0; k < spent; ++k) of_group(k).clear();
    }
    return total;
  }

  __device__ bool is_last() const { return link == args.links.count - 1; }

  // The levels at which the link ends a group, and all that it has.
  __device__ void count_levels(unsigned &ended, unsigned &levels) const {
    GP_NO_UNROLL
    for (uint32_t digits = link; digits > 0; digits >>= args.digit_bits, ++levels)
      ended += ended == levels && !is_last() && (~digits & highest_digit()) == 0;
  }

  __device__ void post(const T &total) const {
    if (!is_last() && posts) slot_of(link).post(total, tag);
  }

  // Posts, and returns the total of the earlier links, unless it is a reduction's and not the last.
  // join(value) combines the lanes' values; `total` and the result count wherever its result does,
  // which includes lane 0.
  template <class Op, class Join>
  __device__ T pass_on(const Op &op, const T &total, Join join) const {
    T earlier = op.identity();
    if (scans && is_scaled<T> && args.links.count <= most_unshared_links) {
      post(total);
      GP_NO_UNROLL
      for (uint32_t poster = 0; poster < link; ++poster) {
        const auto read = [&](int) { return slot_of(poster).read(); };
        earlier =
            op.combine(earlier, wait_for_slots<1>(op, read, [&](int) { return has_line; }, tag));
      }
      return earlier;
    }
    unsigned ended = 0;
    unsigned levels = 0;
    count_levels(ended, levels);
    GP_NO_UNROLL
    for (int turn = 0; turn <= int{scans || is_last()}; ++turn) {
      const unsigned low = turn == 0 ? 0 : ended;
      const unsigned high = turn == 0 ? ended : levels;
      if (low < high) earlier = op.combine(join(gather(op, low, high, op.identity())), earlier);
      if (turn == 0) post(op.combine(earlier, total));
    }
    return earlier;
  }

  // For a reduction in any order, in place of pass_on(). Adds to a lane's share of the link its
  // share of the earlier links that the post is to cover, or for the last link of all of them.
  template <class Op>
  __device__ T absorb(const Op &op, const T &share) const {
    unsigned ended = 0;
    unsigned levels = 0;
    count_levels(ended, levels);
    const unsigned high = is_last() ? levels : ended;
    return high > 0 ? gather(op, 0, high, share) : share;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_CHAIN_CUH_
