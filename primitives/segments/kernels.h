// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_SEGMENTS_KERNELS_H_
#define PRIMITIVES_SEGMENTS_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_segmented_reduce_kernels(gp_operation operation);
gp_kernels gp_segmented_arg_reduce_kernels(gp_operation operation);
gp_kernels gp_segmented_scan_kernels(gp_operation operation);
gp_kernels gp_check_segments_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_SEGMENTS_KERNELS_H_
