// Divides a call into parts and sizes its launch. The result depends on the lengths, the types and
// the GPU model, and on nothing else: that is what fixes the bits.
#ifndef PRIMITIVES_LAYOUT_H_
#define PRIMITIVES_LAYOUT_H_

#include <string.h>

#include "primitives/device/arguments.h"
#include "primitives/launch.h"
#include "primitives/tuning.h"

typedef struct {
  uint32_t multiprocessors;
  uint32_t shared_bytes;  // of each multiprocessor
} gp_device;

// The bytes of an operator's types.
typedef struct {
  uint32_t input, value, output;
  bool output_is_input;  // the same type
} gp_sizes;

static inline uint64_t gp_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t gp_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t gp_divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

// Shared memory for items at any offset within a cache line, and a vector more. A macro, because
// kernels lay it out by the same rule that sizes it here.
#define GP_STAGED_BYTES(items, item_bytes) \
  (((uint32_t)((items) * (item_bytes)) + 2 * GP_LINE_BYTES + 15) / GP_LINE_BYTES * GP_LINE_BYTES)

// More than a grid can have comes out as UINT32_MAX.
static inline uint32_t gp_as_parts(uint64_t count) {
  return (uint32_t)(count > INT32_MAX ? UINT32_MAX : gp_max(count, 1));
}

// A forward call with no memory yet.
static inline gp_args gp_args_of(uint64_t n) {
  gp_args args;
  memset(&args, 0, sizeof(args));
  args.n = n;
  args.direction = 1;
  args.tiles_per_part = 1;
  return args;
}

// In whole 16-byte vectors, for the clearing.
static inline size_t gp_slot_scratch_bytes(uint64_t slots, uint32_t value_bytes) {
  return sizeof(gp_scratch) + gp_divide_up(slots * gp_divide_up(value_bytes, 4), 2) * 16;
}

// Launches a block for each part; several need `slots` slots of scratch.
static inline void gp_launch_parts(const gp_args *args, uint64_t slots, uint32_t value_bytes,
                                   gp_launch *launch) {
  launch->blocks = args->parts;
  launch->flags = GP_LAUNCH_SHRINKS | GP_LAUNCH_OVERLAPS;
  launch->scratch_bytes = args->parts == 1 ? 0 : gp_slot_scratch_bytes(slots, value_bytes);
}

// A call with no scratch has no blocks to finish together.
static inline void gp_use_scheme(uint32_t scheme_flags, gp_launch *launch) {
  if (launch->scratch_bytes > 0) launch->flags |= scheme_flags;
}

static inline void gp_lay_out_reduce(gp_device device, gp_sizes sizes, gp_args *args,
                                     gp_launch *launch) {
  const uint64_t bytes = args->n * sizes.input;
  const uint64_t chunks = gp_divide_up(bytes, (uint64_t)GP_REDUCE_THREADS * GP_REDUCE_LOADS * 16);
  const uint64_t resident = (uint64_t)device.multiprocessors * GP_REDUCE_BLOCKS_PER_SM;
  args->parts = bytes <= GP_REDUCE_ONE_BLOCK_BYTES ? 1 : (uint32_t)gp_min(chunks, resident);
  launch->threads = GP_REDUCE_THREADS;
  gp_launch_parts(args, args->parts, sizes.value, launch);
}

static inline void gp_lay_out_exact(gp_device device, gp_sizes sizes, gp_args *args,
                                    gp_launch *launch) {
  const uint64_t chunks =
      gp_divide_up(args->n * sizes.input, (uint64_t)GP_EXACT_THREADS * GP_REDUCE_LOADS * 16);
  const uint64_t resident = (uint64_t)device.multiprocessors * GP_EXACT_BLOCKS_PER_SM;
  const uint64_t waves =
      gp_divide_up(args->n, resident * GP_EXACT_THREADS * GP_EXACT_ITEMS_PER_THREAD);
  args->parts = gp_as_parts(gp_min(chunks, waves * resident));
  launch->threads = GP_EXACT_THREADS;
  launch->shared_bytes = sizes.input == 8 ? 0 : sizeof(double) * GP_EXACT_BINS * GP_EXACT_THREADS;
  gp_launch_parts(args, GPU_EXACT_WORDS, 4, launch);
}

// The shared memory to give each tile, when staging all of the call would take `bytes`.
static inline uint64_t gp_tile_bytes(gp_device device, uint32_t blocks_per_sm, uint64_t bytes) {
  const uint64_t reserved = 4 << 10;  // by the system, the kernel's fixed variables, and alignment
  const uint64_t most = gp_min(GP_TILE_MAX_BYTES, device.shared_bytes / blocks_per_sm - reserved);
  if (bytes <= GP_ONE_TILE_BYTES) return gp_min(GP_ONE_TILE_BYTES, most);
  return gp_min(gp_max(bytes / GP_TILE_WANTED_COUNT, GP_TILE_MIN_BYTES), most);
}

