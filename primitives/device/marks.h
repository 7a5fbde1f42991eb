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
  GP_POSITION_BYTES = 2,                 // in a list of marked items
  GP_LIST_OVERHANG = GP_MOST_MARKS + 1,  // a worker lists all of its marks, if any is wanted

  // A short call takes as long as one worker does. Up to this many marks a lone tile is still
  // quicker, as it needs no ticket and no lookback.
  GP_ONE_TILE_MARKS = 21,
  GP_ONE_SLOW_TILE_MARKS = 11,
  GP_FEWEST_MARKS = 5,  // in one of several tiles
  // Where items are dear, fewer pay, as long as no tile then has to relay a group's total.
  GP_FEWEST_DEAR_MARKS = 3,
  GP_TILES_WITHOUT_RELAY = (1 << GP_LOOKBACK_DIGIT_BITS) - 1,
  // Tiles that write little need to be large, and a list of all their items takes up to a third of
  // their room. Past this many waves it may hold only half, and more marks then fill it twice.
  GP_WAVES_WITH_WHOLE_LISTS = 2,
  // To list marks, testing every bit is sooner done than finding those that are set, but takes more
  // instructions. Finding pays where they are fewer than half of a tile's items beyond these.
  GP_SMALL_TILE_ITEMS = 4096,
};

// Shared memory for a list.
#define GP_LIST_ROOM(listed) (((listed) + 2 * GP_LIST_OVERHANG) * GP_POSITION_BYTES)

typedef struct {
  gp_tiles tiles;
  uint32_t pace;
  uint32_t listed;  // the positions that a tile's list holds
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
  uint32_t saved;                  // of that shared memory, by a list of half of the items
  uint32_t fixed_shared;
  uint32_t value, state;  // of the operator, and of what a tile posts
  bool is_slow;           // it has more than one thing to do with each mark
  bool is_dear;           // a worker goes over each item twice, or it is several words
  bool saves_scratch;
} gp_marked_costs;

// The most items that a tile has room for.
static inline uint64_t gp_marked_items_in(uint64_t room, uint32_t item_bytes) {
  const uint64_t fit = room / item_bytes;
  if (fit < GP_TILE_WORKERS) return fit;
  return gp_min((fit / GP_TILE_WORKERS - 1) | 1, GP_MOST_MARKS) * GP_TILE_WORKERS;
}

// The items of each tile of a call that is one wave, of at most that many `tiles`.
static inline uint64_t gp_marked_items_of_wave(uint64_t n, uint64_t tiles, uint64_t fit,
                                               gp_marked_costs costs) {
  const uint64_t of_one_tile = gp_divide_up(n, GP_TILE_WORKERS);
  const bool is_one_tile =
      n <= fit && of_one_tile <= (costs.is_slow ? GP_ONE_SLOW_TILE_MARKS : GP_ONE_TILE_MARKS);
  const bool has_few_dear =
      costs.is_dear && gp_divide_up(of_one_tile, GP_FEWEST_DEAR_MARKS) <= GP_TILES_WITHOUT_RELAY;
  const uint64_t fewest = has_few_dear ? GP_FEWEST_DEAR_MARKS : GP_FEWEST_MARKS;
  const uint64_t marks =
      is_one_tile ? of_one_tile : gp_max(gp_divide_up(of_one_tile, tiles), fewest);
  return gp_min((marks | 1) * GP_TILE_WORKERS, fit);
}

// Leaves the launch's shared memory to the caller.
static inline gp_marked_tiles gp_lay_out_marked(gp_device device, gp_marked_costs costs, uint64_t n,
                                                const gpu_options *options, gp_launch *launch) {
  const uint32_t blocks_per_sm = GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM, costs.value);
  const uint64_t room =
      gp_tile_bytes(device, blocks_per_sm, GP_TILE_MAX_BYTES, GP_MOST_ITEMS) - costs.fixed_shared;
  const uint64_t fit = gp_marked_items_in(room, costs.shared);
  // A lone wave gives every SM as many tiles as any other.
  const uint64_t per_sm = gp_max(gp_divide_up(n, fit * GP_TILE_WANTED_COUNT), 1);
  const uint64_t most_tiles = per_sm * GP_TILE_WANTED_COUNT;
  const uint64_t waves = gp_divide_up(per_sm, blocks_per_sm);
  uint64_t items = waves == 1 ? gp_marked_items_of_wave(n, most_tiles, fit, costs) : fit;
  uint64_t listed = items;
  if (waves > GP_WAVES_WITH_WHOLE_LISTS) {
    items = gp_marked_items_in(room, costs.shared - costs.saved);
    const uint64_t spare = room - items * (costs.shared - costs.saved);
    listed = items == fit ? items : gp_divide_up(items + spare, GP_POSITION_BYTES);
  }

  const uint32_t parts = gp_parts_for_any_length(gp_divide_up(n, items), options);
  const uint32_t ahead = gp_tiles_ahead(items * gp_max(costs.read, costs.written));
  const uint32_t slot_value_bytes = GP_ROOMY_SLOT_WORDS(costs.state, costs.saves_scratch) * 4;
  gp_marked_tiles made = {
      gp_launch_tiles(parts, n, (uint32_t)items, ahead, slot_value_bytes, options->flags, launch),
      gp_pace(parts, items * costs.read, true), (uint32_t)listed};
  if (parts > 1) {
    // Less data may have more tiles, and the scratch that a call describes must serve it too.
    const uint64_t fewest_items = gp_min(fit, (uint64_t)GP_FEWEST_MARKS * GP_TILE_WORKERS);
    const uint64_t of_less = gp_min(most_tiles, n / fewest_items + 1);
    made.tiles.grid.scratch_bytes = launch->scratch_bytes = gp_slot_scratch_bytes(
        gp_lookback_slots(gp_as_parts(gp_max(parts, of_less))), slot_value_bytes);
  }
  gp_allow_length(options, device.multiprocessors * blocks_per_sm, &made.tiles.grid, launch);
  return made;
}

#endif  // PRIMITIVES_DEVICE_MARKS_H_
