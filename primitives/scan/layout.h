// A scan's arguments, tuning and layout.
#ifndef PRIMITIVES_SCAN_LAYOUT_H_
#define PRIMITIVES_SCAN_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // An array's scan in one region does better with one more than other tiles, above all between 8
  // and 64 MiB.
  GP_SCAN_BLOCKS_PER_SM = 5,
  // No run suits the banks for both narrow items and wide outputs, but this one nearly does.
  GP_WIDENING_RUN = 33,
  // Eighths of the first wave that may be loading at once. Fewer leave DRAM idle.
  GP_PACE_EIGHTHS = 3,
};

typedef struct {
  gp_tiles tiles;
  uint32_t paced_tiles, pace;  // each of the first tiles loads once the one `pace` before has
  bool exclusive;
} gp_scan_args;

static inline gp_scan_args gp_lay_out_scan(gp_device device, gp_sizes sizes, const gpu_call *call,
                                           uint32_t flags, gp_launch *launch) {
  const uint64_t n = call->n;
  const uint32_t output_bytes = sizes.output_is_input ? 0 : sizes.output;
  const uint32_t item_bytes = sizes.input + output_bytes;
  // Runs an odd number of 4-byte words apart put a warp's accesses in different banks.
  const uint64_t unit = gp_max(4 / sizes.output, 1);
  const uint32_t usual_blocks = sizes.output_is_input && !sizes.fetches
                                    ? (uint32_t)GP_SCAN_BLOCKS_PER_SM
                                    : (uint32_t)GP_TILE_BLOCKS_PER_SM;
  const uint32_t blocks_per_sm = GP_BLOCKS_FOR_VALUE(usual_blocks, sizes.value);
  uint64_t fit =
      gp_tile_bytes(device, blocks_per_sm, n * item_bytes) / (GP_TILE_WORKERS * unit * item_bytes);
  if (sizes.input < 4 && sizes.output >= 4) fit = gp_min(fit, GP_WIDENING_RUN);
  const uint64_t enough = gp_divide_up(n, GP_TILE_WORKERS * unit) | 1;
  const uint32_t items =
      (uint32_t)(gp_min((gp_max(fit, 1) - 1) | 1, enough) * unit * GP_TILE_WORKERS);
  launch->shared_bytes = GP_STAGED_BYTES(items, sizes.input) + GP_STAGED_BYTES(items, output_bytes);

  const uint32_t parts = gp_as_parts(gp_divide_up(n, items));
  const uint32_t ahead = gp_tiles_ahead(items * gp_max(sizes.input, sizes.output));
  const uint32_t resident = device.multiprocessors * blocks_per_sm;
  const gp_scan_args args = {gp_launch_tiles(parts, n, items, ahead, sizes.value, flags, launch),
                             parts > resident ? resident : 0,  // a lone wave gains nothing
                             (uint32_t)gp_divide_up((uint64_t)resident * GP_PACE_EIGHTHS, 8),
                             call->primitive == GPU_SCAN_EXCLUSIVE};
  return args;
}

#endif  // PRIMITIVES_SCAN_LAYOUT_H_
