// Cuts the tile of lines that are too long for it. Such a tile holds a *strip*, which is a few
// lines, and as much of them as fits.

#include "primitives/families/axes/layout/growth.h"

static bool are_few_columns(const gp_axes_draft *draft, uint64_t columns) {
  return columns <= GP_STRIP_COLUMNS ||
         (columns <= GP_WHOLE_COLUMNS && columns * draft->sizes.input <= GP_WHOLE_BYTES);
}

// Returns the extent of the side that is innermost in both of a scan's arrays, if the outputs can
// go along that side straight from registers, and otherwise 0. That is the quicker way for tiles
// that cut the side, as they rarely start a vector.
static uint64_t columns_to_write_through(const gp_axes_draft *draft) {
  const uint32_t side = draft->by_input.at[0];
  const bool can =
      draft->scans && gp_has_side(draft->columns, side) && gp_magnitude(draft->side[side].out) == 1;
  return can && draft->line_items > GP_SHORT_LINE_ITEMS ? draft->side[side].extent : 0;
}

static bool writes_through(const gp_axes_draft *draft, bool cuts_columns) {
  return cuts_columns || (draft->scans && draft->lines_follow_output);
}

bool gp_whole_lines_write_through(const gp_axes_draft *draft) {
  return writes_through(draft, !are_few_columns(draft, columns_to_write_through(draft)));
}

// The L2 is slow with a sector of which two blocks each write a part. So a scan's strips overlap by
// one sector, where a sector is a small share of a strip; see output_share.
static uint32_t overlap_of_strips(const gp_axes_draft *draft) {
  const gp_sizes sizes = draft->sizes;
  const uint32_t across = draft->by_input.at[0];
  if (!GP_MAY_OVERLAP(sizes) || !draft->args->writes_through || draft->side[across].out != 1 ||
      !gp_lines_are_neighbours(draft))
    return 0;
  const uint32_t overlap = (uint32_t)gp_divide_up(GP_SECTOR_BYTES, sizes.output);
  const bool splits_sectors = draft->side[0].out * sizes.output % GP_SECTOR_BYTES != 0;
  const bool is_narrow_product = sizes.is_scaled && !sizes.is_bulky && !sizes.second;
  const uint32_t least_strip = overlap * (is_narrow_product ? GP_LEAST_PRODUCT_STRIP_PER_OVERLAP
                                                            : GP_LEAST_STRIP_PER_OVERLAP);
  const bool pays = draft->tile[across] >= least_strip &&
                    draft->side[across].extent >= GP_LEAST_OVERLAPPED_COLUMNS;
  return splits_sectors && pays ? overlap : 0;
}

// Strips that overlap may have any width, so they get the width that wastes least on padding.
static void fit_strips(gp_axes_draft *draft) {
  const uint32_t overlap = draft->args->overlap;
  uint32_t *best = &draft->tile[draft->by_input.at[0]];
  const uint32_t most = *best;
  uint64_t best_pitch = 0;
  for (uint32_t width = most; 4 * width >= 3 * most; --width) {
    const uint64_t pitch = gp_pitch_of_strip(draft, width);
    if (width < most && (width - overlap) * best_pitch <= (*best - overlap) * pitch) continue;
    *best = width;
    best_pitch = pitch;
  }
}

// Where operands stay in order, a strip comes to a worked side only when it has the earlier ones
// whole. Columns that lie outside the innermost worked side must leave room for that.
static uint64_t most_columns_in_order(const gp_axes_draft *draft) {
  const gp_sides inside = gp_sides_before(&draft->by_input, draft->worked);
  const gp_sides needed = (2U << gp_side_after(&draft->by_input, inside)) - 1;
  return gp_max(gp_places_in_view(draft, inside),
                gp_most_items(draft, gp_budget_of_cut(draft)) / gp_places_in_view(draft, needed));
}

static uint64_t widest_strip(const gp_axes_draft *draft) {
  const uint64_t columns = gp_places_in_view(draft, draft->columns);
  if (draft->scans && draft->transposes) return gp_min(columns, GP_AXES_THREADS);
  if (draft->scans) return are_few_columns(draft, columns) ? columns : (uint64_t)GP_STRIP_COLUMNS;
  const bool is_aligned = draft->side[0].in * draft->sizes.input % GP_CACHE_LINE_BYTES == 0;
  const uint64_t bytes = is_aligned ? GP_STRIP_BYTES : GP_UNALIGNED_STRIP_BYTES;
  const uint64_t usual = gp_min(gp_max(bytes / draft->sizes.input, 1), GP_AXES_THREADS / 2);
  const bool is_one = columns < 2 * usual && columns * draft->sizes.input < GP_LONE_STRIP_BYTES;
  const uint64_t width = is_one ? columns : usual;
  return draft->sizes.commutes ? width : gp_min(width, most_columns_in_order(draft));
}

