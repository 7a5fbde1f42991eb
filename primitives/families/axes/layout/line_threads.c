// Shares the lines of a tile out among its threads; see kernel/line_threads.cuh.

#include "primitives/families/axes/layout/growth.h"

// A member's few columns fill only a few banks. This returns a slice, a little longer if need be,
// that puts a warp's other members in other banks.
static uint32_t slice_clear_of_banks(const gp_axes_args *args, uint32_t unit, uint32_t item_bytes,
                                     uint32_t row_bytes) {
  const uint32_t margin = item_bytes < 4 ? 2 : 0;  // a narrow row may start within a bank
  for (uint32_t slice = args->slice; slice < args->slice + 8 * unit; slice += unit) {
    uint64_t nearest = GP_CACHE_LINE_BYTES;
    for (uint32_t lane = 1; lane < 32U >> args->across_bits; ++lane) {
      const uint32_t apart = lane * slice * row_bytes % GP_CACHE_LINE_BYTES;
      nearest = gp_min(nearest, gp_min(apart, GP_CACHE_LINE_BYTES - apart));
    }
    if (nearest >= row_bytes + margin) return slice;
  }
  return args->slice;
}

// Long slices are quick, and so are slices of neighbours.
static uint32_t side_for_slices(const gp_axes_draft *draft) {
  const bool has_long_neighbours =
      gp_magnitude(draft->side[0].in) == 1 &&
      draft->tile[0] >= gp_max(GP_SECTOR_BYTES / draft->sizes.input, GP_ITEMS_TO_START_A_SLICE);
  uint32_t longest = 0;
  if (!draft->sizes.commutes || has_long_neighbours) return longest;
  GP_FOR_EACH_SIDE(side, draft->worked) {
    if (draft->tile[side] > draft->tile[longest]) longest = side;
  }
  return longest;
}

// Counts the lines that are to go to neighbouring threads, as they lie inside the slices' side.
static uint64_t count_columns(const gp_axes_draft *draft) {
  // A scan's lookback needs each line's members to lie in all the warps.
  if (draft->scans && !gp_holds_whole_lines(draft)) return gp_places_in_tile(draft, draft->kept);
  if (draft->is_row || !draft->worked) return 1;
  const gp_sides inside = gp_sides_before(gp_order_of_lines(draft), 1U << draft->along);
  return gp_places_in_tile(draft, inside & draft->kept);
}

// Returns how many times `columns` lines the tile has. An invariant call counts those that a large
// batch would bring.
static uint64_t count_planes(const gp_axes_draft *draft, uint64_t columns) {
  const uint64_t lines = gp_places_in_tile(draft, draft->kept);
  const uint64_t places = gp_most_items(draft, draft->most_tile_bytes) / lines / draft->line_items;
  return lines / columns * (draft->is_invariant ? gp_max(places, 1) : 1);
}

// A line's members share out its strands, and the slices of each strand. This returns the bits of
// a member's number that are to tell its slice.
static uint32_t choose_slice_bits(const gp_axes_draft *draft, uint32_t length) {
  const uint32_t member_bits = draft->args->member_bits;
  const uint64_t strands = gp_places_in_tile(draft, draft->worked) / length;
  // Where operands stay in order, a member with several strands has them whole.
  if (!draft->sizes.commutes)
    return member_bits - (uint32_t)gp_min(gp_bits_to_reach(strands), member_bits);
  uint32_t best = member_bits;
  uint64_t best_cost = UINT64_MAX;
  for (uint32_t bits = member_bits + 1; strands > 1 && bits-- > 0;) {
    const uint64_t cost = gp_divide_up(strands, 1U << (member_bits - bits)) *
                          (GP_ITEMS_TO_START_A_SLICE + gp_divide_up(length, 1U << bits));
    if (cost > best_cost) continue;
    best = bits;
    best_cost = cost;
  }
  return best;
}

// Lower bits of a thread's index go to whatever lies further inside the tile. The strands get those
// bits only if all of a warp's strands lie inside the slices, as the others could meet in one bank.
static void place_fields(gp_axes_draft *draft, uint32_t slice_bits) {
  gp_axes_args *args = draft->args;
  const uint32_t strand_bits = args->member_bits - slice_bits;
  const gp_sides of_strands = draft->worked & ~(1U << draft->along);
  const uint64_t in_a_warp = gp_min(gp_places_in_tile(draft, of_strands),
                                    gp_min(1U << strand_bits, 32U >> args->across_bits));
  const bool slices_are_inside =
      draft->along == 0 || in_a_warp > gp_places_in_tile(draft, (1U << draft->along) - 1);
  args->slice_number =
      (gp_thread_field){.shift = args->across_bits + (slices_are_inside ? 0 : strand_bits),
                        .mask = (1U << slice_bits) - 1};
  args->first_strand =
      (gp_thread_field){.shift = args->across_bits + (slices_are_inside ? slice_bits : 0),
                        .mask = (1U << strand_bits) - 1};
}

