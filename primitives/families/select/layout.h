// Lays a selection out.
#ifndef PRIMITIVES_FAMILIES_SELECT_LAYOUT_H_
#define PRIMITIVES_FAMILIES_SELECT_LAYOUT_H_

#include "primitives/families/select/args.h"
#include "primitives/host/call/work.h"

// The bytes of an item of each array that is staged, or 0 if the array is not.
typedef struct {
  uint32_t item, alignment, tested;
  bool tests_bytes;  // A gpu_condition compares bytes.
  bool takes_index;  // A predicate is given each index.
  bool keeps_rest;   // The items that do not pass are written too.
} gp_select_sizes;

GP_C_FUNCTION gp_select_args gp_lay_out_select(const gp_work *work, gp_select_sizes sizes,
                                               gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_SELECT_LAYOUT_H_
