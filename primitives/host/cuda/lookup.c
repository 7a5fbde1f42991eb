#include "primitives/host/cuda/lookup.h"

#include "primitives/host/cuda/driver.h"

enum { RECENT_KERNELS = 32 };

typedef cudaError_t finder(CUfunction *function, const void *kernel);

static cudaError_t find_by_handle(CUfunction *function, const void *kernel) {
  return (cudaError_t)gp_driver.get_function(function, (CUkernel)kernel);
}

static bool answers(const gp_kept_function *kept, const gp_context *context, const void *kernel) {
  return kept->kernel == kernel && kept->context == context->id && kept->function.handle;
}

static gpu_status load(finder *find, const void *kernel, const void **function) {
  CUfunction loaded = NULL;
  GP_TRY(gp_cuda(find(&loaded, kernel), "loading a kernel"));
  *function = loaded;
  return GPU_OK;
}

gpu_status gp_function_of_handle(const void *kernel, const void **function) {
  return load(find_by_handle, kernel, function);
}

// Code that was compiled for an older architecture lacks the wait, even on a newer GPU.
gpu_status gp_examine_function(const void *handle, gp_function *found) {
  int version = 0;
  GP_TRY(gp_ask_kernel(handle, CU_FUNC_ATTRIBUTE_PTX_VERSION, &version));
  *found = (gp_function){.handle = handle, .can_overlap = version >= 90};
  return GPU_OK;
}

static gpu_status look_up(const gp_context *context, finder *find, gp_kept_function *kept,
                          const void *kernel, gp_function *found) {
  if (answers(kept, context, kernel)) {
    *found = kept->function;
    return GPU_OK;
  }
  const void *function = NULL;
  GP_TRY(load(find, kernel, &function));
  GP_TRY(gp_examine_function(function, found));
  *kept = (gp_kept_function){.context = context->id, .kernel = kernel, .function = *found};
  kept->function.was_used = true;
  return GPU_OK;
}

gpu_status gp_look_up_own(const gp_context *context, const void *kernel, gp_function *found) {
  static _Thread_local gp_kept_function recent[RECENT_KERNELS];
  static _Thread_local unsigned misses;
  unsigned i = 0;
  while (i < RECENT_KERNELS && !answers(&recent[i], context, kernel)) ++i;
  if (i == RECENT_KERNELS) i = misses++ % RECENT_KERNELS;
  return look_up(context, cudaGetFuncBySymbol, &recent[i], kernel, found);
}

gpu_status gp_look_up_lasting(const gp_context *context, gp_kept_function *kept, const void *kernel,
                              gp_function *found) {
  return look_up(context, find_by_handle, kept, kernel, found);
}
