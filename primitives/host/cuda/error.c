#include "primitives/host/cuda/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char last_error[2048];  // room for a compiler's first few errors

void gp_set_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(last_error, sizeof(last_error), format, arguments);
  va_end(arguments);
}

int gpu_version(void) { return GPU_VERSION; }

gpu_status gp_cuda_failure(cudaError_t error, const char *doing) {
  // The error is reported here, so it is not left for the caller's next check.
  (void)cudaGetLastError();
  const char *cause = cudaGetErrorString(error);
  switch (error) {
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
      return GP_FAIL(GPU_ERROR_NO_DEVICE,
                     "no usable GPU (%s); gpuprims needs an NVIDIA GPU and a driver for CUDA %d",
                     cause, CUDART_VERSION / 1000);
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                     "this build has no code for this GPU (%s); add its architecture to --archs",
                     cause);
    case cudaErrorMemoryAllocation:
      return GP_FAIL(GPU_ERROR_OUT_OF_MEMORY,
                     "out of memory while %s; free some, or pass options.workspace", doing);
    default: return GP_FAIL(GPU_ERROR_CUDA, "CUDA failed while %s: %s", doing, cause);
  }
}

const char *gpu_last_error(void) { return last_error; }

const char *gpu_status_string(gpu_status status) {
  switch (status) {
    case GPU_OK: return "success";
    case GPU_ERROR_INVALID_ARGUMENT: return "invalid argument";
    case GPU_ERROR_UNSUPPORTED: return "unsupported by this build or device";
    case GPU_ERROR_NO_DEVICE: return "no usable GPU";
    case GPU_ERROR_OUT_OF_MEMORY: return "out of memory";
    case GPU_ERROR_CUDA: return "CUDA error";
    case GPU_ERROR_NCCL: return "NCCL error";
    default: return "unknown status";
  }
}
