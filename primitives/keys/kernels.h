// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_KEYS_KERNELS_H_
#define PRIMITIVES_KEYS_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_runs_kernels(gp_operation operation);
gp_kernels gp_reduce_by_key_kernels(gp_operation operation);
gp_kernels gp_scan_by_key_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_KEYS_KERNELS_H_
