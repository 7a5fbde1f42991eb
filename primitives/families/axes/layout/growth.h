// Makes a tile larger, on whichever sides help it most.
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

// Returns the bytes of a tile's budget that an item takes, apart from padding.
uint64_t gp_item_cost(const gp_axes_draft *draft);

// Makes the tile as long on one side as fits in `budget`, up to `most`. The side does not shrink.
void gp_lengthen(gp_axes_draft *draft, uint32_t side, uint64_t most, uint64_t budget);

// Adds lines to the tile.
void gp_grow(gp_axes_draft *draft, gp_growth growth);

uint64_t gp_input_stretch_bytes(const gp_axes_draft *draft);

// Whether the tile's stretches are long enough, or else could not be longer.
bool gp_has_fair_stretches(const gp_axes_draft *draft);

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_GROWTH_H_
