#include "tests/simulated/planted_faults.h"

#include "tests/simulated/launch.h"

using namespace gpuprims::internal;

namespace {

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

cudaError_t read_one_too_far(const uint32_t *in, uint32_t *out, unsigned n) {
  return launch(off_by_one_kernel, 1, n, in, out);
}
cudaError_t wait_by_block_index(uint64_t *flags, unsigned blocks) {
  return launch(chain_kernel, blocks, 1, flags);
}
cudaError_t diverge_at_a_barrier() { return launch(divergent_kernel, 1, 64, 32U); }
