// Numbers the tiles of a call along axes, and groups the tiles of a line into parts.

#include "primitives/families/axes/layout/draft.h"
#include "primitives/families/tiling.h"

static void add_digit(gp_axes_args *args, gp_dimension dimension, uint32_t step,
                      uint32_t side_bit) {
  if (dimension.extent <= step) return;
  args->digits[args->all_digits++] =
      (gp_digit){.base = gp_fast_divisor_of(gp_divide_up(dimension.extent, step)),
                 .side_bit = side_bit,
                 .in = dimension.in * step,
                 .out = dimension.out * step,
                 .index = dimension.index * step};
}

static void add_digits(gp_axes_args *args, bool has_outer, const gp_dimension_list *list) {
  if (has_outer) add_digit(args, args->side[GP_OUTER], args->tile[GP_OUTER], 1 << GP_OUTER);
  for (uint32_t i = 0; i < list->count; ++i) add_digit(args, list->at[i], 1, 0);
}

// The first parts of a line, which have several tiles each. The other parts have one, so that
// blocks finish together.
typedef struct {
  uint64_t count, tiles;  // in all
} gp_long_parts;

static gp_long_parts long_parts_of(const gp_axes_draft *draft, uint64_t tiles, uint64_t lookbacks,
                                   uint64_t lines) {
  const gp_long_parts none = {.count = 1, .tiles = 1};
  const gp_long_parts whole = {.count = 1, .tiles = tiles};
  if (draft->scans) return none;
  if (draft->args->joins_each_tile) {
    // Bulky values are joined only once a part, so their parts must follow from the length alone.
    const bool has_rows_enough = lookbacks >= GP_LEAST_UNSPLIT_ROWS || draft->sizes.is_bulky;
    return tiles <= GP_MOST_UNSPLIT_TILES && has_rows_enough ? whole : none;
  }

  // The long parts had best all run at once, with a wave of short parts to fill in as they end.
  const uint64_t wave = GP_FIRST_WAVE_PARTS / lookbacks;
  if (8 * wave * lookbacks >= 7 * GP_FIRST_WAVE_PARTS && tiles >= 3 * wave) {
    // The slots of bulky values may leave room for no short parts but those that the long ones
    // leave over.
    for (uint64_t short_waves = 1;; short_waves = 0) {
      const gp_long_parts at_once = {.count = wave, .tiles = (tiles / wave - short_waves) * wave};
      if (at_once.tiles <= GP_MOST_TILES_IN_ONE_WAVE * wave &&
          gp_scratch_is_modest(draft, (wave + tiles - at_once.tiles) * lines))
        return at_once;
      if (short_waves == 0 || !draft->sizes.is_bulky) break;
    }
  }
  uint64_t each =
      gp_min(gp_divide_up(tiles * lookbacks, GP_AXES_WANTED_PARTS), GP_MOST_TILES_PER_PART);
  while (!gp_scratch_is_modest(draft, (tiles - 1) / each * lines)) each *= 2;
  uint64_t others = each < tiles ? gp_min(GP_AXES_WANTED_PARTS / lookbacks, tiles / 2) : 0;
  while (!gp_scratch_is_modest(draft, ((tiles - others - 1) / each + others) * lines)) others /= 2;
  return (gp_long_parts){.count = gp_divide_up(tiles - others, each), .tiles = tiles - others};
}

// Times the first loads, and the prefetches into the L2.
static void time_loads(gp_axes_draft *draft, uint64_t parts, uint64_t tile_bytes) {
  gp_axes_args *args = draft->args;
  const bool looks_back = args->parts_per_line.count > 1;
  if (looks_back) args->early_parts = GP_UNPACED_PARTS;
  if (looks_back && draft->scans)
    args->parts_ahead =
        (uint32_t)(GP_AXES_PREFETCH_BYTES / gp_max(tile_bytes, GP_AXES_LEAST_TILE_BYTES));
  args->pace = gp_pace(parts, tile_bytes, looks_back && draft->scans);
}

uint64_t gp_form_parts(gp_axes_draft *draft, uint64_t *parts) {
  gp_axes_args *args = draft->args;
  uint64_t tiles[GP_SIDES];
  for (int side = 0; side < GP_SIDES; ++side) {
    const uint32_t overlap = side == GP_ACROSS ? args->overlap : 0;
    const uint32_t step = args->tile[side] - overlap;
    tiles[side] = gp_max(gp_divide_up(args->side[side].extent - overlap, step), 1);
    args->last_tile[side] = (uint32_t)(args->side[side].extent - (tiles[side] - 1) * step);
  }
  const uint64_t per_line = tiles[GP_ALONG] * (args->folds_outer ? tiles[GP_OUTER] : 1) *
                            gp_product(&draft->rest->worked, 0);
  const uint64_t stacks =
      (args->folds_outer ? 1 : tiles[GP_OUTER]) * gp_product(&draft->rest->kept, 0);
  const uint64_t lines =
      stacks * (args->folds_outer ? 1 : args->tile[GP_OUTER]) * args->side[GP_ACROSS].extent;
  const uint64_t lookbacks = stacks * tiles[GP_ACROSS];

  const gp_long_parts long_parts = long_parts_of(draft, per_line, lookbacks, lines);
  const uint64_t parts_per_line = long_parts.count + per_line - long_parts.tiles;
  args->tiles_per_part = (uint32_t)gp_divide_up(long_parts.tiles, long_parts.count);
  add_digit(args, args->side[GP_ALONG], args->tile[GP_ALONG], 1 << GP_ALONG);
  add_digits(args, args->folds_outer, &draft->rest->worked);
  args->line_digits = args->all_digits;
  add_digits(args, !args->folds_outer, &draft->rest->kept);
  args->tiles_per_line = (uint32_t)per_line;
  args->strips = gp_fast_divisor_of(tiles[GP_ACROSS]);
  const bool interleaves = parts_per_line > (draft->scans ? GP_MOST_UNINTERLEAVED_PARTS : 1) &&
                           stacks <= GP_MOST_INTERLEAVED_STACKS;
  args->interleaved_stacks = gp_fast_divisor_of(interleaves ? stacks : 1);
  args->parts_per_line = gp_fast_divisor_of(parts_per_line);
  *parts = per_line > INT32_MAX ? per_line : lookbacks * parts_per_line;

  // The threads of a reduction's line read a level of the tree in one trip, and a scan's read all
  // levels in about two.
  const uint32_t member_bits =
      args->folds_outer ? GP_AXES_THREAD_BITS - args->across_bits : args->member_bits;
  args->digit_bits = (uint32_t)(draft->scans ? gp_max(member_bits, 2)
                                             : gp_min(member_bits + 2, GP_MOST_REDUCE_DIGIT_BITS));
  time_loads(draft, *parts, draft->input_bytes / per_line / lookbacks);
  return (parts_per_line - 1) * lines;
}
