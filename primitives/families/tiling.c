#include "primitives/families/tiling.h"

gp_grid gp_launch_parts(uint32_t parts, uint64_t slots, uint32_t value_bytes, gp_launch *launch) {
  launch->blocks = parts;
  launch->flags = GP_LAUNCH_SHRINKS | GP_LAUNCH_OVERLAPS;
  launch->scratch_bytes = parts == 1 || slots == 0 ? 0 : gp_slot_scratch_bytes(slots, value_bytes);
  return (gp_grid){.scratch_bytes = launch->scratch_bytes, .parts = parts};
}

gp_tiles gp_launch_tiles(const gp_work *work, gp_tiling tiling, gp_launch *launch) {
  const gp_grid grid = gp_launch_parts(tiling.parts, gp_lookback_slots(tiling.parts),
                                       tiling.slot_value_bytes, launch);
  launch->threads = GP_TILE_THREADS;
  launch->flags |= GP_LAUNCH_READS_MODE;
  return (gp_tiles){.grid = grid,
                    .n = work->n,
                    .items = tiling.items,
                    .prefetch_distance = tiling.ahead * tiling.items,
                    .early_parts = tiling.parts == 1 ? 0 : tiling.ahead,
                    .direction = work->is_reverse ? -1 : 1};
}

uint32_t gp_state_bytes(gp_sizes sizes, uint32_t words) {
  const uint64_t alignment = gp_max(sizes.value_alignment, 4);
  return (uint32_t)(gp_divide_up(sizes.value + (uint64_t)words * 4, alignment) * alignment);
}

uint64_t gp_tile_bytes(gp_device device, uint32_t blocks_per_sm, uint64_t cap, uint64_t bytes) {
  // The system, the kernel's fixed variables and alignment take this much.
  const uint64_t reserved = 4 << 10;
  const uint64_t most = gp_min(cap, device.shared_bytes / blocks_per_sm - reserved);
  if (bytes <= GP_ONE_TILE_BYTES) return gp_min(GP_ONE_TILE_BYTES, most);
  return gp_min(gp_max(bytes / GP_TILE_WANTED_COUNT, GP_TILE_MIN_BYTES), most);
}

gp_pace gp_pace_of(gp_device device, uint64_t parts, uint64_t tile_bytes, bool looks_back) {
  gp_pace pace = {.at_once = (uint16_t)device.multiprocessors};
  if (!gp_is_bound_by_dram(device) || !gp_is_paced(pace, gp_as_parts(parts))) return pace;
  const uint64_t peak = gp_max(device.dram_bytes_per_clock, (uint64_t)device.multiprocessors *
                                                                GP_LEAST_PACED_BYTES_PER_SM_CLOCK);
  pace.clocks =
      (uint16_t)(tile_bytes * 64 / (peak * (looks_back ? GP_LOOKBACK_PACE : GP_USUAL_PACE)));
  return pace;
}

uint32_t gp_prefetch_bytes(gp_device device) {
  return (uint32_t)gp_min(GP_PREFETCH_BYTES, device.l2_bytes / GP_L2_PER_PREFETCH);
}

uint32_t gp_tiles_ahead(gp_device device, uint64_t traffic) {
  return (uint32_t)gp_divide_up(gp_prefetch_bytes(device), gp_max(traffic, GP_TILE_MIN_BYTES / 4));
}

uint32_t gp_parts_for_any_length(const gp_work *work, uint64_t count) {
  return gp_as_parts(work->length_bytes && count > 1 ? gp_max(count, GP_TILE_WANTED_COUNT) : count);
}

void gp_allow_length(const gp_work *work, uint32_t resident, gp_grid *grid, gp_launch *launch) {
  grid->length_bytes = work->length_bytes;
  if (work->length_bytes && grid->parts <= INT32_MAX)
    launch->blocks = (uint32_t)gp_min(grid->parts, resident);
}
