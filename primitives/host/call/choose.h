// Which scheme a call gets.
#ifndef PRIMITIVES_HOST_CALL_CHOOSE_H_
#define PRIMITIVES_HOST_CALL_CHOOSE_H_

#include "primitives/host/call/call.h"

// Sets call->scheme, and *launch_flags to what that scheme asks of a launch.
gpu_status gp_choose_scheme(gp_call *call, uint32_t *launch_flags);

#endif  // PRIMITIVES_HOST_CALL_CHOOSE_H_
