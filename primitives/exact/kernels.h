// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_EXACT_KERNELS_H_
#define PRIMITIVES_EXACT_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_exact_kernels(gp_operation operation);
gp_kernels gp_exact_finish_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_EXACT_KERNELS_H_
