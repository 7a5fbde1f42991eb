// Numbers the tiles of a call along axes, and joins those of a line into a chain of parts.
#ifndef PRIMITIVES_AXES_LINKS_H_
#define PRIMITIVES_AXES_LINKS_H_

#include "primitives/axes/staging.h"

static inline void gp_add_digit(gp_axes_args *args, gp_dimension dimension, uint32_t step,
                                uint32_t side_bit) {
  if (dimension.extent <= step) return;
  const gp_digit digit = {gp_base_of(gp_divide_up(dimension.extent, step)), side_bit,
                          dimension.in * step, dimension.out * step, dimension.index * step};
  args->digits[args->all_digits++] = digit;
}

static inline void gp_add_digits(gp_axes_args *args, bool has_outer,
                                 const gp_dimension_list *list) {
  if (has_outer) gp_add_digit(args, args->side[GP_OUTER], args->tile[GP_OUTER], 1 << GP_OUTER);
  for (uint32_t i = 0; i < list->count; ++i) gp_add_digit(args, list->at[i], 1, 0);
}

// The first parts of a chain, which have several tiles each. The others have one, so that blocks
// finish together.
typedef struct {
  uint64_t count, tiles;  // in all
} gp_long_parts;

static inline gp_long_parts gp_long_parts_of(const gp_axes_plan *plan, uint64_t tiles,
                                             uint64_t chains, uint64_t lines) {
  const gp_long_parts none = {1, 1};
  const gp_long_parts whole = {1, tiles};
  if (plan->scans) return none;
  if (plan->args->joins_each_tile) {
    // Bulky values are joined only once a part, so their parts must follow from the length alone.
    const bool has_rows_enough = chains >= GP_LEAST_UNCHAINED_ROWS || plan->sizes.is_bulky;
    return tiles <= GP_MOST_UNCHAINED_TILES && has_rows_enough ? whole : none;
  }

  // It is best if they all run at once, with a wave of short ones to fill in as they end.
  const uint64_t wave = GP_FIRST_WAVE_PARTS / chains;
  if (8 * wave * chains >= 7 * GP_FIRST_WAVE_PARTS && tiles >= 3 * wave) {
    // The slots of bulky values may leave room for only the odd ones.
    for (uint64_t short_waves = 1;; short_waves = 0) {
      const gp_long_parts at_once = {wave, (tiles / wave - short_waves) * wave};
      if (at_once.tiles <= GP_MOST_TILES_IN_ONE_WAVE * wave &&
          gp_scratch_is_modest(plan, (wave + tiles - at_once.tiles) * lines))
        return at_once;
      if (short_waves == 0 || !plan->sizes.is_bulky) break;
    }
  }
  uint64_t each =
      gp_min(gp_divide_up(tiles * chains, GP_AXES_WANTED_PARTS), GP_MOST_TILES_PER_PART);
  while (!gp_scratch_is_modest(plan, (tiles - 1) / each * lines)) each *= 2;
  uint64_t others = each < tiles ? gp_min(GP_AXES_WANTED_PARTS / chains, tiles / 2) : 0;
  while (!gp_scratch_is_modest(plan, ((tiles - others - 1) / each + others) * lines)) others /= 2;
  const gp_long_parts in_waves = {gp_divide_up(tiles - others, each), tiles - others};
  return in_waves;
}

// Times the first loads, and those into the L2.
static inline void gp_time_loads(gp_axes_plan *plan, uint64_t parts, uint64_t tile_bytes) {
  gp_axes_args *args = plan->args;
  const bool is_chained = args->links.count > 1;
  if (is_chained) args->early_parts = GP_UNPACED_PARTS;
  if (is_chained && plan->scans)
    args->parts_ahead =
        (uint32_t)(GP_AXES_PREFETCH_BYTES / gp_max(tile_bytes, GP_AXES_LEAST_TILE_BYTES));
  args->pace = gp_pace(parts, tile_bytes, is_chained && plan->scans);
}

// Returns the slots that the chains need.
static inline uint64_t gp_link_tiles(gp_axes_plan *plan, uint64_t *parts) {
  gp_axes_args *args = plan->args;
  uint64_t tiles[GP_SIDES];
  for (int side = 0; side < GP_SIDES; ++side) {
    const uint32_t overlap = side == GP_ACROSS ? args->overlap : 0;
    const uint32_t step = args->tile[side] - overlap;
    tiles[side] = gp_max(gp_divide_up(args->side[side].extent - overlap, step), 1);
    args->last_tile[side] = (uint32_t)(args->side[side].extent - (tiles[side] - 1) * step);
  }
  const uint64_t per_line = tiles[GP_ALONG] * (args->folds_outer ? tiles[GP_OUTER] : 1) *
                            gp_product(&plan->rest.worked, 0);
  const uint64_t stacks =
      (args->folds_outer ? 1 : tiles[GP_OUTER]) * gp_product(&plan->rest.kept, 0);
  const uint64_t lines =
      stacks * (args->folds_outer ? 1 : args->tile[GP_OUTER]) * args->side[GP_ACROSS].extent;
  const uint64_t chains = stacks * tiles[GP_ACROSS];

  const gp_long_parts long_parts = gp_long_parts_of(plan, per_line, chains, lines);
  const uint64_t links = long_parts.count + per_line - long_parts.tiles;
  args->tiles_per_part = (uint32_t)gp_divide_up(long_parts.tiles, long_parts.count);
  gp_add_digit(args, args->side[GP_ALONG], args->tile[GP_ALONG], 1 << GP_ALONG);
  gp_add_digits(args, args->folds_outer, &plan->rest.worked);
  args->line_digits = args->all_digits;
  gp_add_digits(args, !args->folds_outer, &plan->rest.kept);
  args->tiles_per_line = (uint32_t)per_line;
  args->strips = gp_base_of(tiles[GP_ACROSS]);
  const bool weaves =
      links > (plan->scans ? GP_MOST_UNWOVEN_LINKS : 1) && stacks <= GP_MOST_WOVEN_STACKS;
  args->woven_stacks = gp_base_of(weaves ? stacks : 1);
  args->links = gp_base_of(links);
  *parts = per_line > INT32_MAX ? per_line : chains * links;

  // A reduction's team reads a level of the tree in one trip, and a scan's all levels in about two.
  const uint32_t lane_bits =
      args->folds_outer ? GP_AXES_THREAD_BITS - args->across_bits : args->lane_bits;
  args->digit_bits = (uint32_t)(plan->scans ? gp_max(lane_bits, 2)
                                            : gp_min(lane_bits + 2, GP_MOST_REDUCE_DIGIT_BITS));
  gp_time_loads(plan, *parts, plan->input_bytes / per_line / chains);
  return (links - 1) * lines;
}

#endif  // PRIMITIVES_AXES_LINKS_H_
