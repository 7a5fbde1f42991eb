// What each operator goes with: which types, primitives and options.
#ifndef PRIMITIVES_OPERATORS_RULES_H_
#define PRIMITIVES_OPERATORS_RULES_H_

#include "primitives/gpuprims.h"

// The types and the operator exist.
gpu_status gp_check_operator(const gpu_call *shape, const gpu_options *options);

// For a call that is to run, and not only to be described.
gpu_status gp_check_second_is_given(const gpu_call *shape, const gpu_options *options);

// For the typed calls.
gpu_status gp_check_gives_one_value(gpu_op op);

#endif  // PRIMITIVES_OPERATORS_RULES_H_