// `tile_traffic` is the bytes that a tile reads, or writes if that is more.
static inline void gp_launch_tiles(uint64_t tiles, uint64_t tile_traffic, uint32_t slot_value_bytes,
                                   gp_args *args, gp_launch *launch) {
  args->parts = gp_as_parts(tiles);
  const uint64_t ahead =
      gp_divide_up(GP_PREFETCH_BYTES, gp_max(tile_traffic, GP_TILE_MIN_BYTES / 4));
  args->prefetch_distance = (uint32_t)(ahead * args->tile_items);
  args->prefetch_segments = (uint32_t)(ahead * (args->segments / args->parts));
  args->early_parts = args->parts == 1 ? 0 : (uint32_t)ahead;
  uint64_t slots = 0;
  for (uint32_t nodes = args->parts; nodes > 0; nodes >>= GP_LOOKBACK_DIGIT_BITS) {
    slots += (uint64_t)(nodes | ((1 << GP_LOOKBACK_DIGIT_BITS) - 1)) + 1;
  }
  launch->threads = GP_TILE_THREADS;
  gp_launch_parts(args, slots, slot_value_bytes, launch);
  args->scratch_bytes = launch->scratch_bytes;
}

static inline void gp_lay_out_scan(gp_device device, gp_sizes sizes, gp_args *args,
                                   gp_launch *launch) {
  const uint32_t output_bytes = sizes.output_is_input ? 0 : sizes.output;
  const uint32_t item_bytes = sizes.input + output_bytes;
  // Runs an odd number of 4-byte words apart put a warp's accesses in different banks.
  const uint64_t unit = gp_max(4 / sizes.output, 1);
  const uint32_t blocks_per_sm =
      sizes.output_is_input ? GP_SCAN_BLOCKS_PER_SM : GP_TILE_BLOCKS_PER_SM;
  uint64_t fit = gp_tile_bytes(device, blocks_per_sm, args->n * item_bytes) /
                 (GP_TILE_WORKERS * unit * item_bytes);
  if (sizes.input < 4 && sizes.output >= 4) fit = gp_min(fit, GP_WIDENING_RUN);
  const uint64_t enough = gp_divide_up(args->n, GP_TILE_WORKERS * unit) | 1;
  args->tile_items = (uint32_t)(gp_min((gp_max(fit, 1) - 1) | 1, enough) * unit * GP_TILE_WORKERS);
  launch->shared_bytes = GP_STAGED_BYTES(args->tile_items, sizes.input) +
                         GP_STAGED_BYTES(args->tile_items, output_bytes);
  gp_launch_tiles(gp_divide_up(args->n, args->tile_items),
                  args->tile_items * gp_max(sizes.input, sizes.output), sizes.value, args, launch);
  const uint32_t resident = device.multiprocessors * blocks_per_sm;
  args->paced_tiles = args->parts > resident ? resident : 0;  // a lone wave gains nothing
  args->pace = (uint32_t)gp_divide_up((uint64_t)resident * GP_PACE_EIGHTHS, 8);
}

// A step of the merge path costs the shared memory that it needs; segmented.cuh lays that out.
static inline void gp_lay_out_segments(gp_device device, gp_sizes sizes, bool scans, gp_args *args,
                                       gp_launch *launch) {
  const uint32_t item_cost = sizes.input + (scans && !sizes.output_is_input ? sizes.output : 0);
  const uint32_t end_cost =
      (uint32_t)gp_max((args->offset_bytes ? sizeof(uint32_t) : 0) + (scans ? 0 : sizes.value), 1);
  args->end_cost = end_cost;
  const uint64_t path = gp_max(args->n * item_cost + args->segments * end_cost, 1);
  uint64_t tiles = gp_divide_up(path, gp_tile_bytes(device, GP_TILE_BLOCKS_PER_SM, path));
  uint64_t parts = tiles;
  const uint64_t resident = (uint64_t)device.multiprocessors * GP_TILE_BLOCKS_PER_SM;
  if (!scans && tiles > resident) {  // whole waves of equal parts
    parts = gp_divide_up(tiles, resident * GP_MAX_TILES_PER_PART) * resident;
    args->tiles_per_part = (uint32_t)gp_divide_up(tiles, parts);
    tiles = parts * args->tiles_per_part;
  }
  args->tile_distance = (uint32_t)gp_divide_up(path, tiles);
  args->tile_items = (uint32_t)gp_divide_up(args->n, tiles);
  args->segments_per_distance = (double)args->segments / (double)path;
  // One of few sizes, as the launcher remembers each that it meets.
  launch->shared_bytes =
      (args->tile_distance + item_cost + end_cost + 7 * GP_LINE_BYTES) / 256 * 256 + 256;

  const uint64_t traffic = args->tile_items * gp_max(sizes.input, scans ? sizes.output : 0) +
                           args->segments / tiles * args->offset_bytes;
  const uint32_t with_flag = sizes.value + (uint32_t)gp_min(sizes.value, 8);
  gp_launch_tiles(parts, traffic, with_flag, args, launch);
  if (args->tiles_per_part > 1) args->early_parts = (uint32_t)resident;
}

#endif  // PRIMITIVES_LAYOUT_H_
