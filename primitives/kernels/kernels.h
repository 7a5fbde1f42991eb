// How the host finds the kernels for a call that it has already checked.
#ifndef PRIMITIVES_KERNELS_KERNELS_H_
#define PRIMITIVES_KERNELS_KERNELS_H_

#include "primitives/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  gpu_type in_type, out_type;
  gpu_op op;
  bool skip_nan;
} gp_operation;

// Both kernels take (gp_args, gp_operands).
typedef struct {
  const void *kernel;
  const void *second_kernel;  // NULL unless a built scheme launches twice
  gp_sizes sizes;
} gp_kernels;

gp_kernels gp_reduce_kernels(const gp_operation *operation);
gp_kernels gp_arg_reduce_kernels(const gp_operation *operation);
gp_kernels gp_scan_kernels(const gp_operation *operation);
gp_kernels gp_segmented_reduce_kernels(const gp_operation *operation);
gp_kernels gp_segmented_arg_reduce_kernels(const gp_operation *operation);
gp_kernels gp_segmented_scan_kernels(const gp_operation *operation);
gp_kernels gp_exact_kernels(const gp_operation *operation);
gp_kernels gp_check_offsets_kernels(const gp_operation *operation);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_KERNELS_KERNELS_H_
