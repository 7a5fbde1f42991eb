#include "primitives/host/driver.h"

#include <pthread.h>

enum { OLDEST_WITH_GREEN_CONTEXTS = 12040 };

gp_driver_functions gp_driver;
static cudaError_t load_error;

// Through the runtime, so that the library loads on a machine with no driver.
static void find_functions(void) {
  const struct {
    const char *name;
    void **function;
  } wanted[] = {
      {"cuCtxGetCurrent", (void **)&gp_driver.get_context},
      {"cuCtxGetId", (void **)&gp_driver.get_context_id},
      {"cuStreamGetGreenCtx", (void **)&gp_driver.get_green_context},
      {"cuGreenCtxGetDevResource", (void **)&gp_driver.get_green_resource},
      {"cuCtxGetDevResource", (void **)&gp_driver.get_resource},
      {"cuLibraryLoadData", (void **)&gp_driver.load_library},
      {"cuLibraryUnload", (void **)&gp_driver.unload_library},
      {"cuLibraryGetKernel", (void **)&gp_driver.get_kernel},
      {"cuKernelGetFunction", (void **)&gp_driver.get_function},
      {"cuFuncGetAttribute", (void **)&gp_driver.get_function_attribute},
      {"cuFuncSetAttribute", (void **)&gp_driver.set_function_attribute},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessor", (void **)&gp_driver.get_occupancy},
      {"cuLaunchKernelEx", (void **)&gp_driver.launch},
      {"cuPointerGetAttributes", (void **)&gp_driver.get_pointer_attributes},
      {"cuStreamIsCapturing", (void **)&gp_driver.is_capturing},
      {"cuStreamGetId", (void **)&gp_driver.get_stream_id},
  };
  for (size_t i = 0; load_error == cudaSuccess && i < sizeof(wanted) / sizeof(wanted[0]); ++i) {
    load_error = cudaGetDriverEntryPointByVersion(
        wanted[i].name, wanted[i].function, OLDEST_WITH_GREEN_CONTEXTS, cudaEnableDefault, NULL);
    if (load_error == cudaSuccess && !*wanted[i].function) load_error = cudaErrorInsufficientDriver;
  }
}

gpu_status gp_load_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_functions);
  return gp_cuda(load_error, "loading the driver");
}
