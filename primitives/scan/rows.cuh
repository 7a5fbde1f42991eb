// A tile that is held in registers. A warp takes a few rows, and in each a lane takes a run of
// neighbours. How they travel depends on their address; which lane has them does not.
#ifndef PRIMITIVES_SCAN_ROWS_CUH_
#define PRIMITIVES_SCAN_ROWS_CUH_

#include "primitives/device/staging.cuh"
#include "primitives/scan/layout.h"

namespace gpuprims::internal {

// A lane's items in one row. They move at once where their address allows.
template <class T, int count, bool is_vector = 16 % sizeof(T) == 0>
struct alignas(is_vector ? count * sizeof(T) : alignof(T)) run_of {
  T item[count];

  static __device__ bool can_start_at(const T *address) {
    return reinterpret_cast<uintptr_t>(address) % alignof(run_of) == 0;
  }
};

template <class Run>
struct row_of_each_warp {
  Run of_thread[GP_TILE_THREADS];
};

// A warp's share of a tile.
template <class Op>
struct held_rows {
  using item = typename Op::item;
  using value = typename Op::value;
  using output = typename Op::output;
  static constexpr int run = GP_HELD_RUN(sizeof(item), sizeof(output));
  static constexpr int rows = GP_HELD_ROWS(run, sizeof(item), sizeof(value));
  static constexpr int row_items = kWarpSize * run;

  const Op &op;
  const gp_tiles &tiles;
  int capacity;
  item_range range;
  value values[rows][run];

  __device__ held_rows(const Op &of_call, const gp_tiles &all, unsigned tile)
      : op(of_call), tiles(all), capacity(all.items / (GP_TILE_THREADS / kWarpSize)) {
    range.begin = uint64_t{tile} * tiles.items + warp_index() * capacity;
    range.count = capacity;
    if (tile == tiles.grid.parts - 1)
      range.count = smaller(static_cast<int>(tiles.n - range.begin), capacity);  // may be negative
  }

  // A tile has all of the rows, or half or a quarter of them.
  template <class Visit>
  __device__ void for_each_row(Visit visit) const {
    GP_UNROLL
    for (int row = 0; row < rows; ++row) {
      if (row > 0 && (row == rows / 4 || row == rows / 2) && row * row_items == capacity) break;
      visit(row);
    }
  }

  static __device__ int lane_start() { return static_cast<int>(lane_index()) * run; }

  template <class T>
  __device__ bool moves_runs_of(const T *array) const {
    return (range.count == capacity) & !is_reverse(tiles) & run_of<T, run>::can_start_at(array);
  }

  // All loads come before the first use of any. exists(step) is asked of the lane's items.
  template <class Fetch, class Exists>
  __device__ void load_by(Fetch fetch, Exists exists) {
    run_of<item, run> items[rows];
    for_each_row([&](int row) { fetch(items[row], row); });
    for_each_row([&](int row) {
      GP_UNROLL
      for (int i = 0; i < run; ++i) {
        const int step = row * row_items + i;
        values[row][i] = exists(step) ? op.source.map(items[row].item[i],
                                                      range.place_of(lane_start() + step, tiles))
                                      : op.identity();
      }
    });
  }

  template <class Exists>
  __device__ void load_singly(Exists exists) {
    auto at = cursor_of(op.source, range.place_of(lane_start(), tiles).offset);
    load_by(
        [&](run_of<item, run> &to, int row) {
          to = {};
          GP_UNROLL
          for (int i = 0; i < run; ++i, at += tiles.direction) {
            if (exists(row * row_items + i)) to.item[i] = item_at(op.source, at);
          }
          at += (row_items - run) * tiles.direction;
        },
        exists);
  }

  __device__ void load() {
    const auto all = [](int) { return true; };
    if constexpr (Op::source_type::is_array) {
      using runs = run_of<item, run>;
      if (usually(moves_runs_of(op.source.array()))) {
        const auto *from =
            reinterpret_cast<const runs *>(op.source.array() + range.begin) + lane_index();
        return load_by([=](runs &to, int row) { to = from[row * kWarpSize]; }, all);
      }
    } else if (range.count == capacity) {
      return load_singly(all);  // with no branches, which could make one load wait for the last
    }
    const int left = range.count - lane_start();
    load_singly([=](int step) { return step < left; });
  }

