// The arguments and layouts of calls on runs of equal keys.
#ifndef PRIMITIVES_KEYS_LAYOUT_H_
#define PRIMITIVES_KEYS_LAYOUT_H_

#include "primitives/device/marks.h"

// A scan of more full-sized tiles is bound by DRAM, and is 2% quicker if they wait for all earlier
// ones, and so write in order.
enum { GP_MOST_HURRYING_TILES = 12 * GP_FIRST_WAVE_PARTS };

// Shared memory for a tile's keys, the next tile's first, and what marking reads past them.
#define GP_KEY_ROOM(items, key_bytes) GP_STAGED_BYTES((items) + 1 + GP_MARK_BATCH, key_bytes)

// Its items may take so much more room in a tile than in their array that a tile has little input.
#define GP_SAVES_SCRATCH(sizes) ((sizes).fetches || (sizes).output > 4 * (sizes).input)

typedef struct {
  gp_marked_tiles marked;
  const void *keys;
  void *out_keys;
  int64_t *out_count;
  gp_format format;  // of the keys
  bool exclusive;
} gp_key_args;

static inline gp_key_args gp_key_args_of(gp_marked_tiles marked, gp_format format, bool exclusive) {
  gp_key_args args = {};
  args.marked = marked;
  args.format = format;
  args.exclusive = exclusive;
  return args;
}

// A tile's shared memory has its keys, then its runs' starts.
static inline gp_key_args gp_lay_out_runs(gp_device device, gp_format key, uint64_t n,
                                          const gpu_options *options, gp_launch *launch) {
  gp_marked_costs costs = {};
  costs.read = key.bytes;
  costs.shared = costs.read + GP_POSITION_BYTES;
  costs.saved = GP_POSITION_BYTES / 2;
  costs.state = 2 * sizeof(uint64_t);
  const gp_marked_tiles marked = gp_lay_out_marked(device, costs, n, options, launch);
  launch->shared_bytes = GP_KEY_ROOM(marked.tiles.items, key.bytes) + GP_LIST_ROOM(marked.listed);
  return gp_key_args_of(marked, key, false);
}

// It has a value for each worker and its items before those two.
static inline gp_key_args gp_lay_out_reduce_by_key(gp_device device, gp_sizes sizes, gp_format key,
                                                   uint64_t n, const gpu_options *options,
                                                   gp_launch *launch) {
  gp_marked_costs costs = {};
  costs.read = sizes.input + sizes.second + key.bytes;
  costs.shared = costs.read + GP_POSITION_BYTES;
  costs.saved = GP_POSITION_BYTES / 2;
  costs.fixed_shared = GP_TILE_WORKERS * sizes.value;
  costs.value = sizes.value;
  costs.state = gp_state_bytes(sizes, 2);
  costs.saves_scratch = GP_SAVES_SCRATCH(sizes);
  costs.is_slow = true;
  const gp_marked_tiles marked = gp_lay_out_marked(device, costs, n, options, launch);
  const uint32_t items = marked.tiles.items;
  launch->shared_bytes = costs.fixed_shared + GP_INPUT_ROOM(items, sizes.input, sizes.second) +
                         GP_KEY_ROOM(items, key.bytes) + GP_LIST_ROOM(marked.listed);
  return gp_key_args_of(marked, key, false);
}

// It has its items, then its keys. Outputs replace the one or the other.
static inline gp_key_args gp_lay_out_scan_by_key(gp_device device, gp_sizes sizes, gp_format key,
                                                 const gpu_call *call, const gpu_options *options,
                                                 gp_launch *launch) {
  const uint32_t inputs = sizes.input + sizes.second;
  const uint32_t spare = (uint32_t)gp_max(key.bytes, sizes.output_is_input ? 0 : sizes.output);
  gp_marked_costs costs = {};
  costs.read = inputs + key.bytes;
  costs.written = sizes.output;
  costs.shared = inputs + spare;
  costs.value = sizes.value;
  costs.state = gp_state_bytes(sizes, 1);
  costs.is_dear = true;
  costs.saves_scratch = GP_SAVES_SCRATCH(sizes);
  const gp_marked_tiles marked = gp_lay_out_marked(device, costs, call->n, options, launch);
  const uint32_t items = marked.tiles.items;
  launch->shared_bytes =
      GP_INPUT_ROOM(items, sizes.input, sizes.second) + GP_KEY_ROOM(items, spare);
  return gp_key_args_of(marked, key, call->primitive == GPU_SCAN_EXCLUSIVE);
}

#endif  // PRIMITIVES_KEYS_LAYOUT_H_
