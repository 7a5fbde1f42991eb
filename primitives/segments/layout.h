// The segmented calls' arguments, tuning and layout.
#ifndef PRIMITIVES_SEGMENTS_LAYOUT_H_
#define PRIMITIVES_SEGMENTS_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // A segmented reduction writes little, so a tile's fixed latencies would outweigh its transfers.
  // A block therefore takes a run of tiles, up to this many, for one ticket and one lookback.
  GP_MAX_TILES_PER_PART = 15,
};

typedef struct {
  gp_tiles tiles;
  const void *offsets;  // NULL: equal rows
  uint64_t segments;
  uint64_t row_length;
  double segments_per_distance;
  uint32_t tiles_per_part;
  uint32_t tile_distance;  // along the merge path
  uint32_t end_cost;       // the length on it of a segment's end
  uint32_t offset_bytes;
  uint32_t prefetch_segments;
  bool exclusive;
} gp_segment_args;

// A step of the merge path costs the shared memory that it needs; kernel.cuh lays that out.
static inline gp_segment_args gp_lay_out_segments(gp_device device, gp_sizes sizes,
                                                  const gpu_call *call, uint32_t flags,
                                                  gp_launch *launch) {
  const uint64_t n = call->n;
  const uint64_t segments = call->segments->count;
  const uint32_t offset_bytes = !call->segments->offsets                  ? 0
                                : call->segments->offsets_type == GPU_I32 ? 4
                                                                          : 8;
  const bool scans = gp_is_scan(call);
  const uint32_t item_cost = sizes.input + (scans && !sizes.output_is_input ? sizes.output : 0);
  const uint32_t end_cost =
      (uint32_t)gp_max((offset_bytes ? sizeof(uint32_t) : 0) + (scans ? 0 : sizes.value), 1);
  const uint64_t path = gp_max(n * item_cost + segments * end_cost, 1);

  const uint32_t blocks_per_sm = GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM, sizes.value);
  const uint64_t resident = (uint64_t)device.multiprocessors * blocks_per_sm;
  const uint64_t fewest = gp_divide_up(path, gp_tile_bytes(device, blocks_per_sm, path));
  const bool in_waves = !scans && fewest > resident;  // whole ones, of equal parts
  const uint64_t parts =
      in_waves ? gp_divide_up(fewest, resident * GP_MAX_TILES_PER_PART) * resident : fewest;
  const uint32_t tiles_per_part = (uint32_t)gp_divide_up(fewest, parts);
  const uint64_t tiles = parts * tiles_per_part;
  const uint32_t distance = (uint32_t)gp_divide_up(path, tiles);
  const uint32_t items = (uint32_t)gp_divide_up(n, tiles);
  launch->shared_bytes = (distance + item_cost + end_cost + 7 * GP_LINE_BYTES) / 256 * 256 + 256;

  const uint32_t ahead = gp_tiles_ahead(items * gp_max(sizes.input, scans ? sizes.output : 0) +
                                        segments / tiles * offset_bytes);
  const uint32_t with_flag = sizes.value + (uint32_t)gp_max(sizes.value_alignment, 4);
  gp_segment_args args = {
      gp_launch_tiles(gp_as_parts(parts), n, items, ahead, with_flag, flags, launch),
      NULL,
      segments,
      n / gp_max(segments, 1),
      (double)segments / (double)path,
      tiles_per_part,
      distance,
      end_cost,
      offset_bytes,
      (uint32_t)(ahead * (segments / parts)),
      call->primitive == GPU_SCAN_EXCLUSIVE};
  if (tiles_per_part > 1) args.tiles.early_parts = (uint32_t)resident;
  return args;
}

#endif  // PRIMITIVES_SEGMENTS_LAYOUT_H_
