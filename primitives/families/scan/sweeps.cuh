// A tile that is held in registers. A warp takes a few *sweeps*, and in each sweep a lane takes a
// slice of neighbours. How the items travel depends on their address, but which lane has them does
// not.
#ifndef PRIMITIVES_FAMILIES_SCAN_SWEEPS_CUH_
#define PRIMITIVES_FAMILIES_SCAN_SWEEPS_CUH_

#include "primitives/device/staging.cuh"
#include "primitives/families/scan/args.h"

namespace gpuprims::internal {

// A lane's items in one sweep. The items move as one where their address allows.
template <class T, int count, bool is_vector = 16 % sizeof(T) == 0>
struct alignas(is_vector ? count * sizeof(T) : alignof(T)) slice_of {
  T item[count];

  static __device__ bool can_start_at(const T *address) {
    return reinterpret_cast<uintptr_t>(address) % alignof(slice_of) == 0;
  }
};

template <class Slice>
struct sweep_of_each_warp {
  Slice of_thread[GP_TILE_THREADS];
};

// A warp's share of a tile.
template <class Op>
struct held_sweeps {
  using item = typename Op::item;
  using value = typename Op::value;
  using output = typename Op::output;
  static constexpr int slice = GP_HELD_SLICE(sizeof(item), sizeof(output));
  static constexpr int sweeps = GP_HELD_SWEEPS(slice, sizeof(item), sizeof(value));
  static constexpr int sweep_items = kWarpSize * slice;
  static_assert(sweeps * sweep_items <= 1024, "for_sweeps() counts on this limit");

  const Op &op;
  const gp_tiles &tiles;
  int capacity;
  item_range range;
  value values[sweeps][slice];

  __device__ held_sweeps(const Op &of_call, const gp_tiles &all, unsigned tile)
      : op(of_call), tiles(all), capacity(all.items / (GP_TILE_THREADS / kWarpSize)) {
    range.begin = uint64_t{tile} * tiles.items + warp_index() * capacity;
    range.count = capacity;
    if (tile == tiles.grid.parts - 1)
      range.count = smaller(static_cast<int>(tiles.n - range.begin), capacity);  // may be negative
  }

  // A tile has all of the sweeps, or half or a quarter of them.
  template <class Visit>
  __device__ void for_each_sweep(Visit visit) const {
    GP_UNROLL
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      if (sweep > 0 && (sweep == sweeps / 4 || sweep == sweeps / 2) &&
          sweep * sweep_items == capacity)
        break;
      visit(sweep);
    }
  }

  static __device__ int lane_start() { return static_cast<int>(lane_index()) * slice; }

  template <class T>
  __device__ bool moves_slices_of(const T *array) const {
    return (range.count == capacity) & !is_reverse(tiles) & slice_of<T, slice>::can_start_at(array);
  }

  // All loads come before the first use of any. exists(step) is asked of the lane's items.
  template <class Fetch, class Exists>
  __device__ void load_by(Fetch fetch, Exists exists) {
    slice_of<item, slice> items[sweeps];
    for_each_sweep([&](int sweep) { fetch(items[sweep], sweep); });
    for_each_sweep([&](int sweep) {
      GP_UNROLL
      for (int i = 0; i < slice; ++i) {
        const int step = sweep * sweep_items + i;
        values[sweep][i] = exists(step) ? op.source.map(items[sweep].item[i],
                                                        range.place_of(lane_start() + step, tiles))
                                        : op.identity();
      }
    });
  }

  template <class Exists>
  __device__ void load_singly(Exists exists) {
    auto at = cursor_of(op.source, range.place_of(lane_start(), tiles).offset);
    load_by(
        [&](slice_of<item, slice> &to, int sweep) {
          to = {};
          GP_UNROLL
          for (int i = 0; i < slice; ++i, at += tiles.direction) {
            if (exists(sweep * sweep_items + i)) to.item[i] = item_at(op.source, at);
          }
          at += (sweep_items - slice) * tiles.direction;
        },
        exists);
  }

  __device__ void load() {
    const auto all = [](int) { return true; };
    if constexpr (Op::source_type::is_array) {
      using slices = slice_of<item, slice>;
      if (usually(moves_slices_of(op.source.array()))) {
        const auto *from =
            reinterpret_cast<const slices *>(op.source.array() + range.begin) + lane_index();
        return load_by([=](slices &to, int sweep) { to = from[sweep * kWarpSize]; }, all);
      }
    } else if (range.count == capacity) {
      // Loading all items needs no branches, which could make one load wait for the last.
      return load_singly(all);
    }
    const int left = range.count - lane_start();
    load_singly([=](int step) { return step < left; });
  }

