// What the steps of a layout along axes share.
#ifndef PRIMITIVES_FAMILIES_AXES_LAYOUT_DRAFT_H_
#define PRIMITIVES_FAMILIES_AXES_LAYOUT_DRAFT_H_

#include "primitives/families/axes/layout/dimensions.h"
#include "primitives/families/axes/layout/tuning.h"

enum {
  // A gap within a sector is fetched anyway, so reading it is free.
  GP_FREE_GAP_BYTES = GP_SECTOR_BYTES,
};

// A set of sides has a bit for each.
typedef uint32_t gp_sides;

typedef struct {
  uint32_t count;
  uint8_t at[GP_MAX_DIMENSIONS];  // innermost first
} gp_side_order;

// A layout in the making.
typedef struct {
  gp_axes_args *args;
  gp_launch *launch;
  gp_device device;
  gp_sizes sizes;
  bool scans, finds_index, has_large_sm, has_sections;
  uint64_t input_bytes;
  // These bytes limit a tile's items and outputs: at the very most, in a long call, and in this
  // one.
  uint64_t room, most_tile_bytes, budget;
  uint64_t items_with_repeats;  // A tile may have so many items, if it keeps to its budget.

  // sides.c sets these. The worked sides come first, in the order in which a line goes over them.
  gp_dimension side[GP_MAX_DIMENSIONS];
  gp_sides worked, kept;
  gp_sides batch;    // are the kept sides that lie outside all others, in both arrays
  gp_sides columns;  // are the kept sides that lie inside a worked side, in either array
  gp_side_order by_input, by_output;  // The second has only the sides that the output has.
  // These sides are broadcast, or overlap the sides inside them. They come again to items that a
  // tile has staged already, which are *repeats*.
  gp_sides repeating;
  gp_side_order by_follower;
  // The follower is broadcast, and takes less room than the lead. Until this is set, it counts as
  // dense.
  bool follower_repeats;
  uint64_t line_items;
  bool is_row;        // A line is contiguous, and no other side lies inside it in the output.
  bool is_invariant;  // The order of operations may not depend on the batch, or on the budget.
  bool transposes;    // Neighbours in the input are far apart in the output.
  bool lines_follow_output;  // Threads take lines in the output's order, and write from registers.

  // banks.c sets these. Where one is not 0, the side's pitch is an odd multiple of so many bytes.
  uint8_t in_bank_step[GP_MAX_DIMENSIONS], out_bank_step[GP_MAX_DIMENSIONS];
  gp_sides crossed;  // A warp's lanes go along these sides of the staged input.

  uint32_t tile[GP_MAX_DIMENSIONS];  // extents
  uint32_t along;  // is the worked side on which slices run; line_threads.c chooses it
} gp_axes_draft;

#define GP_FOR_EACH_SIDE(side, sides)                                                        \
  for (uint32_t gp_left = (sides), side; gp_left && ((side) = __builtin_ctz(gp_left), true); \
       gp_left &= gp_left - 1)

static inline bool gp_has_side(gp_sides sides, uint32_t side) { return sides >> side & 1; }

// Returns the sides that come before the first of `ends`.
static inline gp_sides gp_sides_before(const gp_side_order *order, gp_sides ends) {
  gp_sides before = 0;
  for (uint32_t i = 0; i < order->count && !gp_has_side(ends, order->at[i]); ++i)
    before |= 1U << order->at[i];
  return before;
}

// Returns the side that follows the first sides of an order.
static inline uint32_t gp_side_after(const gp_side_order *order, gp_sides first) {
  return order->at[__builtin_popcount(first)];
}

// These count the places that some sides span, in the view and in a tile.
static inline uint64_t gp_places_in_view(const gp_axes_draft *draft, gp_sides sides) {
  uint64_t places = 1;
  GP_FOR_EACH_SIDE(side, sides) places *= draft->side[side].extent;
  return places;
}

static inline uint64_t gp_places_in_tile(const gp_axes_draft *draft, gp_sides sides) {
  uint64_t places = 1;
  GP_FOR_EACH_SIDE(side, sides) places *= draft->tile[side];
  return places;
}

