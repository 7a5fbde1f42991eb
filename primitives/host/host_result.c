#include "primitives/host/host_result.h"

static gp_host_result *take_spare(gp_context *context) {
  pthread_mutex_lock(&context->lock);
  gp_host_result *result = context->spare_host_results;
  if (result) context->spare_host_results = result->next;
  pthread_mutex_unlock(&context->lock);
  return result;
}

gpu_status gp_borrow_host_result(gp_context *context, gpu_stream stream, gp_host_result **result) {
  bool capturing = false;
  GP_TRY(gp_is_capturing(stream, &capturing));
  if (capturing) {
    return GP_INVALID(
        "a result in plain host memory cannot be captured in a graph; use device, managed or "
        "pinned memory");
  }
  *result = take_spare(context);
  if (*result) return GPU_OK;
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  const cudaError_t error = cudaHostAlloc((void **)result, sizeof(**result), cudaHostAllocMapped);
  gp_restore_capture(mode);
  return gp_cuda(error, "allocating pinned memory");
}

gpu_status gp_wait_for_host_result(gpu_stream stream) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  const cudaError_t error = cudaStreamSynchronize(stream);
  gp_restore_capture(mode);
  return gp_cuda(error, "waiting for the result");
}

void gp_return_host_result(gp_context *context, gp_host_result *result) {
  if (!result) return;
  pthread_mutex_lock(&context->lock);
  result->next = context->spare_host_results;
  context->spare_host_results = result;
  pthread_mutex_unlock(&context->lock);
}

gpu_status gp_release_host_results(gp_context *context) {
  for (gp_host_result *result; (result = take_spare(context));) {
    GP_TRY(gp_cuda(cudaFreeHost(result), "freeing pinned memory"));
  }
  return GPU_OK;
}
