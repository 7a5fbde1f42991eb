// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_SCAN_KERNELS_H_
#define PRIMITIVES_SCAN_KERNELS_H_

#include "primitives/operators/operands.h"

#ifdef __cplusplus
extern "C" {
#endif

gp_kernels gp_scan_kernels(gp_operation operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_SCAN_KERNELS_H_
