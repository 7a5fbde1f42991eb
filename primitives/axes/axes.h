// This folder's families.
#ifndef PRIMITIVES_AXES_AXES_H_
#define PRIMITIVES_AXES_AXES_H_

#include "primitives/host/call.h"

extern const gp_family gp_axis_reduce;
extern const gp_family gp_axis_arg_reduce;
extern const gp_family gp_axis_scan;

// For other families that run these kernels, on equal segments.
void gp_lay_out_rows_call(gp_call *call, gp_device device, gp_sizes sizes);
uint64_t gp_most_rows_call_scratch(const gp_call *call, gp_sizes sizes);
gp_kernel_names gp_name_axes_kernels(const gp_call *call, gp_sizes sizes);

#endif  // PRIMITIVES_AXES_AXES_H_