  // These two put the earlier rows and lanes in front of a lane's values in one row, and return the
  // row's total. Their second argument is the lane's own total.
  __device__ value scan_lanes(value (&own)[run], const value &of_lane,
                              const value &of_earlier_rows) const {
    const value through_lane = warp_scan(op, of_lane);
    const value before_lane = shuffle_up(through_lane, 1);
    const value before =
        lane_index() > 0 ? op.combine(of_earlier_rows, before_lane) : of_earlier_rows;
    GP_UNROLL
    for (value &one : own) one = op.combine(before, one);
    return shuffle_from(through_lane, kWarpSize - 1);
  }

  // Each level joins two groups of lanes. A lane has too few values for wider levels to pay.
  __device__ value scan_lanes_in_pairs(value (&own)[run], value of_group,
                                       const value &of_earlier_rows) const {
    constexpr int levels = 5;
    prefix<value, levels + 1> before;
    GP_UNROLL
    for (int level = 0; level < levels; ++level) {
      const value of_other = shuffle_across(of_group, 1U << level);
      const bool is_later = lane_index() >> level & 1;
      const bool swaps = !Op::commutes && is_later;
      before.addend[level] = chosen(is_later, of_other, op.identity());
      of_group = op.combine(chosen(swaps, of_other, of_group), chosen(swaps, of_group, of_other));
    }
    before.addend[levels] = of_earlier_rows;
    GP_UNROLL
    for (value &one : own) one = Op::add_prefix(op, before, one);
    return of_group;
  }

  // Turns the values into their scan, and returns their total.
  __device__ value scan(bool exclusive) {
    value total = op.identity();
    for_each_row([&](int row) {
      value(&own)[run] = values[row];
      GP_UNROLL
      for (int i = 1; i < run; ++i) own[i] = op.combine(own[i - 1], own[i]);
      const value of_lane = own[run - 1];
      GP_UNROLL
      for (int i = run - 1; i > 0; --i) own[i] = chosen(exclusive, own[i - 1], own[i]);
      own[0] = chosen(exclusive, op.identity(), own[0]);
      if constexpr (Op::nests) {
        total = op.combine(total, scan_lanes_in_pairs(own, of_lane, total));
      } else {
        total = op.combine(total, scan_lanes(own, of_lane, total));
      }
    });
    return total;
  }

  // Puts the levels [low, high) of a prefix in front of every value.
  template <int low, int high, int levels>
  __device__ void add(const prefix<value, levels> &before) {
    prefix<value, high - low> some;
    GP_UNROLL
    for (int i = low; i < high; ++i) some.addend[i - low] = before.addend[i];
    for_each_row([&](int row) {
      GP_UNROLL
      for (value &one : values[row]) one = Op::add_prefix(op, some, one);
    });
  }

  __device__ void store() const {
    using runs = run_of<output, run>;
    const auto finished = [&](int row) {
      runs outputs;
      GP_UNROLL
      for (int i = 0; i < run; ++i) outputs.item[i] = op.sink.finish(values[row][i]);
      return outputs;
    };
    if constexpr (Op::sink_type::is_array) {
      if (usually(moves_runs_of(op.sink.array()))) {
        auto *to = reinterpret_cast<runs *>(op.sink.array() + range.begin) + lane_index();
        return for_each_row([&](int row) { to[row * kWarpSize] = finished(row); });
      }
    }
    // Through shared memory, so that neighbouring lanes write neighbouring outputs.
    runs *of_lane = block_shared<row_of_each_warp<runs>>().of_thread + warp_index() * kWarpSize;
    auto at = cursor_of(op.sink, range.place_of(lane_index(), tiles).offset);
    const int left = range.count - lane_index();
    for_each_row([&](int row) {
      of_lane[lane_index()] = finished(row);
      __syncwarp();
      output crosswise[run];
      GP_UNROLL
      for (int i = 0; i < run; ++i)
        crosswise[i] = reinterpret_cast<const output *>(of_lane)[i * kWarpSize + lane_index()];
      __syncwarp();
      GP_UNROLL
      for (int i = 0; i < run; ++i, at += int{kWarpSize} * tiles.direction) {
        if (row * row_items + i * int{kWarpSize} < left) store_output(op.sink, at, crosswise[i]);
      }
    });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_ROWS_CUH_
