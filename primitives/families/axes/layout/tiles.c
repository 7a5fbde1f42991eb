// Cuts the tile of a call along axes from its dimensions.

#include "primitives/families/axes/layout/draft.h"

static uint64_t item_cost(const gp_axes_draft *draft) {
  const bool has_outputs =
      draft->scans && !draft->sizes.output_is_input && !draft->args->writes_through;
  return draft->sizes.input + draft->sizes.second + (has_outputs ? draft->sizes.output : 0);
}

static gp_dimension take_innermost(gp_dimension_list *list) {
  gp_dimension taken = {.extent = 1};
  if (list->count == 0) return taken;
  taken = list->at[0];
  --list->count;
  for (uint32_t i = 0; i < list->count; ++i) list->at[i] = list->at[i + 1];
  return taken;
}

// Makes the tile as long on one side as fits in `budget`, up to `most`.
static uint32_t fill_side(gp_axes_draft *draft, int side, uint64_t most, uint64_t budget) {
  uint32_t *tile = draft->args->tile;
  tile[side] = 1;
  uint64_t extent = gp_min(gp_min(most, draft->args->side[side].extent),
                           budget / (item_cost(draft) * tile[0] * tile[1] * tile[2]));
  while (extent > 1) {
    tile[side] = (uint32_t)extent;
    const uint64_t bytes = gp_stage_tile(draft);
    if (bytes <= budget) return tile[side];
    extent = extent * budget / bytes;
  }
  return tile[side] = 1;
}

// Shortens a side so that the last tile is about as full as the others. The side stays a multiple
// of `unit`.
static void even_out(gp_axes_args *args, int side, uint64_t unit) {
  const uint64_t extent = args->side[side].extent;
  if (args->tile[side] >= extent) return;
  if (args->tile[side] < unit || unit == 0) unit = 1;
  const uint64_t tiles = gp_divide_up(extent, args->tile[side] / unit * unit);
  args->tile[side] = (uint32_t)(gp_divide_up(extent, tiles * unit) * unit);
}

static void cut_rows(gp_axes_draft *draft) {
  fill_side(draft, GP_ALONG, UINT32_MAX, draft->most_tile_bytes);
  even_out(draft->args, GP_ALONG, GP_CACHE_LINE_BYTES / gp_lowest_bit(draft->sizes.input));
}

// Short columns fit in a tile whole, and the tile takes as many as it can.
static bool cut_short_columns(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  const uint64_t columns = args->side[GP_ACROSS].extent;
  const uint64_t length = gp_max(args->side[GP_ALONG].extent, 1);
  if (draft->rest->worked.count > 0 || length > draft->budget) return false;
  args->tile[GP_ALONG] = (uint32_t)length;
  const uint32_t fit = fill_side(draft, GP_ACROSS, UINT32_MAX, draft->budget);
  if (fit < gp_min(columns, GP_STRIP_COLUMNS)) return false;
  if (fit < columns)
    even_out(args, GP_ACROSS,
             gp_min(GP_AXES_THREADS, (uint64_t)1 << gp_bits_to_reach(fit / 2 + 1)));
  return true;
}

static bool has_few_columns(const gp_axes_draft *draft) {
  const uint64_t columns = draft->args->side[GP_ACROSS].extent;
  return columns <= GP_STRIP_COLUMNS ||
         (columns <= GP_WHOLE_COLUMNS && columns * draft->sizes.input <= GP_WHOLE_BYTES);
}

// Strips of a wider array rarely start a vector, and go faster straight from registers.
static bool strips_write_through(const gp_axes_draft *draft) {
  const gp_dimension *side = draft->args->side;
  return draft->scans && gp_magnitude(side[GP_ACROSS].out) == 1 &&
         side[GP_ALONG].extent > GP_SHORT_LINE_ITEMS;
}

// The L2 is slow with a sector of which two blocks each write a part. So a scan's strips overlap by
// one sector, where a sector is a small share of a strip; see output_share.
static uint32_t overlap_of_strips(const gp_axes_draft *draft) {
  const gp_axes_args *args = draft->args;
  const gp_sizes sizes = draft->sizes;
  const uint32_t overlap = (uint32_t)gp_divide_up(GP_SECTOR_BYTES, sizes.output);
  const bool splits_sectors = args->side[GP_ALONG].out * sizes.output % GP_SECTOR_BYTES != 0;
  const bool is_narrow_product = sizes.is_scaled && !sizes.is_bulky && !sizes.second;
  const uint32_t least_strip = overlap * (is_narrow_product ? GP_LEAST_PRODUCT_STRIP_PER_OVERLAP
                                                            : GP_LEAST_STRIP_PER_OVERLAP);
  const bool pays = args->tile[GP_ACROSS] >= least_strip &&
                    args->side[GP_ACROSS].extent >= GP_LEAST_OVERLAPPED_COLUMNS;
  const bool can = GP_MAY_OVERLAP(sizes) && args->writes_through && args->side[GP_ACROSS].out == 1;
  return splits_sectors && pays && can ? overlap : 0;
}

