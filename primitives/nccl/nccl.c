// NCCL as the transport for the core's sharded calls.
#include <nccl.h>
#include <sched.h>
#include <stdio.h>

#include "primitives/gpuprims_nccl.h"
#include "primitives/nccl/shards.h"

static const char *failure_of(ncclComm_t comm, ncclResult_t result) {
  static _Thread_local char message[400];
  // A non-blocking communicator has queued nothing while it reports ncclInProgress.
  while (result == ncclInProgress) {
    const ncclResult_t asked = ncclCommGetAsyncError(comm, &result);
    if (asked != ncclSuccess) result = asked;
    sched_yield();
  }
  if (result == ncclSuccess) return NULL;
  (void)snprintf(message, sizeof(message), "NCCL failed: %s. %s", ncclGetErrorString(result),
                 ncclGetLastError(comm));
  return message;
}

static const char *all_gather(void *transport, void *all, size_t bytes, gpu_stream stream) {
  int rank = 0;
  ncclResult_t result = ncclCommUserRank(transport, &rank);
  if (result == ncclSuccess)
    result = ncclAllGather((char *)all + rank * bytes, all, bytes, ncclChar, transport, stream);
  return failure_of(transport, result);
}

static gpu_status run(gpu_call given, const void *in, void *out, const gpu_options *options,
                      ncclComm_t comm, gpu_stream stream) {
  gp_shards shards = {.all_gather = all_gather, .transport = comm};
  if (comm) shards.failure = failure_of(comm, ncclCommCount(comm, &shards.ranks));
  if (comm && !shards.failure)
    shards.failure = failure_of(comm, ncclCommUserRank(comm, &shards.rank));
  return gpu_internal_run_sharded(&given, in, out, options, &shards, stream);
}

#define SHARDED_CALL(function, primitive)                                                        \
  gpu_status function(const void *in, gpu_type in_type, void *out, gpu_type out_type, size_t n,  \
                      gpu_op op, const gpu_options *options, gpu_nccl_comm comm,                 \
                      gpu_stream stream) {                                                       \
    return run((gpu_call){sizeof(gpu_call), primitive, in_type, out_type, op, n, NULL}, in, out, \
               options, comm, stream);                                                           \
  }

SHARDED_CALL(gpu_nccl_all_reduce, GPU_REDUCE)
SHARDED_CALL(gpu_nccl_scan_inclusive, GPU_SCAN_INCLUSIVE)
SHARDED_CALL(gpu_nccl_scan_exclusive, GPU_SCAN_EXCLUSIVE)
