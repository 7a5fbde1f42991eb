/* A program that calls a CUDA runtime itself, which must be the one whose headers it has. */
#include <cuda_runtime_api.h>
#include <gpuprims.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

int main(void) {
  int version = 0;
  int32_t sum = 0;
  int32_t *items = NULL;
  /* With no driver, the runtime may keep its version to itself. */
  (void)cudaRuntimeGetVersion(&version);
  if (version != 0 && version != CUDART_VERSION) {
    printf("the runtime is %d, and its headers are %d\n", version, CUDART_VERSION);
    return 1;
  }
  if (cudaMalloc((void **)&items, N * sizeof(*items)) != cudaSuccess) {
    printf("runtime %d links and loads; the sum is SKIPPED for want of a GPU\n", version);
    return getenv("GPUPRIMS_REQUIRE_GPU") || gpu_version() != GPU_VERSION;
  }
  (void)cudaMemset(items, 0xff, N * sizeof(*items));
  const gpu_status status = gpu_reduce_i32(items, &sum, N, GPU_SUM, 0);
  printf("%s: beside runtime %d the sum is %d\n", gpu_status_string(status), version, (int)sum);
  return sum != -N;
}
