/* A C99 program that knows gpuprims only as installed, and has no CUDA header. */
#include <dlfcn.h>
#include <gpuprims.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000000 };

/* N ones, from the driver itself. */
static const int32_t *ones_on_device(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*allocate)(void **, size_t) = NULL;
  int (*fill)(void *, unsigned, size_t) = NULL;
  void *memory = NULL;
  if (!driver) return NULL;
  *(void **)&allocate = dlsym(driver, "cuMemAlloc_v2");
  *(void **)&fill = dlsym(driver, "cuMemsetD32_v2");
  return allocate(&memory, N * sizeof(int32_t)) == 0 && fill(memory, 1, N) == 0 ? memory : NULL;
}

int main(void) {
  int32_t sum = 0;
  gpu_status status = gpu_reduce_i32(NULL, &sum, 0, GPU_SUM, 0); /* this starts the device */
  if (status == GPU_ERROR_NO_DEVICE && !getenv("GPUPRIMS_REQUIRE_GPU")) {
    printf("version %d links and loads; the sum is SKIPPED for want of a GPU\n", gpu_version());
    return gpu_version() != GPU_VERSION;
  }
  if (status == GPU_OK) status = gpu_reduce_i32(ones_on_device(), &sum, N, GPU_SUM, 0);
  printf("%s: the sum is %d. %s\n", gpu_status_string(status), (int)sum, gpu_last_error());
  return sum != N;
}
