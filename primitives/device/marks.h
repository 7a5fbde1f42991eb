// The layout that selections and calls by key share: tiles whose workers each mark some of their
// items, as passing or as ending a run.
#ifndef PRIMITIVES_DEVICE_MARKS_H_
#define PRIMITIVES_DEVICE_MARKS_H_

#include "primitives/device/layout.h"

enum {
  // A worker's marks are the bits of one word. An odd number of items apart, workers read different
  // banks.
  GP_MOST_MARKS = 63,
  // They are made this many at a time, so the last batch may read past the items.
  GP_MARK_BATCH = 8,
  GP_POSITION_BYTES = 2,  // in a list of marked items
};

typedef struct {
  gp_tiles tiles;
  uint32_t pace;
  uint32_t fewest_marks;  // of a worker, if a length on the device makes the tiles smaller
} gp_marked_tiles;

// Enough of a gpu_type to compare its numbers by their bits.
typedef struct {
  uint64_t infinity;  // 0 for an integer
  uint32_t bytes;
  bool is_signed;
} gp_format;

static inline gp_format gp_format_of(gpu_type type) {
  const uint64_t infinities[] = {0x7c00, 0x7f80, 0x7f800000, (uint64_t)0x7ff << 52};
  const uint32_t float_bytes[] = {2, 2, 4, 8};
  const gp_format of_integer = {0, 1U << type / 2, type % 2 == 0};
  if (type < GPU_F16) return of_integer;
  const gp_format of_float = {infinities[type - GPU_F16], float_bytes[type - GPU_F16], true};
  return of_float;
}

// In bytes.
typedef struct {
  uint32_t shared, read, written;  // for each item; the last only if it always is
  uint32_t fixed_shared;
  uint32_t value, state;  // of the operator, and of what a tile posts
} gp_marked_costs;

// Leaves the launch's shared memory to the caller.
static inline gp_marked_tiles gp_lay_out_marked(gp_device device, gp_marked_costs costs, uint64_t n,
                                                const gpu_options *options, gp_launch *launch) {
  const uint32_t blocks_per_sm = GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM, costs.value);
  const uint64_t most = gp_tile_bytes(device, blocks_per_sm, GP_MOST_ITEMS) - costs.fixed_shared;
  const uint64_t fit =
      gp_min(gp_tile_bytes(device, blocks_per_sm, n * costs.shared), most) / costs.shared;
  const uint64_t marks = gp_min(gp_min((gp_max(fit / GP_TILE_WORKERS, 1) - 1) | 1, GP_MOST_MARKS),
                                gp_divide_up(n, GP_TILE_WORKERS) | 1);
  const uint32_t items = (uint32_t)gp_min(marks * GP_TILE_WORKERS, fit);

  const uint32_t parts = gp_parts_for_any_length(gp_divide_up(n, items), options);
  const uint32_t ahead = gp_tiles_ahead((uint64_t)items * gp_max(costs.read, costs.written));
  gp_marked_tiles made = {
      gp_launch_tiles(parts, n, items, ahead, costs.state, options->flags, launch),
      gp_pace(parts, (uint64_t)items * costs.read, true),
      GP_TILE_MIN_BYTES / costs.shared / GP_TILE_WORKERS};
  gp_allow_length(options, device.multiprocessors * blocks_per_sm, &made.tiles.grid, launch);
  return made;
}

#endif  // PRIMITIVES_DEVICE_MARKS_H_
