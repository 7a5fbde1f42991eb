#include "tests/nccl/shim.h"

// The released signature, which all three must keep.
typedef gpu_status sharded_function(const void *, gpu_type, void *, gpu_type, size_t, gpu_op,
                                    const gpu_options *, struct ncclComm *, gpu_stream);

gpu_status shim_run_over_nccl(const shim_call *call, gpu_nccl_comm comm) {
  static sharded_function *const functions[] = {[GPU_REDUCE] = gpu_nccl_all_reduce,
                                                [GPU_SCAN_INCLUSIVE] = gpu_nccl_scan_inclusive,
                                                [GPU_SCAN_EXCLUSIVE] = gpu_nccl_scan_exclusive};
  const gpu_call *s = &call->shape;
  return functions[s->primitive](call->in, s->in_type, call->out, s->out_type, s->n, s->op,
                                 &call->options, comm, call->stream);
}