// An operator that keeps its operands in order needs each side whole before the next.
static void lengthen_strip(gp_axes_draft *draft, uint64_t budget) {
  GP_FOR_EACH_SIDE(side, draft->worked) {
    gp_lengthen(draft, side, UINT32_MAX, budget);
    if (gp_is_whole(draft, side)) continue;
    const bool ends_a_stretch = draft->transposes || side == draft->by_input.at[0];
    const uint64_t alignment = draft->is_row ? GP_CACHE_LINE_BYTES : (uint64_t)GP_SECTOR_BYTES;
    gp_even_out(draft, side, ends_a_stretch ? gp_aligning_unit(draft, side, alignment) : 1);
    return;
  }
}

// Repeats need little room, but only once the strip has the items that they repeat. So the strip
// first takes most of its budget.
static void add_repeats(gp_axes_draft *draft, uint64_t budget) {
  lengthen_strip(draft, budget - budget / 4);
  GP_FOR_EACH_SIDE(side, draft->sizes.commutes ? draft->repeating & draft->worked : 0) {
    gp_lengthen(draft, side, UINT32_MAX, budget);
    gp_even_out(draft, side, 1);
  }
  const gp_sides sides = draft->repeating & draft->kept & ~draft->batch;
  const uint64_t lines = gp_most_items(draft, budget) / gp_places_in_tile(draft, draft->worked);
  gp_grow(draft, (gp_growth){.sides = sides,
                             .budget = budget,
                             .most_lines = gp_min(gp_highest_bit(lines), GP_AXES_THREADS)});
  gp_even_out_lines(draft, sides, GP_AXES_THREADS, false);
}

// Cuts a strip of up to `most_columns`, and returns the columns that it has apart from repeats.
static uint64_t cut_strip(gp_axes_draft *draft, uint64_t most_columns) {
  gp_axes_args *args = draft->args;
  const uint64_t budget = gp_budget_of_cut(draft);
  GP_FOR_EACH_SIDE(side, draft->worked | draft->kept) draft->tile[side] = 1;
  args->writes_through = writes_through(draft, most_columns < columns_to_write_through(draft));
  args->overlap = 0;
  gp_grow(draft, (gp_growth){.sides = draft->columns,
                             .budget = budget,
                             .most_lines = most_columns,
                             .stops_at_long_stretches = true});
  args->overlap = overlap_of_strips(draft);
  if (args->overlap > 0) {
    fit_strips(draft);
  } else {
    gp_even_out_lines(draft, draft->columns, 1, false);
  }
  const uint64_t columns = gp_places_in_tile(draft, draft->kept);
  if (draft->items_with_repeats > 0) add_repeats(draft, budget);
  lengthen_strip(draft, budget);
  return columns;
}

// A scan posts a total for each line of each tile. A reduction can post for a few tiles at once,
// as long as that leaves it parts enough.
static bool strips_are_tall_enough(const gp_axes_draft *draft) {
  uint64_t posts = gp_count_tiles(draft, draft->worked) - 1;
  if (posts == 0) return true;
  if (!draft->scans) {
    if (gp_input_stretch_bytes(draft) <= GP_NARROWEST_STRIP_BYTES) return true;
    const uint64_t strips = gp_count_tiles(draft, draft->kept & ~draft->batch);
    posts = gp_min(posts / GP_USUAL_TILES_PER_POST, GP_TUNED_WAVE_PARTS / strips);
  }
  return gp_scratch_is_modest(draft, posts * gp_slots_at_a_position(draft));
}

// Larger tiles cost less than narrower strips do, if they are a scan's or if they transpose.
static bool enlarge_budget(gp_axes_draft *draft) {
  const uint64_t budget = gp_budget_of_cut(draft);
  if (budget == draft->room || !(draft->scans || draft->transposes)) return false;
  draft->budget = gp_min(2 * budget, draft->room);
  draft->most_tile_bytes = gp_max(draft->most_tile_bytes, draft->budget);
  return true;
}

void gp_cut_strips(gp_axes_draft *draft) {
  for (uint64_t width = widest_strip(draft);;) {
    const uint64_t columns = cut_strip(draft, width);
    if (columns == 1 || strips_are_tall_enough(draft)) return;
    if (enlarge_budget(draft)) continue;
    width = draft->scans && draft->transposes ? columns * 3 / 4 : gp_highest_bit(columns - 1);
  }
}
