// The runtime's memory functions. Each allocation is a heap block of its exact size, so that
// AddressSanitizer sees every access outside it.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "tests/simulator/runtime.h"

typedef struct allocation {
  struct allocation *next;
  char *start;
  size_t bytes;
  enum cudaMemoryType kind;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;

void sim_register_memory(void *start, size_t bytes, enum cudaMemoryType kind) {
  allocation *made = malloc(sizeof(*made));
  if (!made) abort();
  pthread_mutex_lock(&lock);
  *made = (allocation){allocations, start, bytes, kind};
  allocations = made;
  pthread_mutex_unlock(&lock);
}

bool sim_unregister_memory(void *start) {
  pthread_mutex_lock(&lock);
  allocation **link = &allocations;
  while (*link && (*link)->start != start) link = &(*link)->next;
  allocation *found = *link;
  if (found) *link = found->next;
  pthread_mutex_unlock(&lock);
  const bool was_registered = found != NULL;
  free(found);
  return was_registered;
}

static cudaError_t allocate(void **memory, size_t bytes, enum cudaMemoryType kind) {
  if (sim_refuse_beside_capture()) return cudaErrorStreamCaptureUnsupported;
  if (sim_setup.out_of_memory) return cudaErrorMemoryAllocation;
  if (posix_memalign(memory, 256, bytes) != 0) abort();
  memset(*memory, 0xcd, bytes);
  SIM_COUNT(allocations);
  sim_register_memory(*memory, bytes, kind);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  return allocate(devPtr, size, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
  return allocate(devPtr, size, cudaMemoryTypeManaged);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
  return allocate(pHost, size, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void *devPtr) {
  if (!devPtr) return cudaSuccess;
  SIM_COUNT(synchronizations);
  if (!sim_unregister_memory(devPtr)) return cudaErrorInvalidValue;
  free(devPtr);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr) { return cudaFree(ptr); }

void sim_free_all_memory(void) {
  while (allocations) (void)cudaFree(allocations->start);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr) {
  *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered};
  pthread_mutex_lock(&lock);
  for (const allocation *a = allocations; a; a = a->next) {
    if ((uintptr_t)ptr - (uintptr_t)a->start >= a->bytes) continue;
    attributes->type = a->kind;
    attributes->devicePointer = (void *)ptr;
  }
  pthread_mutex_unlock(&lock);
  return cudaSuccess;
}

CUresult sim_get_pointer_attributes(unsigned count, CUpointer_attribute *wanted, void **answers,
                                    CUdeviceptr address) {
  struct cudaPointerAttributes all;
  (void)cudaPointerGetAttributes(&all, (const void *)address);  // NOLINT(performance-no-int-to-ptr)
  const bool is_managed = all.type == cudaMemoryTypeManaged;
  for (unsigned i = 0; i < count; ++i) {
    switch (wanted[i]) {
      case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)answers[i] = is_managed ? CU_MEMORYTYPE_DEVICE : (unsigned)all.type;
        break;
      case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)answers[i] = is_managed; break;
      case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(void **)answers[i] = all.devicePointer; break;
      case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)answers[i] = all.device; break;
      default: return CUDA_ERROR_INVALID_VALUE;
    }
  }
  return CUDA_SUCCESS;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
  if (count > 0) memcpy(dst, src, count);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return sim_refuse_in_capture(stream) ?: cudaMemcpy(dst, src, count, kind);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
  memset(devPtr, value, count);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  if (!stream || !stream->capture) return cudaMemset(devPtr, value, count);
  sim_capture_memset(stream, devPtr, value, count);
  return cudaSuccess;
}
