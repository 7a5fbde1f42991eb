// A graph outlives its stream and may be replayed beside any other call, so each captured call gets
// scratch of its own. From the quickest to replay to the slowest, the scratch is:
//
// 1. A piece of the arena, kept for ever, because being told of a graph's end costs every replay.
// 2. A piece of the arena that the graph owns, and that comes back when the graph is gone. The
//    graph has the same nodes as under 1, so a program can go on capturing and updating for ever.
// 3. An allocation that the graph owns likewise, and that a node of the graph clears.
//
// Each kind may be numbered. Nothing clears a piece of the arena, so a numbered piece stays
// numbered.
#include <stdlib.h>

#include "primitives/host/cuda/graph.h"
#include "primitives/host/scratch/sources.h"

enum { ANY_SIZE = 0 };

typedef enum { ZEROED_IN_ARENA, NUMBERED_IN_ARENA, ALLOCATED } allocation_kind;

typedef struct gp_graph_allocation {
  struct gp_graph_allocation *next;
  gp_context *context;
  void *memory;
  size_t bytes;
  allocation_kind kind;
} gp_graph_allocation;

static void make_spare(void *pointer) {
  gp_graph_allocation *allocation = pointer;
  gp_context *context = allocation->context;
  pthread_mutex_lock(&context->lock);
  allocation->next = context->spare_graph_allocations;
  context->spare_graph_allocations = allocation;
  pthread_mutex_unlock(&context->lock);
}

static gp_graph_allocation *take_spare(gp_context *context, size_t bytes, allocation_kind kind) {
  pthread_mutex_lock(&context->lock);
  gp_graph_allocation **link = &context->spare_graph_allocations;
  while (*link && !((*link)->kind == kind && (bytes == ANY_SIZE || (*link)->bytes == bytes)))
    link = &(*link)->next;
  gp_graph_allocation *allocation = *link;
  if (allocation) *link = allocation->next;
  pthread_mutex_unlock(&context->lock);
  return allocation;
}

static gpu_status find_allocation(gp_context *context, gp_scratch_request request,
                                  gp_graph_allocation **allocation) {
  const size_t bytes = gp_round_scratch(request.bytes, GP_CACHE_LINE_BYTES);
  const allocation_kind in_arena = request.may_be_numbered ? NUMBERED_IN_ARENA : ZEROED_IN_ARENA;
  *allocation = take_spare(context, bytes, in_arena);
  if (*allocation) return GPU_OK;
  void *piece = gp_carve(context, GP_ARENA_REUSED, bytes);
  if (!piece) *allocation = take_spare(context, bytes, ALLOCATED);
  if (*allocation) return GPU_OK;

  gp_graph_allocation *made = malloc(sizeof(*made));
  if (!made) return GP_OUT_OF_HOST_MEMORY;
  *made = (gp_graph_allocation){
      .context = context, .memory = piece, .bytes = bytes, .kind = piece ? in_arena : ALLOCATED};
  const gpu_status status = piece ? GPU_OK : gp_allocate(context, bytes, &made->memory);
  if (status != GPU_OK) {
    free(made);
    return status;
  }
  *allocation = made;
  return GPU_OK;
}

gpu_status gp_give_to_graph(gp_context *context, gp_scratch_request request, gpu_stream stream,
                            gp_scratch_lease *lease) {
  cudaGraph_t graph = NULL;
  GP_TRY(gp_find_graph(stream, &graph));
  lease->memory = gp_carve(context, GP_ARENA_KEPT, request.bytes);
  if (lease->memory) {
    if (request.may_be_numbered) lease->numbered_bytes = request.bytes;
    return GPU_OK;
  }

  gp_graph_allocation *allocation = NULL;
  GP_TRY(find_allocation(context, request, &allocation));
  GP_TRY(gp_call_at_graphs_end(stream, make_spare, allocation));
  lease->memory = allocation->memory;
  if (request.may_be_numbered) lease->numbered_bytes = allocation->bytes;
  if (allocation->kind != ALLOCATED) return GPU_OK;
  return gp_cuda(cudaMemsetAsync(allocation->memory, 0, request.bytes, stream), "clearing scratch");
}

gpu_status gp_release_graph_allocations(gp_context *context) {
  for (gp_graph_allocation *allocation; (allocation = take_spare(context, ANY_SIZE, ALLOCATED));) {
    const gpu_status status = gp_free(context, allocation->memory, allocation->bytes);
    free(allocation);
    GP_TRY(status);
  }
  return GPU_OK;
}
