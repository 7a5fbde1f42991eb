#include "primitives/host/allocation.h"

gpu_status gp_allocate(gp_context *context, size_t bytes, void **memory) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  const cudaError_t error = cudaMalloc(memory, bytes);
  gp_restore_capture(mode);
  if (error == cudaSuccess) context->scratch_bytes += bytes;
  return gp_cuda(error, "allocating scratch");
}

gpu_status gp_free(gp_context *context, void *memory, size_t bytes) {
  context->scratch_bytes -= bytes;
  return gp_cuda(cudaFree(memory), "freeing scratch");
}
