// Cuts the tile of a call along axes from its dimensions.
#ifndef PRIMITIVES_AXES_TILES_H_
#define PRIMITIVES_AXES_TILES_H_

#include "primitives/axes/teams.h"

static inline uint64_t gp_item_cost(const gp_axes_plan *plan) {
  const bool has_outputs =
      plan->scans && !plan->sizes.output_is_input && !plan->args->writes_through;
  return plan->sizes.input + plan->sizes.second + (has_outputs ? plan->sizes.output : 0);
}

static inline gp_dimension gp_take_innermost(gp_dimension_list *list) {
  gp_dimension taken = {1, 0, 0, 0};
  if (list->count == 0) return taken;
  taken = list->at[0];
  --list->count;
  for (uint32_t i = 0; i < list->count; ++i) list->at[i] = list->at[i + 1];
  return taken;
}

// Makes the tile as long on one side as fits in `budget`, up to `most`.
static inline uint32_t gp_fill_side(gp_axes_plan *plan, int side, uint64_t most, uint64_t budget) {
  uint32_t *tile = plan->args->tile;
  tile[side] = 1;
  uint64_t extent = gp_min(gp_min(most, plan->args->side[side].extent),
                           budget / (gp_item_cost(plan) * tile[0] * tile[1] * tile[2]));
  while (extent > 1) {
    tile[side] = (uint32_t)extent;
    const uint64_t bytes = gp_stage_tile(plan);
    if (bytes <= budget) return tile[side];
    extent = extent * budget / bytes;
  }
  return tile[side] = 1;
}

// Shortens it so that the last tile is about as full as the others, keeping a multiple of `unit`.
static inline void gp_even_out(gp_axes_args *args, int side, uint64_t unit) {
  const uint64_t extent = args->side[side].extent;
  if (args->tile[side] >= extent) return;
  if (args->tile[side] < unit || unit == 0) unit = 1;
  const uint64_t tiles = gp_divide_up(extent, args->tile[side] / unit * unit);
  args->tile[side] = (uint32_t)(gp_divide_up(extent, tiles * unit) * unit);
}

static inline void gp_cut_rows(gp_axes_plan *plan) {
  gp_fill_side(plan, GP_ALONG, UINT32_MAX, plan->most_tile_bytes);
  gp_even_out(plan->args, GP_ALONG, GP_LINE_BYTES / gp_lowest_bit(plan->sizes.input));
}

// Short columns fit in a tile whole, and as many as can are taken.
static inline bool gp_cut_short_columns(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  const uint64_t columns = args->side[GP_ACROSS].extent;
  const uint64_t length = gp_max(args->side[GP_ALONG].extent, 1);
  if (plan->rest.worked.count > 0 || length > plan->budget) return false;
  args->tile[GP_ALONG] = (uint32_t)length;
  const uint32_t fit = gp_fill_side(plan, GP_ACROSS, UINT32_MAX, plan->budget);
  if (fit < gp_min(columns, GP_STRIP_COLUMNS)) return false;
  if (fit < columns)
    gp_even_out(args, GP_ACROSS,
                gp_min(GP_AXES_THREADS, (uint64_t)1 << gp_bits_to_reach(fit / 2 + 1)));
  return true;
}

static inline bool gp_has_few_columns(const gp_axes_plan *plan) {
  const uint64_t columns = plan->args->side[GP_ACROSS].extent;
  return columns <= GP_STRIP_COLUMNS ||
         (columns <= GP_WHOLE_COLUMNS && columns * plan->sizes.input <= GP_WHOLE_BYTES);
}

// Strips of a wider array rarely start a vector, and go faster straight from registers.
static inline bool gp_strips_write_through(const gp_axes_plan *plan) {
  const gp_dimension *side = plan->args->side;
  return plan->scans && gp_magnitude(side[GP_ACROSS].out) == 1 &&
         side[GP_ALONG].extent > GP_SHORT_LINE_ITEMS;
}

