// An exchange can be aborted after it was queued, and the call behind the exchange then runs on the
// records of only some ranks. This kernel follows such a call, so that the call's results cannot
// pass for the truth.
#include "primitives/device/length.cuh"
#include "primitives/nccl/kernels.h"

namespace gpuprims::internal {

__global__ void exchange_kernel(const gp_exchange_args args) {
  constexpr uint64_t mark = GP_ARRIVAL_MARK * (UINT64_MAX / UINT8_MAX);
  bool is_missing = false;
  for (uint32_t rank = lane_index(); rank < args.ranks; rank += kWarpSize)
    is_missing |= args.records[(rank + 1) * args.record_words - 1] != mark;
  const bool has_failed = __any_sync(kAllLanes, is_missing);
  __syncthreads();  // every warp has read the marks
  for (uint32_t i = threadIdx.x; i < args.ranks * args.record_words; i += blockDim.x)
    args.records[i] = 0;
  if (args.has_failed && threadIdx.x == 0) *args.has_failed = has_failed;
  if (!has_failed) return;

  // Every bit but a number's highest: NaN in each float type, and the largest signed integer.
  const uint64_t results =
      has_length(args.grid) ? read_length(args.grid, args.carry, args.results) : args.results;
  for (uint64_t i = threadIdx.x; i < results * args.result_bytes; i += blockDim.x)
    args.out[i] = (i + 1) & (args.number_bytes - 1) ? 0xff : 0x7f;
}

}  // namespace gpuprims::internal

using namespace gpuprims::internal;

const void *gp_exchange_kernel(void) { return kernel_address(exchange_kernel); }
