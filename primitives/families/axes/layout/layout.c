#include "primitives/families/axes/layout/layout.h"

#include "primitives/families/axes/layout/draft.h"
#include "primitives/families/tiling.h"

// Returns the bytes of input that an item counts as. Where a scan widens to outputs wider than any
// built-in type, the outputs fill its tiles and its slots, and so count instead.
static uint64_t weight_of_item(const gp_work *work) {
  const gp_sizes sizes = work->sizes;
  const bool has_wide_outputs = work->scans && sizes.output > sizeof(uint64_t);
  return gp_max(sizes.input + sizes.second, has_wide_outputs ? sizes.output : 0);
}

static gp_order order_of(const gp_work *work) {
  if (work->finds_index) return GP_INDEXED_ORDER;
  if (!work->scans) return work->sizes.commutes ? GP_ANY_ORDER : GP_GIVEN_ORDER;
  return work->is_reverse ? GP_REVERSE_ORDER : GP_GIVEN_ORDER;
}

static bool is_large_sm(gp_device device) { return device.shared_bytes >= GP_AXES_LARGE_SM_BYTES; }

// Returns the bytes that a tile's items and outputs can have on this GPU.
static uint64_t room_for_tile(const gp_work *work) {
  uint64_t of_block = GP_AXES_SHARED_BYTES;
  if (work->scans && is_large_sm(work->device)) {
    if (work->sizes.value <= 16) of_block = GP_AXES_LARGE_SHARED_BYTES;
    if (work->sizes.is_scaled) of_block = GP_SCALED_SCAN_SHARED_BYTES;
  }
  return gp_usual_tile_bytes(work->sizes) + of_block - GP_AXES_SHARED_BYTES;
}

// Narrow outputs are quicker with the larger L1 that usual tiles leave.
static uint64_t most_tile_bytes(const gp_work *work) {
  const bool is_narrow = work->sizes.output < 4 && !work->sizes.is_scaled;
  return is_narrow ? gp_usual_tile_bytes(work->sizes) : room_for_tile(work);
}

// Returns a draft that knows the call's sizes, and nothing of its sides.
static gp_axes_draft blank_draft(const gp_work *work, uint64_t items, gp_axes_args *args,
                                 gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint64_t input_bytes = items * weight_of_item(work);
  const uint64_t staged_bytes =
      input_bytes + (work->scans && !sizes.output_is_input ? items * sizes.output : 0);
  const uint64_t most = most_tile_bytes(work);
  const uint64_t budget =
      gp_min(gp_max(staged_bytes / GP_AXES_WANTED_TILES, GP_AXES_LEAST_TILE_BYTES), most);
  return (gp_axes_draft){.args = args,
                         .launch = launch,
                         .device = work->device,
                         .sizes = sizes,
                         .scans = work->scans,
                         .has_large_sm = is_large_sm(work->device),
                         .finds_index = work->finds_index,
                         .input_bytes = input_bytes,
                         .room = room_for_tile(work),
                         .most_tile_bytes = most,
                         .budget = budget};
}

static void cut(gp_axes_draft *draft, const gp_dimensions *dimensions) {
  gp_axes_args *args = draft->args;
  *args = (gp_axes_args){.in_origin = dimensions->in_origin,
                         .out_origin = dimensions->out_origin,
                         .second_leads = dimensions->second_leads,
                         .follower_origin = (int64_t)dimensions->follower_origin};
  gp_find_sides(draft, dimensions);
  gp_count_repeats_of_follower(draft, draft->is_row ? draft->worked : ~draft->batch);
  gp_route_outputs(draft);
  gp_choose_bank_steps(draft);
  gp_cut_tile(draft);
}

void gp_lay_out_axes(const gp_work *work, const gpu_view *view, uintptr_t addresses,
                     gp_axes_args *args, gp_launch *launch) {
  gp_dimensions dimensions;
  gp_list_dimensions(view, work->scans, work->sizes.second > 0, &dimensions);
  const uint64_t items = gp_product(&dimensions.kept) * gp_product(&dimensions.worked);
  if (items == 0) gp_drop_input(&dimensions);
  const gp_bounds in_bounds = gp_bounds_of_input(&dimensions, false);
  const gp_bounds follower_bounds = gp_bounds_of_input(&dimensions, true);
  gp_simplify(&dimensions, order_of(work));

  gp_axes_draft draft = blank_draft(work, items, args, launch);
  cut(&draft, &dimensions);
  for (uint32_t sides; (sides = gp_sides_for_a_section(&draft)) > 0;) {
    gp_dimensions of_sections = dimensions;
    const gp_sections sections = gp_cut_into_sections(&of_sections, sides);
    draft = blank_draft(work, items, args, launch);
    draft.has_sections = true;
    cut(&draft, &of_sections);
    args->sections = sections;
  }
  args->in_bounds = in_bounds;
  if (work->sizes.second) args->follower_bounds = follower_bounds;
  args->exclusive = work->is_exclusive;
  args->has_init_each = work->has_init_each;
  if (work->scans && work->has_init_each && items > 0) args->numbering = gp_number_lines(view);

  gp_assign_line_threads(&draft);
  gp_count_repeats_of_follower(&draft, ~0U);
  gp_fill_tile(&draft);
  uint64_t parts = 0;
  uint64_t slots = gp_form_parts(&draft, &parts);
  if (draft.has_sections) slots = gp_join_sections(args, &parts, slots);
  gp_schedule_copies(&draft, addresses);
  gp_schedule_lines(&draft);
  launch->threads = GP_AXES_THREADS;
  args->grid = gp_launch_parts(gp_as_parts(parts), slots, work->sizes.value, launch);
  // Only this much is left to clear; see readers_clear().
  if (!work->scans) args->grid.scratch_bytes = sizeof(gp_scratch);
  launch->flags |= GP_LAUNCH_READS_MODE;
}

// The room in a tile of an item that is alone in its burst, or follows a gap; see staging.c.
static uint64_t most_room_of_item(uint32_t bytes) {
  return GP_FREE_GAP_BYTES + bytes * (1 + GP_SECTOR_BYTES / gp_lowest_bit(bytes | GP_SECTOR_BYTES));
}

// With a caller's wide types, even the tallest tiles of a scan can be too short for a modest
// scratch.
uint64_t gp_most_axes_scratch(const gp_work *work) {
  const uint64_t n = work->n;
  const gp_sizes sizes = work->sizes;
  const uint64_t modest = n * weight_of_item(work) / GP_INPUT_PER_SCRATCH + GP_SCRATCH_ALLOWANCE;
  const uint64_t widest = gp_max(sizes.value, gp_max(sizes.input, sizes.output));
  if (!work->scans || widest <= sizeof(uint64_t)) return modest;
  const uint64_t room = most_room_of_item(sizes.input) + most_room_of_item(sizes.output);
  const uint64_t tiles = gp_max(n / (gp_usual_tile_bytes(sizes) / room),
                                GP_AXES_WANTED_TILES * room / weight_of_item(work));
  return gp_max(modest, gp_slot_scratch_bytes(tiles, sizes.value));
}

uint64_t gp_most_rows_scratch(const gp_work *work) {
  const gp_sizes sizes = work->sizes;
  const uint64_t least_tile =
      gp_usual_tile_bytes(sizes) / 2 / (sizes.input + sizes.second + sizes.output);
  return gp_slot_scratch_bytes(work->n / least_tile, sizes.value);
}
