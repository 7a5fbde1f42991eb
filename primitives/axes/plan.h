// What the steps of a layout along axes share.
#ifndef PRIMITIVES_AXES_PLAN_H_
#define PRIMITIVES_AXES_PLAN_H_

#include "primitives/axes/dimensions.h"
#include "primitives/axes/tuning.h"

// A layout in the making.
typedef struct {
  gp_axes_args *args;
  gp_launch *launch;
  gp_sizes sizes;
  bool scans, commutes, has_large_sm;
  bool is_row;         // contiguous, and all of a line
  gp_dimensions rest;  // those that are no side yet
  uint64_t input_bytes;
  uint64_t most_tile_bytes, budget;  // for a tile's items and outputs; the second is for this input
} gp_axes_plan;

static inline uint64_t gp_usual_tile_bytes(gp_sizes sizes) {
  return GP_AXES_SHARED_BYTES - GP_AXES_THREADS * gp_min(sizes.value, 16);
}

static inline bool gp_holds_whole_lines(const gp_axes_plan *plan) {
  return plan->args->tile[GP_ALONG] >= plan->args->side[GP_ALONG].extent &&
         plan->rest.worked.count == 0 && !plan->args->folds_outer;
}

static inline bool gp_scratch_is_modest(const gp_axes_plan *plan, uint64_t slots) {
  return gp_slot_scratch_bytes(slots, plan->sizes.value) <=
         plan->input_bytes / GP_INPUT_PER_SCRATCH + GP_SCRATCH_ALLOWANCE;
}

#endif  // PRIMITIVES_AXES_PLAN_H_
