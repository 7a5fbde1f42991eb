// The steps that the families' layouts share.
#ifndef PRIMITIVES_FAMILIES_TILING_H_
#define PRIMITIVES_FAMILIES_TILING_H_

#include "primitives/device/tuning.h"
#include "primitives/host/call/work.h"

// Makes a count into gp_grid.parts. A count that no grid can have becomes UINT32_MAX, which the
// planner refuses.
static inline uint32_t gp_as_parts(uint64_t count) {
  return (uint32_t)(count > INT32_MAX ? UINT32_MAX : gp_max(count, 1));
}

// Counts the chunks that hold `bytes`. A chunk is what a block of `threads` loads in one step.
static inline uint64_t gp_count_chunks(uint64_t bytes, uint32_t threads) {
  return gp_divide_up(bytes, (uint64_t)threads * GP_STREAM_LOADS * 16);
}

// Launches a block for each part. If there are several parts, they get `slots` slots of scratch.
gp_grid gp_launch_parts(uint32_t parts, uint64_t slots, uint32_t value_bytes, gp_launch *launch);

// What gp_launch_tiles() is to launch.
typedef struct {
  uint32_t parts;
  uint32_t items;             // in each tile
  uint32_t ahead;             // is how many tiles ahead each block prefetches
  uint32_t slot_value_bytes;  // are what a tile posts for the lookback
} gp_tiling;

// Launches a block for each part, with scratch for a lookback.
gp_tiles gp_launch_tiles(const gp_work *work, gp_tiling tiling, gp_launch *launch);

// The size of a struct of a value and then some 32-bit words.
uint32_t gp_state_bytes(gp_sizes sizes, uint32_t words);

// The shared memory to give each tile, up to `cap`, if staging the whole call would take `bytes`.
uint64_t gp_tile_bytes(gp_device device, uint32_t blocks_per_sm, uint64_t cap, uint64_t bytes);

// Only such a call gains from pacing its first loads. On a share of the SMs, the SMs set the pace.
static inline bool gp_is_bound_by_dram(gp_device device) { return device.dram_bytes_per_clock > 0; }

gp_pace gp_pace_of(gp_device device, uint64_t parts, uint64_t tile_bytes, bool looks_back);

// How far ahead of its loads a call asks for its input.
uint32_t gp_prefetch_bytes(gp_device device);

// Returns gp_tiling.ahead. `traffic` is the larger of the bytes that a tile reads and the bytes
// that it writes.
uint32_t gp_tiles_ahead(gp_device device, uint64_t traffic);

// A length on the device may take more tiles than its capacity does, of a smaller size.
uint32_t gp_parts_for_any_length(const gp_work *work, uint64_t count);

// If the call has a length on the device, no more than the `resident` blocks loop over its tiles.
void gp_allow_length(const gp_work *work, uint32_t resident, gp_grid *grid, gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_TILING_H_
