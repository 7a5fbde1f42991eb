// Scratch for a call: zeroed device memory that nothing else uses until the call has run. It comes
// from the caller's workspace, from memory given to the graph being captured, or from the pool.
#ifndef PRIMITIVES_HOST_SCRATCH_H_
#define PRIMITIVES_HOST_SCRATCH_H_

#include "primitives/host/context.h"

struct gpu_workspace {
  void *memory;
  size_t bytes;
  pthread_mutex_t lock;
};

typedef struct {
  void *memory;
  pthread_mutex_t *lock;  // held, so that another thread's launches cannot come between ours
  cudaEvent_t last_use;   // recorded after our launches, where there is one
} gp_loan;

gpu_status gp_borrow_scratch(gp_context *context, size_t bytes, gpu_workspace *workspace,
                             gpu_stream stream, gp_loan *loan);
gpu_status gp_return_scratch(const gp_loan *loan, gpu_stream stream);

// ---- For the sources of scratch ----

// Sizes are powers of two, so that growing inputs allocate rarely.
size_t gp_round_scratch(size_t bytes);
gpu_status gp_allocate_scratch(gp_context *context, size_t bytes, gpu_stream clear_in,
                               void **memory);
gpu_status gp_free_scratch(gp_context *context, void *memory, size_t bytes);

gpu_status gp_borrow_from_pool(gp_context *context, size_t bytes, gpu_stream stream, gp_loan *loan);
gpu_status gp_release_pool(gp_context *context);

gpu_status gp_give_to_graph(gp_context *context, size_t bytes, gpu_stream stream, void **memory);
gpu_status gp_release_graph_blocks(gp_context *context);

#endif  // PRIMITIVES_HOST_SCRATCH_H_
