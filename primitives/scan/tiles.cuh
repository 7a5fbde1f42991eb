// Goes through a scan's tiles, whether the host knew their number or not.
#ifndef PRIMITIVES_SCAN_TILES_CUH_
#define PRIMITIVES_SCAN_TILES_CUH_

#include "primitives/device/tile.cuh"
#include "primitives/scan/layout.h"

namespace gpuprims::internal {

template <class Op>
__device__ void cut_scan(gp_tiles &tiles, const Op &op) {
  constexpr gp_sizes sizes = kSizes<Op>;
  gp_grid &grid = tiles.grid;
  tiles.n = read_length(grid, op.carry, tiles.n);
  if constexpr (GP_MAY_HOLD(sizes)) {
    constexpr uint32_t run = GP_HELD_RUN(sizes.input, sizes.output);
    tiles.items = gp_held_tile_items(run, GP_HELD_ROWS(run, sizes.input, sizes.value), tiles.n);
  }
  grid.parts = static_cast<uint32_t>(gp_divide_up(tiles.n, tiles.items));
  if (!grid.scratch || grid.granted & GP_GRANTED_NUMBERS) return;
  grid.scratch_bytes = gp_slot_scratch_bytes(gp_lookback_slots(grid.parts), sizes.value);
  if (blockIdx.x == 0 && threadIdx.x == 0) grid.scratch->used_bytes = grid.scratch_bytes;
}

// Calls prepare() once, and work(args, ticket, round) for each of this block's tiles. A length on
// the device has a copy of the work to itself, as its loop and its registers would slow the other.
template <class Scheme, bool takes_length, class Op, class Prepare, class Work>
__device__ void for_each_scan_tile(const gp_scan_args &args, const Op &op, Prepare prepare,
                                   Work work) {
  const auto start = [&](const gp_tiles &tiles) {
    prefetch_early_tile<lookback<typename Op::value>>(op.source, tiles);
    prepare();
  };
  if constexpr (takes_length) {
    if (has_length(args.tiles.grid)) {
      gp_scan_args live = args;
      live.tiles.grid.granted &= ~uint32_t{GP_GRANTED_RESIDENCE};  // a block is no tile
      return for_each_tile<Scheme, true>(
          live.tiles.grid,
          [&] {
            cut_scan(live.tiles, op);
            start(live.tiles);
          },
          [&](ticket own, unsigned round) { work(live, own, round); });
    }
  }
  for_each_tile<Scheme>(
      args.tiles.grid, [&] { start(args.tiles); },
      [&](ticket own, unsigned round) { work(args, own, round); });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_TILES_CUH_
