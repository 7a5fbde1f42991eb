// The arguments and layouts of calls on runs of equal keys.
#ifndef PRIMITIVES_KEYS_LAYOUT_H_
#define PRIMITIVES_KEYS_LAYOUT_H_

#include "primitives/device/marks.h"

// Shared memory for a tile's keys, the next tile's first, and what marking reads past them.
#define GP_KEY_ROOM(items, key_bytes) GP_STAGED_BYTES((items) + 1 + GP_MARK_BATCH, key_bytes)
// For where each of its runs starts, and the next.
#define GP_START_ROOM(items) GP_STAGED_BYTES((items) + 1, sizeof(uint16_t))

typedef struct {
  gp_marked_tiles marked;
  const void *keys;
  void *out_keys;
  int64_t *out_count;
  gp_format format;  // of the keys
  bool exclusive;
} gp_key_args;

// That of a value followed by 32-bit words.
static inline uint32_t gp_state_bytes(gp_sizes sizes, uint32_t words) {
  const uint32_t alignment = (uint32_t)gp_max(sizes.value_alignment, 4);
  return (uint32_t)gp_divide_up(gp_divide_up(sizes.value, 4) * 4 + (uint64_t)words * 4, alignment) *
         alignment;
}

static inline uint32_t gp_input_room(gp_sizes sizes, uint32_t items) {
  return GP_STAGED_BYTES(items, sizes.input) * (sizes.second ? 2 : 1);
}

static inline gp_key_args gp_key_args_of(gp_marked_tiles marked, gp_format format, bool exclusive) {
  const gp_key_args args = {marked, NULL, NULL, NULL, format, exclusive};
  return args;
}

// A tile's shared memory has its keys, then its runs' starts.
static inline gp_key_args gp_lay_out_runs(gp_device device, gp_format key, uint64_t n,
                                          const gpu_options *options, gp_launch *launch) {
  const gp_marked_costs costs = {key.bytes + 2, key.bytes, 0, 0, 0, 2 * sizeof(uint64_t)};
  const gp_marked_tiles marked = gp_lay_out_marked(device, costs, n, options, launch);
  launch->shared_bytes =
      GP_KEY_ROOM(marked.tiles.items, key.bytes) + GP_START_ROOM(marked.tiles.items);
  return gp_key_args_of(marked, key, false);
}

// It has a value for each thread and its items before those two.
static inline gp_key_args gp_lay_out_reduce_by_key(gp_device device, gp_sizes sizes, gp_format key,
                                                   uint64_t n, const gpu_options *options,
                                                   gp_launch *launch) {
  const uint32_t read = sizes.input + sizes.second + key.bytes;
  const gp_marked_costs costs = {
      read + 2, read, 0, GP_TILE_THREADS * sizes.value, sizes.value, gp_state_bytes(sizes, 2)};
  const gp_marked_tiles marked = gp_lay_out_marked(device, costs, n, options, launch);
  const uint32_t items = marked.tiles.items;
  launch->shared_bytes = costs.fixed_shared + gp_input_room(sizes, items) +
                         GP_KEY_ROOM(items, key.bytes) + GP_START_ROOM(items);
  return gp_key_args_of(marked, key, false);
}

// It has its items, then its keys. Outputs replace the one or the other.
static inline gp_key_args gp_lay_out_scan_by_key(gp_device device, gp_sizes sizes, gp_format key,
                                                 const gpu_call *call, const gpu_options *options,
                                                 gp_launch *launch) {
  const uint32_t inputs = sizes.input + sizes.second;
  const uint32_t spare = (uint32_t)gp_max(key.bytes, sizes.output_is_input ? 0 : sizes.output);
  const gp_marked_costs costs = {inputs + spare, inputs + key.bytes,      sizes.output, 0,
                                 sizes.value,    gp_state_bytes(sizes, 1)};
  const gp_marked_tiles marked = gp_lay_out_marked(device, costs, call->n, options, launch);
  launch->shared_bytes =
      gp_input_room(sizes, marked.tiles.items) + GP_KEY_ROOM(marked.tiles.items, spare);
  return gp_key_args_of(marked, key, call->primitive == GPU_SCAN_EXCLUSIVE);
}

#endif  // PRIMITIVES_KEYS_LAYOUT_H_
