// Where the runtimes of CUDA 12.4 and later differ.
#ifndef PRIMITIVES_HOST_TOOLKIT_H_
#define PRIMITIVES_HOST_TOOLKIT_H_

#include <cuda.h>
#include <cuda_runtime_api.h>

// Sets *function to the driver's `name` as CUDA `version` has it, or to NULL if the driver is
// older. Through the runtime, so that a program loads on a machine with no driver.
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

#endif  // PRIMITIVES_HOST_TOOLKIT_H_
