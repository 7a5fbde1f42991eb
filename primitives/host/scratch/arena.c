// The arena is memory that is cleared once, ahead of the captures that take pieces of it. A capture
// itself could clear memory only by waiting for the device, or by adding a node to every replay.
#include <unistd.h>

#include "primitives/host/scratch/sources.h"

enum { ARENA_BYTES = GP_ARENA_KEPT_BYTES + GP_ARENA_REUSED_BYTES, NAP_MICROSECONDS = 500 };

static const struct {
  size_t start, bytes;
} parts[GP_ARENA_PARTS] = {
    [GP_ARENA_KEPT] = {0, GP_ARENA_KEPT_BYTES},
    [GP_ARENA_REUSED] = {GP_ARENA_KEPT_BYTES, GP_ARENA_REUSED_BYTES},
};

// The clearing runs in a stream of the library's own, since the caller's is being captured.
static gpu_status start_clearing(gp_arena *arena) {
  cudaStream_t stream = NULL;
  cudaEvent_t cleared = NULL;
  GP_TRY(gp_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream"));
  cudaError_t error = cudaEventCreateWithFlags(&cleared, cudaEventDisableTiming);
  if (error == cudaSuccess) error = cudaMemsetAsync(arena->memory, 0, ARENA_BYTES, stream);
  if (error == cudaSuccess) error = cudaEventRecord(cleared, stream);
  if (error == cudaSuccess) arena->cleared = cleared;
  if (error != cudaSuccess && cleared) (void)cudaEventDestroy(cleared);
  (void)cudaStreamDestroy(stream);
  return gp_cuda(error, "clearing scratch");
}

// The clearing can be stuck behind work that waits for this very thread. So only the first capture
// waits for the clearing, and not for long.
static bool is_ready(gp_context *context, gp_arena *arena) {
  int patience = 0;
  if (!arena->memory && gp_allocate(context, ARENA_BYTES, &arena->memory) != GPU_OK) return false;
  if (!arena->cleared) {
    if (start_clearing(arena) != GPU_OK) return false;
    patience = GP_ARENA_PATIENCE_MICROSECONDS;
  }
  for (; cudaEventQuery(arena->cleared) != cudaSuccess; patience -= NAP_MICROSECONDS) {
    if (patience <= 0) return false;
    usleep(NAP_MICROSECONDS);
  }
  return true;
}

void *gp_carve(gp_context *context, gp_arena_part part, size_t bytes) {
  gp_arena *arena = &context->arena;
  const size_t whole_cache_lines = gp_divide_up(bytes, GP_CACHE_LINE_BYTES) * GP_CACHE_LINE_BYTES;
  void *piece = NULL;
  const gp_errand errand = gp_begin_errand(context);
  pthread_mutex_lock(&arena->lock);
  if (whole_cache_lines <= parts[part].bytes - arena->used[part] && is_ready(context, arena)) {
    piece = (char *)arena->memory + parts[part].start + arena->used[part];
    arena->used[part] += whole_cache_lines;
  }
  pthread_mutex_unlock(&arena->lock);
  gp_end_errand(errand);
  return piece;
}
