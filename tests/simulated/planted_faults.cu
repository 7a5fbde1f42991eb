#include "tests/simulated/planted_faults.h"

#include "primitives/operators/numbers.cuh"
#include "primitives/reduce/kernel.cuh"
#include "tests/simulated/launch.h"

using namespace gpuprims;
using namespace gpuprims::internal;

namespace {

struct forgetful_last_block : scheme {
  static __device__ bool finishes(completion &block) {
    if (warp_index() != 0) return false;
    const uint32_t earlier = threadIdx.x == 0 ? atomicAdd(block.counter, 1U) : 0;
    return __shfl_sync(kAllLanes, earlier, 0) == gridDim.x - 1;
  }
};

__global__ void off_by_one_kernel(const uint32_t *in, uint32_t *out) {
  *out += in[threadIdx.x + 1];
}

__global__ void chain_kernel(uint64_t *flags) {
  while (blockIdx.x > 0 && load_relaxed(&flags[blockIdx.x - 1]) == 0) keep_waiting();
  store_relaxed(&flags[blockIdx.x], 1);
}

__global__ void divergent_kernel(unsigned threads) {
  if (threadIdx.x < threads) __syncthreads();
}

}  // namespace

cudaError_t sum_without_counter_reset(const uint32_t *in, uint32_t *out, size_t n, void *scratch) {
  number_op<uint32_t, uint32_t, sum<uint32_t>> add = {};
  add.source.in = in;
  add.sink.out = out;
  const gp_reduce_args args = {
      {static_cast<gp_scratch *>(scratch), 0, 0, 3, 0, 0}, 0, 0, false, false, n, 0};
  return launch(reduce_kernel<forgetful_last_block, decltype(add)>, args.grid.parts,
                GP_REDUCE_THREADS, args, add);
}

cudaError_t read_one_too_far(const uint32_t *in, uint32_t *out, unsigned n) {
  return launch(off_by_one_kernel, 1, n, in, out);
}
cudaError_t wait_by_block_index(uint64_t *flags, unsigned blocks) {
  return launch(chain_kernel, blocks, 1, flags);
}
cudaError_t diverge_at_a_barrier() { return launch(divergent_kernel, 1, 64, 32U); }
