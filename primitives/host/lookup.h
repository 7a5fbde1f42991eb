// Finds a kernel's CUfunction in the current context, which loads it there. The driver's time for
// that grows with the kernel's name, which is long, and an attribute takes it up to 0.1
// microseconds. So answers are kept where that is safe.
#ifndef PRIMITIVES_HOST_LOOKUP_H_
#define PRIMITIVES_HOST_LOOKUP_H_

#include "primitives/host/context.h"

typedef struct {
  const void *handle;
  bool can_overlap;  // its code has the wait for the kernel before it
  bool was_kept;     // so this is not its first use
} gp_function;

typedef struct {
  gp_loaded_kernel loaded;
  bool can_overlap;
} gp_kept_function;

// From the address of one of the library's kernels.
gpu_status gp_look_up_own(const gp_context *context, const void *kernel, gp_function *found);

// From a cudaKernel_t whose module stays loaded for as long as `kept` is used.
gpu_status gp_look_up_lasting(const gp_context *context, gp_kept_function *kept, const void *kernel,
                              gp_function *found);

// Replaces any other cudaKernel_t by its CUfunction. Once its module is unloaded, either handle can
// name another kernel. So the function is kept only in `last`, which goes with the caller's code
// and may be NULL, and is to be examined anew in each call.
gpu_status gp_look_up_callers(const gp_context *context, gp_loaded_kernel *last,
                              const void **kernel);

gpu_status gp_examine_function(const void *handle, gp_function *found);

#endif  // PRIMITIVES_HOST_LOOKUP_H_
