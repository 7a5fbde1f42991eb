// Deals a tile's lines out among the block's threads, in as many rounds as the lines need.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_

#include "primitives/families/axes/kernel/inputs.cuh"
#include "primitives/families/axes/kernel/line_threads.cuh"
#include "primitives/families/axes/kernel/slice.cuh"

namespace gpuprims::internal {

__device__ inline uint32_t own_value(const gp_thread_field &field) {
  return threadIdx.x >> field.shift & field.mask;
}

// A thread's slice of one line.
struct slice_place {
  gp_offsets start;  // are those of the first item in the tile of the line, or of its strand
  int begin;         // counts the items from there to the slice
  int count;         // may be negative
  bool has_line;

  template <class T>
  __device__ staged_slice<staged_items<T>> items(const gp_axes_args &args, T *tile) const {
    const int step = args.along.step.staged_in;
    return {{tile + (start.staged_in + begin * step), step},
            count,
            pack<T>::is_vector && args.reads_packs && misalignment(tile) == 0};
  }

  template <class T>
  __device__ staged_slice<staged_pairs<T>> items(const gp_axes_args &args,
                                                 two_tiles<T> tiles) const {
    staged_pairs<T> pairs = {{tiles.lead, args.along.step.staged_in},
                             {tiles.follower, args.along.step.staged_follower}};
    const bool has_packs = args.reads_packs && pack_cursor<T>::can_take(pairs.firsts) &&
                           pack_cursor<T>::can_take(pairs.seconds);
    pairs.firsts.first += start.staged_in;
    pairs.seconds.first += start.staged_follower;
    pairs.skip(begin);
    return {args.second_leads ? staged_pairs<T>{pairs.seconds, pairs.firsts} : pairs, count,
            has_packs};
  }

  // Returns a function that gives the place of each of the slice's items, by its number in the
  // slice.
  __device__ auto places(const gp_axes_args &args) const {
    return [&](int item_number) -> place {
      const uint32_t steps = begin + item_number;
      return {static_cast<uint64_t>(start.in + steps * args.along.step.in),
              start.index + steps * args.along.step.index};
    };
  }
};

// A thread's slices of a tile's lines.
class own_lines {
  const box &at_;
  const own_legs legs_;
  const int begin_, count_;

  // Indices count within a line, so a line's place in the tile adds nothing to them.
  __device__ slice_place slice_of(gp_offsets line, bool exists, int begin) const {
    line.index = at_.index;
    return {line, begin, exists ? count_ : 0, exists};
  }

 public:
  // Without opaque(), the compiler would work the count out again for every line.
  __device__ own_lines(const gp_axes_args &args, const line_threads &threads, const box &at)
      : at_(at),
        legs_(args, args.lines, at, {threads.line(), threads.lines()}, origin_of(at)),
        begin_(static_cast<int>(own_value(args.slice_number) * args.slice)),
        count_(static_cast<int>(opaque(smaller<int>(at.extent(args.along) - begin_, args.slice)))) {
  }

  // Where lines have several tiles, a thread has just this one line.
  __device__ slice_place only() const {
    return slice_of(legs_.first.first, legs_.first.reach > 0, begin_);
  }

  // Every thread makes the same number of visits, some of which may be to no line.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
    legs_.for_each_place<true>(
        [&](const gp_offsets &line, int reach) { visit(slice_of(line, reach > 0, begin_)); });
  }

  // Calls visit(line, reach) for the first of each `size` lines of a leg, if the call
  // has_short_lines.
  template <int size, class Visit>
  __device__ void for_each_short(Visit visit) const {
    legs_.for_each_place<false, size>(
        [&](const gp_offsets &line, int reach) { visit(slice_of(line, true, 0), reach); });
  }
};

// A thread's share of the strands of any line, if the operator commutes.
class dealt_strands {
  const own_legs legs_;

 public:
  __device__ dealt_strands(const gp_axes_args &args, const box &at)
      : legs_(args, args.strands, at, {own_value(args.first_strand), args.first_strand.mask + 1},
              {}) {}

  // Visits the thread's slice of each strand of the line, as own_lines visits lines.
  template <bool is_short, class Visit>
  __device__ void for_each(const slice_place &line, Visit visit) const {
    legs_.for_each_place<!is_short>([&](const gp_offsets &strand, int reach) {
      slice_place slice = line;
      advance(slice.start, strand);
      if (!is_short && reach <= 0) slice.count = 0;
      visit(slice);
    });
  }
};

// Where operands stay in order, a thread's strands follow each other in the line.
class consecutive_strands {
  const gp_axes_args &args_;
  const box &at_;
  const uint32_t first_number_ = own_value(args_.first_strand) * args_.strands_per_member;
  const leg first_ = {args_, args_.strands, at_, first_number_, {}};

 public:
  __device__ consecutive_strands(const gp_axes_args &args, const box &at) : args_(args), at_(at) {}

  template <bool is_short, class Visit>
  __device__ void for_each(const slice_place &line, Visit visit) const {
    leg next = first_;
    GP_NO_UNROLL
    for (uint32_t done = 0;;) {
      // Only the outermost side is ragged, so no strand follows one that is missing.
      if (is_short && next.reach <= 0) return;
      slice_place slice = line;
      advance(slice.start, next.first);
      // Without opaque(), NVRTC goes over the slice with addresses of 64 bits.
      slice.begin = static_cast<int>(opaque(line.begin));
      if (next.reach <= 0) slice.count = 0;
      visit(slice);
      if (++done >= args_.strands_per_member) return;
      advance(next.first, args_.strands.course.step);
      if (--next.reach <= 0) next = leg(args_, args_.strands, at_, first_number_ + done, {});
    }
  }
};

template <class Op>
using own_strands = either<Op::commutes, dealt_strands, consecutive_strands>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_