// Strips that overlap may have any width, so they get the width that wastes least on padding.
static void fit_strips(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  const uint32_t most = args->tile[GP_ACROSS];
  uint64_t best_pitch = 0;
  for (uint32_t width = most; 4 * width >= 3 * most; --width) {
    const uint64_t pitch = gp_pitch_of_strip(draft, width);
    const uint32_t best_own = args->tile[GP_ACROSS] - args->overlap;
    if (width < most && (width - args->overlap) * best_pitch <= best_own * pitch) continue;
    args->tile[GP_ACROSS] = width;
    best_pitch = pitch;
  }
}

static uint64_t widest_strip(const gp_axes_draft *draft) {
  const gp_axes_args *args = draft->args;
  const uint64_t columns = args->side[GP_ACROSS].extent;
  if (draft->scans) return has_few_columns(draft) ? columns : (uint64_t)GP_STRIP_COLUMNS;
  const bool is_aligned = args->side[GP_ALONG].in * draft->sizes.input % GP_CACHE_LINE_BYTES == 0;
  const uint64_t bytes = is_aligned ? GP_STRIP_BYTES : GP_UNALIGNED_STRIP_BYTES;
  const uint64_t usual = gp_min(gp_max(bytes / draft->sizes.input, 1), GP_AXES_THREADS / 2);
  const bool is_one = columns < 2 * usual && columns * draft->sizes.input < GP_LONE_STRIP_BYTES;
  return is_one ? columns : usual;
}

// Long columns are cut into strips. A scan posts a total for each column of each tile, so its
// strips narrow until the tiles are tall enough.
static void cut_long_columns(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  const uint64_t lines = args->side[GP_ACROSS].extent * gp_product(&draft->rest->kept, 0);
  for (uint64_t width = widest_strip(draft);; width = (uint64_t)1 << gp_bits_to_reach(width) >> 1) {
    args->writes_through = strips_write_through(draft) && width < args->side[GP_ACROSS].extent;
    args->tile[GP_ALONG] = 1;
    fill_side(draft, GP_ACROSS, width, draft->budget);
    args->overlap = overlap_of_strips(draft);
    if (args->overlap > 0) {
      fit_strips(draft);
    } else {
      even_out(args, GP_ACROSS, GP_SECTOR_BYTES / draft->sizes.input);
    }
    const uint32_t height = fill_side(draft, GP_ALONG, UINT32_MAX, draft->budget);
    const uint64_t posts = (args->side[GP_ALONG].extent - 1) / height;
    if (!draft->scans || width == 1 || gp_scratch_is_modest(draft, posts * lines)) break;
  }
  even_out(args, GP_ALONG, 1);
}

// A reduction of many short stretches to few results would leave its tiles nearly empty.
static bool should_fold_outer(const gp_axes_draft *draft, uint64_t planes_that_fit) {
  const gp_dimensions *rest = draft->rest;
  if (!draft->sizes.commutes || rest->worked.count == 0) return false;
  const uint64_t kept = rest->kept.count > 0 ? rest->kept.at[0].extent : 1;
  return 2 * kept <= gp_min(planes_that_fit, rest->worked.at[0].extent) && kept <= 16;
}

// A plane is what a tile has at one place of its outer side.
static void stack_planes(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  const uint64_t plane_cost = item_cost(draft) * args->tile[GP_ACROSS] * args->tile[GP_ALONG];
  const bool is_cut = args->tile[GP_ALONG] < args->side[GP_ALONG].extent;
  const uint64_t fit = is_cut ? 1 : gp_max(draft->most_tile_bytes / plane_cost, 1);
  args->folds_outer = should_fold_outer(draft, fit);
  args->side[GP_OUTER] =
      take_innermost(args->folds_outer ? &draft->rest->worked : &draft->rest->kept);
  gp_assign_line_threads(draft, draft->is_row ? fit : gp_min(fit, args->side[GP_OUTER].extent));

  // Threads that go on to other tiles can keep only one line's total.
  const uint32_t at_once = GP_AXES_THREADS >> args->across_bits >> args->member_bits;
  const bool loops = gp_holds_whole_lines(draft) || args->folds_outer;
  fill_side(draft, GP_OUTER, loops ? fit : gp_min(fit, at_once), draft->budget);
  even_out(args, GP_OUTER, at_once);
}

void gp_cut_tiles(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  gp_dimensions *rest = draft->rest;
  const gp_dimension none = {.extent = 1};
  const gp_dimension along = take_innermost(&rest->worked);
  const bool has_columns = rest->kept.count > 0 && gp_is_inside(rest->kept.at[0], along);
  const gp_dimension across = has_columns ? take_innermost(&rest->kept) : none;
  args->side[GP_ACROSS] = across;
  args->side[GP_ALONG] = along;
  args->side[GP_OUTER] = none;
  args->tile[GP_ACROSS] = args->tile[GP_ALONG] = args->tile[GP_OUTER] = 1;
  draft->is_row = gp_magnitude(along.in) == 1 && rest->worked.count == 0;
  args->writes_through = strips_write_through(draft) && !has_few_columns(draft);

  if (!has_columns) {
    cut_rows(draft);
  } else if (!cut_short_columns(draft)) {
    cut_long_columns(draft);
  }
  stack_planes(draft);
}
