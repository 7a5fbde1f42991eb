// Deals a tile's lines out among the block's threads, in as many rounds as the lines need.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_

#include "primitives/families/axes/kernel/inputs.cuh"
#include "primitives/families/axes/kernel/line_threads.cuh"
#include "primitives/families/axes/kernel/slice.cuh"

namespace gpuprims::internal {

// A thread's slice of one line.
struct slice_place {
  int across, outer, begin;  // in the tile
  int count;                 // may be negative
  int staged, staged_output;
  int64_t output;  // of the line's first item in the tile
  bool has_line;

  template <bool is_short, class T>
  __device__ staged_slice<T, is_short> items(const gp_axes_args &args, T *tile) const {
    return {tile + staged, count, args.in.pitch[GP_ALONG],
            !is_short && pack<T>::is_vector && args.reads_packs && misalignment(tile) == 0};
  }

  // Returns a function that gives the place of each of the slice's items, by its number in the
  // slice.
  template <class Source>
  __device__ auto places(const gp_axes_args &args, [[maybe_unused]] const Source &source,
                         const box &at) const {
    const auto place_of = [&](int item_number) -> place {
      const gp_dimension *side = args.side;
      const uint32_t along = begin + item_number;
      const uint32_t plane = outer;
      return {static_cast<uint64_t>(at.in + across * side[GP_ACROSS].in +
                                    along * side[GP_ALONG].in + plane * side[GP_OUTER].in),
              at.index + along * side[GP_ALONG].index + plane * side[GP_OUTER].index};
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

// Every thread makes the same number of visits, some of which may be to no line, unless the lines
// are short: see has_short_lines. A tile that has a lookback takes one round.
template <bool is_short, bool has_one_round = false, class Visit>
__device__ void for_each_slice(const gp_axes_args &args, const line_threads &threads, const box &at,
                               Visit visit) {
  const int columns = at.extent(args, GP_ACROSS);
  const int planes = at.extent(args, GP_OUTER);
  const int begin = static_cast<int>(threads.member() * args.slice);
  const int count = smaller<int>(at.extent(args, GP_ALONG) - begin, args.slice);
  // The inner loop goes across a tile that is wider than the block, and otherwise over its planes.
  const bool is_wide = args.tile[GP_ACROSS] > GP_AXES_THREADS;
  const int across_step = is_wide ? GP_AXES_THREADS : 0;
  const int outer_step = is_wide ? 0 : static_cast<int>(threads.planes());
  const int end = is_wide ? columns : planes;
  const auto in_shared = [](const gp_staging &staging, int across, int along, int outer) {
    return across * staging.pitch[GP_ACROSS] + along * staging.pitch[GP_ALONG] +
           outer * staging.pitch[GP_OUTER];
  };
  const int staged_step = in_shared(args.in, across_step, 0, outer_step);
  const int staged_output_step = in_shared(args.out, across_step, 0, outer_step);
  const int64_t output_step = output_at(args, across_step, outer_step);
  GP_NO_UNROLL
  for (int layer = 0; layer < (is_wide ? planes : 1); ++layer) {
    const int across = static_cast<int>(threads.column());
    const int outer = static_cast<int>(threads.plane()) + layer;
    slice_place slice = {across,
                         outer,
                         begin,
                         0,
                         in_shared(args.in, across, begin, outer),
                         in_shared(args.out, across, begin, outer),
                         at.out + output_at(args, across, outer),
                         false};
    const int own_end = across < columns ? end - (is_wide ? across : outer) : 0;
    GP_NO_UNROLL
    for (int done = 0; done < (is_short ? own_end : end); done += across_step + outer_step) {
      slice.has_line = done < own_end;
      slice.count = slice.has_line ? count : 0;
      visit(slice);
      if (has_one_round) return;
      slice.across += across_step;
      slice.outer += outer_step;
      slice.staged += staged_step;
      slice.staged_output += staged_output_step;
      slice.output += output_step;
    }
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_SCHEDULE_CUH_
