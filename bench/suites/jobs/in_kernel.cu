#include "bench/suites/jobs/in_kernel.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "examples/dot.cuh"
#include "schemes/mailbox.cuh"

namespace cg = cooperative_groups;

namespace {

struct commuting_add {
  using value = float;
  static constexpr bool commutes = true;
  __device__ float identity() const { return 0; }
  __device__ float combine(float a, float b) const { return a + b; }
};

// Each all-reduce depends on the one before, as in a solver, and gives the number of threads.
__device__ float next_value(float total) { return total > 0 ? 1 : 0; }

template <bool reduces>
__global__ void our_rounds(gpuprims::persistent_grid grid, float *memory) {
  float total = 1;
  for (int round = 0; round < ROUNDS; ++round) {
    if (reduces) total = grid.all_reduce(add{}, next_value(total));
    if (!reduces) grid.sync();
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) memory[0] = total;
}

// The usual way: a partial from each block, grid.sync(), and every block adds them up.
__device__ float all_reduce_on_grid_sync(float value, float *partials) {
  __shared__ float of_warp[ROUND_THREADS / 32], total;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  value = cg::reduce(warp, value, cg::plus<float>());
  if (warp.thread_rank() == 0) of_warp[warp.meta_group_rank()] = value;
  __syncthreads();
  if (threadIdx.x < 32) {
    value = cg::reduce(warp, threadIdx.x < ROUND_THREADS / 32 ? of_warp[threadIdx.x] : 0.0F,
                       cg::plus<float>());
    if (threadIdx.x == 0) partials[blockIdx.x] = value;
  }
  cg::this_grid().sync();
  if (threadIdx.x < 32) {
    value = 0;
#pragma unroll 8
    for (unsigned i = threadIdx.x; i < gridDim.x; i += 32) value += partials[i];
    value = cg::reduce(warp, value, cg::plus<float>());
    if (threadIdx.x == 0) total = value;
  }
  __syncthreads();
  return total;
}

template <bool reduces>
__global__ void peer_rounds(float *memory) {
  float total = 1;
  for (int round = 0; round < ROUNDS; ++round) {
    if (reduces)
      total =
          all_reduce_on_grid_sync(next_value(total), memory + 1 + size_t{gridDim.x} * (round % 2));
    if (!reduces) cg::this_grid().sync();
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) memory[0] = total;
}

}  // namespace

bool queue_rounds(in_kernel_job job, bool ours, unsigned blocks, float *memory, gpu_stream stream) {
  if (ours) {
    return gpuprims::launch_persistent(job == ALL_REDUCE ? our_rounds<true> : our_rounds<false>,
                                       {blocks, ROUND_THREADS, 0, stream}, memory) == GPU_OK;
  }
  void *arguments[] = {static_cast<void *>(&memory)};
  const auto kernel = job == ALL_REDUCE ? peer_rounds<true> : peer_rounds<false>;
  return cudaLaunchCooperativeKernel(reinterpret_cast<const void *>(kernel), blocks, ROUND_THREADS,
                                     arguments, 0, stream) == cudaSuccess;
}

gpu_status queue_header_sum(bool scans, const float *in, float *out, size_t n, gpu_stream stream) {
  return scans ? gpuprims::scan_inclusive<gpuprims::mailbox>(in, out, n, commuting_add{}, stream)
               : gpuprims::reduce<gpuprims::mailbox>(in, out, n, commuting_add{}, stream);
}

bool queue_dot(const float *a, const float *b, size_t n, float *out, gpu_stream stream) {
  return dot(a, b, n, out, stream) == GPU_OK;
}
