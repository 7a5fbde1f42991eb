// What the host learns of an operator from the compiler. Plain C, because probe.cuh fills it in.
#ifndef PRIMITIVES_COMPILED_FACTS_H_
#define PRIMITIVES_COMPILED_FACTS_H_

#include "primitives/device/layout.h"

enum {
  GP_MAX_PARAMS_BYTES = 256,
  // Of the operator as a kernel takes it.
  GP_MAX_COMPILED_BYTES = 1024,
};

// How items reach load(); see operator.cuh.
typedef enum { GP_ARRAY_INPUT, GP_FETCHED_INPUT, GP_NO_INPUT } gp_input_kind;

typedef struct {
  uint32_t bytes, alignment;
} gp_extent;

typedef struct {
  gp_extent item, state, result, params;
  gp_sizes of_array, of_fetches;  // for GP_ARRAY_INPUT, and for the others
  // Where the operator's members are. They lie alike with any source.
  struct {
    uint32_t in, source_params, out, sink_params, carry, init_copy;
  } offset;
  bool result_is_state;
  bool commutes;
  bool load_reads_memory;  // the host finds this out
} gp_facts;

#endif  // PRIMITIVES_COMPILED_FACTS_H_
