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

static gpu_status load(const gp_context *context, finder *find, const void *kernel,
                       gp_loaded_kernel *loaded) {
  CUfunction function = NULL;
  GP_TRY(gp_cuda(find(&function, kernel), "loading a kernel"));
  *loaded = (gp_loaded_kernel){context->id, kernel, function};
  return GPU_OK;
}

// Code compiled for an older architecture lacks the wait, even when it runs on a newer one.
gpu_status gp_examine_function(const void *handle, gp_function *found) {
  int version = 0;
  GP_TRY(gp_ask_kernel(handle, CU_FUNC_ATTRIBUTE_PTX_VERSION, &version));
  *found = (gp_function){handle, version >= 90, false};
  return GPU_OK;
}

static gpu_status look_up(const gp_context *context, finder *find, gp_kept_function *kept,
                          const void *kernel, gp_function *found) {
  if (answers(&kept->loaded, context, kernel)) {
    *found = (gp_function){kept->loaded.function, kept->can_overlap, true};
    return GPU_OK;
  }
  gp_loaded_kernel loaded;
  GP_TRY(load(context, find, kernel, &loaded));
  GP_TRY(gp_examine_function(loaded.function, found));
  *kept = (gp_kept_function){loaded, found->can_overlap};
  return GPU_OK;
}

gpu_status gp_look_up_own(const gp_context *context, const void *kernel, gp_function *found) {
  static _Thread_local gp_kept_function recent[RECENT_KERNELS];
  static _Thread_local unsigned misses;
  unsigned i = 0;
  while (i < RECENT_KERNELS && !answers(&recent[i].loaded, context, kernel)) ++i;
  if (i == RECENT_KERNELS) i = misses++ % RECENT_KERNELS;
  return look_up(context, cudaGetFuncBySymbol, &recent[i], kernel, found);
}

gpu_status gp_look_up_lasting(const gp_context *context, gp_kept_function *kept, const void *kernel,
                              gp_function *found) {
  return look_up(context, find_by_handle, kept, kernel, found);
}

gpu_status gp_look_up_callers(const gp_context *context, gp_loaded_kernel *last,
                              const void **kernel) {
  gp_loaded_kernel forgotten = {0};
  if (!last) last = &forgotten;
  if ((uintptr_t)*kernel & GP_FUNCTION_TAG) {
    *kernel = (const char *)*kernel - GP_FUNCTION_TAG;
    last->context = context->id;  // the header asks whether that changed
    return GPU_OK;
  }
  if (!answers(last, context, *kernel)) GP_TRY(load(context, find_by_handle, *kernel, last));
  *kernel = last->function;
  return GPU_OK;
}
