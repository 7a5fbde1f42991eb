// Between libgpuprims_nccl and libgpuprims, which are released together. Not for other callers.
#ifndef PRIMITIVES_NCCL_SHARDS_H_
#define PRIMITIVES_NCCL_SHARDS_H_

#include "primitives/gpuprims.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int rank, ranks;
  // Queues an exchange in which every rank's `bytes` at `all + rank * bytes` reach all the others.
  // Returns NULL, or what went wrong.
  const char *(*all_gather)(void *transport, void *all, size_t bytes, gpu_stream stream);
  void *transport;
  // If `failure` is not NULL, the transport has failed already, and the call only reports it.
  const char *failure;
} gp_shards;

// Runs a flat reduction or scan as if on the ranks' inputs joined in order.
gpu_status gpu_internal_run_sharded(const gpu_call *given, const void *in, void *out,
                                    const gpu_options *options, const gp_shards *shards,
                                    gpu_stream stream);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_NCCL_SHARDS_H_
