/* gpuprims across GPUs, over NCCL. Link libgpuprims_nccl as well as libgpuprims.
 *
 * Each rank holds one shard, of any length including 0, and the calls act as if on the shards
 * joined in rank order. Otherwise they follow gpuprims.h.
 * - Every rank of `comm` calls, with the same types, operator, flags and init value, on the
 *   communicator's device. A rank whose call is refused sends nothing, so the others wait for it.
 * - Use a thread or process for each rank. Do not call between ncclGroupStart() and ncclGroupEnd():
 *   NCCL would put the exchange off until after the kernel that needs it.
 * - A call allocates and loads what it needs before its exchange, never after. To load it
 *   earlier, make one such call.
 * - A workspace needs sizeof(gpu_exact_sum) more for each rank than gpu_describe() says.
 * - A failure in NCCL returns GPU_ERROR_NCCL, and gpu_last_error() has NCCL's message. So does an
 *   exchange that is aborted after it was queued, if the result is in plain host memory. Results on
 *   the device then have every bit set but each number's highest: NaN, for a float. */
#ifndef GPUPRIMS_NCCL_H_
#define GPUPRIMS_NCCL_H_

#include "gpuprims.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An ncclComm_t passes without a cast. */
typedef struct ncclComm *gpu_nccl_comm;

/* gpu_reduce of all the shards into every rank's *out, with the same bits on each. With GPU_EXACT
 * the bits depend on neither the number of ranks nor the split. */
gpu_status gpu_nccl_all_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                               size_t n, gpu_op op, const gpu_options *options, gpu_nccl_comm comm,
                               gpu_stream stream);

/* This rank's n outputs of gpu_scan_inclusive. The shard is read twice. */
gpu_status gpu_nccl_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   size_t n, gpu_op op, const gpu_options *options,
                                   gpu_nccl_comm comm, gpu_stream stream);

/* This rank's n outputs of gpu_scan_exclusive, likewise. */
gpu_status gpu_nccl_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   size_t n, gpu_op op, const gpu_options *options,
                                   gpu_nccl_comm comm, gpu_stream stream);

#ifdef __cplusplus
}
#endif

#endif /* GPUPRIMS_NCCL_H_ */
