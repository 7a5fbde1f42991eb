// Which program each compiled gpu_op stands for.
#ifndef PRIMITIVES_OPERATORS_COMPILED_HANDLES_H_
#define PRIMITIVES_OPERATORS_COMPILED_HANDLES_H_

#include "primitives/operators/compiled/program.h"

// The caller becomes a user of the program.
gpu_status gp_use_operator(gpu_op op, gp_program **program);

#endif  // PRIMITIVES_OPERATORS_COMPILED_HANDLES_H_
