// Takes a call to the device.
#ifndef PRIMITIVES_HOST_CALL_SUBMIT_H_
#define PRIMITIVES_HOST_CALL_SUBMIT_H_

#include "primitives/host/call/call.h"

// Does every step for a call that an entry point has just filled in: it runs, or is described.
gpu_status gp_submit(gp_call *call);

// Launches a call that is bound. With a workspace, the launch loads and allocates nothing.
gpu_status gp_queue(gp_call *call);

// Ends gp_provider.queue(). Writes the call's arrays and carry into `op`, and launches.
gpu_status gp_launch_with_operator(gp_call *call, void *op);

#endif  // PRIMITIVES_HOST_CALL_SUBMIT_H_
