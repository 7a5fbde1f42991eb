// Scratch for captured calls. A graph outlives its stream and may be replayed beside any other
// call, so each captured call gets a block of its own, which comes back when the graph is gone.
#include <stdlib.h>

#include "primitives/host/scratch.h"

typedef struct gp_graph_block {
  struct gp_graph_block *next;
  gp_context *context;
  void *memory;
  size_t bytes;
} gp_graph_block;

// CUDA calls this after the graph's last launch has run, and allows no CUDA call in it.
static void make_spare(void *pointer) {
  gp_graph_block *block = pointer;
  gp_context *context = block->context;
  pthread_mutex_lock(&context->lock);
  block->next = context->spare_graph_blocks;
  context->spare_graph_blocks = block;
  pthread_mutex_unlock(&context->lock);
}

static gp_graph_block *take_spare(gp_context *context, size_t bytes) {
  pthread_mutex_lock(&context->lock);
  gp_graph_block **link = &context->spare_graph_blocks;
  while (*link && (*link)->bytes < bytes) link = &(*link)->next;
  gp_graph_block *block = *link;
  if (block) *link = block->next;
  pthread_mutex_unlock(&context->lock);
  return block;
}

// Cleared now, in a stream of our own, so that replays need no memset node.
static gpu_status fill(gp_graph_block *block) {
  cudaStream_t stream = NULL;
  GP_TRY(gp_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream"));
  gpu_status status = gp_allocate_scratch(block->context, block->bytes, stream, &block->memory);
  if (status == GPU_OK) {
    status = gp_cuda(cudaStreamSynchronize(stream), "clearing scratch");
    if (status != GPU_OK) (void)gp_free_scratch(block->context, block->memory, block->bytes);
  }
  (void)cudaStreamDestroy(stream);
  return status;
}

static gpu_status attach(gp_graph_block *block, gpu_stream stream) {
  const char *doing = "giving scratch to the graph";
  enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = NULL;
  cudaUserObject_t object = NULL;
  cudaError_t error = cudaStreamGetCaptureInfo(stream, &capture, NULL, &graph, NULL, NULL, NULL);
  if (error == cudaSuccess && capture != cudaStreamCaptureStatusActive) {
    error = cudaErrorStreamCaptureInvalidated;
  }
  if (error == cudaSuccess) {
    error = cudaUserObjectCreate(&object, block, make_spare, 1, cudaUserObjectNoDestructorSync);
  }
  if (error != cudaSuccess) {
    make_spare(block);
    return gp_cuda(error, doing);
  }
  error = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  if (error != cudaSuccess) (void)cudaUserObjectRelease(object, 1);
  return gp_cuda(error, doing);
}

gpu_status gp_give_to_graph(gp_context *context, size_t bytes, gpu_stream stream, void **memory) {
  gp_graph_block *block = take_spare(context, bytes);
  if (!block) {
    block = malloc(sizeof(*block));
    if (!block) return GP_FAIL(GPU_ERROR_OUT_OF_MEMORY, "out of host memory");
    *block = (gp_graph_block){.context = context, .bytes = gp_round_scratch(bytes)};
    const enum cudaStreamCaptureMode mode = gp_relax_capture();
    const gpu_status status = fill(block);
    gp_restore_capture(mode);
    if (status != GPU_OK) {
      free(block);
      return status;
    }
  }
  *memory = block->memory;
  return attach(block, stream);
}

gpu_status gp_release_graph_blocks(gp_context *context) {
  for (gp_graph_block *block; (block = take_spare(context, 0));) {
    const gpu_status status = gp_free_scratch(context, block->memory, block->bytes);
    free(block);
    GP_TRY(status);
  }
  return GPU_OK;
}
