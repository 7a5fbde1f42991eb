// Compiles and loads a source's kernels, each once for each architecture.
#ifndef PRIMITIVES_OPERATORS_COMPILED_KERNEL_CACHE_H_
#define PRIMITIVES_OPERATORS_COMPILED_KERNEL_CACHE_H_

#include "primitives/host/cuda/lookup.h"
#include "primitives/operators/compiled/facts.h"

typedef struct {
  const char *source;
  const gp_facts *facts;
  pthread_mutex_t lock;  // of the list, and never held while compiling
  struct gp_cached_kernel *first;
} gp_kernel_cache;

#define GP_KERNEL_CACHE(source, facts) {source, facts, PTHREAD_MUTEX_INITIALIZER, NULL}

typedef struct {
  const char *header, *kernel_set;  // are constants, and so compare by their addresses
  gp_variant variant;
  gp_input_kind input;
} gp_wanted_kernel;

gpu_status gp_load_kernel(gp_kernel_cache *cache, gp_wanted_kernel wanted,
                          const gp_context *context, gp_function *function);

// No thread may be using the cache, and no graph its kernels. CUDA waits for the kernels that are
// queued.
void gp_unload_kernels(gp_kernel_cache *cache);

#endif  // PRIMITIVES_OPERATORS_COMPILED_KERNEL_CACHE_H_
