// The segmented calls' arguments, tuning and layout.
#ifndef PRIMITIVES_SEGMENTS_LAYOUT_H_
#define PRIMITIVES_SEGMENTS_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // A segmented reduction writes little, so a tile's fixed latencies would outweigh its transfers.
  // A long part therefore has up to this many tiles, for one ticket and one lookback.
  GP_MOST_TILES_PER_LONG_PART = 4,
  // The last parts have one each, so that blocks finish together. It is a wave of an H100.
  GP_SHORT_PARTS = GP_FIRST_WAVE_PARTS,
  // Ends are few if they take less of the path than this. A tile is then little but its load, so
  // twice as many parts are short, and a part's first items can be guessed before the search.
  GP_PATH_PER_FEW_ENDS = 32,
  GP_GUESSED_BYTES = 8 << 10,
};

// A scan of scaled values takes larger tiles, unless its items are so narrow that a usual tile has
// enough. These are macros because kernels are compiled by the same rules.
#define GP_HAS_LARGE_SEGMENT_TILES(sizes, scans) \
  ((scans) && (sizes).is_scaled && (sizes).input + (sizes).second >= 8)
#define GP_SEGMENT_BLOCKS_PER_SM(sizes, scans) \
  (GP_HAS_LARGE_SEGMENT_TILES(sizes, scans)    \
       ? (int)GP_SCALED_SCAN_BLOCKS_PER_SM     \
       : (int)GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM, (sizes).value))

typedef struct {
  gp_tiles tiles;
  const void *offsets;
  uint64_t segments;
  double segments_per_distance, tiles_per_distance, long_parts_per_tile;
  uint32_t long_parts;  // the short ones follow
  uint32_t tiles_per_long_part;
  uint32_t tile_distance;  // along the merge path
  uint32_t end_cost;       // the length on it of a segment's end
  uint32_t offset_bytes;
  uint32_t prefetch_segments;
  uint32_t pace;
  bool guesses;  // where a reduction's part starts, to prefetch that
  bool exclusive;
} gp_segment_args;

// A step of the merge path costs the shared memory that it needs; kernel.cuh lays that out.
static inline gp_segment_args gp_lay_out_segments(gp_device device, gp_sizes sizes,
                                                  const gpu_call *call, uint32_t flags,
                                                  gp_launch *launch) {
  const uint64_t n = call->n;
  const uint64_t segments = call->segments->count;
  const uint32_t offset_bytes = call->segments->offsets_type == GPU_I32 ? 4 : 8;
  const bool scans = gp_is_scan(call->primitive);
  const uint32_t input_bytes = sizes.input + sizes.second;
  const uint32_t item_cost = input_bytes + (scans && !sizes.output_is_input ? sizes.output : 0);
  const uint32_t end_cost = sizeof(uint32_t) + (scans ? 0 : sizes.near_value);
  const uint64_t path = gp_max(n * item_cost + segments * end_cost, 1);

  const uint32_t blocks_per_sm = GP_SEGMENT_BLOCKS_PER_SM(sizes, scans);
  const uint64_t cap =
      GP_HAS_LARGE_SEGMENT_TILES(sizes, scans) ? GP_SCALED_SCAN_TILE_MAX_BYTES : GP_TILE_MAX_BYTES;
  const uint64_t fewest = gp_divide_up(path, gp_tile_bytes(device, blocks_per_sm, cap, path));
  const bool has_few_ends = segments * end_cost < path / GP_PATH_PER_FEW_ENDS;
  const uint64_t short_parts =
      scans || fewest <= 2 * GP_SHORT_PARTS ? fewest : GP_SHORT_PARTS * (has_few_ends ? 2 : 1);
  // With more tiles than there are waves, a long part would outlast all the others.
  const uint32_t per_long_part =
      (uint32_t)gp_min(gp_divide_up(fewest, GP_SHORT_PARTS), GP_MOST_TILES_PER_LONG_PART);
  const uint64_t long_parts = gp_divide_up(fewest - short_parts, per_long_part);
  const uint64_t parts = long_parts + short_parts;
  const uint64_t tiles = long_parts * per_long_part + short_parts;
  const uint32_t distance = (uint32_t)gp_divide_up(path, tiles);
  const uint32_t items = (uint32_t)gp_divide_up(n, tiles);
  launch->shared_bytes =
      (distance + item_cost + end_cost + (sizes.second ? 10 : 7) * GP_LINE_BYTES) / 256 * 256 + 256;

  const uint32_t ahead = gp_tiles_ahead(items * gp_max(input_bytes, scans ? sizes.output : 0) +
                                        segments / tiles * offset_bytes);
  gp_segment_args args = {
      gp_launch_tiles(gp_as_parts(parts), n, items, ahead, gp_state_bytes(sizes, 1), flags, launch),
      NULL,
      segments,
      (double)segments / (double)path,
      1.0 / distance,
      1.0 / per_long_part,
      (uint32_t)long_parts,
      per_long_part,
      distance,
      end_cost,
      offset_bytes,
      (uint32_t)(ahead * (segments / parts)),
      gp_pace(parts, (uint64_t)items * input_bytes + segments / tiles * offset_bytes, scans),
      has_few_ends && long_parts > 0,
      call->primitive == GPU_SCAN_EXCLUSIVE};
  if (long_parts > 0) args.tiles.early_parts = 0;
  return args;
}

// What serves less data too, which can have more parts, but never more tiles.
static inline uint64_t gp_most_segments_scratch(const gp_segment_args *args, gp_sizes sizes) {
  const uint64_t tiles =
      args->tiles.grid.parts + (uint64_t)args->long_parts * (args->tiles_per_long_part - 1);
  return gp_slot_scratch_bytes(gp_lookback_slots(gp_as_parts(tiles)), gp_state_bytes(sizes, 1));
}

#endif  // PRIMITIVES_SEGMENTS_LAYOUT_H_
