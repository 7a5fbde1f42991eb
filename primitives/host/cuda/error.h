// Failures: a status for the program, and a message on this thread for its author.
#ifndef PRIMITIVES_HOST_CUDA_ERROR_H_
#define PRIMITIVES_HOST_CUDA_ERROR_H_

#include <cuda_runtime_api.h>

#include "primitives/gpuprims.h"

#define GP_TRY(expression)                    \
  do {                                        \
    const gpu_status gp_tried = (expression); \
    if (gp_tried != GPU_OK) return gp_tried;  \
  } while (0)

// These are macros so that the compiler and the linter see which status comes back.
#define GP_FAIL(status, ...) (gp_set_error(__VA_ARGS__), (status))
#define GP_INVALID(...) GP_FAIL(GPU_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define GP_OUT_OF_HOST_MEMORY GP_FAIL(GPU_ERROR_OUT_OF_MEMORY, "out of host memory")

// `cold` moves the code that refuses a call out of the way of the code that runs it.
__attribute__((cold, format(printf, 1, 2))) void gp_set_error(const char *format, ...);

__attribute__((cold)) gpu_status gp_cuda_failure(cudaError_t error, const char *doing);

// The status for a CUDA result. `doing` completes "while ...".
static inline gpu_status gp_cuda(cudaError_t error, const char *doing) {
  return error == cudaSuccess ? GPU_OK : gp_cuda_failure(error, doing);
}

#endif  // PRIMITIVES_HOST_CUDA_ERROR_H_
