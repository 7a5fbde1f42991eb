// Finds the sides along which a warp's lanes would crowd into a few banks of shared memory, if a
// tile lay there as it does in its array. staging.c pads those sides.

#include "primitives/families/axes/layout/draft.h"

enum { WARP_LANES = 32 };

// Lanes go through `sides` in `order`. Each side that has whole vectors between its places gets a
// step that clears the banks of the sides before it.
static void step_through_banks(const gp_axes_draft *draft, const gp_side_order *order,
                               gp_sides sides, bool is_output, uint8_t *bank_step) {
  const uint32_t item_bytes = is_output ? draft->sizes.output : draft->sizes.input;
  uint64_t lanes = 1;
  uint64_t taken_bytes = 0;
  // Wide items are few, so more of their lanes may meet in a bank.
  const uint64_t most_crowding = gp_max(KNOB("CROWD", 2) * gp_min(item_bytes, 4), KNOB("CMIN", 2));
  uint64_t crowding = 1;
  for (uint32_t i = 0; i < order->count && lanes < WARP_LANES && 16 % item_bytes == 0; ++i) {
    const uint32_t side = order->at[i];
    if (!gp_has_side(sides, side)) continue;
    const gp_dimension *of_view = &draft->side[side];
    const uint64_t extent = gp_min(of_view->extent, WARP_LANES);
    uint64_t bytes = gp_magnitude(is_output ? of_view->out : of_view->in) * item_bytes;
    const uint64_t lanes_on_side = gp_min(extent, gp_divide_up(WARP_LANES, lanes));
    const uint64_t in_a_bank = gp_divide_up(lanes_on_side * gp_lowest_bit(bytes | GP_CACHE_LINE_BYTES), GP_CACHE_LINE_BYTES);
    if (bytes % 16 != 0 || bytes == 0 || crowding * in_a_bank <= most_crowding) {
      if (bytes > 0) crowding *= in_a_bank;
    } else {
      const bool has_free_banks = taken_bytes > 16 && taken_bytes <= GP_CACHE_LINE_BYTES / 2;
      bytes = has_free_banks ? (uint64_t)1 << gp_bits_to_reach(taken_bytes) : 16;
      if (!bank_step[side]) bank_step[side] = (uint8_t)bytes;
    }
    if (bytes < GP_CACHE_LINE_BYTES) taken_bytes = gp_max(taken_bytes, bytes * extent);
    // Whether lanes go along a worked side is not known yet.
    if (draft->scans || !gp_has_side(draft->worked, side)) lanes *= extent;
  }
}

// Where the lines of one worked side follow each other with no gaps, line_threads.c spreads a warp
// over the banks by giving the lines more threads, which costs no padding.
static gp_sides dense_sides(const gp_axes_draft *draft) {
  gp_sides dense = 0;
  uint64_t span = 1;
  for (uint32_t i = 0; i < draft->by_input.count && draft->worked <= 1; ++i) {
    const uint32_t side = draft->by_input.at[i];
    if (gp_magnitude(draft->side[side].in) != span) break;
    dense |= 1U << side;
    span *= draft->side[side].extent;
  }
  return dense;
}

void gp_choose_bank_steps(gp_axes_draft *draft) {
  if (KNOB("NOBANK", 0)) return;
  const gp_side_order *of_lines = gp_order_of_lines(draft);
  const gp_sides across_lanes = draft->kept | (draft->worked & ~1U);
  step_through_banks(draft, of_lines, across_lanes, false, draft->in_bank_step);
  if (!gp_lanes_cross_input(draft)) {
    GP_FOR_EACH_SIDE(side, dense_sides(draft)) draft->in_bank_step[side] = 0;
  }
  if (!draft->scans || !draft->transposes || draft->lines_follow_output) return;
  const gp_sides all = draft->worked | draft->kept;
  if (draft->args->reuses_tile) {  // The outputs are read from the places of their items.
    step_through_banks(draft, &draft->by_output, all, false, draft->in_bank_step);
  } else {
    step_through_banks(draft, of_lines, draft->kept, true, draft->out_bank_step);
    // So do the members of a line, unless its outputs are neighbours.
    if (draft->worked && draft->by_output.at[0] != 0) draft->out_bank_step[0] = 16;
  }
}