static inline bool gp_is_whole(const gp_axes_draft *draft, uint32_t side) {
  return draft->tile[side] == draft->side[side].extent;
}

// Returns the first sides of an order, as far as the tile holds them whole.
static inline gp_sides gp_first_whole_sides(const gp_axes_draft *draft,
                                            const gp_side_order *order) {
  gp_sides whole = 0;
  for (uint32_t i = 0; i < order->count && gp_is_whole(draft, order->at[i]); ++i)
    whole |= 1U << order->at[i];
  return whole;
}

// Counts the places on a side that a tile shares with the next.
static inline uint32_t gp_overlap_on(const gp_axes_draft *draft, uint32_t side) {
  return side == draft->by_input.at[0] ? draft->args->overlap : 0;
}

// Whether the tile's lines are all columns of the side that is innermost in both arrays.
static inline bool gp_lines_are_neighbours(const gp_axes_draft *draft) {
  const uint32_t across = draft->by_input.at[0];
  return !draft->transposes && gp_has_side(draft->columns, across) &&
         draft->tile[across] == gp_places_in_tile(draft, draft->kept);
}

// Counts the tiles that cover some sides.
static inline uint64_t gp_count_tiles(const gp_axes_draft *draft, gp_sides sides) {
  uint64_t tiles = 1;
  GP_FOR_EACH_SIDE(side, sides) {
    if (gp_is_whole(draft, side)) continue;
    const uint32_t overlap = gp_overlap_on(draft, side);
    tiles *= gp_divide_up(draft->side[side].extent - overlap, draft->tile[side] - overlap);
  }
  return tiles;
}

static inline uint64_t gp_usual_tile_bytes(gp_sizes sizes) {
  return GP_AXES_SHARED_BYTES - GP_AXES_THREADS * gp_min(sizes.value, 16);
}

static inline bool gp_holds_whole_lines(const gp_axes_draft *draft) {
  return gp_places_in_tile(draft, draft->worked) == draft->line_items;
}

// Counts the slots that the call can afford for each place in its batch. An invariant call cannot
// share the allowance out among a batch whose size it must ignore.
static inline uint64_t gp_modest_slots(const gp_axes_draft *draft) {
  const uint64_t share =
      draft->input_bytes / gp_places_in_view(draft, draft->batch) / GP_INPUT_PER_SCRATCH;
  const uint64_t allowance = draft->is_invariant ? 0 : GP_SCRATCH_ALLOWANCE - sizeof(gp_scratch);
  return gp_slots_in_bytes(share + allowance, draft->sizes.value);
}

// The lookbacks leave half of those slots to any sections.
static inline uint64_t gp_slots_for_lookbacks(const gp_axes_draft *draft) {
  return gp_modest_slots(draft) / (draft->has_sections ? 2 : 1);
}

static inline bool gp_scratch_is_modest(const gp_axes_draft *draft, uint64_t slots) {
  return slots <= gp_slots_for_lookbacks(draft);
}

static inline uint64_t gp_lowest_bit(uint64_t number) { return number & -number; }

// Returns the exponent of the first power of two that reaches `number`.
static inline uint32_t gp_bits_to_reach(uint64_t number) {
  return number > 1 ? 64 - __builtin_clzll(number - 1) : 0;
}

// Returns the largest power of two that does not exceed `number`, or 1.
static inline uint64_t gp_highest_bit(uint64_t number) {
  return (uint64_t)1 << gp_bits_to_reach(number / 2 + 1);
}

static inline gp_fast_divisor gp_fast_divisor_of(uint64_t count) {
  const uint32_t shift = 31 + gp_bits_to_reach(gp_min(count, INT32_MAX));
  // Most counts are powers of two, which spare the host a division too.
  const uint64_t multiplier =
      count == gp_lowest_bit(count) ? 1U << 31 : gp_divide_up((uint64_t)1 << shift, count);
  return (gp_fast_divisor){
      .count = (uint32_t)count, .multiplier = (uint32_t)multiplier, .shift = shift};
}

