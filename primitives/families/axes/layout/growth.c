#include "primitives/families/axes/layout/growth.h"

enum { NO_SIDE = GP_MAX_DIMENSIONS };

uint64_t gp_item_cost(const gp_axes_draft *draft) {
  const bool has_outputs =
      draft->scans && !draft->args->reuses_tile && !draft->args->writes_through;
  return draft->sizes.input + (draft->follower_repeats ? 0 : draft->sizes.second) +
         (has_outputs ? draft->sizes.output : 0);
}

uint64_t gp_most_items(const gp_axes_draft *draft, uint64_t budget) {
  return gp_max(budget / gp_item_cost(draft), draft->items_with_repeats);
}

void gp_lengthen(gp_axes_draft *draft, uint32_t side, uint64_t most, uint64_t budget) {
  const uint32_t before = draft->tile[side];
  const gp_sides others = (draft->worked | draft->kept) & ~(1U << side);
  uint64_t extent = gp_min(gp_min(most, draft->side[side].extent),
                           gp_most_items(draft, budget) / gp_places_in_tile(draft, others));
  while (extent > before) {
    draft->tile[side] = (uint32_t)extent;
    const uint64_t bytes = gp_stage_tile(draft);
    if (bytes <= budget) return;
    extent = extent * budget / bytes;
  }
  draft->tile[side] = before;
}

typedef struct {
  uint64_t items;
  uint32_t end;  // is the side that ends the stretch, or NO_SIDE if that side is not to grow
} stretch;

// The worked sides count as whole, since they get whatever room the lines leave.
static stretch stretch_in(const gp_axes_draft *draft, const gp_side_order *order,
                          gp_sides growing) {
  stretch found = {.items = 1, .end = NO_SIDE};
  for (uint32_t i = 0; i < order->count; ++i) {
    const uint32_t side = order->at[i];
    const bool is_worked = gp_has_side(draft->worked, side);
    found.items *= is_worked ? draft->side[side].extent : draft->tile[side];
    if (is_worked || gp_is_whole(draft, side)) continue;
    if (gp_has_side(growing, side)) found.end = side;
    break;
  }
  return found;
}

// Returns the length at which a stretch of the input would cost as much as this one of the output.
static uint64_t as_input_items(const gp_axes_draft *draft, stretch of_output) {
  return of_output.items * (draft->scans ? 1 : draft->line_items) / GP_OUTPUT_STRETCH_WEIGHT;
}

// Returns how many times too short a stretch is, or 1.
static uint64_t shortfall(stretch of_array, uint32_t item_bytes, uint64_t wanted_bytes) {
  if (of_array.end == NO_SIDE) return 1;
  return gp_divide_up(wanted_bytes, of_array.items * item_bytes);
}

static uint64_t largest_shortfall(const gp_axes_draft *draft, stretch in, stretch out,
                                  uint64_t wanted_bytes) {
  return gp_max(shortfall(in, draft->sizes.input, wanted_bytes),
                draft->scans ? shortfall(out, draft->sizes.output, wanted_bytes) : 1);
}

uint64_t gp_input_stretch_bytes(const gp_axes_draft *draft) {
  return stretch_in(draft, &draft->by_input, 0).items * draft->sizes.input;
}

bool gp_has_fair_stretches(const gp_axes_draft *draft) {
  return largest_shortfall(draft, stretch_in(draft, &draft->by_input, draft->columns),
                           stretch_in(draft, &draft->by_output, draft->columns),
                           GP_FAIR_STRETCH_BYTES) == 1;
}

void gp_grow(gp_axes_draft *draft, gp_growth growth) {
  for (gp_sides growing = growth.sides; growing;) {
    const stretch in = stretch_in(draft, &draft->by_input, growing);
    const stretch out = stretch_in(draft, &draft->by_output, growing);
    // Less than a vector of the input takes a vector's room all the same.
    const bool input_is_needier =
        in.items * draft->sizes.input < 16 || in.items <= as_input_items(draft, out);
    const bool follows_output = out.end != NO_SIDE && (in.end == NO_SIDE || !input_is_needier);
    uint32_t side = follows_output ? out.end : in.end;
    if (side == NO_SIDE) side = (uint32_t)__builtin_ctz(growing);

    const uint64_t before = draft->tile[side];
    uint64_t wanted = draft->side[side].extent;
    // Two sides that compete take turns to double, and a side that is nearly whole becomes whole.
    const bool competes = in.end != out.end && in.end != NO_SIDE && out.end != NO_SIDE;
    if (competes && wanted > 3 * before) wanted = 2 * before;
    if (growth.stops_at_long_stretches) {
      const uint64_t factor = largest_shortfall(draft, in, out, GP_LONG_STRETCH_BYTES);
      if (factor == 1) return;
      if (wanted > 3 * before * factor / 2) wanted = before * factor;
    }
    const uint64_t other_lines = gp_places_in_tile(draft, draft->kept) / before;
    gp_lengthen(draft, side, gp_min(wanted, growth.most_lines / other_lines), growth.budget);
    if (draft->tile[side] < wanted || gp_is_whole(draft, side)) growing &= ~(1U << side);
  }
}

void gp_even_out(gp_axes_draft *draft, uint32_t side, uint64_t unit) {
  const uint64_t extent = draft->side[side].extent;
  if (gp_is_whole(draft, side)) return;
  if (draft->tile[side] < unit) unit = 1;
  const uint64_t tiles = gp_divide_up(extent, draft->tile[side] / unit * unit);
  const uint32_t uneven = draft->tile[side];
  draft->tile[side] = (uint32_t)(gp_divide_up(extent, tiles * unit) * unit);
  // A shorter side can need more padding.
  if (draft->tile[side] < uneven && gp_stage_tile(draft) > draft->most_tile_bytes)
    draft->tile[side] = uneven;
}

uint64_t gp_aligning_unit(const gp_axes_draft *draft, uint32_t side, uint64_t bytes) {
  const gp_dimension *of_view = &draft->side[side];
  const uint64_t in_bytes = of_view->in * draft->sizes.input;
  const uint64_t out_bytes =
      draft->transposes && !draft->is_row ? of_view->out * draft->sizes.output : 0;
  return gp_min(bytes / gp_lowest_bit(in_bytes | out_bytes | bytes),
                gp_highest_bit(draft->tile[side]));
}

void gp_even_out_lines(gp_axes_draft *draft, gp_sides sides, uint64_t at_once,
                       bool are_members_fixed) {
  GP_FOR_EACH_SIDE(side, sides) {
    if (draft->tile[side] == 1) continue;
    const uint64_t round = at_once / gp_places_in_tile(draft, draft->kept & ~(1U << side));
    const uint64_t for_threads = draft->tile[side] < round && are_members_fixed
                                     ? 1
                                     : gp_highest_bit(gp_min(round, draft->tile[side]));
    gp_even_out(draft, side, gp_max(for_threads, gp_aligning_unit(draft, side, GP_SECTOR_BYTES)));
  }
}
