// The single-pass scan with its tile in shared memory, which holds more than registers do. A thread
// folds its slice of items. The block and then the lookback supply what came before the slice, and
// the thread goes over the slice again to write it.
#ifndef PRIMITIVES_FAMILIES_SCAN_STAGED_CUH_
#define PRIMITIVES_FAMILIES_SCAN_STAGED_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/lookback.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/device/tile.cuh"
#include "primitives/families/scan/args.h"
#include "primitives/families/scan/total.cuh"

namespace gpuprims::internal {

// A sink that puts the seed and the earlier tiles in front of each result.
template <class Op, class Prefix>
struct prefixing_sink : sink_defaults {
  static constexpr bool is_array = false;
  const Op &op;
  Prefix earlier;
  bool starts_empty;  // The result at `first` covers no items, and is complete already.
  uint64_t first;

  __device__ void store(uint64_t at, const typename Op::value &in_tile, uint64_t origin) const {
    op.sink.store(
        at, chosen(starts_empty && at == first, in_tile, Op::add_prefix(op, earlier, in_tile)),
        origin);
  }
};

template <class Op>
__device__ void scan_staged_tile(const gp_scan_args &args, const Op &op, ticket own,
                                 unsigned round) {
  using item = typename Op::item;
  using value = typename Op::value;
  const gp_tiles &tiles = args.tiles;
  const unsigned tile = own.tile;
  const item_range range = range_of_tile(tiles, tile);
  // The first wave starts all at once. If it also loaded all at once, its tiles would arrive in no
  // order, and none could be written until nearly all had arrived. Waiting for an earlier tile's
  // post is 2 to 6% quicker than await_pace().
  if (Op::source_type::is_array && threadIdx.x == 0 && tile >= args.pace && tile < args.paced_tiles)
    lookback<value>::slots_of_level(tiles.grid, 0)[tile - args.pace].wait(own.tag);
  const staged<item> items = start_staging(op.source, dynamic_shared(), tiles, range);
  const auto where = start_placing(op.source, dynamic_shared(), tiles, range);
  if (threadIdx.x == 0)
    prefetch_items(op.source, tiles, range.begin + tiles.prefetch_distance, tiles.items);

  const int slice = static_cast<int>(tiles.items / GP_TILE_WORKERS);
  const int begin = smaller(larger(worker_index(), 0) * slice, range.count);
  const int end = smaller((worker_index() + 1) * slice, range.count);
  const seed<value> &start = start_fetching_seed(op);
  finish_loads(round);
  __syncthreads();
  const value total = fold_items(op, items, begin, end, where);

  const auto in_tile = block_prefixes<GP_TILE_THREADS>(op, total);
  const auto outputs =
      stage_outputs(op.sink, tiles, range, items,
                    dynamic_shared() + input_room<typename Op::source_type>(tiles.items));
  const bool follows_nothing = tile == 0 && worker_index() == 0;
  const auto walk = [&](auto &scan) {
    items.for_each(begin, end, [&](const item &one, int i) {
      outputs[i] = scan.next(op, one, where(i), args.exclusive);
    });
  };
  const auto look_back = [&] {
    const auto earlier = lookback<value>::prefix_before(op, tiles.grid, own, in_tile.total);
    if (op.gives_partial()) store_last_output(op, tiles, tile, earlier, in_tile.total);
    return preceded_by(earlier, follows_nothing);
  };

  // Results that leave one by one can get their prefix as they leave, so the tile is scanned while
  // it waits for the lookback.
  if constexpr (!Op::sink_type::is_array && !Op::sink_type::converts) {
    auto scan = scanner_after(op, in_tile.before, follows_nothing, start);
    walk(scan);
    const auto earlier = nest(op, as_prefix(start.first_operand), look_back().items);
    const prefixing_sink<Op, decltype(earlier)> sink = {
        {}, op, earlier, args.exclusive && tile == 0, range.place_of(0, tiles).offset};
    if (warp_index() > 0) store_staged(sink, tiles, range, outputs);
  } else {
    scan_slice(op, start, args.exclusive, preceded_by(in_tile.before, false), total, {begin, end},
               outputs, walk, look_back);
    if (warp_index() > 0 && !op.gives_partial()) store_staged(op.sink, tiles, range, outputs);
  }
}

template <class Op>
__device__ void cut_scan(gp_scan_args &args, const Op &op) {
  constexpr uint32_t unit = GP_SLICE_UNIT(kSizes<Op>) * GP_TILE_WORKERS;
  constexpr uint32_t fewest_units = GP_TILE_MIN_BYTES / GP_STAGED_ITEM_BYTES(kSizes<Op>) / unit;
  cut_tiles(args.tiles, op.carry, {unit, fewest_units, 0, sizeof(typename Op::value)});
  if (args.tiles.grid.parts <= args.paced_tiles) args.paced_tiles = 0;
}

template <class Op>
constexpr int kScanBlocksPerSm = GP_BLOCKS_FOR_VALUE(
    Op::source_type::is_array && sizeof(typename Op::value) <= GP_SCAN_NARROW_VALUE_BYTES
        ? int{GP_SCAN_BLOCKS_PER_SM}
        : int{GP_TILE_BLOCKS_PER_SM},
    sizeof(typename Op::value));

template <class Scheme, class Op, lengths calls>
__global__ void __launch_bounds__(GP_TILE_THREADS,
                                  blocks_that_fit(kScanBlocksPerSm<Op>, GP_TILE_THREADS))
    staged_scan_kernel(const gp_scan_args args, const Op op) {
  const auto prepare = [&](const gp_tiles &tiles) {
    prefetch_early_tile<lookback<typename Op::value>>(op.source, tiles);
    prepare_loads();
  };
  follow_previous_kernel();
  if (!has_length<calls>(args.tiles.grid)) {
    return for_each_tile<Scheme>(
        args.tiles.grid, [&] { prepare(args.tiles); },
        [&](ticket own, unsigned round) { scan_staged_tile(args, op, own, round); });
  }
  // A length on the device gets a second copy of the work, as its loop and its variables would slow
  // the first copy.
  gp_scan_args cut = args;
  cut.tiles.grid = known_to_draw(args.tiles.grid);
  gp_scan_args &for_tiles = block_shared<gp_scan_args>();  // there are no registers to spare
  for_each_tile<Scheme, true>(
      cut.tiles.grid,
      [&] {
        cut_scan(cut, op);
        if (threadIdx.x == 0) for_tiles = cut;
        prepare(cut.tiles);
      },
      [&](ticket own, unsigned round) { scan_staged_tile(for_tiles, op, own, round); });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SCAN_STAGED_CUH_
