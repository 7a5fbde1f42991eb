#include "primitives/families/keys/layout.h"

#include "primitives/families/flagged_tiling.h"
#include "primitives/families/tiling.h"

// Shared memory holds the keys, and then the starts of the runs.
gp_key_args gp_lay_out_runs(const gp_work *work, gp_format key, gp_launch *launch) {
  const gp_flagged_costs costs = {.shared = key.bytes + GP_POSITION_BYTES,
                                  .read = key.bytes,
                                  .saved = GP_POSITION_BYTES / 2,
                                  .state = 2 * sizeof(uint64_t),
                                  .has_stints = true,
                                  .looks_back_over_all = true};
  const gp_flagged_tiles flagged = gp_lay_out_flagged(work, costs, launch);
  launch->shared_bytes = GP_KEY_ROOM(flagged.tiles.items, key.bytes) + GP_LIST_ROOM(flagged.listed);
  return (gp_key_args){.flagged = flagged, .format = key};
}

// Shared memory holds the workers' totals, the items, the keys, and then the starts of the runs.
gp_key_args gp_lay_out_reduce_by_key(const gp_work *work, gp_format key, gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint32_t read = sizes.input + sizes.second + key.bytes;
  const gp_flagged_costs costs = {.shared = read + GP_POSITION_BYTES,
                                  .read = read,
                                  .saved = GP_POSITION_BYTES / 2,
                                  .fixed_shared = GP_TILE_WORKERS * sizes.value,
                                  .value = sizes.value,
                                  .state = gp_state_bytes(sizes, 2),
                                  .is_slow = true,
                                  .saves_scratch = GP_SAVES_SCRATCH(sizes),
                                  .looks_back_over_all = true};
  const gp_flagged_tiles flagged = gp_lay_out_flagged(work, costs, launch);
  const uint32_t items = flagged.tiles.items;
  launch->shared_bytes = costs.fixed_shared + GP_INPUT_ROOM(items, sizes.input, sizes.second) +
                         GP_KEY_ROOM(items, key.bytes) + GP_LIST_ROOM(flagged.listed);
  return (gp_key_args){.flagged = flagged, .format = key};
}

// Shared memory holds the items and then the keys. Outputs replace the items if the two have one
// type, and otherwise the keys. A tile with an end may ask only the previous tile, so the last tile
// need not hear from all the others.
gp_key_args gp_lay_out_scan_by_key(const gp_work *work, gp_format key, gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint32_t inputs = sizes.input + sizes.second;
  const uint32_t spare = (uint32_t)gp_max(key.bytes, sizes.output_is_input ? 0 : sizes.output);
  const gp_flagged_costs costs = {.shared = inputs + spare,
                                  .read = inputs + key.bytes,
                                  .written = sizes.output,
                                  .value = sizes.value,
                                  .state = gp_state_bytes(sizes, 1),
                                  .is_dear = true,
                                  .saves_scratch = GP_SAVES_SCRATCH(sizes)};
  const gp_flagged_tiles flagged = gp_lay_out_flagged(work, costs, launch);
  const uint32_t items = flagged.tiles.items;
  launch->shared_bytes =
      GP_INPUT_ROOM(items, sizes.input, sizes.second) + GP_KEY_ROOM(items, spare);
  return (gp_key_args){.flagged = flagged, .format = key, .exclusive = work->is_exclusive};
}
