// Makes a view's dimensions into the sides of its tiles, and finds how they lie in the two arrays.

#include "primitives/families/axes/layout/draft.h"

// Of two sides that lie alike, the one that was inserted first stays inside.
static void insert(gp_side_order *order, const uint64_t *distance, uint32_t side) {
  uint32_t to = order->count++;
  for (; to > 0 && distance[side] < distance[order->at[to - 1]]; --to)
    order->at[to] = order->at[to - 1];
  order->at[to] = (uint8_t)side;
}

static void order_by_output(gp_axes_draft *draft) {
  uint64_t distance[GP_MAX_DIMENSIONS];
  GP_FOR_EACH_SIDE(side, draft->kept | (draft->scans ? draft->worked : 0)) {
    distance[side] = gp_magnitude(draft->side[side].out);
    insert(&draft->by_output, distance, side);
  }
}

// A broadcast side counts as outermost, and the batch comes even after that, so that the order of
// the other sides is the same with any batch.
static void order_by_input(gp_axes_draft *draft) {
  uint64_t distance[GP_MAX_DIMENSIONS];
  GP_FOR_EACH_SIDE(side, (draft->worked | draft->kept) & ~draft->batch) {
    distance[side] = gp_magnitude(draft->side[side].in) - 1;
    insert(&draft->by_input, distance, side);
  }
  for (uint32_t i = 0; i < draft->by_output.count; ++i) {
    const uint8_t side = draft->by_output.at[i];
    if (gp_has_side(draft->batch, side)) draft->by_input.at[draft->by_input.count++] = side;
  }
}

static void order_by_follower(gp_axes_draft *draft) {
  uint64_t distance[GP_MAX_DIMENSIONS];
  for (uint32_t i = 0; i < draft->by_input.count; ++i) {
    const uint32_t side = draft->by_input.at[i];
    distance[side] = gp_magnitude((int64_t)draft->side[side].index) - 1;
    insert(&draft->by_follower, distance, side);
  }
}

static void find_batch(gp_axes_draft *draft) {
  for (uint32_t i = draft->by_output.count; i-- > 0;) {
    const uint32_t outermost = draft->by_output.at[i];
    if (!gp_has_side(draft->kept, outermost)) return;
    const uint64_t stride = gp_magnitude(draft->side[outermost].in);
    GP_FOR_EACH_SIDE(side, (draft->worked | draft->kept) & ~draft->batch) {
      if (stride != 0 && stride < gp_magnitude(draft->side[side].in)) return;
    }
    draft->batch |= 1U << outermost;
  }
}

static gp_sides columns_in(const gp_axes_draft *draft, const gp_side_order *order) {
  gp_sides seen = 0;
  gp_sides inside = 0;
  for (uint32_t i = 0; i < order->count; ++i) {
    if (gp_has_side(draft->worked, order->at[i])) inside = seen & draft->kept;
    seen |= 1U << order->at[i];
  }
  return inside;
}

// Whether the two arrays' orders part before they have a good stretch of outputs in common.
static bool orders_part_early(const gp_axes_draft *draft) {
  uint64_t bytes = draft->sizes.output;
  uint32_t common = 0;
  for (uint32_t i = 0; i < draft->by_input.count && bytes < GP_CACHE_LINE_BYTES; ++i) {
    const uint32_t side = draft->by_input.at[i];
    if (!draft->scans && gp_has_side(draft->worked, side)) continue;
    if (side != draft->by_output.at[common++]) return true;
    bytes *= gp_min(draft->side[side].extent, GP_CACHE_LINE_BYTES);
  }
  return false;
}

typedef struct {
  uint64_t items;  // counts each item once
  gp_sides repeating;
} distinct_items;

