#include "primitives/host/allocation.h"

gpu_status gp_allocate(gp_context *context, size_t bytes, void **memory) {
  const gp_errand errand = gp_begin_errand(context);
  const cudaError_t error = cudaMalloc(memory, bytes);
  gp_end_errand(errand);
  if (error == cudaSuccess) context->scratch_bytes += bytes;
  return gp_cuda(error, "allocating scratch");
}

gpu_status gp_free(gp_context *context, void *memory, size_t bytes) {
  context->scratch_bytes -= bytes;
  return gp_cuda(cudaFree(memory), "freeing scratch");
}
