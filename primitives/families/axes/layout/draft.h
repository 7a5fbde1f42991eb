// What the steps of a layout along axes share.
#ifndef PRIMITIVES_FAMILIES_AXES_LAYOUT_DRAFT_H_
#define PRIMITIVES_FAMILIES_AXES_LAYOUT_DRAFT_H_

#include "primitives/families/axes/layout/dimensions.h"
#include "primitives/families/axes/layout/tuning.h"

enum {
  // A gap within a sector is fetched anyway, so reading it is free.
  GP_FREE_GAP_BYTES = GP_SECTOR_BYTES,
};

// A layout in the making.
typedef struct {
  gp_axes_args *args;
  gp_launch *launch;
  gp_sizes sizes;
  bool scans, has_large_sm;
  bool is_row;          // The along side is contiguous, and is all of a line.
  gp_dimensions *rest;  // are the dimensions that are no side yet
  uint64_t input_bytes;
  // These bytes limit a tile's items and outputs: on this GPU, and for this input.
  uint64_t most_tile_bytes, budget;
} gp_axes_draft;

static inline uint64_t gp_usual_tile_bytes(gp_sizes sizes) {
  return GP_AXES_SHARED_BYTES - GP_AXES_THREADS * gp_min(sizes.value, 16);
}

static inline bool gp_holds_whole_lines(const gp_axes_draft *draft) {
  return draft->args->tile[GP_ALONG] >= draft->args->side[GP_ALONG].extent &&
         draft->rest->worked.count == 0 && !draft->args->folds_outer;
}

static inline bool gp_scratch_is_modest(const gp_axes_draft *draft, uint64_t slots) {
  return gp_slot_scratch_bytes(slots, draft->sizes.value) <=
         draft->input_bytes / GP_INPUT_PER_SCRATCH + GP_SCRATCH_ALLOWANCE;
}

static inline uint64_t gp_lowest_bit(uint64_t number) { return number & -number; }

// Returns the exponent of the first power of two that reaches `number`.
static inline uint32_t gp_bits_to_reach(uint64_t number) {
  uint32_t bits = 0;
  while ((uint64_t)1 << bits < number) ++bits;
  return bits;
}

static inline gp_fast_divisor gp_fast_divisor_of(uint64_t count) {
  const uint32_t shift = 31 + gp_bits_to_reach(gp_min(count, INT32_MAX));
  return (gp_fast_divisor){.count = (uint32_t)count,
                           .multiplier = (uint32_t)gp_divide_up((uint64_t)1 << shift, count),
                           .shift = shift};
}

// ---- The steps. layout.h says which file has each. ----

// Sets the three sides and the tile's extents.
void gp_cut_tiles(gp_axes_draft *draft);

// Sets how many threads share a line, and the length of a slice, for a tile of `planes` planes.
void gp_assign_line_threads(gp_axes_draft *draft, uint64_t planes);

// Sets *parts to the number of parts, and returns the slots that their lookbacks need.
uint64_t gp_form_parts(gp_axes_draft *draft, uint64_t *parts);

// Sets args->in, args->out and the launch's shared memory, for the tile as it is now. Returns the
// bytes that the items and outputs span there, which leaves out what alignment adds.
uint64_t gp_stage_tile(const gp_axes_draft *draft);

// Returns the items in shared memory from one row of a strip to the next, with their padding.
uint64_t gp_pitch_of_strip(const gp_axes_draft *draft, uint32_t columns);

// Stages the final tile, and says which thread copies what.
void gp_schedule_copies(gp_axes_draft *draft, uintptr_t addresses);

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_DRAFT_H_
