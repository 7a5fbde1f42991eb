// Results bound for plain host memory. The kernel writes them to pinned memory, which is quicker
// than a copy from the device.
#ifndef PRIMITIVES_HOST_SCRATCH_HOST_RESULT_H_
#define PRIMITIVES_HOST_SCRATCH_HOST_RESULT_H_

#include "primitives/host/cuda/context.h"

enum { GP_HOST_RESULT_VALUES = 9 };

typedef struct gp_host_result {
  gp_state values[GP_HOST_RESULT_VALUES];  // first, and so aligned for any value
  size_t bytes[GP_HOST_RESULT_VALUES];
  int count;
  struct gp_host_result *next;
} gp_host_result;

// Refuses a stream that is being captured, where nothing can be waited for.
gpu_status gp_borrow_host_result(gp_context *context, gpu_stream stream, gp_host_result **result);

// Returns the result's next value, for a kernel to write once.
void *gp_expect_host_result(gp_host_result *result, size_t bytes);

// Polling returns once the values are there, some microseconds before the kernel is known to end.
gpu_status gp_wait_for_host_result(const gp_host_result *result, bool may_poll, gpu_stream stream);

void gp_return_host_result(gp_context *context, gp_host_result *result);
gpu_status gp_release_host_results(gp_context *context);

#endif  // PRIMITIVES_HOST_SCRATCH_HOST_RESULT_H_
