// From a checked call to its scheme, kernels and grid.
#ifndef PRIMITIVES_HOST_PLAN_H_
#define PRIMITIVES_HOST_PLAN_H_

#include "primitives/host/call.h"

gpu_status gp_make_plan(gp_call *call, gpu_stream stream);

// Checks a call, plans it in stream 0 with its kernels for every length and scheme, and reports.
gpu_status gp_describe(gp_call *call, const gpu_options *options, gpu_plan *plan);

// The report alone. Any shorter call is known to fit in its scratch, or else in `least_scratch`.
gpu_status gp_report_plan(const gp_call *call, size_t least_scratch, gpu_plan *plan);

#endif  // PRIMITIVES_HOST_PLAN_H_
