// Which program each compiled gpu_op stands for.
#ifndef PRIMITIVES_COMPILED_HANDLES_H_
#define PRIMITIVES_COMPILED_HANDLES_H_

#include "primitives/compiled/program.h"

enum { GP_FIRST_HANDLE = 65536 };

static inline bool gp_is_handle(gpu_op op) { return (int)op >= GP_FIRST_HANDLE; }

// The caller becomes a user.
gpu_status gp_use_operator(gpu_op op, gp_program **program);

#endif  // PRIMITIVES_COMPILED_HANDLES_H_