// The L2 is slow with a sector of which two blocks each write a part. So a scan's strips overlap by
// one, where that is a small share of them; see output_share.
static inline uint32_t gp_overlap_of_strips(const gp_axes_plan *plan) {
  const gp_axes_args *args = plan->args;
  const gp_sizes sizes = plan->sizes;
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

// Strips that overlap may have any width, so this takes the one that wastes least on padding.
static inline void gp_fit_strips(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  const gp_tiled_array in = gp_tiled_input(plan);
  const uint32_t most = args->tile[GP_ACROSS];
  uint64_t best_pitch = 0;
  for (uint32_t width = most; 4 * width >= 3 * most; --width) {
    const uint64_t pitch = gp_pitch(&in, args->side[GP_ALONG].in, width, true);
    const uint32_t best_own = args->tile[GP_ACROSS] - args->overlap;
    if (width < most && (width - args->overlap) * best_pitch <= best_own * pitch) continue;
    args->tile[GP_ACROSS] = width;
    best_pitch = pitch;
  }
}

static inline uint64_t gp_widest_strip(const gp_axes_plan *plan) {
  const gp_axes_args *args = plan->args;
  const uint64_t columns = args->side[GP_ACROSS].extent;
  if (plan->scans) return gp_has_few_columns(plan) ? columns : (uint64_t)GP_STRIP_COLUMNS;
  const bool is_aligned = args->side[GP_ALONG].in * plan->sizes.input % GP_LINE_BYTES == 0;
  const uint64_t bytes = is_aligned ? GP_STRIP_BYTES : GP_UNALIGNED_STRIP_BYTES;
  const uint64_t usual = gp_min(gp_max(bytes / plan->sizes.input, 1), GP_AXES_THREADS / 2);
  const bool is_one = columns < 2 * usual && columns * plan->sizes.input < GP_LONE_STRIP_BYTES;
  return is_one ? columns : usual;
}

// Long columns are cut into strips. A scan posts a total for each column of each tile, so its
// strips narrow until the tiles are tall enough.
static inline void gp_cut_long_columns(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  const uint64_t lines = args->side[GP_ACROSS].extent * gp_product(&plan->rest.kept, 0);
  for (uint64_t width = gp_widest_strip(plan);;
       width = (uint64_t)1 << gp_bits_to_reach(width) >> 1) {
    args->writes_through = gp_strips_write_through(plan) && width < args->side[GP_ACROSS].extent;
    args->tile[GP_ALONG] = 1;
    gp_fill_side(plan, GP_ACROSS, width, plan->budget);
    args->overlap = gp_overlap_of_strips(plan);
    if (args->overlap > 0) {
      gp_fit_strips(plan);
    } else {
      gp_even_out(args, GP_ACROSS, GP_SECTOR_BYTES / plan->sizes.input);
    }
    const uint32_t height = gp_fill_side(plan, GP_ALONG, UINT32_MAX, plan->budget);
    const uint64_t posts = (args->side[GP_ALONG].extent - 1) / height;
    if (!plan->scans || width == 1 || gp_scratch_is_modest(plan, posts * lines)) break;
  }
  gp_even_out(args, GP_ALONG, 1);
}

// A reduction of many short stretches to few results would leave its tiles nearly empty.
static inline bool gp_should_fold_outer(const gp_axes_plan *plan, uint64_t slabs_that_fit) {
  const gp_dimensions *rest = &plan->rest;
  if (!plan->commutes || rest->worked.count == 0) return false;
  const uint64_t kept = rest->kept.count > 0 ? rest->kept.at[0].extent : 1;
  return 2 * kept <= gp_min(slabs_that_fit, rest->worked.at[0].extent) && kept <= 16;
}

// A slab is what a tile has at one place of its outer side.
static inline void gp_stack_slabs(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  const uint64_t slab_cost = gp_item_cost(plan) * args->tile[GP_ACROSS] * args->tile[GP_ALONG];
  const bool is_cut = args->tile[GP_ALONG] < args->side[GP_ALONG].extent;
  const uint64_t fit = is_cut ? 1 : gp_max(plan->most_tile_bytes / slab_cost, 1);
  args->folds_outer = gp_should_fold_outer(plan, fit);
  args->side[GP_OUTER] =
      gp_take_innermost(args->folds_outer ? &plan->rest.worked : &plan->rest.kept);
  gp_form_teams(plan, plan->is_row ? fit : gp_min(fit, args->side[GP_OUTER].extent));

  // A team that goes on to other tiles can keep only one line's total.
  const uint32_t at_once = GP_AXES_THREADS >> args->across_bits >> args->lane_bits;
  const bool loops = gp_holds_whole_lines(plan) || args->folds_outer;
  gp_fill_side(plan, GP_OUTER, loops ? fit : gp_min(fit, at_once), plan->budget);
  gp_even_out(args, GP_OUTER, at_once);
}

static inline void gp_cut_tiles(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  gp_dimensions *rest = &plan->rest;
  const gp_dimension none = {1, 0, 0, 0};
  const gp_dimension along = gp_take_innermost(&rest->worked);
  const bool has_columns = rest->kept.count > 0 && gp_is_inside(rest->kept.at[0], along);
  const gp_dimension across = has_columns ? gp_take_innermost(&rest->kept) : none;
  args->side[GP_ACROSS] = across;
  args->side[GP_ALONG] = along;
  args->side[GP_OUTER] = none;
  args->tile[GP_ACROSS] = args->tile[GP_ALONG] = args->tile[GP_OUTER] = 1;
  plan->is_row = gp_magnitude(along.in) == 1 && rest->worked.count == 0;
  args->writes_through = gp_strips_write_through(plan) && !gp_has_few_columns(plan);

  if (!has_columns) {
    gp_cut_rows(plan);
  } else if (!gp_cut_short_columns(plan)) {
    gp_cut_long_columns(plan);
  }
  gp_stack_slabs(plan);
}

#endif  // PRIMITIVES_AXES_TILES_H_
