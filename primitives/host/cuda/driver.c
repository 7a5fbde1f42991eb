#include "primitives/host/cuda/driver.h"

#include <pthread.h>

enum { OLDEST = 12000, OLDEST_TO_CAPTURE_OVERLAP = 12030, OLDEST_WITH_GREEN_CONTEXTS = 12040 };

gp_driver_functions gp_driver;
static cudaError_t load_error;

static void find_functions(void) {
  const struct {
    const char *name;
    void **function;
    int since;
  } wanted[] = {
      {"cuCtxGetCurrent", (void **)&gp_driver.get_context, OLDEST},
      {"cuCtxSetCurrent", (void **)&gp_driver.set_context, OLDEST},
      {"cuCtxGetId", (void **)&gp_driver.get_context_id, OLDEST},
      {"cuStreamGetGreenCtx", (void **)&gp_driver.get_green_context, OLDEST_WITH_GREEN_CONTEXTS},
      {"cuGreenCtxGetDevResource", (void **)&gp_driver.get_green_resource,
       OLDEST_WITH_GREEN_CONTEXTS},
      {"cuCtxGetDevResource", (void **)&gp_driver.get_resource, OLDEST_WITH_GREEN_CONTEXTS},
      {"cuDevicePrimaryCtxRetain", (void **)&gp_driver.retain_primary, OLDEST_WITH_GREEN_CONTEXTS},
      {"cuDevicePrimaryCtxRelease", (void **)&gp_driver.release_primary,
       OLDEST_WITH_GREEN_CONTEXTS},
      {"cuLibraryLoadData", (void **)&gp_driver.load_library, OLDEST},
      {"cuLibraryUnload", (void **)&gp_driver.unload_library, OLDEST},
      {"cuLibraryGetKernel", (void **)&gp_driver.get_kernel, OLDEST},
      {"cuKernelGetFunction", (void **)&gp_driver.get_function, OLDEST},
      {"cuFuncGetAttribute", (void **)&gp_driver.get_function_attribute, OLDEST},
      {"cuFuncSetAttribute", (void **)&gp_driver.set_function_attribute, OLDEST},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessor", (void **)&gp_driver.get_occupancy, OLDEST},
      {"cuLaunchKernelEx", (void **)&gp_driver.launch, OLDEST},
      {"cuPointerGetAttributes", (void **)&gp_driver.get_pointer_attributes, OLDEST},
      {"cuStreamIsCapturing", (void **)&gp_driver.is_capturing, OLDEST},
      {"cuStreamGetCaptureInfo", (void **)&gp_driver.get_capture, OLDEST},
      {"cuStreamGetId", (void **)&gp_driver.get_stream_id, OLDEST},
  };
  for (size_t i = 0; load_error == cudaSuccess && i < sizeof(wanted) / sizeof(wanted[0]); ++i) {
    load_error = gp_find_in_driver(wanted[i].name, wanted[i].since, wanted[i].function);
    if (load_error == cudaSuccess && !*wanted[i].function && wanted[i].since == OLDEST)
      load_error = cudaErrorInsufficientDriver;
  }
  int version = 0;
  if (load_error == cudaSuccess) load_error = cudaDriverGetVersion(&version);
  gp_driver.captures_overlap = version >= OLDEST_TO_CAPTURE_OVERLAP;
}

gpu_status gp_load_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_functions);
  return gp_cuda(load_error, "loading the driver");
}
