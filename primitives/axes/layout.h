// The tuning and layout of calls along axes. It knows nothing of the GPU. How a contiguous row is
// cut into tiles, parts and runs follows from its length and types alone, and so do its bits.
#ifndef PRIMITIVES_AXES_LAYOUT_H_
#define PRIMITIVES_AXES_LAYOUT_H_

#include <string.h>

#include "primitives/axes/staging.h"

enum {
  // For each of GP_AXES_BLOCKS_PER_SM blocks. A value for each thread comes off.
  GP_AXES_SHARED_BYTES = 46000,
  // An arg-reduction of long columns is 2% quicker with tiles this much smaller.
  GP_ARG_COLUMNS_RELIEF_BYTES = 4000,
  // Less work is cut into about this many tiles, but no smaller than this.
  GP_AXES_WANTED_TILES = 264,
  GP_AXES_LEAST_TILE_BYTES = 8 << 10,
  // Shared memory keeps up with DRAM while no more lanes than this meet in a bank.
  GP_MOST_BANK_CONFLICTS = 4,

  // The columns of a scan's tile that does not hold all of their length. A few more save a second
  // strip.
  GP_STRIP_COLUMNS = 64,
  GP_WHOLE_COLUMNS = 72,
  // The width of a reduction's strips, unless it would not fill two. Wider ones leave more to post
  // for each item read.
  GP_STRIP_BYTES = 256,
  // Up to here a line costs more than its items do.
  GP_SHORT_LINE_ITEMS = 12,

  // A reduction's part has several tiles, for one ticket and one post, if this many parts remain.
  GP_MOST_TILES_PER_PART = 16,
  GP_AXES_WANTED_PARTS = 1056,
  // Chains are woven, but for a scan's short ones. Too many at once would scatter the reads.
  GP_MOST_UNWOVEN_LINKS = 8,
  GP_MOST_WOVEN_STACKS = 256,
  // The widest level of a reduction's chain, however many lanes its team has to poll it.
  GP_MOST_REDUCE_DIGIT_BITS = 7,
  // The parts of chains that are fetched into the L2 while the first tickets are drawn.
  GP_AXES_EARLY_PARTS = 132,
  // A scan that has more parts than run at once paces the rest of those, at about DRAM's rate.
  GP_FIRST_WAVE_PARTS = GP_AXES_EARLY_PARTS * GP_AXES_BLOCKS_PER_SM,
  GP_PACE_BYTES_PER_CLOCK = 1000,
  // As GP_PREFETCH_BYTES, but a link waits for more of its predecessors.
  GP_AXES_PREFETCH_BYTES = 9 << 19,

  // Slots take no more than this share of the input, plus the allowance.
  GP_INPUT_PER_SCRATCH = 64,
  GP_SCRATCH_ALLOWANCE = 512 << 10,
};

typedef struct {
  gp_sizes sizes;
  gpu_primitive primitive;
  uint32_t flags;
  bool commutes;
  const void *in;  // NULL unless it is an array. Its address never changes the order.
} gp_axes_work;

// A layout in the making.
typedef struct {
  gp_axes_args *args;
  gp_launch *launch;
  gp_sizes sizes;
  bool scans, commutes, finds_indices;
  bool is_row;         // contiguous, and all of a line
  gp_dimensions rest;  // those that are no side yet
  uint64_t input_bytes;
  uint64_t budget;  // for a tile's items and outputs
} gp_axes_plan;

static inline uint64_t gp_most_tile_bytes(gp_sizes sizes) {
  return GP_AXES_SHARED_BYTES - GP_AXES_THREADS * gp_min(sizes.value, 16);
}

