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

  __device__ slice_place(const gp_axes_args &args, const box &at, int first_item,
                         const gp_offsets &of_line, bool exists)
      : start(of_line),
        begin(first_item),
        count(exists ? smaller<int>(at.extent(args.along) - begin, args.slice) : 0),
        has_line(exists) {}

  template <bool is_short, class T>
  __device__ staged_slice<T, is_short> items(const gp_axes_args &args, T *tile) const {
    const int step = args.along.step.staged_in;
    return {tile + (start.staged_in + begin * step), count, step,
            !is_short && pack<T>::is_vector && args.reads_packs && misalignment(tile) == 0};
  }

  // Returns a function that gives the place of each of the slice's items, by its number in the
  // slice.
  template <class Source>
  __device__ auto places(const gp_axes_args &args, [[maybe_unused]] const Source &source,
                         const box &at) const {
    const auto place_of = [&](int item_number) -> place {
      const uint32_t steps = begin + item_number;
      return {static_cast<uint64_t>(at.in + start.in + steps * args.along.step.in),
              at.index + start.index + steps * args.along.step.index};
    };
    if constexpr (Source::is_paired) {
      const auto seconds = items<true>(args, second_room(args, source, at));
      return [=](int item_number) {
        return paired_place<typename Source::item>{place_of(item_number), seconds[item_number]};
      };
    } else {
      return place_of;
    }
  }
};

__device__ inline int first_item_of_slice(const gp_axes_args &args) {
  return static_cast<int>(own_value(args.slice_number) * args.slice);
}

// Where lines have several tiles, a thread has just this one line.
__device__ inline slice_place only_slice(const gp_axes_args &args, const line_threads &threads,
                                         const box &at) {
  const leg line(args, args.lines, at, threads.line());
  return {args, at, first_item_of_slice(args), line.first, line.reach > 0};
}

// Every thread makes the same number of visits, some of which may be to no line, unless the lines
// are short: see has_short_lines.
template <bool is_short, class Visit>
__device__ void for_each_line(const gp_axes_args &args, const box &at, Visit visit) {
  const line_threads threads = {is_short ? 0 : args.across_bits, is_short ? 0 : args.member_bits};
  const int begin = is_short ? 0 : first_item_of_slice(args);
  for_each_place<!is_short>(args, args.lines, at, {threads.line(), threads.lines()},
                            [&](gp_offsets of_line, bool exists) {
                              of_line.index = 0;  // Indices count within a line.
                              visit(slice_place(args, at, begin, of_line, exists));
                            });
}

// Visits a thread's slice of each of its strands of a line.
template <bool in_step, class Visit>
__device__ void for_each_strand(const gp_axes_args &args, const box &at, const slice_place &line,
                                Visit visit) {
  const tourist own = {own_value(args.first_strand), args.first_strand.mask + 1};
  for_each_place<in_step>(args, args.strands, at, own, [&](const gp_offsets &of_strand, bool exists) {
    slice_place slice = line;
    advance(slice.start, of_strand);
    if (!exists) slice.count = 0;
    visit(slice);
  });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_
