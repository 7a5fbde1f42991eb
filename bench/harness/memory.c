#include "bench/harness/memory.h"

#include <stdlib.h>
#include <string.h>

#include "bench/harness/fail.h"

enum { MAX_ARRAYS = 24 };

// The arrays are kept from point to point, as allocating gigabytes takes longer than timing them.
static struct {
  void *memory;
  size_t bytes;
} arrays[MAX_ARRAYS];
static int arrays_in_use;

void reuse_point_memory(void) { arrays_in_use = 0; }

void forget_point_memory(void) { memset(arrays, 0, sizeof(arrays)); }

void *point_memory(size_t bytes) {
  if (arrays_in_use == MAX_ARRAYS) die("too many arrays for one point");
  __typeof__(&arrays[0]) array = &arrays[arrays_in_use++];
  if (array->memory && array->bytes >= bytes) return array->memory;
  check_cuda(cudaFree(array->memory));
  array->bytes = bytes;
  if (cudaMalloc(&array->memory, bytes + 1) != cudaSuccess) {
    (void)cudaGetLastError();
    array->memory = NULL;
  }
  return array->memory;
}

int32_t *equal_offsets(size_t count, size_t length) {
  const size_t bytes = (count + 1) * sizeof(int32_t);
  int32_t *on_device = point_memory(bytes);
  int32_t *on_host = malloc(bytes);
  if (!on_host) die("out of memory");
  for (size_t i = 0; i <= count; ++i) on_host[i] = (int32_t)(i * length);
  if (on_device) check_cuda(cudaMemcpy(on_device, on_host, bytes, cudaMemcpyHostToDevice));
  free(on_host);
  return on_device;
}
