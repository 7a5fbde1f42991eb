// Sums a million floats on the GPU, and finds the largest.
#include <cuda_runtime_api.h>
#include <gpuprims.h>
#include <stdio.h>

enum { N = 1000000 };

int main(void) {
  static float values[N];
  for (int i = 0; i < N; ++i) values[i] = (float)(i % 10);
  values[123456] += 100;

  float *on_device = NULL;
  cudaError_t error = cudaMalloc((void **)&on_device, sizeof(values));
  if (!error) error = cudaMemcpy(on_device, values, sizeof(values), cudaMemcpyHostToDevice);
  if (error) {
    (void)fprintf(stderr, "cannot copy to the GPU: %s\n", cudaGetErrorString(error));
    return 1;
  }

  // No scratch to size or allocate, and the results can go straight to the stack.
  float sum = 0;
  float largest = 0;
  int64_t where = 0;
  if (gpu_reduce_f32(on_device, &sum, N, GPU_SUM, 0) != GPU_OK ||
      gpu_arg_reduce(on_device, GPU_F32, &largest, &where, N, GPU_MAX, NULL, 0) != GPU_OK) {
    (void)fprintf(stderr, "%s\n", gpu_last_error());
    return 1;
  }
  printf("sum %.0f; largest %.0f, at %lld\n", sum, largest, (long long)where);
  (void)cudaFree(on_device);
  return sum == 4500100 && largest == 106 && where == 123456 ? 0 : 1;
}
