// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_SELECT_KERNELS_H_
#define PRIMITIVES_SELECT_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_select_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_SELECT_KERNELS_H_