static distinct_items distinct_items_on(const gp_axes_draft *draft, gp_sides sides) {
  distinct_items found = {.items = 1};
  gp_reach reach = {0};
  for (uint32_t i = 0; i < draft->by_input.count; ++i) {
    const uint32_t side = draft->by_input.at[i];
    if (!gp_has_side(sides, side)) continue;
    const gp_dimension *of_view = &draft->side[side];
    const uint64_t places = found.items * of_view->extent;
    gp_extend(&reach, of_view->extent, of_view->in);
    if (of_view->in != 0) found.items = gp_min(places, reach.below + reach.above + 1);
    if (found.items < places) found.repeating |= 1U << side;
  }
  return found;
}

uint64_t gp_places_per_item(const gp_axes_draft *draft, gp_sides sides) {
  if (!(draft->repeating & sides)) return 1;
  return gp_divide_up(gp_places_in_view(draft, sides), distinct_items_on(draft, sides).items);
}

void gp_find_sides(gp_axes_draft *draft, const gp_dimensions *dimensions) {
  const gp_dimension_list *worked = &dimensions->worked;
  const gp_dimension_list *kept = &dimensions->kept;
  draft->worked = (1U << worked->count) - 1;
  draft->kept = ((1U << kept->count) - 1) << worked->count;
  GP_FOR_EACH_SIDE(side, draft->worked | draft->kept) {
    draft->side[side] = side < worked->count ? worked->at[side] : kept->at[side - worked->count];
    draft->tile[side] = 1;
  }
  draft->line_items = gp_product(worked);

  order_by_output(draft);
  if (!draft->finds_index) find_batch(draft);  // An index has no rounding.
  order_by_input(draft);
  if (draft->sizes.second) order_by_follower(draft);
  // A fetched item, or one that is paired with a second, is staged anew for each of its places.
  if (!draft->sizes.fetches && !draft->sizes.second)
    draft->repeating = distinct_items_on(draft, draft->worked | draft->kept).repeating;
  draft->columns = columns_in(draft, &draft->by_input) | columns_in(draft, &draft->by_output);
  draft->transposes = orders_part_early(draft);

  // A fixed order gives a long line a tile of its own, which cannot share its repeats with other
  // lines. An exact operator has the same bits in any order.
  if (draft->repeating && draft->sizes.is_exact && !draft->scans) {
    draft->batch = 0;
    return;
  }
  draft->is_row = worked->count == 1 && gp_magnitude(draft->side[0].in) == 1 && !draft->columns;
  draft->is_invariant =
      draft->is_row || draft->batch || (dimensions->keeps_extent_of_one && !draft->finds_index);
}

void gp_count_repeats_of_follower(gp_axes_draft *draft, gp_sides sides) {
  if (!draft->sizes.second || draft->sizes.fetches || draft->follower_repeats) return;
  GP_FOR_EACH_SIDE(side, sides & (draft->worked | draft->kept))
    draft->follower_repeats |= draft->side[side].index == 0;
  // A short call keeps the number of its tiles.
  if (draft->follower_repeats && draft->budget < draft->most_tile_bytes)
    draft->budget = gp_max(draft->budget / 2, GP_AXES_LEAST_TILE_BYTES);
}

void gp_route_outputs(gp_axes_draft *draft) {
  const gp_sizes sizes = draft->sizes;
  if (!draft->scans) {  // The scattered results of long lines cost little.
    draft->lines_follow_output =
        draft->transposes && draft->line_items * sizes.input < GP_SCATTERING_LINE_BYTES;
    return;
  }
  draft->args->reuses_tile = sizes.output_is_input;
  if (draft->is_row) return;  // The route decides the tile, which must follow from a row's length.
  const gp_sides inside = gp_sides_before(&draft->by_output, draft->worked | draft->batch);
  draft->lines_follow_output =
      draft->transposes && gp_places_in_view(draft, inside) * sizes.output >= GP_SECTOR_BYTES;
  // Items that repeat are staged once, and so leave no room for their outputs. A room of their own
  // lets outputs in another order move in vectors, which is worth half a tile if lines are short.
  const bool shares_items = draft->repeating & ~draft->batch;
  const bool is_short = draft->line_items < GP_MOST_RESTAGED_LINE_ITEMS;
  if (shares_items || (draft->transposes && is_short && !draft->lines_follow_output))
    draft->args->reuses_tile = false;
}
