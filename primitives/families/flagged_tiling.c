#include "primitives/families/flagged_tiling.h"

#include "primitives/families/tiling.h"
#include "primitives/operators/built_in/types.h"

enum {
  // A short call takes as long as one worker does. Up to this many flags a lone tile is still
  // quicker, as it needs no ticket and no lookback.
  ONE_TILE_FLAGS = 21,
  ONE_SLOW_TILE_FLAGS = 11,
  // Where items are dear, fewer flags pay, as long as no tile then has to relay a group's total.
  FEWEST_DEAR_FLAGS = 3,
  TILES_WITHOUT_RELAY = (1 << GP_LOOKBACK_DIGIT_BITS) - 1,
  // Tiles that write little need to be large, and a list of all their items takes up to a third of
  // their room. Past this many waves the list may hold only half of the items. A tile with more
  // flags then fills its list twice.
  WAVES_WITH_WHOLE_LISTS = 2,
  // A tile of stints is slow to write its indices, so the last wave of such tiles has a long tail.
  INDEX_WAVES_WITHOUT_STINTS = 4,
  // Packing a worker's bytes saves more than it costs only if the worker has more than these.
  MOST_UNPACKED_FLAGS = 21,
};

gp_format gp_format_of(gpu_type type) {
  const gp_type *facts = &gp_types[type];
  gp_format format = {.bytes = facts->bytes, .is_signed = facts->kind != GP_UNSIGNED};
  if (facts->kind == GP_FLOAT)  // An infinity has every bit between the sign and the fraction.
    format.infinity =
        ((uint64_t)1 << (8 * facts->bytes - 1)) - ((uint64_t)1 << (facts->precision - 1));
  return format;
}

// The most items that a tile has room for.
static uint64_t flagged_items_in(uint64_t room, uint32_t item_bytes, uint64_t most_flags) {
  const uint64_t fit = room / item_bytes;
  if (fit < GP_TILE_WORKERS) return fit;
  return gp_min((fit / GP_TILE_WORKERS - 1) | 1, most_flags) * GP_TILE_WORKERS;
}

// Returns the items in each tile of a call that is one wave of at most `tiles` tiles.
static uint64_t flagged_items_of_wave(uint64_t n, uint64_t tiles, uint64_t fit,
                                      gp_flagged_costs costs) {
  const uint64_t of_one_tile = gp_divide_up(n, GP_TILE_WORKERS);
  const bool is_one_tile =
      n <= fit && of_one_tile <= (costs.is_slow ? ONE_SLOW_TILE_FLAGS : ONE_TILE_FLAGS);
  const bool has_few_dear =
      costs.is_dear && gp_divide_up(of_one_tile, FEWEST_DEAR_FLAGS) <= TILES_WITHOUT_RELAY;
  const uint64_t fewest = has_few_dear ? FEWEST_DEAR_FLAGS : GP_FEWEST_FLAGS;
  const uint64_t flags =
      is_one_tile ? of_one_tile : gp_max(gp_divide_up(of_one_tile, tiles), fewest);
  return gp_min((flags | 1) * GP_TILE_WORKERS, fit);
}

gp_flagged_tiles gp_lay_out_flagged(const gp_work *work, gp_flagged_costs costs,
                                    gp_launch *launch) {
  const gp_device device = work->device;
  const uint64_t n = work->n;
  const uint32_t blocks_per_sm = costs.takes_index
                                     ? GP_INDEXING_BLOCKS_PER_SM
                                     : GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM, costs.value);
  const uint32_t most_flags = costs.takes_index ? GP_MOST_INDEXING_FLAGS : GP_MOST_FLAGS;
  const uint64_t room =
      gp_tile_bytes(device, blocks_per_sm, GP_TILE_MAX_BYTES, GP_MOST_ITEMS) - costs.fixed_shared;
  const uint64_t fit = flagged_items_in(room, costs.shared, most_flags);
  // A lone wave gives every SM as many tiles as any other.
  const uint64_t per_sm = gp_max(gp_divide_up(n, fit * GP_TILE_WANTED_COUNT), 1);
  const uint64_t most_tiles = per_sm * GP_TILE_WANTED_COUNT;
  const uint64_t waves = gp_divide_up(per_sm, blocks_per_sm);
  uint64_t items = waves == 1 ? flagged_items_of_wave(n, most_tiles, fit, costs) : fit;
  uint64_t listed = items;
  if (waves > WAVES_WITH_WHOLE_LISTS) {
    const bool has_stints =
        costs.has_stints && (!costs.writes_only_indices || waves > INDEX_WAVES_WITHOUT_STINTS);
    items = flagged_items_in(room, costs.shared - costs.saved,
                             has_stints ? 2 * GP_STINT_ITEMS - 1 : most_flags);
    const uint64_t lacking = gp_max(items * costs.shared, room) - room;
    listed = items - lacking / GP_POSITION_BYTES;
  }

  const uint32_t parts = gp_parts_for_any_length(work, gp_divide_up(n, items));
  const uint32_t slot_value_bytes = GP_ROOMY_SLOT_WORDS(costs.state, costs.saves_scratch) * 4;
  const gp_tiling tiling = {
      .parts = parts,
      .items = (uint32_t)items,
      .ahead = gp_tiles_ahead(device, items * gp_max(costs.read, costs.written)),
      .slot_value_bytes = slot_value_bytes};
  gp_flagged_tiles made = {.tiles = gp_launch_tiles(work, tiling, launch),
                           .pace = gp_pace_of(device, parts, items * costs.read, true),
                           .listed = (uint32_t)listed,
                           .index_bytes = work->index_bytes};
  if (costs.looks_back_over_all && !work->length_bytes) launch->flags |= GP_LAUNCH_SPARES_TICKETS;
  if (parts > 1) {
    // Less data may have more tiles, and the scratch that a call describes must serve less data
    // too.
    const uint64_t fewest_items = gp_min(fit, (uint64_t)GP_FEWEST_FLAGS * GP_TILE_WORKERS);
    const uint64_t of_less = gp_min(most_tiles, n / fewest_items + 1);
    made.tiles.grid.scratch_bytes = launch->scratch_bytes = gp_slot_scratch_bytes(
        gp_lookback_slots(gp_as_parts(gp_max(parts, of_less))), slot_value_bytes);
  }
  gp_allow_length(work, device.multiprocessors * blocks_per_sm, &made.tiles.grid, launch);
  return made;
}

gp_variant gp_flagged_variant(const gp_flagged_tiles *flagged, bool may_pack) {
  const uint32_t most_flags = may_pack ? MOST_UNPACKED_FLAGS : GP_MOST_FLAGS;
  return flagged->tiles.items > most_flags * GP_TILE_WORKERS ? GP_FLAGS_IN_STINTS : GP_FLAGS_PLAIN;
}