  // The next two functions put the earlier sweeps and lanes in front of a lane's values in one
  // sweep, and return the sweep's total. Their third argument is the lane's own total.
  template <class Monoid, class T>
  static __device__ T scan_lanes(const Monoid &monoid, T (&own)[slice], const T &of_lane,
                                 const T &of_earlier_sweeps) {
    const T through_lane = warp_scan(monoid, of_lane);
    const T before_lane = shuffle_up(through_lane, 1);
    const T before =
        lane_index() > 0 ? monoid.combine(of_earlier_sweeps, before_lane) : of_earlier_sweeps;
    GP_UNROLL
    for (T &one : own) one = monoid.combine(before, one);
    return shuffle_from(through_lane, kWarpSize - 1);
  }

  // Each level joins two groups of lanes. A lane has too few values for wider levels to pay.
  template <class Monoid, class T>
  static __device__ T scan_lanes_in_pairs(const Monoid &monoid, T (&own)[slice], T of_group,
                                          const T &of_earlier_sweeps) {
    constexpr int levels = 5;
    prefix<T, levels + 1> before;
    GP_UNROLL
    for (int level = 0; level < levels; ++level) {
      const T of_other = shuffle_across(of_group, 1U << level);
      const bool is_later = lane_index() >> level & 1;
      const bool swaps = !Monoid::commutes && is_later;
      before.addend[level] = chosen(is_later, of_other, monoid.identity());
      of_group =
          monoid.combine(chosen(swaps, of_other, of_group), chosen(swaps, of_group, of_other));
    }
    before.addend[levels] = of_earlier_sweeps;
    GP_UNROLL
    for (T &one : own) one = Monoid::add_prefix(monoid, before, one);
    return of_group;
  }

  // Turns the values into their scan, and returns their total.
  template <class Monoid, class T = typename Monoid::value>
  __device__ value scan(const Monoid &monoid, bool exclusive) {
    T total = monoid.identity();
    for_each_sweep([&](int sweep) {
      T own[slice];
      GP_UNROLL
      for (int i = 0; i < slice; ++i) own[i] = static_cast<T>(values[sweep][i]);
      GP_UNROLL
      for (int i = 1; i < slice; ++i) own[i] = monoid.combine(own[i - 1], own[i]);
      const T of_lane = own[slice - 1];
      GP_UNROLL
      for (int i = slice - 1; i > 0; --i) own[i] = chosen(exclusive, own[i - 1], own[i]);
      own[0] = chosen(exclusive, monoid.identity(), own[0]);
      if constexpr (Monoid::nests) {
        total = monoid.combine(total, scan_lanes_in_pairs(monoid, own, of_lane, total));
      } else {
        total = monoid.combine(total, scan_lanes(monoid, own, of_lane, total));
      }
      GP_UNROLL
      for (int i = 0; i < slice; ++i) values[sweep][i] = static_cast<value>(own[i]);
    });
    return static_cast<value>(total);
  }

  // Puts the levels [low, high) of a prefix in front of every value.
  template <int low, int high, int levels>
  __device__ void add(const prefix<value, levels> &before) {
    prefix<value, high - low> some;
    GP_UNROLL
    for (int i = low; i < high; ++i) some.addend[i - low] = before.addend[i];
    for_each_sweep([&](int sweep) {
      GP_UNROLL
      for (value &one : values[sweep]) one = Op::add_prefix(op, some, one);
    });
  }

  __device__ void store() const {
    using slices = slice_of<output, slice>;
    const auto finished = [&](int sweep) {
      slices outputs;
      GP_UNROLL
      for (int i = 0; i < slice; ++i) outputs.item[i] = op.sink.finish(values[sweep][i]);
      return outputs;
    };
    if constexpr (Op::sink_type::is_array) {
      if (usually(moves_slices_of(op.sink.array()))) {
        auto *to = reinterpret_cast<slices *>(op.sink.array() + range.begin) + lane_index();
        return for_each_sweep([&](int sweep) { to[sweep * kWarpSize] = finished(sweep); });
      }
    }
    // The outputs go through shared memory, so that neighbouring lanes write neighbouring outputs.
    slices *of_lane =
        block_shared<sweep_of_each_warp<slices>>().of_thread + warp_index() * kWarpSize;
    auto at = cursor_of(op.sink, range.place_of(lane_index(), tiles).offset);
    const int left = range.count - lane_index();
    for_each_sweep([&](int sweep) {
      of_lane[lane_index()] = finished(sweep);
      __syncwarp();
      output crosswise[slice];
      GP_UNROLL
      for (int i = 0; i < slice; ++i)
        crosswise[i] = reinterpret_cast<const output *>(of_lane)[i * kWarpSize + lane_index()];
      __syncwarp();
      GP_UNROLL
      for (int i = 0; i < slice; ++i, at += int{kWarpSize} * tiles.direction) {
        if (sweep * sweep_items + i * int{kWarpSize} < left)
          store_output(op.sink, at, crosswise[i]);
      }
    });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SCAN_SWEEPS_CUH_
