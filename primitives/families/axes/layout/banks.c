// Finds the sides along which a warp's lanes would crowd into a few banks of shared memory, if a
// tile lay there as it does in its array. staging.c pads those sides.

#include "primitives/families/axes/layout/draft.h"

enum { WARP_LANES = 32 };

// The lanes of a warp, as they spread over one side after another.
typedef struct {
  uint64_t lanes;        // are those that the sides so far take
  uint64_t crowding;     // counts the lanes that meet in a bank
  uint64_t taken_bytes;  // span the banks that the lanes use
} warp;

// Spreads the warp over a side whose places are `bytes` apart. Returns the side's bank step, which
// clears the banks of the sides before it, or 0 if the side needs none.
static uint8_t spread_over(warp *so_far, uint64_t extent, uint64_t bytes, uint32_t item_bytes) {
  if (so_far->lanes >= WARP_LANES) return 0;
  const uint64_t lanes = gp_min(extent, gp_divide_up(WARP_LANES, so_far->lanes));
  so_far->lanes *= lanes;
  if (bytes == 0) return 0;

  // Wide items are few, so more of their lanes may meet in a bank.
  const uint64_t most_crowding = 2 * gp_min(item_bytes, sizeof(uint32_t));
  const uint64_t in_a_bank =
      gp_divide_up(lanes * gp_lowest_bit(bytes | GP_CACHE_LINE_BYTES), GP_CACHE_LINE_BYTES);
  uint8_t step = 0;
  if (bytes % 16 != 0 || so_far->crowding * in_a_bank <= most_crowding) {
    so_far->crowding *= in_a_bank;
  } else {
    const uint64_t taken = so_far->taken_bytes;
    bytes = step =
        taken > 16 && taken <= GP_CACHE_LINE_BYTES / 2 ? 1 << gp_bits_to_reach(taken) : 16;
  }
  if (bytes < GP_CACHE_LINE_BYTES) so_far->taken_bytes = gp_max(so_far->taken_bytes, bytes * lanes);
  return step;
}

// A warp goes through `sides` of one of the arrays, in `order`.
static void step_through(gp_axes_draft *draft, const gp_side_order *order, gp_sides sides,
                         bool is_output) {
  const uint32_t item_bytes = is_output ? draft->sizes.output : draft->sizes.input;
  uint8_t *bank_step = is_output ? draft->out_bank_step : draft->in_bank_step;
  warp so_far = {.lanes = 1, .crowding = 1};
  for (uint32_t i = 0; i < order->count && 16 % item_bytes == 0; ++i) {
    const uint32_t side = order->at[i];
    if (!gp_has_side(sides, side)) continue;
    const gp_dimension *of_view = &draft->side[side];
    const uint64_t bytes = gp_magnitude(is_output ? of_view->out : of_view->in) * item_bytes;
    if (!is_output && so_far.lanes < WARP_LANES) draft->crossed |= 1U << side;
    const uint8_t step = spread_over(&so_far, of_view->extent, bytes, item_bytes);
    if (!bank_step[side]) bank_step[side] = step;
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
  const gp_side_order *of_lines = gp_order_of_lines(draft);
  step_through(draft, of_lines, draft->kept, false);
  // A warp may also go over a line's strands, after the innermost columns.
  if (draft->worked > 1) {
    const gp_sides inside = gp_sides_before(&draft->by_input, draft->worked);
    step_through(draft, &draft->by_input, inside | (draft->worked & ~1U), false);
  }
  if (!gp_lanes_cross_input(draft)) {
    GP_FOR_EACH_SIDE(side, dense_sides(draft)) draft->in_bank_step[side] = 0;
  }
  if (!draft->scans || !draft->transposes || draft->lines_follow_output) return;
  if (draft->args->reuses_tile) {  // The outputs are read from the places of their items.
    step_through(draft, &draft->by_output, draft->worked | draft->kept, false);
  } else {
    step_through(draft, of_lines, draft->kept, true);
    // The members of a line go along it.
    if (draft->worked && draft->by_output.at[0] != 0) draft->out_bank_step[0] = 16;
  }
}