// ---- The steps. layout.h says which file has each. ----

void gp_find_sides(gp_axes_draft *draft, const gp_dimensions *dimensions);

// Sets follower_repeats if the follower is broadcast on any of `sides`. The bits may depend on
// that, so the batch can count only once the order of operations is settled.
void gp_count_repeats_of_follower(gp_axes_draft *draft, gp_sides sides);

// Returns at how many of the places that some sides span an item lies, on average and rounded up.
uint64_t gp_places_per_item(const gp_axes_draft *draft, gp_sides sides);

// Chooses how the outputs get from the threads to their array.
void gp_route_outputs(gp_axes_draft *draft);

// Returns the order in which neighbouring threads take a tile's lines.
static inline const gp_side_order *gp_order_of_lines(const gp_axes_draft *draft) {
  return draft->lines_follow_output ? &draft->by_output : &draft->by_input;
}

// Whether neighbouring threads ever go through the staged items in the order of the output.
static inline bool gp_lanes_cross_input(const gp_axes_draft *draft) {
  return draft->lines_follow_output || (draft->transposes && draft->scans);
}

void gp_choose_bank_steps(gp_axes_draft *draft);

// The first function sets the tile's extents as far as they decide the order of operations, and so
// without the batch. The second gives the tile the other lines that it has room for.
void gp_cut_tile(gp_axes_draft *draft);
void gp_fill_tile(gp_axes_draft *draft);

void gp_cut_strips(gp_axes_draft *draft);

// Returns how many of the worked sides a section had best have, or 0 if the tile is good as it is.
uint32_t gp_sides_for_a_section(const gp_axes_draft *draft);

// Leaves only so many of the dimensions worked.
gp_sections gp_cut_into_sections(gp_dimensions *all, uint32_t sides);

// Adds the parts that join sections to *parts, and returns `slots` with those of the sections.
uint64_t gp_join_sections(gp_axes_args *args, uint64_t *parts, uint64_t slots);

// Whether a scan's outputs go straight from registers, where its tile holds whole lines.
bool gp_whole_lines_write_through(const gp_axes_draft *draft);

// Sets how many threads share a line, and which items each of them takes.
void gp_assign_line_threads(gp_axes_draft *draft);

// Sets the tours of the final tile's lines and strands.
void gp_schedule_lines(gp_axes_draft *draft);

// Counts the slots of one position in the lines, for one place in the batch.
uint64_t gp_slots_at_a_position(const gp_axes_draft *draft);

// Sets *parts to the number of parts, and returns the slots that their lookbacks need.
uint64_t gp_form_parts(gp_axes_draft *draft, uint64_t *parts);

// Sets the pitches, the bursts and the launch's shared memory, for the tile as it is now. Returns
// the bytes that the items and outputs span there, which leaves out what alignment adds.
uint64_t gp_stage_tile(const gp_axes_draft *draft);

// Returns the items in shared memory from one row of a strip to the next, with their padding.
uint64_t gp_pitch_of_strip(const gp_axes_draft *draft, uint32_t columns);

// Stages the final tile, and says which thread copies what.
void gp_schedule_copies(gp_axes_draft *draft, uintptr_t addresses);

// Who goes on a tour, and what its legs must allow for.
typedef struct {
  uint32_t threads;
  uint32_t neighbours;  // This many threads in a row are to be at neighbouring places.
  // A leg's steps are whole vectors of whichever array has a size here.
  uint32_t in_item_bytes, out_item_bytes, follower_item_bytes;
  bool keeps_order;  // Every place starts a leg, which goes to the next places on the first side.
} gp_party;

// Plans a tour of some sides of the staged tile. Legs are numbered through the sides in `order`.
gp_tour gp_plan_tour(const gp_axes_draft *draft, const gp_side_order *order, gp_sides sides,
                     gp_party party);

// Returns the course that takes `places` at each step along a side of the staged tile.
gp_course gp_course_along(const gp_axes_draft *draft, uint32_t side, uint32_t places);

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_DRAFT_H_
