// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_REDUCE_KERNELS_H_
#define PRIMITIVES_REDUCE_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_reduce_kernels(gp_operation operation);
gp_kernels gp_arg_reduce_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_REDUCE_KERNELS_H_
