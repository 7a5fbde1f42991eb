// The single-pass scan with its tile in registers, which spares it two trips through shared memory.
// The warps scan their rows, and the block and then the lookback supply what came before.
#ifndef PRIMITIVES_SCAN_HELD_CUH_
#define PRIMITIVES_SCAN_HELD_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/tile.cuh"
#include "primitives/scan/rows.cuh"

namespace gpuprims::internal {

template <class Op>
__device__ void scan_held_tile(const gp_scan_args &args, const Op &op, ticket own) {
  using value = typename Op::value;
  const gp_tiles &tiles = args.tiles;
  held_rows<Op> held(op, tiles, own.tile);
  held.load();
  if (threadIdx.x == 0 && tiles.grid.parts > tiles.early_parts)
    prefetch_items(op.source, tiles, held.range.begin + tiles.prefetch_distance, tiles.items);
  const auto in_tile = scan_warps<GP_TILE_THREADS>(op, held.scan(args.exclusive));
  const value earlier = lookback<value>::prefix(op, tiles.grid, own, in_tile.total);

  const seed<value> start = op.start();
  const value prefix = op.combine(op.combine(start.first_operand, earlier), in_tile.before);
  const bool has_nothing_before = args.exclusive && own.tile == 0 && threadIdx.x == 0;
  held.store([&](int row, int i) {
    if (row == 0 && i == 0 && has_nothing_before) return start.when_empty;
    return op.combine(prefix, held.values[row][i]);
  });
}

template <class Scheme, class Op>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_TILE_BLOCKS_PER_SM)
    held_scan_kernel(const gp_scan_args args, const Op op) {
  follow_previous_kernel();
  for_each_tile<Scheme>(
      args.tiles.grid,
      [&] { prefetch_early_tile<lookback<typename Op::value>>(op.source, args.tiles); },
      [&](ticket own, unsigned) { scan_held_tile(args, op, own); });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_HELD_CUH_
