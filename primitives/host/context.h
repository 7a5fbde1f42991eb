// What the library keeps for each CUDA context. Keying it by the context's id, which is never
// reused, means that nothing stale is touched after cudaDeviceReset().
#ifndef PRIMITIVES_HOST_CONTEXT_H_
#define PRIMITIVES_HOST_CONTEXT_H_

#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>

#include "primitives/device/layout.h"
#include "primitives/host/error.h"
#include "primitives/host/tuning.h"

typedef enum { GP_ARENA_KEPT, GP_ARENA_REUSED, GP_ARENA_PARTS } gp_arena_part;

// See arena.h.
typedef struct {
  pthread_mutex_t lock;
  void *memory;
  cudaEvent_t cleared;
  size_t used[GP_ARENA_PARTS];
} gp_arena;

typedef struct gp_context {
  struct gp_context *next;
  unsigned long long id;
  CUcontext handle;
  // The context that holds this one's scratch. A green context's memory is its primary context's,
  // and outlives it, so that is its home. Any other is its own.
  struct gp_context *home;
  gp_device device;
  uint32_t own_multiprocessors;  // fewer than the device's, in a green context
  int ordinal;
  int major, minor;  // of its compute capability
  int max_block_shared_bytes;
  int launches_cooperatively;
  int shares_managed_memory;    // with the host, while a kernel runs
  atomic_size_t scratch_bytes;  // only a count, which orders nothing
  gp_arena arena;

  pthread_mutex_t lock;  // of everything below; never held while waiting for the device
  struct gp_pool_block *pool;
  unsigned kept_blocks;  // of the pool
  struct gp_graph_block *spare_graph_blocks;
  struct gp_host_result *spare_host_results;
} gp_context;

// The calling thread's context, which this starts if need be.
gpu_status gp_current_context(gp_context **context);

// While any thread captures a graph, CUDA refuses to allocate or wait unless told that it is meant.
// Returns the mode to restore.
enum cudaStreamCaptureMode gp_relax_capture(void);
void gp_restore_capture(enum cudaStreamCaptureMode mode);

// A time in which the library makes or frees what a home context owns. That context is current, and
// the rule on captures is relaxed.
typedef struct {
  enum cudaStreamCaptureMode mode;
  CUcontext callers;  // NULL if it was the home already
} gp_errand;

gp_errand gp_begin_errand(const gp_context *home);
void gp_end_errand(gp_errand errand);

// How many of the device's the stream's kernels may use.
gpu_status gp_count_multiprocessors(const gp_context *context, gpu_stream stream, uint32_t *count);

gpu_status gp_is_capturing(gpu_stream stream, bool *capturing);

#endif  // PRIMITIVES_HOST_CONTEXT_H_
