// Which scheme a call gets.
#ifndef PRIMITIVES_HOST_CHOOSE_H_
#define PRIMITIVES_HOST_CHOOSE_H_

#include "primitives/host/call.h"

#define GP_ANY_SCHEME UINT32_MAX

// Sets call->scheme. Bit s of `in_kernel` says that the kernel has the code of gpu_scheme s.
gpu_status gp_choose_scheme(gp_call *call, size_t input_bytes, uint32_t in_kernel);

#endif  // PRIMITIVES_HOST_CHOOSE_H_
