#include "primitives/families/select/layout.h"

#include "primitives/families/flagged_tiling.h"

// A tile's shared memory has its items, and then what is tested. The list of positions replaces
// what is tested.
gp_select_args gp_lay_out_select(const gp_work *work, gp_select_sizes sizes, gp_launch *launch) {
  // Listing the rest as well takes longer in stints.
  const gp_flagged_costs costs = {
      .shared = sizes.item + (uint32_t)gp_max(sizes.tested, GP_POSITION_BYTES),
      .read = sizes.item + sizes.tested,
      .saved = sizes.tested < GP_POSITION_BYTES && !sizes.keeps_rest ? GP_POSITION_BYTES / 2 : 0,
      .state = sizeof(uint64_t),
      .has_stints = sizes.tests_bytes && !sizes.keeps_rest,
      .writes_only_indices = sizes.item == 0,
      .takes_index = sizes.takes_index,
      .is_slow = sizes.keeps_rest,
      .is_dear = sizes.item > sizeof(uint64_t),
      .looks_back_over_all = true};
  const gp_flagged_tiles flagged = gp_lay_out_flagged(work, costs, launch);
  const uint32_t items = flagged.tiles.items;
  launch->shared_bytes = GP_STAGED_BYTES(items, sizes.item) +
                         (uint32_t)gp_max(GP_STAGED_BYTES(items + GP_FLAG_BATCH, sizes.tested),
                                          GP_LIST_ROOM(flagged.listed));
  return (gp_select_args){.flagged = flagged,
                          .item_bytes = (uint16_t)sizes.item,
                          .word_bytes = (uint16_t)gp_min(sizes.alignment, sizeof(uint64_t))};
}
