// Scratch for a call: device memory that nothing else uses until the call has run. Scratch comes
// from the caller's workspace, from memory given to the graph being captured, or from the pool.
#ifndef PRIMITIVES_HOST_SCRATCH_SCRATCH_H_
#define PRIMITIVES_HOST_SCRATCH_SCRATCH_H_

#include "primitives/host/scratch/sources.h"

// A workspace's *front* is zero between calls, and the rest is numbered scratch.
struct gpu_workspace {
  void *memory;
  size_t bytes;
  pthread_mutex_t lock;
};

// The bytes of a workspace whose numbered scratch has at least so many.
size_t gp_workspace_bytes_to_number(size_t bytes);

gpu_status gp_borrow_scratch(gp_context *context, gp_scratch_request request,
                             gpu_workspace *workspace, gpu_stream stream, gp_scratch_lease *lease);
gpu_status gp_return_scratch(const gp_scratch_lease *lease, gpu_stream stream);

// Frees all of a context's scratch that no call or graph is using, and waits for the device.
gpu_status gp_release_scratch(gp_context *context);

#endif  // PRIMITIVES_HOST_SCRATCH_SCRATCH_H_
