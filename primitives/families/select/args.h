// A selection's arguments.
#ifndef PRIMITIVES_FAMILIES_SELECT_ARGS_H_
#define PRIMITIVES_FAMILIES_SELECT_ARGS_H_

#include "primitives/device/item_flags.h"
#include "primitives/device/kernels.h"

enum { GP_SELECT_MOST_ITEM_BYTES = 256 };

typedef struct {
  gp_flagged_tiles flagged;
  const void *in;      // NULL if no items are wanted
  const void *tested;  // NULL if the items themselves are tested
  void *out, *out_rest, *out_indices, *out_count;
  uint16_t item_bytes, word_bytes;  // Items move as words.

  // The rest is the gpu_condition, if the call has one.
  gpu_compare compare;
  gp_format format;   // of what is tested
  const void *value;  // on the device, or NULL for value_copy
  uint64_t value_copy;
} gp_select_args;

// Whether a call's outputs can be packed; see packed_bytes.cuh.
GP_EVERYWHERE bool gp_selects_only_bytes(uint32_t item_bytes, const void *out_rest,
                                         const void *out_indices) {
  return item_bytes == 1 && !out_rest && !out_indices;
}

// A selection's arrays. The CUDA header leaves out those for which it has functors.
typedef struct {
  const void *in;
  void *out, *out_rest, *out_indices, *out_count;
  bool loads_items, stores_rest;  // by such functors
  bool takes_index;               // The predicate may read arrays of its own.
} gp_select_arrays;

GP_C_FUNCTION gpu_status gpu_internal_select(struct gp_template *test, gp_select_arrays arrays,
                                             size_t n);

#endif  // PRIMITIVES_FAMILIES_SELECT_ARGS_H_
