// The steps in which a call of a compiled operator differs from any other.
#ifndef PRIMITIVES_COMPILED_CALLS_H_
#define PRIMITIVES_COMPILED_CALLS_H_

#include "primitives/host/call.h"

// Sets call->program, and checks the types and the params against it.
gpu_status gp_check_compiled(gp_call *call);

// Its kernels are names, for gp_look_up_compiled(). Any other is one of the library's own.
gp_kernels gp_name_kernels(const gp_call *call);
gpu_status gp_look_up_compiled(const gp_call *call, const void *kernel, gp_function *found);

// As gp_queue_launch(), for a call that is bound.
gpu_status gp_queue_compiled(const gp_call *call, gpu_stream stream);

#endif  // PRIMITIVES_COMPILED_CALLS_H_
