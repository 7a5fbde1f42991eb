// The kernels that gpuprims.cuh adds to those of sample.cu.
#include <gpuprims.cuh>

struct add {
  using value = float;
  __device__ float identity() const { return 0; }
  __device__ float combine(float a, float b) const { return a + b; }
};

#define FUSED_KERNEL(name, constant)                                                      \
  __global__ void fused_##name(gpuprims::grid_reduction<gpuprims::name, add> reduction) { \
    reduction.finish(1);                                                                  \
  }                                                                                       \
  gpu_status launch_##name(float *out) {                                                  \
    return gpuprims::launch_reducing(fused_##name, {}, add{}, out);                       \
  }
GP_FOR_EACH_SCHEME(FUSED_KERNEL)

__global__ void barrier_sample(gpuprims::persistent_grid grid) { grid.sync(); }

__global__ void all_reduce_sample(gpuprims::persistent_grid grid, float *out) {
  *out = grid.all_reduce(add{}, 1);
}