static uint32_t bytes_of_a_read(const gp_axes_args *args) { return args->reads_packs ? 16 : 4; }

// Returns the members that a line needs for a warp's reads to spread over the banks, where banks.c
// does not see to that.
static uint64_t members_for_banks(const gp_axes_draft *draft, uint64_t columns) {
  if (draft->worked != 1 || (gp_lanes_cross_input(draft) && !draft->is_row)) return 1;
  // banks.c pads lines that have gaps, if the lines span few enough bytes to crowd the banks. A
  // scan's rows of outputs get no such padding.
  const uint64_t step = gp_magnitude(draft->side[0].in);
  const bool may_crowd = step * draft->side[0].extent * draft->sizes.input < GP_UNCROWDED_BYTES;
  if (step != columns && may_crowd && (columns > 1 || !draft->scans)) return 1;

  const uint64_t row_bytes = columns * draft->sizes.input;
  // Each column's lane takes a bank's turn, even where narrow columns share the bank.
  const uint64_t bytes_of_lanes =
      columns * gp_max(bytes_of_a_read(draft->args), draft->sizes.input);
  // Columns are read item by item, so narrow ones take more turns for each byte. Those turns still
  // cost less than the join of a short line does.
  const bool has_long_columns = columns > 1 && draft->line_items > GP_SHORT_LINE_ITEMS;
  const uint64_t most_conflicts =
      gp_min(GP_MOST_BANK_CONFLICTS, has_long_columns ? draft->sizes.input : UINT32_MAX);
  return gp_lowest_bit(row_bytes * draft->side[0].extent | GP_CACHE_LINE_BYTES) / most_conflicts /
         bytes_of_lanes;
}

static uint64_t count_members(const gp_axes_draft *draft, uint64_t columns) {
  // Threads that go on to other tiles can keep only one line's total.
  if (!gp_holds_whole_lines(draft))
    return GP_AXES_THREADS >> gp_bits_to_reach(gp_places_in_tile(draft, draft->kept));
  // To use the last quarter of its threads, a reduction would give up half of its tile.
  const uint64_t quarters_used = draft->scans ? 4 : 3;
  const uint64_t most = GP_AXES_THREADS >> draft->args->across_bits;
  const uint64_t for_threads = gp_divide_up(quarters_used * most, 4 * count_planes(draft, columns));
  return gp_min(gp_max(for_threads, members_for_banks(draft, columns)), most);
}

void gp_assign_line_threads(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  const uint32_t item_bytes = draft->sizes.input;
  draft->along = side_for_slices(draft);
  const gp_dimension *along = &draft->side[draft->along];
  args->reads_packs =
      draft->worked && gp_magnitude(along->in) == 1 && 16 % item_bytes == 0 &&
      along->extent * item_bytes % 16 == 0 &&
      (!draft->scans || args->reuses_tile || (draft->sizes.second && draft->is_row));
  const uint64_t columns = count_columns(draft);
  args->across_bits = gp_bits_to_reach(gp_min(columns, GP_AXES_THREADS));
  args->member_bits = gp_bits_to_reach(count_members(draft, columns));
  const uint32_t length = draft->worked ? draft->tile[draft->along] : 1;
  const uint32_t slice_bits = choose_slice_bits(draft, length);
  place_fields(draft, slice_bits);

  // Slices an odd number of reads apart start in different banks.
  const uint64_t row_bytes = args->reads_packs ? item_bytes : columns * item_bytes;
  const uint64_t unit = gp_max(bytes_of_a_read(args) / gp_lowest_bit(row_bytes), 1);
  const bool shares_a_warp = slice_bits > 0 && args->slice_number.shift < 5;
  args->slice = (uint32_t)((gp_divide_up(length, unit << slice_bits) | shares_a_warp) * unit);
  if (shares_a_warp && row_bytes > item_bytes && item_bytes <= 4 && draft->worked == 1)
    args->slice = slice_clear_of_banks(args, (uint32_t)unit, item_bytes, (uint32_t)row_bytes);
}

