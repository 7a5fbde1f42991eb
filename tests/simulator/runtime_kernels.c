// The runtime's kernels: loading, attributes and launches.
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "tests/simulator/runtime.h"

enum { UNASKED_SHARED_BYTES = SIM_SHARED_BYTES / 8 };

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_kernels(const void *a, const void *b) {
  return memcmp(a, b, sizeof(void (*)(void)));
}

const void *sim_register_kernel(const sim_kernel *kernel) {
  static void *registered;
  pthread_mutex_lock(&device_lock);
  const void **entry = (const void **)tsearch(kernel, &registered, compare_kernels);
  if (!entry) abort();
  if (*entry == kernel) {
    CUfunction kept = malloc(sizeof(*kept));
    if (!kept) abort();
    *kept = (struct CUfunc_st){.kernel = *kernel, .ptx_version = 90};
    *entry = kept;
  }
  const void *address = *entry;
  pthread_mutex_unlock(&device_lock);
  return address;
}

void sim_replace_kernel(const void *kernel, int ptx_version) {
  ((CUfunction)kernel)->ptx_version = ptx_version;
  ((CUfunction)kernel)->loaded_in = 0;
}

static CUfunction load(const void *kernel) {
  CUfunction function = (CUfunction)kernel;
  pthread_mutex_lock(&device_lock);
  if (function->loaded_in != sim_context_id) {
    SIM_COUNT(kernel_loads);
    function->loaded_in = sim_context_id;
    function->allowed_shared_bytes = UNASKED_SHARED_BYTES;
  }
  pthread_mutex_unlock(&device_lock);
  return function;
}

cudaError_t cudaGetKernel(cudaKernel_t *kernelPtr, const void *entryFuncAddr) {
  *kernelPtr = (cudaKernel_t)entryFuncAddr;
  return cudaSuccess;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *functionPtr, const void *symbolPtr) {
  SIM_COUNT(kernel_lookups);
  *functionPtr = load(symbolPtr);
  return cudaSuccess;
}

CUresult sim_get_function(CUfunction *function, CUkernel kernel) {
  *function = load(kernel);
  return CUDA_SUCCESS;
}

CUresult sim_get_function_attribute(int *value, CUfunction_attribute attribute,
                                    CUfunction function) {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      SIM_COUNT(version_queries);
      *value = MIN(function->ptx_version, sim_architecture ?: 90);
      break;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      *value = function->allowed_shared_bytes;
      break;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = 0; break;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

CUresult sim_set_function_attribute(CUfunction function, CUfunction_attribute attribute,
                                    int value) {
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
      value > sim_device.shared_bytes)
    return CUDA_ERROR_INVALID_VALUE;
  function->allowed_shared_bytes = value;
  return CUDA_SUCCESS;
}

CUresult sim_get_occupancy(int *blocks, CUfunction function, int threads, size_t shared_bytes) {
  *blocks = 1;  // so that resident grids have to loop over their work
  return CUDA_SUCCESS;
}

cudaError_t sim_launch_now(const cudaLaunchConfig_t *config, const sim_kernel *kernel,
                           void **arguments) {
  SIM_COUNT(launches);
  if (((CUfunction)kernel)->is_unloaded) return cudaErrorInvalidResourceHandle;
  if (sim_setup.streams_have_failed) return cudaSuccess;
  pthread_mutex_lock(&device_lock);
  const cudaError_t error = sim_run_grid(kernel, arguments, config->gridDim.x, config->blockDim.x,
                                         config->dynamicSmemBytes);
  pthread_mutex_unlock(&device_lock);
  return error;
}

static bool asks_for(const cudaLaunchConfig_t *config, cudaLaunchAttributeID attribute) {
  return config->numAttrs > 0 && config->attrs->id == attribute;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
  if (config->gridDim.x == 0 || config->dynamicSmemBytes > (size_t)load(func)->allowed_shared_bytes)
    return cudaErrorInvalidConfiguration;
  if (asks_for(config, cudaLaunchAttributeProgrammaticStreamSerialization))
    SIM_COUNT(overlapping_launches);
  if (asks_for(config, cudaLaunchAttributeCooperative)) {
    const unsigned confined = config->stream ? config->stream->multiprocessors : 0;
    if (config->gridDim.x > (confined ?: sim_resident_limit()))
      return cudaErrorCooperativeLaunchTooLarge;
    SIM_COUNT(cooperative_launches);
  }
  sim_build_if_new((CUfunction)func);
  if (!config->stream || !config->stream->capture) return sim_launch_now(config, func, args);
  sim_capture_launch(config, func, args);
  return cudaSuccess;
}

// The driver numbers its attributes and errors as the runtime does.
CUresult sim_launch(const CUlaunchConfig *config, CUfunction function, void **arguments,
                    void **extra) {
  cudaLaunchAttribute attribute = {.id = (cudaLaunchAttributeID)config->attrs->id};
  const cudaLaunchConfig_t same = {.gridDim = {config->gridDimX, 1, 1},
                                   .blockDim = {config->blockDimX, 1, 1},
                                   .dynamicSmemBytes = config->sharedMemBytes,
                                   .stream = config->hStream,
                                   .attrs = &attribute,
                                   .numAttrs = config->numAttrs};
  return (CUresult)cudaLaunchKernelExC(&same, function, arguments);
}
