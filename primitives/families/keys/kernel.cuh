// Reductions and scans by key, each in a single pass. A worker folds its items after its last end.
// The block and then the lookback carry that total on to the worker in which the run ends.
#ifndef PRIMITIVES_FAMILIES_KEYS_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_KEYS_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/families/keys/run_totals.cuh"
#include "primitives/families/keys/runs.cuh"

namespace gpuprims::internal {

// Each run is finished by a thread of its own, so neighbouring threads write neighbouring outputs.
template <class Op, class AwaitLoads>
__device__ void reduce_tile_by_key(const gp_key_args &args, const Op &op, const flagged_tile &tile,
                                   AwaitLoads await_loads) {
  using T = typename Op::value;
  const gp_tiles &tiles = tile.tiles;
  char *item_region = dynamic_shared() + GP_TILE_WORKERS * sizeof(T);
  char *key_region = item_region + input_room<typename Op::source_type>(tiles.items);
  const staged_keys keys(keys_with(op.source), args, key_region, tile);
  const auto items = start_staging(op.source, item_region, tiles, tile.range);
  const auto where = start_placing(op.source, item_region, tiles, tile.range);
  const seed<T> &start = start_fetching_seed(op);
  await_loads();

  const uint64_t ends = keys.ends(tile);
  const run_totals<Op, decltype(where)> totals = {
      {op, tile, items, where, ends, reinterpret_cast<T *>(dynamic_shared())}};
  const auto in_tile = scan_ends(op, __popcll(ends), totals.fold());
  totals.follow(in_tile.before.total);

  char *list = key_region + GP_KEY_ROOM(tiles.items, args.format.bytes);
  finish_runs(args, op, keys, list, share_flags<false>{ends, 0}, in_tile,
              [&](const listed_runs<T> &runs) {
                const T first_operand = start.first_operand;
                GP_NO_UNROLL
                for (int i = static_cast<int>(threadIdx.x - runs.first % kWarpSize); i < runs.count;
                     i += GP_TILE_THREADS) {
                  if (i < 0) continue;
                  T total = totals.of_run(runs.starts[i], runs.starts[i + 1]);
                  if (i == runs.continued) total = op.combine(runs.earlier, total);
                  op.sink.store(runs.first + i, op.seeded(first_operand, total), 0);
                }
              });
}

// Whether there are ends, and whether the last item is one. After an end, an exclusive scan starts
// from nothing, which for a float sum is +0 and not the identity.
struct latest_end {
  enum : uint32_t { kSomeItem = 1, kSomeEnd = 2, kLastItemEnds = 4 };
  uint32_t facts;

  static __device__ latest_end of(const flagged_tile &tile, uint64_t ends) {
    return {(tile.begin < tile.end ? kSomeItem : 0U) | (ends ? kSomeEnd : 0U) |
            (ends > tile.all_flags() >> 1 ? kLastItemEnds : 0U)};
  }
  __device__ bool exist() const { return facts & kSomeEnd; }
  __device__ bool leaves_a_run_open() const { return facts && !(facts & kLastItemEnds); }
  __device__ latest_end then(latest_end later) const {
    return {later.facts ? later.facts | (facts & kSomeEnd) : facts};
  }
};

// Finds the run that is open at a tile's start. If the tile has an end, then the previous tile most
// likely has one too, and no earlier tile need be waited for.
template <class Op, class Open>
__device__ auto run_before(const Op &op, const flagged_tile &tile, const Open &of_tile) {
  using Lookback = key_lookback<Op, latest_end>;
  const open_segment_op<Op, latest_end> open_op = {op};
  const gp_grid &grid = tile.tiles.grid;
  if (!grid.scratch) return Lookback::prefix_of(open_op, open_op.identity());
  const bool may_hurry = grid.parts <= GP_MOST_HURRYING_TILES || tile.share == GP_MOST_FLAGS;
  if (may_hurry && of_tile.ends.exist() && tile.own.tile > 0 && !Lookback::relays(tile.own)) {
    const Open previous = Lookback::previous(grid, tile.own, of_tile);
    if (previous.ends.exist()) return Lookback::prefix_of(open_op, previous);
  }
  return Lookback::prefix_before(open_op, grid, tile.own, of_tile);
}

template <class Op, class AwaitLoads>
__device__ void scan_tile_by_key(const gp_key_args &args, const Op &op, const flagged_tile &tile,
                                 AwaitLoads await_loads) {
  const gp_tiles &tiles = tile.tiles;
  char *spare = dynamic_shared() + input_room<typename Op::source_type>(tiles.items);
  const staged_keys keys(keys_with(op.source), args, spare, tile);
  const auto items = start_staging(op.source, dynamic_shared(), tiles, tile.range);
  const auto where = start_placing(op.source, dynamic_shared(), tiles, tile.range);
  const auto &fetched_start = start_fetching_seed(op);
  await_loads();

  uint64_t ends = keys.ends(tile);
  const open_segment_op<Op, latest_end> open_op = {op};
  const auto left_open = fold_items(op, items, after_last_end(tile, ends), tile.end, where);
  const auto in_tile =
      block_prefixes<GP_TILE_THREADS>(open_op, {left_open, latest_end::of(tile, ends)});
  const latest_end before_slice = total_of(open_op, in_tile.before).ends;
  const int to_first_end = ends ? tile.begin + __ffsll(static_cast<int64_t>(ends)) : tile.end;
  const auto start = fetched_start;
  const auto outputs = stage_outputs(op.sink, tiles, tile.range, items, spare);
  scan_slice(
      op, start, args.exclusive,
      preceded_by(since_last_end(op, in_tile.before), !before_slice.leaves_a_run_open()),
      chosen(ends != 0, op.identity(), left_open),
      {tile.begin, before_slice.exist() ? tile.begin : to_first_end}, outputs,
      [&](auto &scan) {
        items.for_each(tile.begin, tile.end, [&](const typename Op::item &one, int i) {
          outputs[i] = scan.next(op, one, where(i), args.exclusive);
          if (ends & 1) scan.restart(op, start);
          ends >>= 1;
        });
      },
      [&] {
        const auto earlier = run_before(op, tile, in_tile.total);
        const latest_end before_all = total_of(open_op, earlier).ends.then(before_slice);
        return preceded_by(since_last_end(op, earlier), !before_all.leaves_a_run_open());
      });
  if (warp_index() > 0) store_staged(op.sink, tiles, tile.range, outputs);
}

template <class Scheme, class Op, bool scans>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM,
                                                                       sizeof(typename Op::value)))
    keyed_kernel(gp_key_args args, const Op op) {
  using Lookback = either<scans, key_lookback<Op, latest_end>, runs_lookback<Op>>;
  // The direction is 1 already, but now the compiler knows.
  if (!scans) args.flagged.tiles.direction = 1;
  const auto prefetch = [&](const gp_tiles &tiles, uint64_t begin) {
    keys_of(args).prefetch(tiles, begin);
    prefetch_items(op.source, tiles, begin, tiles.items);
  };
  const auto work = [&](const flagged_tile &tile, auto await_loads) {
    if constexpr (scans) {
      scan_tile_by_key(args, op, tile, await_loads);
    } else {
      reduce_tile_by_key(args, op, tile, await_loads);
    }
  };
  for_each_flagged_tile<Scheme, Lookback>(args.flagged, op.carry, prefetch, work);
}

template <bool scans>
struct keyed_kernels : kernel_set {
  template <class Scheme, class Op, gp_variant>
  static constexpr auto kernel_for() {
    return keyed_kernel<Scheme, Op, scans>;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_KEYS_KERNEL_CUH_
