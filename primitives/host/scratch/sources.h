// Where the library's own scratch comes from. scratch.c chooses among these sources.
#ifndef PRIMITIVES_HOST_SCRATCH_SOURCES_H_
#define PRIMITIVES_HOST_SCRATCH_SOURCES_H_

#include "primitives/host/cuda/context.h"

typedef struct {
  size_t bytes;
  // Numbered scratch starts as zero like any other, but is not left zero. The two kinds never mix.
  bool may_be_numbered;
} gp_scratch_request;

typedef struct gp_pool_allocation gp_pool_allocation;

typedef struct {
  void *memory;
  uint64_t numbered_bytes;  // all that calls may have written to; 0 if the call must clear
  // The lease holds its source's lock, so that another thread's launches cannot come between ours.
  gpu_workspace *workspace;
  gp_pool_allocation *allocation;
} gp_scratch_lease;

// ---- pool.c serves calls that are not being captured. ----

gpu_status gp_borrow_from_pool(gp_context *context, gp_scratch_request request, gpu_stream stream,
                               gp_scratch_lease *lease);
gpu_status gp_return_to_pool(gp_pool_allocation *allocation, gpu_stream stream);

// Frees every allocation that no call is being queued with.
gpu_status gp_release_pool(gp_context *context);

// ---- graph_scratch.c serves captured calls. ----

// The memory is for this call alone, whenever the graph that `stream` captures reaches this point.
gpu_status gp_give_to_graph(gp_context *context, gp_scratch_request request, gpu_stream stream,
                            gp_scratch_lease *lease);

// Frees what destroyed graphs have left, outside the arena.
gpu_status gp_release_graph_allocations(gp_context *context);

// ---- arena.c serves graph_scratch.c. ----

// Returns zeroed memory that lasts as long as the context, or NULL if `part` has none to give.
void *gp_carve(gp_context *context, gp_arena_part part, size_t bytes);

#endif  // PRIMITIVES_HOST_SCRATCH_SOURCES_H_
