// What the CUDA runtime does not offer, or offers too slowly to ask in every call.
#ifndef PRIMITIVES_HOST_CUDA_DRIVER_H_
#define PRIMITIVES_HOST_CUDA_DRIVER_H_

#include <cuda.h>
#include <cudaTypedefs.h>
#include <stdbool.h>

#include "primitives/host/cuda/error.h"

typedef struct {
  __typeof__(cuCtxGetCurrent) *get_context;
  __typeof__(cuCtxSetCurrent) *set_context;
  __typeof__(cuCtxGetId) *get_context_id;
  // These five are NULL if the driver is too old to have green contexts.
  __typeof__(cuStreamGetGreenCtx) *get_green_context;
  __typeof__(cuGreenCtxGetDevResource) *get_green_resource;
  __typeof__(cuCtxGetDevResource) *get_resource;
  __typeof__(cuDevicePrimaryCtxRetain) *retain_primary;
  __typeof__(cuDevicePrimaryCtxRelease) *release_primary;

  __typeof__(cuLibraryLoadData) *load_library;
  __typeof__(cuLibraryUnload) *unload_library;
  __typeof__(cuLibraryGetKernel) *get_kernel;
  __typeof__(cuKernelGetFunction) *get_function;
  __typeof__(cuFuncGetAttribute) *get_function_attribute;
  __typeof__(cuFuncSetAttribute) *set_function_attribute;
  __typeof__(cuOccupancyMaxActiveBlocksPerMultiprocessor) *get_occupancy;
  __typeof__(cuLaunchKernelEx) *launch;
  __typeof__(cuPointerGetAttributes) *get_pointer_attributes;
  __typeof__(cuStreamIsCapturing) *is_capturing;
  PFN_cuStreamGetCaptureInfo_v11030 get_capture;  // the later form needs a driver for 12.3
  __typeof__(cuStreamGetId) *get_stream_id;

  bool captures_overlap;  // a graph can hold a kernel that starts before the previous one ends
} gp_driver_functions;

// These functions are set once gp_load_driver() has succeeded, which holds for whoever has a
// gp_context.
extern gp_driver_functions gp_driver;

gpu_status gp_load_driver(void);

// Sets *function to the driver's `name` as CUDA `version` has it, or to NULL if the driver is
// older. The lookup goes through the runtime, so that a program loads on a machine with no driver.
static inline cudaError_t gp_find_in_driver(const char *name, int version, void **function) {
  __typeof__(cuGetProcAddress) *find = NULL;
#if CUDART_VERSION < 12050
  const cudaError_t error =
      cudaGetDriverEntryPoint("cuGetProcAddress", (void **)&find, cudaEnableDefault, NULL);
#else  // the call above asks for the runtime's own version, which an older driver may refuse
  const cudaError_t error = cudaGetDriverEntryPointByVersion("cuGetProcAddress", (void **)&find,
                                                             12000, cudaEnableDefault, NULL);
#endif
  if (error != cudaSuccess || !find ||
      find(name, function, version, CU_GET_PROC_ADDRESS_DEFAULT, NULL) != CUDA_SUCCESS)
    *function = NULL;
  return error;
}

// The driver and the runtime number their errors alike.
static inline gpu_status gp_from_driver(CUresult result, const char *doing) {
  return gp_cuda((cudaError_t)result, doing);
}

static inline gpu_status gp_ask_kernel(const void *function, CUfunction_attribute attribute,
                                       int *value) {
  return gp_from_driver(gp_driver.get_function_attribute(value, attribute, (CUfunction)function),
                        "examining a kernel");
}

#endif  // PRIMITIVES_HOST_CUDA_DRIVER_H_
