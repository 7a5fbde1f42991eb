// Numbers the tiles of a call along axes, and groups the tiles of a line into parts.

#include "primitives/families/axes/layout/draft.h"
#include "primitives/families/tiling.h"

static void describe_sides(gp_axes_draft *draft) {
  GP_FOR_EACH_SIDE(number, draft->worked | draft->kept) {
    const gp_dimension *of_view = &draft->side[number];
    const uint64_t tiles = gp_count_tiles(draft, 1U << number);
    const uint32_t step = draft->tile[number] - gp_overlap_on(draft, number);
    draft->args->side[number] =
        (gp_side){.extent = gp_fast_divisor_of(draft->tile[number]),
                  .last_extent = (uint32_t)(of_view->extent - (tiles - 1) * step),
                  .stride = {.in = of_view->in, .out = of_view->out, .index = of_view->index},
                  .tiles = gp_fast_divisor_of(tiles),
                  .tile_step = step};
  }
}

// Puts the sides that have several tiles below the digits that there are, innermost lowest.
static gp_digits with_lower_digits(const gp_axes_draft *draft, gp_digits digits, gp_sides sides) {
  gp_digits lower = 0;
  uint32_t bits = 0;
  GP_FOR_EACH_SIDE(side, sides) {
    if (gp_is_whole(draft, side)) continue;
    lower |= side << bits;
    bits += GP_SIDE_BITS;
  }
  return digits << bits | lower;
}

// Returns the kept side on which the next tile continues a stretch of this array, as a set.
static gp_sides continuing_side(const gp_axes_draft *draft, const gp_side_order *order) {
  const gp_sides whole = gp_first_whole_sides(draft, order);
  return draft->kept & ~whole ? 1U << gp_side_after(order, whole) & draft->kept : 0;
}

// Tiles that share a sector must run at about the same time, or else the sector leaves the L2
// between them. So the sides that continue the two stretches come first, and of those the shorter.
static gp_digits digits_of_stacks(const gp_axes_draft *draft) {
  const gp_sides of_input = continuing_side(draft, &draft->by_input);
  const gp_sides of_output = draft->transposes ? continuing_side(draft, &draft->by_output) : 0;
  const bool output_is_first = gp_count_tiles(draft, of_output) < gp_count_tiles(draft, of_input);
  const gp_sides first = output_is_first ? of_output : of_input;
  const gp_sides second = (of_input | of_output) & ~first;
  const gp_sides others = draft->kept & ~(first | second);
  gp_digits digits = with_lower_digits(draft, 0, others & ~draft->columns);
  digits = with_lower_digits(draft, digits, others & draft->columns);
  return with_lower_digits(draft, with_lower_digits(draft, digits, second), first);
}

// The stacks whose slots lie together; see gp_axes_args.
typedef struct {
  uint64_t stacks, lines;
} gp_band;

// Strips that have only the columns of one side make a band, whose last strip may be narrow.
static gp_band band_of(const gp_axes_draft *draft) {
  const uint32_t across = draft->by_input.at[0];
  if (!gp_lines_are_neighbours(draft) || draft->side[across].extent > INT32_MAX)
    return (gp_band){.stacks = 1, .lines = gp_places_in_tile(draft, draft->kept)};
  const uint64_t strips = gp_count_tiles(draft, 1U << across);
  return (gp_band){.stacks = strips,
                   .lines = draft->side[across].extent + (strips - 1) * draft->args->overlap};
}

uint64_t gp_slots_at_a_position(const gp_axes_draft *draft) {
  const gp_band band = band_of(draft);
  return gp_count_tiles(draft, draft->kept & ~draft->batch) / band.stacks * band.lines;
}

// The first parts of a line, which have several tiles each. The other parts have one, so that
// blocks finish together.
typedef struct {
  uint64_t count, tiles;  // in all
} gp_long_parts;

static gp_long_parts long_parts_of(const gp_axes_draft *draft, uint64_t tiles, uint64_t lookbacks,
                                   uint64_t lines) {
  const gp_long_parts none = {.count = 1, .tiles = 1};
  const gp_long_parts whole = {.count = 1, .tiles = tiles};
  if (draft->scans || tiles == 1) return none;
  if (draft->args->joins_each_tile) {
    // Bulky values are joined only once a part, so their parts must follow from the length alone.
    const uint64_t batch = gp_places_in_view(draft, draft->batch);
    const uint64_t allowance = GP_SCRATCH_ALLOWANCE / (draft->has_sections ? 2 : 1);
    const bool may_split =
        lookbacks * batch < GP_LEAST_UNSPLIT_STACKS && !draft->sizes.is_bulky &&
        gp_slot_scratch_bytes((tiles - 1) * lines * batch, draft->sizes.value) <= allowance;
    return tiles <= GP_MOST_UNSPLIT_TILES && !may_split ? whole : none;
  }

  // The long parts had best all run at once, with a wave of short parts to fill in as they end.
  const uint64_t wave = GP_TUNED_WAVE_PARTS / lookbacks;
  if (8 * wave * lookbacks >= 7 * GP_TUNED_WAVE_PARTS && tiles >= 3 * wave) {
    // The slots of bulky values may leave room for no short parts but those that the long ones
    // leave over.
    for (uint64_t short_waves = 1;; short_waves = 0) {
      const gp_long_parts at_once = {.count = wave, .tiles = (tiles / wave - short_waves) * wave};
      if (at_once.tiles <= GP_MOST_TILES_IN_ONE_WAVE * wave &&
          gp_scratch_is_modest(draft, (wave + tiles - at_once.tiles) * lines))
        return at_once;
      if (short_waves == 0 || !draft->sizes.is_bulky) break;
    }
  }
  // The long parts are as short as the scratch allows, and the others get what is left of it.
  const uint64_t usual =
      gp_min(gp_divide_up(tiles * lookbacks, GP_AXES_WANTED_PARTS), GP_MOST_TILES_PER_PART);
  const uint64_t most_parts = gp_slots_for_lookbacks(draft) / lines + 1;  // The last posts nothing.
  const uint64_t each = gp_max(usual, gp_divide_up(tiles, most_parts));
  // Where the scratch allows only one wave of parts, short ones would just lengthen the lookback.
  const bool is_one_wave = each > usual && most_parts <= wave;
  uint64_t others =
      each < tiles && !is_one_wave ? gp_min(GP_AXES_WANTED_PARTS / lookbacks, tiles / 2) : 0;
  // The parts number (tiles - others) / each + others.
  if (each > 1 && most_parts < tiles)
    others = gp_min(others, (each * most_parts - tiles) / (each - 1));
  return (gp_long_parts){.count = gp_divide_up(tiles - others, each), .tiles = tiles - others};
}

