// A lane's run of a line, in shared memory. Its items are visited in order, however they are read.
#ifndef PRIMITIVES_AXES_RUN_CUH_
#define PRIMITIVES_AXES_RUN_CUH_

#include "primitives/axes/box.cuh"
#include "primitives/axes/team.cuh"

namespace gpuprims::internal {

// A lane's run of one line.
struct run_place {
  int across, outer, begin;  // in the tile
  int count;                 // may be negative
  int staged, staged_output;
  int64_t output;  // of the line's first item in the tile
  bool has_line;
};

// Every thread makes the same number of visits, some of which may be to no line, unless the lines
// are short: see has_short_lines.
template <bool is_short, class Visit>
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
      run.across += across_step;
      run.outer += outer_step;
      run.staged += staged_step;
      run.staged_output += staged_output_step;
      run.output += output_step;
    }
  }
}

template <class T, bool is_short>
struct staged_run {
  const gp_axes_args &args;
  const box &at;
  const run_place &run;
  T *staged;

  __device__ T *first() const { return staged + run.staged; }

  __device__ bool has_packs() const {
    return !is_short && pack<T>::is_vector && args.reads_packs && misalignment(staged) == 0;
  }

  // Narrow neighbours are read a word at a time, for fewer trips to banks that lanes share.
  __device__ bool has_words() const {
    return !is_short && sizeof(T) < 4 && sizeof(T) == alignof(T) && args.in.pitch[GP_ALONG] == 1;
  }

  __device__ place place_of(int item) const {
    const gp_dimension *side = args.side;
    const uint32_t along = run.begin + item;
    const uint32_t outer = run.outer;
    return {static_cast<uint64_t>(at.in + run.across * side[GP_ACROSS].in +
                                  along * side[GP_ALONG].in + outer * side[GP_OUTER].in),
            at.index + along * side[GP_ALONG].index + outer * side[GP_OUTER].index};
  }

  // visit(item, position) from `begin` on, a whole Unit at a time. Returns where it stopped.
  template <class Unit, bool rewrites, class Visit>
  __device__ int for_each_in(int begin, int end, Visit visit) const {
    if constexpr (sizeof(Unit) % sizeof(T) == 0) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a Unit may be one item
      constexpr int count = sizeof(Unit) / sizeof(T);
      struct unit_items {
        T item[count];
      };
      auto *next = reinterpret_cast<Unit *>(first() + begin);
      GP_NO_UNROLL
      for (; begin + count <= end; begin += count, ++next) {
        auto items = bits_as<unit_items>(Unit(*next));
        GP_UNROLL
        for (int k = 0; k < count; ++k) visit(items.item[k], begin + k);
        if (rewrites) *next = bits_as<Unit>(items);
      }
    }
    return begin;
  }

  // For a run of neighbours, whose items `visit` may change if `rewrites`.
  template <bool rewrites, class Visit>
  __device__ void for_each_neighbour(Visit visit) const {
    if (has_packs()) {
      for_each_in<uint4, rewrites>(0, run.count, visit);
    } else if constexpr (sizeof(T) < 4) {
      const int head = -reinterpret_cast<uintptr_t>(first()) % 4 / sizeof(T);
      int done = for_each_in<T, rewrites>(0, smaller(head, run.count), visit);
      done = for_each_in<uint32_t, rewrites>(done, run.count, visit);
      for_each_in<T, rewrites>(done, run.count, visit);
    }
  }

  // For any run. Reads run ahead, since `visit` may write.
  template <class Visit>
  __device__ void for_each_item(Visit visit) const {
    constexpr int batch = sizeof(T) <= 8 ? 4 : 1;
    const int step = args.in.pitch[GP_ALONG];
    const T *next = first();
    int i = 0;
    GP_NO_UNROLL
    for (; !is_short && batch > 1 && i + batch <= run.count; i += batch, next += batch * step) {
      T items[batch];
      GP_UNROLL
      for (int k = 0; k < batch; ++k) items[k] = next[k * step];
      GP_UNROLL
      for (int k = 0; k < batch; ++k) visit(items[k], i + k);
    }
    if (is_short) assume(run.count > 0);
    GP_NO_UNROLL
    for (; i < run.count; ++i, next += step) visit(T(*next), i);
  }

  template <class Op>
  __device__ typename Op::value fold(const Op &op) const {
    const near_op<Op> near = {op};
    const auto where = [&](int position) { return place_of(position); };
    auto total = near.identity();
    const auto add = [&](const T &item, int i) { total = near.fold_item(total, item, i, where); };
    if (has_packs() || has_words()) {
      for_each_neighbour<false>(add);
    } else {
      for_each_item(add);
    }
    return near.widen(total, where);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_RUN_CUH_