// Whether every slice of the staged tile starts a vector, if the tile does. Only pairs can be read
// backwards, or from a follower that is broadcast along the slices.
static bool slices_are_aligned(const gp_axes_draft *draft) {
  const gp_course *along = &draft->args->along;
  const gp_offsets step = along->step;
  const bool is_paired = draft->sizes.second;
  const bool writes_packs = is_paired && draft->scans;
  uint64_t counts = along->extent | along->last_extent;
  GP_FOR_EACH_SIDE(side, (draft->worked | draft->kept) & ~(1U << draft->along)) {
    const gp_offsets *pitch = &draft->args->side[side].stride;
    counts |= (uint64_t)(pitch->staged_in | (step.staged_follower ? pitch->staged_follower : 0) |
                         (writes_packs ? pitch->staged_out : 0));
  }
  const bool has_neighbours = is_paired ? gp_magnitude(step.staged_in) == 1 &&
                                              gp_magnitude(step.staged_follower) <= 1 &&
                                              (!writes_packs || gp_magnitude(step.staged_out) == 1)
                                        : step.staged_in == 1;
  return has_neighbours && counts * draft->sizes.input % 16 == 0;
}

// Every way of going over a line adds its items up in one order, so this choice may depend on the
// batch.
static void find_short_lines(const gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  if (!gp_holds_whole_lines(draft) || args->member_bits > 0 || args->reads_packs ||
      args->along.extent == 0 || draft->has_sections)
    return;
  const bool is_narrow_row = args->along.step.staged_in == 1 && draft->sizes.input < 4;
  if (is_narrow_row && args->along.extent > GP_SHORT_NARROW_ROW_ITEMS) return;
  // Looking for a line's own init would cost every scan of short lines up to 10%.
  if (draft->scans && args->has_init_each) return;

  // A group is worthwhile if over half of its lines exist. A scan of longer lines, or one that
  // writes through, waits for its stores anyway.
  const bool is_short = args->along.extent <= GP_SHORT_LINE_ITEMS;
  const bool may_group =
      draft->scans ? is_short && !args->writes_through : args->strands.course.side_bit == 0;
  const uint64_t group = gp_lines_in_group(draft->sizes, draft->scans);
  const uint64_t lines_of_leg = gp_divide_up(args->lines.course.extent, args->lines.nth.count);
  args->groups_lines = may_group && group > 1 && 2 * lines_of_leg > group;
  args->has_short_lines = args->groups_lines || is_short || is_narrow_row;
}

// Members that take whole legs start their legs together. An odd number of strands or legs keeps a
// warp's members in different banks.
static uint32_t count_consecutive_strands(const gp_axes_args *args) {
  const uint64_t least = gp_divide_up(args->strands.legs, args->first_strand.mask + 1);
  const uint64_t unit = args->strands.course.extent <= least ? args->strands.course.extent : 1;
  const bool shares_a_warp = args->first_strand.mask > 0 && args->first_strand.shift < 5;
  return (uint32_t)((gp_divide_up(least, unit) | shares_a_warp) * unit);
}

static void schedule_strands(const gp_axes_draft *draft) {
  static const gp_side_order by_number = {GP_MAX_DIMENSIONS, {0, 1, 2, 3, 4, 5, 6, 7}};
  gp_axes_args *args = draft->args;
  const gp_party party = {.threads = args->first_strand.mask + 1,
                          .neighbours = 1,
                          .keeps_order = !draft->sizes.commutes};
  args->strands = gp_plan_tour(draft, &by_number, draft->worked & ~(1U << draft->along), party);
  if (draft->sizes.commutes) return;
  args->strands_per_member = count_consecutive_strands(args);
  args->has_short_strands =
      args->strands_per_member > 1 && args->along.extent <= GP_SHORT_LINE_ITEMS;
}

void gp_schedule_lines(gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  const uint32_t length = draft->input_bytes > 0;
  args->along = draft->worked ? gp_course_along(draft, draft->along, 1)
                              : (gp_course){.extent = length, .last_extent = length};
  const gp_party of_lines = {.threads = GP_AXES_THREADS >> args->member_bits,
                             .neighbours = (uint32_t)gp_max(32 >> args->member_bits, 1)};
  args->lines = gp_plan_tour(draft, gp_order_of_lines(draft), draft->kept, of_lines);
  if (!draft->scans) schedule_strands(draft);

  args->reads_packs &= slices_are_aligned(draft) && !args->writes_through;
  find_short_lines(draft);
}