// Times the first loads, and the prefetches into the L2.
static void time_loads(gp_axes_draft *draft, uint64_t parts, uint64_t tile_bytes) {
  gp_axes_args *args = draft->args;
  const bool looks_back = args->parts_per_line.count > 1;
  if (looks_back) args->early_parts = draft->device.multiprocessors;
  // A tile of bytes, of many short stretches or of two inputs costs more to prefetch than to await.
  const bool is_best_awaited = draft->transposes || draft->sizes.output == 1 || draft->sizes.second;
  if (looks_back && draft->scans && !is_best_awaited)
    args->parts_ahead = (uint32_t)(gp_prefetch_bytes(draft->device) / 2 * GP_AXES_PREFETCH_HALVES /
                                   gp_max(tile_bytes, GP_AXES_LEAST_TILE_BYTES));
  args->pace = gp_pace_of(draft->device, parts, tile_bytes, looks_back && draft->scans);
}

uint64_t gp_form_parts(gp_axes_draft *draft, uint64_t *parts) {
  gp_axes_args *args = draft->args;
  describe_sides(draft);
  const uint64_t per_line = gp_count_tiles(draft, draft->worked);
  const uint64_t stacks = gp_count_tiles(draft, draft->kept);
  const uint64_t lines = per_line > 1 ? gp_slots_at_a_position(draft) : 0;
  const bool may_be_unsplit = per_line <= GP_MOST_UNSPLIT_TILES && !draft->sizes.is_bulky;
  args->joins_each_tile = !draft->scans && !draft->finds_index &&  // An index has no rounding.
                          (draft->is_row || (draft->is_invariant && may_be_unsplit));

  // The parts fix the order of operations, so they are chosen for one place in the batch.
  const uint64_t lookbacks = gp_count_tiles(draft, draft->kept & ~draft->batch);
  const gp_long_parts long_parts = long_parts_of(draft, per_line, lookbacks, lines);
  const uint64_t parts_per_line = long_parts.count + per_line - long_parts.tiles;
  args->tiles_per_part = (uint32_t)gp_divide_up(long_parts.tiles, long_parts.count);
  args->tiles_per_line = (uint32_t)per_line;
  args->parts_per_line = gp_fast_divisor_of(parts_per_line);
  *parts = per_line > INT32_MAX ? per_line : stacks * parts_per_line;

  const uint64_t strips = gp_count_tiles(draft, draft->columns);
  const bool interleaves = parts_per_line > (draft->scans ? GP_MOST_UNINTERLEAVED_PARTS : 1) &&
                           stacks <= GP_MOST_INTERLEAVED_STACKS * strips;
  args->interleaved_stacks = gp_fast_divisor_of(interleaves ? stacks : strips);
  // An input that fits the L2 gains nothing from going backwards. Its last stack may be small, and
  // then shortens the tail.
  if (draft->input_bytes > draft->device.l2_bytes / 2) args->first_stack = (uint32_t)(stacks - 1);
  const gp_band band = band_of(draft);
  args->stacks_per_band = gp_fast_divisor_of(band.stacks);
  args->lines_per_band = (uint32_t)band.lines;
  args->line_digits = with_lower_digits(draft, 0, draft->worked);
  if (stacks > 1) args->stack_digits = digits_of_stacks(draft);

  // The threads of a reduction's line read a level of the tree in one trip, and a scan's read all
  // levels in about two.
  const uint32_t member_bits = args->member_bits;
  args->digit_bits = (uint32_t)(draft->scans ? gp_max(member_bits, 2)
                                             : gp_min(member_bits + 2, GP_MOST_REDUCE_DIGIT_BITS));
  const uint64_t reads = draft->scans ? 1 : gp_places_per_item(draft, draft->worked | draft->kept);
  const uint64_t read_bytes = draft->input_bytes / (draft->follower_repeats ? 2 : 1);
  time_loads(draft, *parts, read_bytes / per_line / stacks / reads);
  return (parts_per_line - 1) * lines * gp_places_in_view(draft, draft->batch);
}
