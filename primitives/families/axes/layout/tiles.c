// Cuts the tile of a call along axes. The tile holds whole lines if it can, which need no lookback.
// Otherwise strips.c cuts it.

#include "primitives/families/axes/layout/growth.h"

// A tile takes a few microseconds however little it loads. So if `sides` have repeats, a
// reduction's tile gets more items than it has room for. A scan's outputs have no repeats.
static void allow_for_repeats(gp_axes_draft *draft, gp_sides sides, bool ignores_batch) {
  if (draft->scans || !(draft->repeating & sides)) return;
  const uint64_t share = draft->input_bytes / draft->sizes.input / GP_WANTED_TILES_WITH_REPEATS;
  const uint64_t most = gp_min(ignores_batch ? UINT64_MAX : share, GP_MOST_ITEMS_WITH_REPEATS);
  const uint64_t staged = draft->most_tile_bytes / gp_item_cost(draft);
  draft->items_with_repeats = gp_min(gp_min(gp_places_per_item(draft, sides), most) * staged, most);
}

static bool cut_whole_lines(gp_axes_draft *draft) {
  const uint64_t budget = gp_budget_of_cut(draft);
  if (draft->line_items > gp_most_items(draft, budget)) return false;
  GP_FOR_EACH_SIDE(side, draft->worked) draft->tile[side] = (uint32_t)draft->side[side].extent;
  if (gp_stage_tile(draft) > budget) return false;
  if (draft->is_row) return true;

  const gp_sides sides = draft->kept & ~draft->batch;
  gp_grow(draft, (gp_growth){.sides = sides, .budget = budget, .most_lines = UINT32_MAX});
  const uint64_t enough = gp_min(gp_places_in_view(draft, draft->columns), GP_STRIP_COLUMNS);
  const gp_sides in_stretches = draft->columns | (draft->kept & ~draft->repeating);
  if (gp_places_in_tile(draft, in_stretches) < enough && !gp_has_fair_stretches(draft))
    return false;
  gp_even_out_lines(draft, sides, GP_AXES_THREADS, false);
  return true;
}

void gp_cut_tile(gp_axes_draft *draft) {
  draft->args->writes_through = gp_whole_lines_write_through(draft);
  if (!draft->is_row)
    allow_for_repeats(draft, (draft->worked | draft->kept) & ~draft->batch, draft->is_invariant);
  if (!cut_whole_lines(draft) && draft->worked) gp_cut_strips(draft);
}

// A short call spreads its lines over more tiles than an invariant cut gives it, as far as their
// stretches stay fair.
static void shrink_to_budget(gp_axes_draft *draft) {
  uint64_t bytes = gp_stage_tile(draft);
  for (uint32_t i = draft->by_input.count; i-- > 0;) {
    const uint32_t side = draft->by_input.at[i];
    while (gp_has_side(draft->kept, side) && draft->tile[side] > 1 && bytes > draft->budget) {
      const uint32_t before = draft->tile[side];
      draft->tile[side] = (uint32_t)gp_highest_bit(before - 1);
      const uint64_t fewer_bytes = gp_stage_tile(draft);
      if (fewer_bytes >= bytes || !gp_has_fair_stretches(draft)) {
        draft->tile[side] = before;
        break;
      }
      bytes = fewer_bytes;
    }
  }
}

void gp_fill_tile(gp_axes_draft *draft) {
  if (!draft->is_invariant || !gp_holds_whole_lines(draft) || draft->args->overlap) return;
  if (!draft->is_row) shrink_to_budget(draft);
  allow_for_repeats(draft, draft->worked | draft->kept, false);
  const gp_sides sides =
      draft->is_row ? draft->kept : draft->batch | (draft->repeating & draft->kept);
  gp_grow(draft, (gp_growth){.sides = sides, .budget = draft->budget, .most_lines = UINT32_MAX});
  gp_even_out_lines(draft, sides, GP_AXES_THREADS >> draft->args->member_bits, true);
}
