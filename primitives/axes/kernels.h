// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_AXES_KERNELS_H_
#define PRIMITIVES_AXES_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_axis_reduce_kernels(gp_operation operation);
gp_kernels gp_axis_arg_reduce_kernels(gp_operation operation);
gp_kernels gp_axis_scan_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_AXES_KERNELS_H_
