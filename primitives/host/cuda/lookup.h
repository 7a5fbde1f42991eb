// Finds a kernel's CUfunction in the current context, which loads the kernel there. The driver's
// time for a lookup grows with the kernel's name, which is long, and each attribute costs up to 0.1
// microseconds. So answers are kept wherever keeping them is safe.
#ifndef PRIMITIVES_HOST_CUDA_LOOKUP_H_
#define PRIMITIVES_HOST_CUDA_LOOKUP_H_

#include "primitives/host/cuda/context.h"

typedef struct {
  const void *handle;
  bool can_overlap;  // The kernel's code waits for the previous kernel.
  bool was_used;     // An earlier call in this context has looked the kernel up.
} gp_function;

// What a kernel stands for in one context.
typedef struct {
  uint64_t context;
  const void *kernel;
  gp_function function;
} gp_kept_function;

// Looks up one of the library's kernels by its address.
gpu_status gp_look_up_own(const gp_context *context, const void *kernel, gp_function *found);

// Looks up a cudaKernel_t whose module stays loaded for as long as `kept` is used.
gpu_status gp_look_up_lasting(const gp_context *context, gp_kept_function *kept, const void *kernel,
                              gp_function *found);

// These two are the steps of a lookup, for a caller that keeps the answer in its own way.
gpu_status gp_function_of_handle(const void *kernel, const void **function);
gpu_status gp_examine_function(const void *handle, gp_function *found);

#endif  // PRIMITIVES_HOST_CUDA_LOOKUP_H_
