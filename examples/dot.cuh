// A dot product in one kernel: the products are never stored, and the kernel finishes the sum
// itself.
#ifndef EXAMPLES_DOT_CUH_
#define EXAMPLES_DOT_CUH_

#include <gpuprims.cuh>

struct add {
  using value = float;
  __device__ float identity() const { return 0; }
  __device__ float combine(float a, float b) const { return a + b; }
};

using dot_sum = gpuprims::grid_reduction<gpuprims::last_block, add>;

static __global__ void dot_kernel(dot_sum reduction, const float *a, const float *b, size_t n) {
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  float sum = first < n % 4 ? a[n - 1 - first] * b[n - 1 - first] : 0;
  for (size_t i = first; i < n / 4; i += size_t{gridDim.x} * blockDim.x) {
    const float4 x = reinterpret_cast<const float4 *>(a)[i];
    const float4 y = reinterpret_cast<const float4 *>(b)[i];
    sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
  reduction.finish(sum);
}

// a and b are aligned to 16 bytes.
inline gpu_status dot(const float *a, const float *b, size_t n, float *out, gpu_stream stream) {
  return gpuprims::launch_reducing(dot_kernel, {0, 512, 0, stream}, add{}, out, a, b, n);
}

#endif  // EXAMPLES_DOT_CUH_
