// The single-pass scan with its tile in registers, which spares it two trips through shared memory.
// The warps scan their sweeps, and the block and then the lookback supply what came before.
#ifndef PRIMITIVES_FAMILIES_SCAN_HELD_CUH_
#define PRIMITIVES_FAMILIES_SCAN_HELD_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/tile.cuh"
#include "primitives/families/scan/sweeps.cuh"
#include "primitives/families/scan/total.cuh"

namespace gpuprims::internal {

template <class Op>
__device__ void scan_held_tile(const gp_scan_args &args, const Op &op, ticket own) {
  using value = typename Op::value;
  const gp_tiles &tiles = args.tiles;
  held_sweeps<Op> held(op, tiles, own.tile);
  held.load();
  if (threadIdx.x == 0 && tiles.grid.parts > tiles.early_parts)
    prefetch_items(op.source, tiles, held.range.begin + tiles.prefetch_distance, tiles.items);
  const value of_warp = held.scan(Op::source_type::for_sweeps(op), args.exclusive);
  const auto in_tile = scan_warps<GP_TILE_THREADS>(op, of_warp);
  const auto of_tiles = lookback<value>::prefix_before(op, tiles.grid, own, in_tile.total);
  const bool has_carry = op.has_carry();
  if (!usually(!has_carry) && op.gives_partial())
    return store_last_output(op, tiles, own.tile, of_tiles, in_tile.total);

  const seed<value> start = op.start();
  const auto before =
      nest(op, nest(op, as_prefix(start.first_operand), of_tiles), as_prefix(in_tile.before));
  // A short scan's addends are the identity, but for its warps' and two levels of the lookback.
  constexpr int short_levels = Op::nests ? 3 : 1;
  held.template add<0, short_levels>(before);
  if constexpr (Op::nests) {
    if (!usually(!has_carry & (own.tile < 1U << 2 * GP_LOOKBACK_DIGIT_BITS)))
      held.template add<short_levels, GP_LOOKBACK_LEVELS + 2>(before);
  }
  if (args.exclusive && own.tile == 0 && threadIdx.x == 0) held.values[0][0] = start.when_empty;
  held.store();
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

#endif  // PRIMITIVES_FAMILIES_SCAN_HELD_CUH_
