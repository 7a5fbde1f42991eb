// What each built-in operator goes with: which types, primitives and options.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_RULES_H_
#define PRIMITIVES_OPERATORS_BUILT_IN_RULES_H_

#include "primitives/host/call/call.h"

gpu_status gp_check_type(const char *name, gpu_type type);

// The call's types and its operator are known to exist.
gpu_status gp_check_operator(const gp_call *call);

// The typed calls, such as gpu_reduce_f32(), have room for only one value.
gpu_status gp_check_gives_one_value(gpu_op op);

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_RULES_H_
