// Makes a tile larger, on whichever sides help it most, and then evens its sides out.
//
// The model is that memory moves well in long *stretches*. A tile's stretch in an array is its
// items on that array's innermost sides, up to and including the first side that it does not hold
// whole. Every stretch costs about the same on top of its bytes, so a tile grows on the side that
// ends the input's stretch or the output's, whichever leaves more stretches to pay for.
#ifndef PRIMITIVES_FAMILIES_AXES_LAYOUT_GROWTH_H_
#define PRIMITIVES_FAMILIES_AXES_LAYOUT_GROWTH_H_

#include "primitives/families/axes/layout/draft.h"

typedef struct {
  gp_sides sides;  // are the kept sides that may grow
  uint64_t budget, most_lines;
  bool stops_at_long_stretches;
} gp_growth;

// Returns the bytes that the tile may take until its order of operations is settled.
static inline uint64_t gp_budget_of_cut(const gp_axes_draft *draft) {
  return draft->is_invariant ? draft->most_tile_bytes : draft->budget;
}

// Returns the bytes of a tile's budget that an item takes, apart from padding.
uint64_t gp_item_cost(const gp_axes_draft *draft);

// Counts the items that a tile may have, if it has room for them.
uint64_t gp_most_items(const gp_axes_draft *draft, uint64_t budget);

// Makes the tile as long on one side as fits in `budget`, up to `most`. The side does not shrink.
void gp_lengthen(gp_axes_draft *draft, uint32_t side, uint64_t most, uint64_t budget);

// Adds lines to the tile.
void gp_grow(gp_axes_draft *draft, gp_growth growth);

uint64_t gp_input_stretch_bytes(const gp_axes_draft *draft);

// Whether the tile's stretches are long enough, or else could not be longer.
bool gp_has_fair_stretches(const gp_axes_draft *draft);

// Shortens a side so that the last tile is about as full as the others. The side stays a multiple
// of `unit`.
void gp_even_out(gp_axes_draft *draft, uint32_t side, uint64_t unit);

// Returns the steps along a side that keep stretches at multiples of `bytes`, or as many of those
// steps as divide the tile well.
uint64_t gp_aligning_unit(const gp_axes_draft *draft, uint32_t side, uint64_t bytes);

// A tile had best have a multiple of the lines that its threads take `at_once`. If it has fewer,
// and lines can still be given more members, a power of two keeps the threads busy too.
void gp_even_out_lines(gp_axes_draft *draft, gp_sides sides, uint64_t at_once,
                       bool are_members_fixed);

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_GROWTH_H_
