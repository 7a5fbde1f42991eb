#include "primitives/families/segments/layout.h"

#include "primitives/families/tiling.h"

enum {
  // The last parts of a reduction have one tile each, so that blocks finish together.
  SHORT_PARTS = GP_TUNED_WAVE_PARTS,
  // Ends are few if they take less than this fraction of the path. A tile is then little but its
  // load, so twice as many parts are short, and a part's first items are guessed before the search.
  PATH_PER_FEW_ENDS = 32,
  // A functor may gather, and every load in flight takes a line of the L1. The L1 has whatever room
  // the tiles leave.
  MOST_FETCHED_TILE_BYTES = 16 << 10,
  // GP_STAGED_BYTES adds up to this many cache lines to each region of a tile.
  PADDING_PER_REGION = 3,
};

// A step of the merge path costs the shared memory that it needs. kernel.cuh puts each input in a
// padded region, and then two regions that share one padding and a cache line more: a scan's
// outputs and its ends, or a reduction's ends and its totals.
static uint32_t shared_bytes_of_tile(gp_sizes sizes, uint32_t distance, uint32_t widest_step) {
  const uint32_t inputs = sizes.second ? 2 : 1;
  const uint32_t padding = ((inputs + 1) * PADDING_PER_REGION + 1) * GP_CACHE_LINE_BYTES;
  return (distance + widest_step + padding) / 256 * 256 + 256;
}

gp_segment_args gp_lay_out_segments(const gp_work *work, const gpu_segments *given,
                                    gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const bool scans = work->scans;
  const uint64_t segments = given->count;
  const uint32_t offset_bytes = given->offsets_type == GPU_I32 ? 4 : 8;
  const uint32_t input_bytes = sizes.input + sizes.second;
  const uint32_t item_cost = input_bytes + (scans && !sizes.output_is_input ? sizes.output : 0);
  const uint32_t end_cost = sizeof(uint32_t) + (scans ? 0 : sizes.tile_local_value);
  const uint64_t path = gp_max(work->n * item_cost + segments * end_cost, 1);

  const uint32_t blocks_per_sm = GP_SEGMENT_BLOCKS_PER_SM(sizes, scans);
  uint64_t cap =
      GP_HAS_LARGE_SEGMENT_TILES(sizes, scans) ? GP_SCALED_SCAN_TILE_MAX_BYTES : GP_TILE_MAX_BYTES;
  if (sizes.fetches && !scans && !sizes.converts)
    cap = gp_min(cap, MOST_FETCHED_TILE_BYTES / 4 * gp_max(sizes.input, 4));
  const uint64_t fewest = gp_divide_up(path, gp_tile_bytes(work->device, blocks_per_sm, cap, path));
  const bool has_few_ends = segments * end_cost < path / PATH_PER_FEW_ENDS;
  const uint64_t short_parts =
      scans || fewest <= 2 * SHORT_PARTS ? fewest : SHORT_PARTS * (has_few_ends ? 2 : 1);
  // With more tiles than there are waves, a long part would outlast all the others.
  const uint32_t per_long_part =
      (uint32_t)gp_min(gp_divide_up(fewest, SHORT_PARTS), GP_MOST_TILES_PER_LONG_PART);
  const uint64_t long_parts = gp_divide_up(fewest - short_parts, per_long_part);
  const uint64_t parts = long_parts + short_parts;
  const uint64_t tiles = long_parts * per_long_part + short_parts;
  const uint32_t distance = (uint32_t)gp_divide_up(path, tiles);
  const uint32_t items = (uint32_t)gp_divide_up(work->n, tiles);
  const uint64_t offsets_of_tile = segments / tiles * offset_bytes;
  launch->shared_bytes = shared_bytes_of_tile(sizes, distance, item_cost + end_cost);

  const gp_tiling tiling = {
      .parts = gp_as_parts(parts),
      .items = items,
      .ahead = gp_tiles_ahead(
          work->device, items * gp_max(input_bytes, scans ? sizes.output : 0) + offsets_of_tile),
      .slot_value_bytes = gp_state_bytes(sizes, 1)};
  gp_segment_args args = {
      .tiles = gp_launch_tiles(work, tiling, launch),
      .segments = segments,
      .segments_per_distance = (double)segments / (double)path,
      .tiles_per_distance = 1.0 / distance,
      .long_parts_per_tile = 1.0 / per_long_part,
      .long_parts = (uint32_t)long_parts,
      .tiles_per_long_part = per_long_part,
      .tile_distance = distance,
      .end_cost = end_cost,
      .offset_bytes = offset_bytes,
      .prefetch_segments = (uint32_t)(tiling.ahead * (segments / parts)),
      .pace =
          gp_pace_of(work->device, parts, (uint64_t)items * input_bytes + offsets_of_tile, scans),
      .guesses = has_few_ends && long_parts > 0,
      .exclusive = work->is_exclusive};
  if (long_parts > 0) args.tiles.early_parts = 0;
  launch->flags |= GP_LAUNCH_SPARES_TICKETS;  // See first_needed_part().
  return args;
}

uint64_t gp_most_segments_scratch(const gp_segment_args *args, gp_sizes sizes) {
  const uint64_t tiles =
      args->tiles.grid.parts + (uint64_t)args->long_parts * (args->tiles_per_long_part - 1);
  return gp_slot_scratch_bytes(gp_lookback_slots(gp_as_parts(tiles)), gp_state_bytes(sizes, 1));
}
