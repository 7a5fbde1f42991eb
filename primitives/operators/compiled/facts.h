// What the host learns of an operator from the compiler. This file is plain C, because probe.cuh
// fills the facts in and examine.c reads them.
#ifndef PRIMITIVES_OPERATORS_COMPILED_FACTS_H_
#define PRIMITIVES_OPERATORS_COMPILED_FACTS_H_

#include "primitives/device/kernels.h"

enum {
  GP_MAX_PARAMS_BYTES = 256,
  // The operator, as a kernel takes it, has no more bytes than this.
  GP_MAX_COMPILED_BYTES = 1024,
};

// How items reach load(); see operator.cuh.
typedef enum { GP_ARRAY_INPUT, GP_FETCHED_INPUT, GP_NO_INPUT } gp_input_kind;

// The operator's members lie at the same offsets for every kind of input.
typedef struct {
  gp_operator_facts for_planner;
  gp_sizes of_array, of_fetches;  // for GP_ARRAY_INPUT, and for the other two kinds
  uint32_t params_bytes, source_params_offset, sink_params_offset;
  bool load_reads_memory;  // examine.c finds this fact in the probe's code.
} gp_facts;

#endif  // PRIMITIVES_OPERATORS_COMPILED_FACTS_H_