static inline uint64_t gp_item_cost(const gp_axes_plan *plan) {
  const bool has_outputs =
      plan->scans && !plan->sizes.output_is_input && !plan->args->writes_through;
  return plan->sizes.input + (has_outputs ? plan->sizes.output : 0);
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
    const uint64_t bytes = gp_stage_tile(plan->args, plan->sizes, plan->scans, plan->launch);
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

static inline bool gp_holds_whole_lines(const gp_axes_plan *plan) {
  return plan->args->tile[GP_ALONG] >= plan->args->side[GP_ALONG].extent &&
         plan->rest.worked.count == 0 && !plan->args->folds_outer;
}

static inline bool gp_scratch_is_modest(const gp_axes_plan *plan, uint64_t slots) {
  return gp_slot_scratch_bytes(slots, plan->sizes.value) <=
         plan->input_bytes / GP_INPUT_PER_SCRATCH + GP_SCRATCH_ALLOWANCE;
}

static inline void gp_cut_rows(gp_axes_plan *plan) {
  gp_fill_side(plan, GP_ALONG, UINT32_MAX, gp_most_tile_bytes(plan->sizes));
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

// Long ones are cut into strips. A scan posts a total for each column of each tile, so its strips
// narrow until the tiles are tall enough.
static inline void gp_cut_long_columns(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  const uint64_t columns = args->side[GP_ACROSS].extent;
  const uint64_t lines = columns * gp_product(&plan->rest.kept, 0);
  const uint64_t usual = gp_max(GP_STRIP_BYTES / plan->sizes.input, 1);
  uint64_t width = gp_min(columns < 2 * usual ? columns : usual, GP_AXES_THREADS);
  if (plan->finds_indices)
    plan->budget =
        gp_min(plan->budget, gp_most_tile_bytes(plan->sizes) - GP_ARG_COLUMNS_RELIEF_BYTES);
  if (plan->scans) width = columns <= GP_WHOLE_COLUMNS ? GP_WHOLE_COLUMNS : GP_STRIP_COLUMNS;
  for (;; width = (uint64_t)1 << gp_bits_to_reach(width) >> 1) {
    args->tile[GP_ALONG] = 1;
    gp_fill_side(plan, GP_ACROSS, width, plan->budget);
    gp_even_out(args, GP_ACROSS, 32 / plan->sizes.input);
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

// Gives lines enough lanes to use every thread, and to spread a warp's reads over the banks.
static inline void gp_form_teams(gp_axes_plan *plan, uint64_t slabs) {
  gp_axes_args *args = plan->args;
  const uint32_t item_bytes = plan->sizes.input;
  const uint32_t columns = args->tile[GP_ACROSS];
  const uint32_t length = args->tile[GP_ALONG];
  const uint64_t slab_bytes = (uint64_t)columns * args->side[GP_ALONG].extent * item_bytes;
  args->reads_packs = args->side[GP_ACROSS].extent == 1 && 16 % item_bytes == 0 &&
                      slab_bytes % 16 == 0 && (!plan->scans || plan->sizes.output_is_input);
  const uint32_t read_bytes = args->reads_packs ? 16 : 4;

  args->across_bits = gp_bits_to_reach(gp_min(columns, GP_AXES_THREADS));
  const uint32_t most_lanes = GP_AXES_THREADS >> args->across_bits;
  const uint64_t for_banks = gp_lowest_bit(slab_bytes | GP_LINE_BYTES) / GP_MOST_BANK_CONFLICTS /
                             gp_max(read_bytes, (uint64_t)columns * item_bytes);
  args->lane_bits =
      gp_bits_to_reach(gp_min(gp_max(gp_divide_up(most_lanes, slabs), for_banks), most_lanes));

  // Runs an odd number of reads apart start in different banks.
  const uint64_t unit = gp_max(read_bytes / gp_lowest_bit((uint64_t)columns * item_bytes), 1);
  const bool shares_a_warp = args->lane_bits > 0 && args->across_bits < 5;
  args->run = (uint32_t)((gp_divide_up(length, unit << args->lane_bits) | shares_a_warp) * unit);
}

// A slab is what a tile has at one place of its outer side.
static inline void gp_stack_slabs(gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  const uint64_t slab_cost = gp_item_cost(plan) * args->tile[GP_ACROSS] * args->tile[GP_ALONG];
  const bool is_cut = args->tile[GP_ALONG] < args->side[GP_ALONG].extent;
  const uint64_t fit = is_cut ? 1 : gp_max(gp_most_tile_bytes(plan->sizes) / slab_cost, 1);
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

// Returns the slots that the chains need.
static inline uint64_t gp_link_tiles(gp_axes_plan *plan, uint64_t *parts) {
  gp_axes_args *args = plan->args;
  uint64_t tiles[GP_SIDES];
  for (int side = 0; side < GP_SIDES; ++side) {
    tiles[side] = gp_max(gp_divide_up(args->side[side].extent, args->tile[side]), 1);
    args->last_tile[side] =
        (uint32_t)(args->side[side].extent - (tiles[side] - 1) * args->tile[side]);
  }
  const uint64_t per_line = tiles[GP_ALONG] * (args->folds_outer ? tiles[GP_OUTER] : 1) *
                            gp_product(&plan->rest.worked, 0);
  const uint64_t stacks =
      (args->folds_outer ? 1 : tiles[GP_OUTER]) * gp_product(&plan->rest.kept, 0);
  const uint64_t lines =
      stacks * (args->folds_outer ? 1 : args->tile[GP_OUTER]) * args->side[GP_ACROSS].extent;
  const uint64_t chains = stacks * tiles[GP_ACROSS];

  uint64_t per_part = 1;
  if (!plan->scans && !plan->is_row) {
    per_part =
        gp_min(gp_divide_up(per_line * chains, GP_AXES_WANTED_PARTS), GP_MOST_TILES_PER_PART);
    while (!gp_scratch_is_modest(plan, (per_line - 1) / per_part * lines)) per_part *= 2;
  }
  const uint64_t links = gp_divide_up(per_line, per_part);
  gp_add_digit(args, args->side[GP_ALONG], args->tile[GP_ALONG], 1 << GP_ALONG);
  gp_add_digits(args, args->folds_outer, &plan->rest.worked);
  args->line_digits = args->all_digits;
  gp_add_digits(args, !args->folds_outer, &plan->rest.kept);
  args->tiles_per_line = (uint32_t)per_line;
  args->tiles_per_part = (uint32_t)gp_divide_up(per_line, links);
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
  if (plan->scans && links > 1) {
    const uint64_t tile_bytes = plan->input_bytes / *parts;
    args->parts_ahead =
        (uint32_t)(GP_AXES_PREFETCH_BYTES / gp_max(tile_bytes, GP_AXES_LEAST_TILE_BYTES));
    if (*parts > GP_FIRST_WAVE_PARTS) args->paced_parts = GP_FIRST_WAVE_PARTS;
    args->pace = (uint32_t)(tile_bytes / GP_PACE_BYTES_PER_CLOCK);
  }
  if (links > 1) args->early_parts = GP_AXES_EARLY_PARTS;
  return (links - 1) * lines;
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
  // Strips of a wider array rarely start a vector, and go faster straight from registers.
  args->writes_through = plan->scans && gp_magnitude(across.out) == 1 &&
                         across.extent > GP_WHOLE_COLUMNS && along.extent > GP_SHORT_LINE_ITEMS;

  if (!has_columns) {
    gp_cut_rows(plan);
  } else if (!gp_cut_short_columns(plan)) {
    gp_cut_long_columns(plan);
  }
  gp_stack_slabs(plan);
}

// Whether each of the input's strips starts and ends with a vector. A strip that runs backwards, or
// has gaps, is taken not to.
static inline bool gp_has_aligned_strips(const gp_axes_args *args, uint32_t item_bytes,
                                         const void *in) {
  uint64_t offsets = (uint64_t)args->in_origin;
  uint64_t span = 1;
  uint64_t last_span = 1;
  for (uint32_t side = 0; side < GP_SIDES; ++side) {
    if (args->tile[side] == 1) continue;
    if (side >= args->in.joined) {
      offsets |= (uint64_t)args->side[side].in;
      continue;
    }
    if (args->side[side].in != (int64_t)span || last_span != span) return false;
    last_span = span * args->last_tile[side];
    span *= args->tile[side];
  }
  if (args->strips.count > 1) offsets |= (uint64_t)args->side[GP_ACROSS].in * args->tile[GP_ACROSS];
  for (uint32_t i = 0; i < args->all_digits; ++i) offsets |= (uint64_t)args->digits[i].in;
  return (gp_lowest_bit(offsets | span | last_span) * item_bytes | (uintptr_t)in) % 16 == 0;
}

static inline void gp_settle_tile(gp_axes_plan *plan, const void *in_array) {
  gp_axes_args *args = plan->args;
  gp_stage_tile(args, plan->sizes, plan->scans, plan->launch);
  args->is_aligned = gp_has_aligned_strips(args, plan->sizes.input, in_array);
  if (!args->is_aligned) gp_stage_tile(args, plan->sizes, plan->scans, plan->launch);
  const gp_tiled_array in = gp_tiled_input(args, plan->sizes, plan->scans);
  const gp_tiled_array out = gp_tiled_output(args, plan->sizes);
  gp_plan_copy(&in, args->last_tile, &args->in);
  if (plan->scans && !args->writes_through) gp_plan_copy(&out, args->last_tile, &args->out);
  args->reads_packs &= args->in.pitch[GP_ALONG] == 1 &&
                       args->in.pitch[GP_OUTER] * (int64_t)plan->sizes.input % 16 == 0;
  args->has_short_lines = gp_holds_whole_lines(plan) && args->lane_bits == 0 &&
                          !args->reads_packs && !args->writes_through &&
                          args->side[GP_ALONG].extent - 1 < GP_SHORT_LINE_ITEMS;
  if (plan->input_bytes == 0) args->tile[GP_ALONG] = 0;
}

static inline gp_order gp_order_of(gp_axes_work work) {
  if (work.primitive == GPU_ARG_REDUCE) return GP_INDEXED_ORDER;
  if (work.primitive == GPU_REDUCE) return work.commutes ? GP_ANY_ORDER : GP_GIVEN_ORDER;
  return work.flags & GPU_REVERSE ? GP_REVERSE_ORDER : GP_GIVEN_ORDER;
}

// `view` is sound.
static inline gp_axes_args gp_lay_out_axes(gp_axes_work work, const gpu_view *view,
                                           gp_launch *launch) {
  gp_axes_args args;
  memset(&args, 0, sizeof(args));
  const gp_sizes sizes = work.sizes;
  const bool scans = work.primitive == GPU_SCAN_INCLUSIVE || work.primitive == GPU_SCAN_EXCLUSIVE;
  const bool finds_indices = work.primitive == GPU_ARG_REDUCE;
  const gp_dimensions dimensions = gp_dimensions_of(view, scans);
  const uint64_t input_bytes =
      gp_product(&dimensions.kept, 0) * gp_product(&dimensions.worked, 0) * sizes.input;
  const uint64_t budget =
      gp_min(gp_max(input_bytes / GP_AXES_WANTED_TILES, GP_AXES_LEAST_TILE_BYTES),
             gp_most_tile_bytes(sizes));
  gp_axes_plan plan = {&args,         launch, sizes,      scans,       work.commutes,
                       finds_indices, false,  dimensions, input_bytes, budget};
  gp_dimensions *rest = &plan.rest;
  if (input_bytes == 0) gp_drop_input(rest);
  const gp_reach reach = gp_reach_of(rest, false);
  const int64_t margin = (int64_t)gp_divide_up(15, sizes.input);
  args.lowest = margin - (int64_t)reach.below;
  args.highest = (int64_t)reach.above - margin;
  gp_simplify(rest, gp_order_of(work));
  args.in_origin = rest->in_origin;
  args.out_origin = rest->out_origin;
  args.is_aligned = true;  // until the tile is cut
  args.exclusive = work.primitive == GPU_SCAN_EXCLUSIVE;

  gp_cut_tiles(&plan);
  uint64_t parts = 0;
  const uint64_t slots = gp_link_tiles(&plan, &parts);
  gp_settle_tile(&plan, work.in);
  launch->threads = GP_AXES_THREADS;
  args.grid = gp_launch_parts(gp_as_parts(parts), slots, sizes.value, launch);
  launch->flags |= GP_LAUNCH_GRANTS;
  return args;
}

// Equal segments. The CUDA header lays them out before they are checked, so any numbers must do.
static inline gp_axes_args gp_lay_out_rows(gp_axes_work work, const gpu_call *call,
                                           gp_launch *launch) {
  const uint64_t rows = gp_min(call->segments->count, GP_MOST_ITEMS);
  const int64_t shape[] = {(int64_t)rows,
                           (int64_t)(gp_min(call->n, GP_MOST_ITEMS) / gp_max(rows, 1))};
  const gpu_view view = {sizeof(gpu_view), 2, 2, shape, NULL, NULL, NULL};
  return gp_lay_out_axes(work, &view, launch);
}

// What serves any view of up to n items, and any rows.
static inline uint64_t gp_most_axes_scratch(gp_sizes sizes, uint64_t n) {
  return n * sizes.input / GP_INPUT_PER_SCRATCH + GP_SCRATCH_ALLOWANCE;
}

static inline uint64_t gp_most_rows_scratch(gp_sizes sizes, uint64_t n) {
  const uint64_t least_tile = gp_most_tile_bytes(sizes) / 2 / (sizes.input + sizes.output);
  return gp_slot_scratch_bytes(n / least_tile, sizes.value);
}

#endif  // PRIMITIVES_AXES_LAYOUT_H_
