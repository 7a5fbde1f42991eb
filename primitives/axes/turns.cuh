// Deals a tile's lines out among the teams, in as many turns as that takes.
#ifndef PRIMITIVES_AXES_TURNS_CUH_
#define PRIMITIVES_AXES_TURNS_CUH_

#include "primitives/axes/inputs.cuh"
#include "primitives/axes/run.cuh"
#include "primitives/axes/team.cuh"

namespace gpuprims::internal {

// A lane's run of one line.
struct run_place {
  int across, outer, begin;  // in the tile
  int count;                 // may be negative
  int staged, staged_output;
  int64_t output;  // of the line's first item in the tile
  bool has_line;

  template <bool is_short, class T>
  __device__ staged_run<T, is_short> items(const gp_axes_args &args, T *tile) const {
    return {tile + staged, count, args.in.pitch[GP_ALONG],
            !is_short && pack<T>::is_vector && args.reads_packs && misalignment(tile) == 0};
  }

  // Gives the place of each of those, by its position in the run.
  template <class Source>
  __device__ auto places(const gp_axes_args &args, [[maybe_unused]] const Source &source,
                         const box &at) const {
    const auto place_of = [&](int position) -> place {
      const gp_dimension *side = args.side;
      const uint32_t along = begin + position;
      const uint32_t slab = outer;
      return {static_cast<uint64_t>(at.in + across * side[GP_ACROSS].in +
                                    along * side[GP_ALONG].in + slab * side[GP_OUTER].in),
              at.index + along * side[GP_ALONG].index + slab * side[GP_OUTER].index};
    };
    if constexpr (Source::is_paired) {
      const auto seconds = items<true>(args, second_room(args, source, at));
      return [=](int position) {
        return paired_place<typename Source::item>{place_of(position), seconds[position]};
      };
    } else {
      return place_of;
    }
  }
};

// Every thread makes the same number of visits, some of which may be to no line, unless the lines
// are short: see has_short_lines. The tile of a chain has one turn.
template <bool is_short, bool has_one_turn = false, class Visit>
__device__ void for_each_run(const gp_axes_args &args, const team &lanes, const box &at,
                             Visit visit) {
  const int columns = at.extent(args, GP_ACROSS);
  const int slabs = at.extent(args, GP_OUTER);
  const int begin = static_cast<int>(lanes.lane() * args.run);
  const int count = smaller<int>(at.extent(args, GP_ALONG) - begin, args.run);
  // The inner loop goes across a tile that is wider than the block, and otherwise over its slabs.
  const bool is_wide = args.tile[GP_ACROSS] > GP_AXES_THREADS;
  const int across_step = is_wide ? GP_AXES_THREADS : 0;
  const int outer_step = is_wide ? 0 : static_cast<int>(lanes.slabs());
  const int end = is_wide ? columns : slabs;
  const auto in_shared = [](const gp_staging &staging, int across, int along, int outer) {
    return across * staging.pitch[GP_ACROSS] + along * staging.pitch[GP_ALONG] +
           outer * staging.pitch[GP_OUTER];
  };
  const int staged_step = in_shared(args.in, across_step, 0, outer_step);
  const int staged_output_step = in_shared(args.out, across_step, 0, outer_step);
  const int64_t output_step = output_at(args, across_step, outer_step);
  GP_NO_UNROLL
  for (int layer = 0; layer < (is_wide ? slabs : 1); ++layer) {
    const int across = static_cast<int>(lanes.column());
    const int outer = static_cast<int>(lanes.slab()) + layer;
    run_place run = {across,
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
      run.has_line = done < own_end;
      run.count = run.has_line ? count : 0;
      visit(run);
      if (has_one_turn) return;
      run.across += across_step;
      run.outer += outer_step;
      run.staged += staged_step;
      run.staged_output += staged_output_step;
      run.output += output_step;
    }
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_TURNS_CUH_
