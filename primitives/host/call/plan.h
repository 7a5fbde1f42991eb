// The planner: from a checked call to its scheme, its kernel and its grid.
#ifndef PRIMITIVES_HOST_CALL_PLAN_H_
#define PRIMITIVES_HOST_CALL_PLAN_H_

#include "primitives/host/call/call.h"

gpu_status gp_make_plan(gp_call *call);

// Plans the call for any data of its size, and fills in *call->plan.
gpu_status gp_describe(gp_call *call);

#endif  // PRIMITIVES_HOST_CALL_PLAN_H_
