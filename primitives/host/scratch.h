// Scratch for a call: device memory that nothing else uses until the call has run. It comes
// from the caller's workspace, from memory given to the graph being captured, or from the pool.
#ifndef PRIMITIVES_HOST_SCRATCH_H_
#define PRIMITIVES_HOST_SCRATCH_H_

#include "primitives/host/pool.h"

struct gpu_workspace {
  void *memory;
  size_t bytes;
  pthread_mutex_t lock;
};

gpu_status gp_borrow_scratch(gp_context *context, gp_need need, gpu_workspace *workspace,
                             gpu_stream stream, gp_loan *loan);
gpu_status gp_return_scratch(const gp_loan *loan, gpu_stream stream);

#endif  // PRIMITIVES_HOST_SCRATCH_H_
