// What the library keeps for each CUDA context. The key is the context's id, which is never reused,
// so nothing stale is touched after cudaDeviceReset().
#ifndef PRIMITIVES_HOST_CUDA_CONTEXT_H_
#define PRIMITIVES_HOST_CUDA_CONTEXT_H_

#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>

#include "primitives/device/sizes.h"
#include "primitives/host/cuda/error.h"
#include "primitives/host/tuning.h"

typedef enum { GP_ARENA_KEPT, GP_ARENA_REUSED, GP_ARENA_PARTS } gp_arena_part;

// See scratch/arena.c.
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
  // The context that holds this context's scratch. A green context's memory belongs to its primary
  // context, and outlives the green one, so the primary context is its home. Any other context is
  // its own home.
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
  struct gp_pool_allocation *pool;
  unsigned kept_allocations;  // of the pool
  struct gp_graph_allocation *spare_graph_allocations;
  struct gp_host_result *spare_host_results;
} gp_context;

// Finds the calling thread's context, and starts it if need be.
gpu_status gp_current_context(gp_context **context);

// While any thread captures a graph, CUDA refuses to allocate or wait unless the rule is relaxed.
// Returns the mode to restore.
enum cudaStreamCaptureMode gp_relax_capture(void);
void gp_restore_capture(enum cudaStreamCaptureMode mode);

// A time in which the library makes or frees what a home context owns. The home context is current,
// and the rule on captures is relaxed.
typedef struct {
  enum cudaStreamCaptureMode mode;
  CUcontext callers;  // is NULL if the home context was current already
} gp_errand;

gp_errand gp_begin_errand(const gp_context *home);
void gp_end_errand(gp_errand errand);

// The device memory that the library holds, as gpu_scratch_bytes() counts it. Allocating waits for
// no work on the device, and clears nothing. Freeing waits for all work, so an asynchronous call
// never frees.
gpu_status gp_allocate(gp_context *context, size_t bytes, void **memory);
gpu_status gp_free(gp_context *context, void *memory, size_t bytes);

// How many of the device's multiprocessors the stream's kernels may use.
gpu_status gp_count_multiprocessors(const gp_context *context, gpu_stream stream, uint32_t *count);

gpu_status gp_is_capturing(gpu_stream stream, bool *capturing);

#endif  // PRIMITIVES_HOST_CUDA_CONTEXT_H_
