// Tiles: pieces of the input that blocks draw in the order of a ticket.
#ifndef PRIMITIVES_DEVICE_TILE_CUH_
#define PRIMITIVES_DEVICE_TILE_CUH_

#include "primitives/device/staging.cuh"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

// Nobody prefetches the first tiles. Some block will draw this one, so fetch it while the ticket is
// on its way.
template <class Source>
__device__ void prefetch_early_tile(const Source &source, const gp_tiles &tiles,
                                    unsigned tiles_per_part) {
  if (threadIdx.x == kWarpSize && blockIdx.x < tiles.early_parts)
    prefetch_items(source, tiles, uint64_t{blockIdx.x} * tiles_per_part * tiles.items, tiles.items);
}

// The finishing job of every tiled primitive, for one warp.
__device__ inline void clear_scratch(const gp_grid &grid) {
  auto *scratch = reinterpret_cast<uint4 *>(grid.scratch);
  for (uint64_t i = lane_index(); i < grid.scratch_bytes / sizeof(uint4); i += kWarpSize)
    scratch[i] = uint4{};
}

// A template only so that it can live in a header.
template <class = void>
__global__ void second_launch_clear_kernel(const gp_grid grid) {
  follow_previous_kernel();
  clear_scratch(grid);
}

struct tile_ticket {
  uint32_t drawn;
};

// Calls work(tile, round) for each tile that this block draws. Tiles are handed out in order and
// only to running blocks, so work may wait for any earlier tile. It must hold a __syncthreads()
// after its last use of scratch.
template <class Scheme, class Work>
__device__ void for_each_tile(const gp_grid &grid, Work work) {
  uint32_t &ticket = block_shared<tile_ticket>().drawn;
  completion block = completion_of(grid);
  if (grid.scratch) Scheme::begin(block);
  if (threadIdx.x == 0) prepare_loads();

  GP_NO_UNROLL
  for (unsigned round = 0;; ++round) {
    // The ticket orders nothing but itself.
    if (threadIdx.x == 0) ticket = grid.scratch ? atomicAdd(&grid.scratch->next_tile, 1U) : 0;
    __syncthreads();
    const unsigned tile = ticket;
    if (tile >= grid.parts) break;
    work(tile, round);
    if (gridDim.x >= grid.parts) break;  // the other blocks take the other tiles
    fence_before_bulk_copy();            // the next load overwrites what this thread wrote
  }

  if (grid.scratch && Scheme::finishes(block)) clear_scratch(grid);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_TILE_CUH_
