// Tiles are pieces of the input that blocks draw in the order of a ticket.
//
// One call's slots must not be mistaken for the next call's. Either the finishing job clears the
// slots, or the scratch is numbered: the ticket's high half counts calls, slots carry that count,
// and the last tile advances the count. The call that would exhaust the count clears the scratch
// instead, once in 2^32.
#ifndef PRIMITIVES_DEVICE_TILE_CUH_
#define PRIMITIVES_DEVICE_TILE_CUH_

#include "primitives/device/length.cuh"
#include "primitives/device/lookback.cuh"
#include "primitives/device/staging.cuh"
#include "schemes/last_block.cuh"

namespace gpuprims::internal {

// A block calls this function as it starts. Slots may have left the L2, and nobody has prefetched
// the first tiles. The block asks for the tile of its own index, which some block will soon draw.
template <class Lookback, class Prefetch>
__device__ void prefetch_early(const gp_tiles &tiles, Prefetch prefetch_from) {
  if (threadIdx.x != kWarpSize || !tiles.grid.scratch) return;
  Lookback::prefetch(tiles.grid, blockIdx.x);
  if (blockIdx.x < tiles.early_parts) prefetch_from(uint64_t{blockIdx.x} * tiles.items);
}

template <class Lookback, class Source>
__device__ void prefetch_early_tile(const Source &source, const gp_tiles &tiles) {
  prefetch_early<Lookback>(
      tiles, [&](uint64_t begin) { prefetch_items(source, tiles, begin, tiles.items); });
}

// If the first tiles all loaded together, DRAM would then be idle while they were worked on, and
// each lookback would wait for the last tile to arrive. Every thread calls.
__device__ inline void await_pace(gp_pace pace, uint32_t part) {
  if (pace.clocks == 0 || part <= pace.at_once || gp_is_paced(pace, part + 1)) return;
  if (warp_index() == 0) spin((part - pace.at_once) * pace.clocks);
  __syncthreads();
}

struct cutting {
  uint32_t unit;  // a tile has an odd number of these many items
  uint32_t fewest_units, fewest_parts, slot_value_bytes;
};

// Fits the tiles to a length on the device. Tiles never grow, as their shared memory is fixed.
__device__ inline void cut_tiles(gp_tiles &tiles, const gp_carry &carry, cutting how) {
  gp_grid &grid = tiles.grid;
  tiles.n = read_length(grid, carry, tiles.n);
  const uint64_t units =
      gp_max(gp_divide_up(tiles.n, uint64_t{how.unit} * GP_TILE_WANTED_COUNT), how.fewest_units) |
      1;
  if (grid.scratch) tiles.items = static_cast<uint32_t>(gp_min(tiles.items, units * how.unit));
  grid.parts = larger(static_cast<uint32_t>(gp_divide_up(tiles.n, tiles.items)), how.fewest_parts);
  if (!grid.scratch || grid.scratch_mode & GP_SCRATCH_NUMBERED) return;
  grid.scratch_bytes = gp_slot_scratch_bytes(gp_lookback_slots(grid.parts), how.slot_value_bytes);
  if (blockIdx.x == 0 && threadIdx.x == 0) grid.scratch->used_bytes = grid.scratch_bytes;
}

// One warp does this, as the finishing job of every family that has tiles.
__device__ inline void clear_scratch(const gp_grid &grid) {
  auto *scratch = reinterpret_cast<uint4 *>(grid.scratch);
  for (uint64_t i = lane_index(); i < grid.scratch_bytes / sizeof(uint4); i += kWarpSize)
    scratch[i] = uint4{};
}

// This kernel is a template only so that it can live in a header.
template <class = void>
__global__ void second_launch_clear_kernel(gp_grid grid) {
  follow_previous_kernel();
  if (has_length(grid)) {
    grid.scratch_bytes = grid.scratch->used_bytes;
    __syncwarp();  // Every lane has read the size before the size is cleared.
  }
  clear_scratch(grid);
}

struct drawn_ticket {
  uint64_t value;
};

// Every thread calls draw_ticket(), and then read_ticket(). Tiles are handed out in order and only
// to running blocks, so a tile may wait for any earlier one. Neither access orders anything but
// itself.
__device__ inline uint64_t draw_ticket(const gp_grid &grid) {
  if (threadIdx.x != 0 || !grid.scratch) return 0;
  if (grid.scratch_mode & GP_SCRATCH_WITHOUT_TICKETS)
    return load_relaxed(&grid.scratch->ticket) | blockIdx.x;
  return atomicAdd(reinterpret_cast<unsigned long long *>(&grid.scratch->ticket), 1ULL);
}

__device__ inline ticket read_ticket(const gp_grid &grid, uint64_t drawn) {
  if (!grid.scratch) return {blockIdx.x, kFirstTag};
  uint64_t &of_block = block_shared<drawn_ticket>().value;
  if (threadIdx.x == 0) of_block = drawn;
  __syncthreads();
  return {static_cast<uint32_t>(of_block), static_cast<uint32_t>(of_block >> 32) + kFirstTag};
}

// Returns the grid of a call whose layout has not asked to spare tickets. The grid is unchanged,
// but the compiler then knows that tickets are drawn, which makes a kernel up to 8% quicker.
__device__ inline gp_grid known_to_draw(gp_grid grid) {
  grid.scratch_mode &= ~uint32_t{GP_SCRATCH_WITHOUT_TICKETS};
  return grid;
}

// Takes the place of finishes() under a scheme that numbers states. Returns whether this warp is to
// clear the scratch.
__device__ inline bool retire_number(const gp_grid &grid, completion &progress, ticket own,
                                     uint32_t draws) {
  if (!(grid.scratch_mode & GP_SCRATCH_NUMBERED) || own.tag == UINT32_MAX)
    return last_block::finishes(progress);
  // This store pairs with the next call's draws. This call's draws are over: either this was the
  // last ticket, or none were drawn and this tile has seen every post, each with the tag that its
  // block read.
  if (own.tile == draws - 1 && threadIdx.x == 0)
    store_relaxed(&grid.scratch->ticket, uint64_t{own.tag} << 32);
  return false;
}

// Calls prepare() while the first ticket is on its way, then work(ticket, round) for each tile that
// this block draws. The work must include a __syncthreads() after its last use of scratch. The
// launch has a block for each tile, unless the kernel takes `any_grid` or the grid was cut to be
// resident.
template <class Scheme, bool any_grid = false, class Prepare, class Work>
__device__ void for_each_tile(const gp_grid &grid, Prepare prepare, Work work) {
  const uint64_t drawn = draw_ticket(grid);
  prepare();
  completion progress = completion_of(grid);
  if (grid.scratch && !grid.scratch_mode) Scheme::begin(progress);

  ticket own = read_ticket(grid, drawn);
  uint32_t draws = grid.parts;
  if constexpr (any_grid || (Scheme::needs_resident_grid && !Scheme::numbers_states)) {
    // Each block that loops ends by drawing a ticket in vain.
    const bool loops = gridDim.x < grid.parts;
    draws = gridDim.x + (loops ? grid.parts : 0);
    GP_NO_UNROLL
    for (unsigned round = 0; own.tile < grid.parts; ++round) {
      work(own, round);
      if (!loops) break;
      fence_before_bulk_copy();  // the next load overwrites what this thread wrote
      own = read_ticket(grid, draw_ticket(grid));
    }
  } else {
    work(own, 0);
  }

  if (grid.scratch &&
      (grid.scratch_mode ? retire_number(grid, progress, own, draws) : finishes<Scheme>(progress)))
    clear_scratch(grid);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_TILE_CUH_
