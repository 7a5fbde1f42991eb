// This folder's families.
#ifndef PRIMITIVES_REDUCE_REDUCE_H_
#define PRIMITIVES_REDUCE_REDUCE_H_

#include "primitives/host/call.h"

extern const gp_family gp_reduce;
extern const gp_family gp_arg_reduce;

// The `check` of any family that finds indices.
gpu_status gp_check_finds_index(const gp_call *call);

// For other families that run the reduction's kernel.
void gp_lay_out_reduce_call(gp_call *call, gp_device device, gp_sizes sizes);

#endif  // PRIMITIVES_REDUCE_REDUCE_H_
