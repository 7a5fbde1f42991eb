#include "primitives/families/scan/layout.h"

#include "primitives/families/tiling.h"

enum {
  // This many eighths of the first wave may be loading at once. Fewer leave DRAM idle.
  PACE_EIGHTHS = 3,
  // Past this many held tiles, which is a wave and a half, the larger staged tiles do better.
  MOST_HELD_TILES = 768,
  // Sweeps take more combining than slices do, which a slow operator feels sooner.
  MOST_SLOW_HELD_TILES = 192,
  // Prefetched cache lines must outlast the output that is written before they are read. That
  // output may be so many thirds of gp_prefetch_bytes().
  HELD_OUTPUT_AHEAD_THIRDS = 7,
};

// Tiles stay in registers if the scan is short, or if shared memory would need room for a wider
// output besides. A tile in registers leaves no room to handle a length on the device.
gp_variant gp_scan_variant(const gp_work *work) {
  const gp_sizes sizes = work->sizes;
  if (work->length_bytes) return GP_SCAN_STAGED_TO_LENGTH;
  if (!gp_may_hold_tiles(sizes)) return GP_SCAN_STAGED;
  const uint64_t slice = GP_HELD_SLICE(sizes.input, sizes.output);
  const uint64_t in_tile =
      slice * GP_TILE_THREADS * GP_HELD_SWEEPS(slice, sizes.input, sizes.value);
  const uint64_t tiles = sizes.is_slow ? MOST_SLOW_HELD_TILES : MOST_HELD_TILES;
  return sizes.output > sizes.input || work->n <= tiles * in_tile ? GP_SCAN_HELD : GP_SCAN_STAGED;
}

static gp_scan_args lay_out_held(const gp_work *work, gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint64_t n = work->n;
  const uint32_t slice = GP_HELD_SLICE(sizes.input, sizes.output);
  const uint32_t sweeps = GP_HELD_SWEEPS(slice, sizes.input, sizes.value);
  const uint32_t sweep_items = GP_TILE_THREADS * slice;
  const uint32_t small = (uint32_t)gp_max(sweeps / 4, 1) * sweep_items;
  const uint32_t medium = sweeps / 2 * sweep_items;
  // Small tiles use more SMs, but a lone tile needs no ticket and no lookback.
  uint32_t items = sweeps * sweep_items;
  if (n <= (uint64_t)medium * GP_TILE_WANTED_COUNT) items = medium;
  if (n <= (uint64_t)small * (n <= medium ? 1 : GP_TILE_WANTED_COUNT)) items = small;

  const uint32_t ahead = gp_prefetch_bytes(work->device);
  const gp_tiling tiling = {
      .parts = gp_as_parts(gp_divide_up(n, items)),
      .items = items,
      .ahead = (uint32_t)gp_min(ahead / (items * sizes.input),
                                ahead / 3 * HELD_OUTPUT_AHEAD_THIRDS / (items * sizes.output)),
      .slot_value_bytes = sizes.value};
  return (gp_scan_args){.tiles = gp_launch_tiles(work, tiling, launch)};
}

static gp_scan_args lay_out_staged(const gp_work *work, gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint64_t n = work->n;
  const uint32_t output_bytes = sizes.output_is_input ? 0 : sizes.output;
  const uint32_t item_bytes = GP_STAGED_ITEM_BYTES(sizes);
  const uint64_t unit = GP_SLICE_UNIT(sizes);
  const uint32_t usual_blocks =
      sizes.output_is_input && !sizes.fetches && sizes.value <= GP_SCAN_NARROW_VALUE_BYTES
          ? (uint32_t)GP_SCAN_BLOCKS_PER_SM
          : (uint32_t)GP_TILE_BLOCKS_PER_SM;
  const uint32_t blocks_per_sm = GP_BLOCKS_FOR_VALUE(usual_blocks, sizes.value);
  const uint64_t fit =
      gp_tile_bytes(work->device, blocks_per_sm, GP_TILE_MAX_BYTES, n * item_bytes) /
      (GP_TILE_WORKERS * unit * item_bytes);
  const uint64_t enough = gp_divide_up(n, GP_TILE_WORKERS * unit) | 1;
  const uint32_t items =
      (uint32_t)(gp_min((gp_max(fit, 1) - 1) | 1, enough) * unit * GP_TILE_WORKERS);
  launch->shared_bytes =
      GP_INPUT_ROOM(items, sizes.input, sizes.second) + GP_STAGED_BYTES(items, output_bytes);

  const gp_tiling tiling = {
      .parts = gp_parts_for_any_length(work, gp_divide_up(n, items)),
      .items = items,
      .ahead =
          gp_tiles_ahead(work->device, items * gp_max(sizes.input + sizes.second, sizes.output)),
      .slot_value_bytes = sizes.value};
  const uint32_t resident = work->device.multiprocessors * blocks_per_sm;
  const bool is_paced = tiling.parts > resident && gp_is_bound_by_dram(work->device);
  gp_scan_args args = {.tiles = gp_launch_tiles(work, tiling, launch),
                       .paced_tiles = is_paced ? resident : 0,
                       .pace = (uint32_t)gp_divide_up((uint64_t)resident * PACE_EIGHTHS, 8)};
  gp_allow_length(work, resident, &args.tiles.grid, launch);
  return args;
}

gp_scan_args gp_lay_out_scan(const gp_work *work, gp_launch *launch) {
  gp_scan_args args = gp_scan_variant(work) == GP_SCAN_HELD ? lay_out_held(work, launch)
                                                            : lay_out_staged(work, launch);
  args.exclusive = work->is_exclusive;
  if (!work->length_bytes) launch->flags |= GP_LAUNCH_SPARES_TICKETS;
  return args;
}
