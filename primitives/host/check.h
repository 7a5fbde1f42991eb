// Which types, operators and options go together.
#ifndef PRIMITIVES_HOST_CHECK_H_
#define PRIMITIVES_HOST_CHECK_H_

#include "primitives/host/call.h"

// Refuses whatever is wrong with the shape and options, settles the family, and lists the buffers.
gpu_status gp_check(gp_call *call, const gpu_options *options);

// Its steps, for calls that have no gpu_type.
gpu_status gp_read_options(gp_call *call, const gpu_options *options);
gpu_status gp_check_for_family(gp_call *call, uint32_t flags_taken);

#endif  // PRIMITIVES_HOST_CHECK_H_
