// Replaces a kernel by its CUfunction in the current context, which loads it there. The driver's
// time for that grows with the kernel's name, which is long, so answers are kept where that is
// safe.
#ifndef PRIMITIVES_HOST_LOOKUP_H_
#define PRIMITIVES_HOST_LOOKUP_H_

#include "primitives/host/context.h"

// From the address of one of the library's kernels.
gpu_status gp_look_up_own(const gp_context *context, const void **kernel);

// From a cudaKernel_t. Once its module is unloaded, that handle can name another kernel, so the
// answer is kept only in `last`, which goes with the caller's code. `last` may be NULL.
gpu_status gp_look_up_callers(const gp_context *context, gp_loaded_kernel *last,
                              const void **kernel);

#endif  // PRIMITIVES_HOST_LOOKUP_H_
