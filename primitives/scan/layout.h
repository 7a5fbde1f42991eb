// A scan's arguments, tuning and layout.
#ifndef PRIMITIVES_SCAN_LAYOUT_H_
#define PRIMITIVES_SCAN_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // ---- Tiles in shared memory ----
  // An array's scan in one region does better with one more than other tiles, above all between 8
  // and 64 MiB.
  GP_SCAN_BLOCKS_PER_SM = 5,
  // A wider value would spill from the registers that this leaves.
  GP_SCAN_NARROW_VALUE_BYTES = 8,
  // Eighths of the first wave that may be loading at once. Fewer leave DRAM idle.
  GP_PACE_EIGHTHS = 3,

  // ---- Tiles in registers ----
  // The registers of a thread that hold values; it has as many again for everything else.
  GP_HELD_WORDS = 32,
  // Past this many, which is a wave and a half, the larger tiles of shared memory do better.
  GP_HELD_MOST_TILES = 768,
  // Rows take more combining than runs do, which a slow operator feels sooner.
  GP_HELD_MOST_SLOW_TILES = 192,
  // Prefetched lines must outlast the output that is written before their turn.
  GP_HELD_OUTPUT_AHEAD_BYTES = 7 << 20,
};

// These are macros because kernels are compiled by the same rules.
#define GP_LARGER(a, b) ((a) > (b) ? (a) : (b))
#define GP_HELD_RUN(item_bytes, output_bytes)             \
  (16 % (item_bytes) != 0 || 16 % (output_bytes) != 0 ? 1 \
                                                      : 16 / GP_LARGER(item_bytes, output_bytes))
#define GP_HELD_ROWS(run, item_bytes, value_bytes) \
  (GP_HELD_WORDS / ((run) * ((GP_LARGER(item_bytes, value_bytes) + 3) / 4)))
#define GP_MAY_HOLD(sizes)                                                               \
  ((sizes).input <= 16 && (sizes).value <= 16 && !(sizes).converts && !(sizes).second && \
   GP_HELD_ROWS(GP_HELD_RUN((sizes).input, (sizes).output), (sizes).input, (sizes).value) > 1)

typedef struct {
  gp_tiles tiles;
  uint32_t paced_tiles, pace;  // each of the first tiles loads once the one `pace` before has
  bool exclusive;
} gp_scan_args;

// Short scans do, and those for which shared memory would need room for a wider output besides.
// Registers leave none for a length on the device.
static inline bool gp_holds_tiles(gp_sizes sizes, uint64_t n, const gpu_options *options) {
  const uint64_t run = GP_HELD_RUN(sizes.input, sizes.output);
  const uint64_t tiles = sizes.is_slow ? GP_HELD_MOST_SLOW_TILES : GP_HELD_MOST_TILES;
  return GP_MAY_HOLD(sizes) && !options->length &&
         (sizes.output > sizes.input ||
          n <= tiles * run * GP_TILE_THREADS * GP_HELD_ROWS(run, sizes.input, sizes.value));
}

// Runs an odd number of these apart put a warp's accesses in different banks.
#define GP_RUN_UNIT(sizes) GP_LARGER(4 / (sizes).output, 1)
#define GP_STAGED_ITEM_BYTES(sizes) \
  ((sizes).input + (sizes).second + ((sizes).output_is_input ? 0 : (sizes).output))

static inline gp_scan_args gp_lay_out_held_scan(gp_sizes sizes, const gpu_call *call,
                                                uint32_t flags, gp_launch *launch) {
  const uint32_t run = GP_HELD_RUN(sizes.input, sizes.output);
  const uint32_t rows = GP_HELD_ROWS(run, sizes.input, sizes.value);
  const uint32_t row_items = GP_TILE_THREADS * run;
  const uint32_t small = (uint32_t)gp_max(rows / 4, 1) * row_items;
  const uint32_t medium = rows / 2 * row_items;
  // Small tiles use more SMs, but a lone one needs no ticket and no lookback.
  uint32_t items = rows * row_items;
  if (call->n <= (uint64_t)medium * GP_TILE_WANTED_COUNT) items = medium;
  if (call->n <= (uint64_t)small * (call->n <= medium ? 1 : GP_TILE_WANTED_COUNT)) items = small;

  const uint32_t parts = gp_as_parts(gp_divide_up(call->n, items));
  const uint32_t ahead = (uint32_t)gp_min(GP_PREFETCH_BYTES / (items * sizes.input),
                                          GP_HELD_OUTPUT_AHEAD_BYTES / (items * sizes.output));
  const gp_scan_args args = {
      gp_launch_tiles(parts, call->n, items, ahead, sizes.value, flags, launch), 0, 0,
      call->primitive == GPU_SCAN_EXCLUSIVE};
  return args;
}

static inline gp_scan_args gp_lay_out_staged_scan(gp_device device, gp_sizes sizes,
                                                  const gpu_call *call, const gpu_options *options,
                                                  gp_launch *launch) {
  const uint64_t n = call->n;
  const uint32_t output_bytes = sizes.output_is_input ? 0 : sizes.output;
  const uint32_t item_bytes = GP_STAGED_ITEM_BYTES(sizes);
  const uint64_t unit = GP_RUN_UNIT(sizes);
  const uint32_t usual_blocks =
      sizes.output_is_input && !sizes.fetches && sizes.value <= GP_SCAN_NARROW_VALUE_BYTES
          ? (uint32_t)GP_SCAN_BLOCKS_PER_SM
          : (uint32_t)GP_TILE_BLOCKS_PER_SM;
  const uint32_t blocks_per_sm = GP_BLOCKS_FOR_VALUE(usual_blocks, sizes.value);
  const uint64_t fit = gp_tile_bytes(device, blocks_per_sm, GP_TILE_MAX_BYTES, n * item_bytes) /
                       (GP_TILE_WORKERS * unit * item_bytes);
  const uint64_t enough = gp_divide_up(n, GP_TILE_WORKERS * unit) | 1;
  const uint32_t items =
      (uint32_t)(gp_min((gp_max(fit, 1) - 1) | 1, enough) * unit * GP_TILE_WORKERS);
  launch->shared_bytes =
      GP_INPUT_ROOM(items, sizes.input, sizes.second) + GP_STAGED_BYTES(items, output_bytes);

  const uint32_t parts = gp_parts_for_any_length(gp_divide_up(n, items), options);
  const uint32_t ahead = gp_tiles_ahead(items * gp_max(sizes.input + sizes.second, sizes.output));
  const uint32_t resident = device.multiprocessors * blocks_per_sm;
  gp_scan_args args = {gp_launch_tiles(parts, n, items, ahead, sizes.value, options->flags, launch),
                       parts > resident ? resident : 0,  // a lone wave gains nothing
                       (uint32_t)gp_divide_up((uint64_t)resident * GP_PACE_EIGHTHS, 8),
                       call->primitive == GPU_SCAN_EXCLUSIVE};
  gp_allow_length(options, resident, &args.tiles.grid, launch);
  return args;
}

// The SM count may change when tiles load, but never where they are cut.
static inline gp_scan_args gp_lay_out_scan(gp_device device, gp_sizes sizes, const gpu_call *call,
                                           const gpu_options *options, gp_launch *launch) {
  return gp_holds_tiles(sizes, call->n, options)
             ? gp_lay_out_held_scan(sizes, call, options->flags, launch)
             : gp_lay_out_staged_scan(device, sizes, call, options, launch);
}

#endif  // PRIMITIVES_SCAN_LAYOUT_H_
