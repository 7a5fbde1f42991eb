#include "primitives/host/scratch/host_result.h"

#include <string.h>
#include <time.h>

enum { UNWRITTEN = 0xa7 };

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
  if (!*result) {
    const gp_errand errand = gp_begin_errand(context);
    const cudaError_t error = cudaHostAlloc((void **)result, sizeof(**result), cudaHostAllocMapped);
    gp_end_errand(errand);
    GP_TRY(gp_cuda(error, "allocating pinned memory"));
  }
  (*result)->count = 0;
  return GPU_OK;
}

void *gp_expect_host_result(gp_host_result *result, size_t bytes) {
  gp_state *value = &result->values[result->count];
  result->bytes[result->count++] = bytes;
  return memset(value, UNWRITTEN, bytes);
}

// The test goes byte by byte, so that it matters neither how the kernel stores a value nor how the
// value travels.
static bool has_arrived(const gp_host_result *result) {
  for (int i = 0; i < result->count; ++i) {
    const volatile unsigned char *value = (const unsigned char *)&result->values[i];
    for (size_t at = 0; at < result->bytes[i]; ++at) {
      if (value[at] == UNWRITTEN) return false;
    }
  }
  return true;
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// The stream is asked too: it may have failed, or a byte of the value may equal UNWRITTEN.
static cudaError_t poll(const gp_host_result *result, gpu_stream stream) {
  cudaError_t state = cudaErrorNotReady;
  for (int i = 0; i < GP_POLL_ROUNDS && state == cudaErrorNotReady; ++i) {
    const int64_t end = nanoseconds() + GP_POLL_ROUND_NANOSECONDS;
    do {
      if (has_arrived(result)) return cudaSuccess;
    } while (nanoseconds() < end);
    state = cudaStreamQuery(stream);
  }
  return state;
}

gpu_status gp_wait_for_host_result(const gp_host_result *result, bool may_poll, gpu_stream stream) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  cudaError_t error = may_poll ? poll(result, stream) : cudaErrorNotReady;
  if (error == cudaErrorNotReady) error = cudaStreamSynchronize(stream);
  gp_restore_capture(mode);
  return gp_cuda(error, "waiting for the result");
}

void gp_return_host_result(gp_context *context, gp_host_result *result) {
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
