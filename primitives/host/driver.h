// What the CUDA runtime does not offer, or offers too slowly to ask in every call.
#ifndef PRIMITIVES_HOST_DRIVER_H_
#define PRIMITIVES_HOST_DRIVER_H_

#include <cuda.h>
#include <cudaTypedefs.h>
#include <stdbool.h>

#include "primitives/host/error.h"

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

// Set once gp_load_driver() has succeeded, as it has for whoever holds a gp_context.
extern gp_driver_functions gp_driver;

gpu_status gp_load_driver(void);

// The driver and the runtime number their errors alike.
static inline gpu_status gp_from_driver(CUresult result, const char *doing) {
  return gp_cuda((cudaError_t)result, doing);
}

static inline gpu_status gp_ask_kernel(const void *function, CUfunction_attribute attribute,
                                       int *value) {
  return gp_from_driver(gp_driver.get_function_attribute(value, attribute, (CUfunction)function),
                        "examining a kernel");
}

#endif  // PRIMITIVES_HOST_DRIVER_H_
