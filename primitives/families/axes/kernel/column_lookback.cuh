// A lookback for many lines at once, with one slot for each part of each line.
//
// Write a part's position in base 2^digit_bits. The part ends a group at each level up to its first
// digit that is not the highest, and it posts the total of the largest such group. What precedes a
// part is then, at each level, the groups before that level's digit. So the order depends on the
// position alone, and a post waits only for posts of lower levels, by earlier tickets.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_COLUMN_LOOKBACK_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_COLUMN_LOOKBACK_CUH_

#include "primitives/device/slot.cuh"
#include "primitives/families/axes/kernel/box.cuh"
#include "primitives/families/axes/kernel/line_threads.cuh"

namespace gpuprims::internal {

// Waits for slot_of(k), for each k below `batch` and `count`, and returns those slots' total. Whole
// warps call.
template <int batch, class Op, class SlotOf>
__device__ auto collect_slots(const Op &op, SlotOf slot_of, int count, uint32_t tag, bool clears) {
  const auto total = wait_for_slots<batch>(
      op, [&](int k) { return slot_of(k).read(); }, [&](int k) { return k < count; }, tag);
  const int spent = clears ? smaller(count, batch) : 0;
  GP_NO_UNROLL
  for (int k = 0; k < spent; ++k) slot_of(k).clear();
  return total;
}

template <class T, bool scans>
struct column_lookback {
  // The slots polled at once.
  static constexpr unsigned batch_bits = is_bulky<T> || (scans && sizeof(T) > 12) ? 0
                                         : sizeof(T) <= 8                         ? 2
                                                                                  : 1;
  // With so few parts of scaled values, each of a line's threads reads all the slots itself, which
  // spares the threads a scan. No lookback of this length has a second level.
  static constexpr unsigned most_unshared_parts = 4;

  const gp_axes_args &args;
  const line_threads &threads;
  uint32_t position, tag;
  bool has_line, posts;
  // The lines of a band. A position has the first word of each line, then the second,
  // and so on.
  uint64_t lines;
  uint64_t *first;  // is this line's first word

  __device__ column_lookback(const gp_axes_args &of_call, const line_threads &of_line,
                             const part_place &part, uint32_t of_slots, bool exists)
      : args(of_call),
        threads(of_line),
        position(part.position),
        tag(of_slots),
        has_line(exists),
        posts(exists && threads.member() == 0),
        lines(args.lines_per_band) {
    uint32_t band = part.stack;
    const uint32_t in_band = take_digit(band, args.stacks_per_band);
    tagged<T> *of_band = slots_in<tagged<T>>(args.grid.scratch) +
                         uint64_t{band} * (args.parts_per_line.count - 1) * lines;
    first = of_band->word + (in_band * args.lines.legs + threads.line());
  }

  __device__ slot<T> slot_of(uint64_t poster) const {
    return {first + poster * lines * slot<T>::count, lines};
  }

  __device__ unsigned highest_digit() const { return (1U << args.digit_bits) - 1; }

  // Adds this thread's share of the groups that precede the part at the levels [low, high), in
  // order.
  template <class Op>
  __device__ T gather(const Op &op, unsigned low, unsigned high, T total) const {
    const unsigned level_bits = args.digit_bits - batch_bits;
    const unsigned batches = (high - low) << level_bits;
    const unsigned share = ((batches - 1) >> threads.member_bits) + 1;
    GP_NO_UNROLL
    for (unsigned i = 0; i < share; ++i) {
      const unsigned batch = threads.member() * share + i;
      const bool is_wanted = has_line && batch < batches;
      const unsigned shift = is_wanted ? (high - 1 - (batch >> level_bits)) * args.digit_bits : 0;
      const unsigned own_group = position >> shift;
      const unsigned group =
          (own_group & ~highest_digit()) + (batch << batch_bits & highest_digit());
      const int left = is_wanted ? static_cast<int>(own_group - group) : 0;
      const auto earliest = slot_of(((uint64_t{group} + 1) << shift) - 1);
      const auto of_group = [&](int k) -> slot<T> {
        return {earliest.first + k * (lines * slot<T>::count << shift), lines};
      };
      total = op.combine(total, collect_slots<1 << batch_bits>(op, of_group, left, tag,
                                                               !scans && readers_clear(args.grid)));
    }
    return total;
  }

  __device__ bool is_last() const { return position == args.parts_per_line.count - 1; }

  // Counts the levels at which the part ends a group, and all the levels that its position has.
  __device__ void count_levels(unsigned &ended, unsigned &levels) const {
    GP_NO_UNROLL
    for (uint32_t digits = position; digits > 0; digits >>= args.digit_bits, ++levels)
      ended += ended == levels && !is_last() && (~digits & highest_digit()) == 0;
  }

  __device__ void post(const T &total) const {
    if (!is_last() && posts) slot_of(position).post(total, tag);
  }

  // Posts, and returns the total of the earlier parts. A reduction gets that total only in its last
  // part. join(value) combines the values of the line's threads. `total` and the result count
  // wherever join()'s result does, which includes member 0.
  template <class Op, class Join>
  __device__ T pass_on(const Op &op, const T &total, Join join) const {
    T earlier = op.identity();
    if (scans && is_costly<T> && args.parts_per_line.count <= most_unshared_parts) {
      post(total);
      GP_NO_UNROLL
      for (uint32_t poster = 0; poster < position; ++poster) {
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
    for (int pass = 0; pass <= int{scans || is_last()}; ++pass) {
      const unsigned low = pass == 0 ? 0 : ended;
      const unsigned high = pass == 0 ? ended : levels;
      if (low < high) earlier = op.combine(join(gather(op, low, high, op.identity())), earlier);
      if (pass == 0) post(op.combine(earlier, total));
    }
    return earlier;
  }

  // A reduction in any order calls this in place of pass_on(). It adds to a thread's share of the
  // part the thread's share of the earlier parts that the post is to cover. For the last part,
  // those are all the earlier parts.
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

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_COLUMN_LOOKBACK_CUH_
