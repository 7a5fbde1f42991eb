// A graph outlives its stream and may be replayed beside any other call, so each captured call gets
// scratch of its own. From the quickest to replay to the slowest, that is:
//
// 1. A piece of the arena, kept for ever. To be told of a graph's end costs every replay.
// 2. A block of the arena that the graph owns, and that comes back when the graph is gone. The
//    graph has the same nodes as under 1, so a program can go on capturing and updating for ever.
// 3. An allocated block, owned likewise, which a node of the graph clears.
//
// Each may be numbered. Nothing clears a block of the arena, so it then stays so.
#include "primitives/host/graph_scratch.h"

#include <stdlib.h>

#include "primitives/host/allocation.h"
#include "primitives/host/arena.h"
#include "primitives/host/graph.h"

enum { ANY_SIZE = 0 };

typedef enum { ZEROED_IN_ARENA, NUMBERED_IN_ARENA, ALLOCATED } block_kind;

typedef struct gp_graph_block {
  struct gp_graph_block *next;
  gp_context *context;
  void *memory;
  size_t bytes;
  block_kind kind;
} gp_graph_block;

static void make_spare(void *pointer) {
  gp_graph_block *block = pointer;
  gp_context *context = block->context;
  pthread_mutex_lock(&context->lock);
  block->next = context->spare_graph_blocks;
  context->spare_graph_blocks = block;
  pthread_mutex_unlock(&context->lock);
}

static gp_graph_block *take_spare(gp_context *context, size_t bytes, block_kind kind) {
  pthread_mutex_lock(&context->lock);
  gp_graph_block **link = &context->spare_graph_blocks;
  while (*link && !((*link)->kind == kind && (bytes == ANY_SIZE || (*link)->bytes == bytes)))
    link = &(*link)->next;
  gp_graph_block *block = *link;
  if (block) *link = block->next;
  pthread_mutex_unlock(&context->lock);
  return block;
}

static gpu_status find_block(gp_context *context, gp_need need, gp_graph_block **block) {
  const size_t bytes = gp_round_scratch(need.bytes, GP_LINE_BYTES);
  const block_kind in_arena = need.may_be_numbered ? NUMBERED_IN_ARENA : ZEROED_IN_ARENA;
  *block = take_spare(context, bytes, in_arena);
  if (*block) return GPU_OK;
  void *piece = gp_carve(context, GP_ARENA_REUSED, bytes);
  if (!piece) *block = take_spare(context, bytes, ALLOCATED);
  if (*block) return GPU_OK;

  gp_graph_block *made = malloc(sizeof(*made));
  if (!made) return GP_OUT_OF_HOST_MEMORY;
  *made = (gp_graph_block){
      .context = context, .memory = piece, .bytes = bytes, .kind = piece ? in_arena : ALLOCATED};
  const gpu_status status = piece ? GPU_OK : gp_allocate(context, bytes, &made->memory);
  if (status != GPU_OK) {
    free(made);
    return status;
  }
  *block = made;
  return GPU_OK;
}

gpu_status gp_give_to_graph(gp_context *context, gp_need need, gpu_stream stream, gp_loan *loan) {
  cudaGraph_t graph = NULL;
  GP_TRY(gp_find_graph(stream, &graph));
  loan->memory = gp_carve(context, GP_ARENA_KEPT, need.bytes);
  if (loan->memory) {
    if (need.may_be_numbered) loan->numbered_bytes = need.bytes;
    return GPU_OK;
  }

  gp_graph_block *block = NULL;
  GP_TRY(find_block(context, need, &block));
  GP_TRY(gp_call_at_graphs_end(stream, make_spare, block));
  loan->memory = block->memory;
  if (need.may_be_numbered) loan->numbered_bytes = block->bytes;
  if (block->kind != ALLOCATED) return GPU_OK;
  return gp_cuda(cudaMemsetAsync(block->memory, 0, need.bytes, stream), "clearing scratch");
}

gpu_status gp_release_graph_blocks(gp_context *context) {
  for (gp_graph_block *block; (block = take_spare(context, ANY_SIZE, ALLOCATED));) {
    const gpu_status status = gp_free(context, block->memory, block->bytes);
    free(block);
    GP_TRY(status);
  }
  return GPU_OK;
}
