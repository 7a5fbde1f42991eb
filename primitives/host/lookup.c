#include "primitives/host/lookup.h"

#include "primitives/host/driver.h"

enum { RECENT_KERNELS = 32 };

typedef cudaError_t finder(CUfunction *function, const void *kernel);

static cudaError_t find_by_handle(CUfunction *function, const void *kernel) {
  return (cudaError_t)gp_driver.get_function(function, (CUkernel)kernel);
}

static bool answers(const gp_loaded_kernel *kept, const gp_context *context, const void *kernel) {
  return kept->handle == kernel && kept->context == context->id && kept->function;
}

static gpu_status look_up(const gp_context *context, finder *find, gp_loaded_kernel *kept,
                          const void **kernel) {
  if (!answers(kept, context, *kernel)) {
    CUfunction function = NULL;
    GP_TRY(gp_cuda(find(&function, *kernel), "loading a kernel"));
    *kept = (gp_loaded_kernel){context->id, *kernel, function};
  }
  *kernel = kept->function;
  return GPU_OK;
}

gpu_status gp_look_up_own(const gp_context *context, const void **kernel) {
  static _Thread_local gp_loaded_kernel recent[RECENT_KERNELS];
  static _Thread_local unsigned misses;
  unsigned i = 0;
  while (i < RECENT_KERNELS && !answers(&recent[i], context, *kernel)) ++i;
  if (i == RECENT_KERNELS) i = misses++ % RECENT_KERNELS;
  return look_up(context, cudaGetFuncBySymbol, &recent[i], kernel);
}

gpu_status gp_look_up_callers(const gp_context *context, gp_loaded_kernel *last,
                              const void **kernel) {
  gp_loaded_kernel forgotten = {0};
  return look_up(context, find_by_handle, last ? last : &forgotten, kernel);
}
