// Takes a call to the device.
#ifndef PRIMITIVES_HOST_RUN_H_
#define PRIMITIVES_HOST_RUN_H_

#include "primitives/host/call.h"

// Every step, for a call that an entry point has just filled in.
gpu_status gp_run(gp_call *call, const gpu_options *options, gpu_stream stream);

// The steps after planning.
gpu_status gp_run_planned(gp_call *call, gpu_stream stream);

// Launches a call that is bound. Given a workspace, it loads and allocates nothing.
gpu_status gp_queue(const gp_call *call, gpu_stream stream);

#endif  // PRIMITIVES_HOST_RUN_H_
