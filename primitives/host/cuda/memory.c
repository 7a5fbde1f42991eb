#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for pthread_getattr_np
#include "primitives/host/cuda/memory.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "primitives/host/cuda/context.h"
#include "primitives/host/cuda/driver.h"

// A larger size comes from a struct that was never initialized, and reading that far could fault.
enum { MAX_STRUCT_BYTES = 4096 };

// Most host results and params are local variables, and this test spares them a system call of 0.4
// microseconds. A fiber runs on another stack than its thread's, and gets false.
static bool is_in_a_callers_frame(const char *address) {
  static _Thread_local bool has_asked;
  static _Thread_local void *lowest;
  static _Thread_local size_t bytes;
  pthread_attr_t thread;
  if (!has_asked && pthread_getattr_np(pthread_self(), &thread) == 0) {
    (void)pthread_attr_getstack(&thread, &lowest, &bytes);
    (void)pthread_attr_destroy(&thread);
  }
  has_asked = true;
  const uintptr_t own_frame = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
  const uintptr_t wanted = (uintptr_t)address - (uintptr_t)lowest;
  return own_frame < wanted && wanted < bytes;
}

// The system reads the word for us, and answers with an error where we would crash. The system call
// reads its signal mask before it finds that there is no such operation as -1, and so changes
// nothing.
static bool is_readable(const char *address) {
  const char *word = address - (uintptr_t)address % sizeof(uint64_t);
  const int earlier_error = errno;
  (void)syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof(uint64_t));
  const bool has_faulted = errno == EFAULT;
  errno = earlier_error;
  return word && !has_faulted;
}

static bool is_reserved(const char *address) {
  unsigned char resident = 0;
  return mincore((void *)(address - (uintptr_t)address % getpagesize()), 1, &resident) == 0;
}

typedef struct {
  enum cudaMemoryType type;
  int device;
  void *on_device;  // is NULL if the current device cannot reach the memory
} pointer_facts;

// Does what cudaPointerGetAttributes() does, in half the time.
static gpu_status examine(const void *address, pointer_facts *facts) {
  CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                  CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  unsigned is_managed = 0;
  void *answers[] = {&facts->type, &is_managed, (void *)&facts->on_device, &facts->device};
  GP_TRY(gp_from_driver(gp_driver.get_pointer_attributes(4, wanted, answers, (CUdeviceptr)address),
                        "examining a pointer"));
  if (is_managed) facts->type = cudaMemoryTypeManaged;  // the driver numbers the others alike
  return GPU_OK;
}

// The driver reports any address that it does not know as plain host memory. Such an address that
// cannot be read is either a stale pointer, or comes from a captured cudaMallocAsync(), whose
// memory is only reserved until the graph's first launch.
static gpu_status examine_unknown(const gp_buffer *buffer, gpu_stream stream,
                                  pointer_facts *facts) {
  if (is_in_a_callers_frame(buffer->address) || is_readable(buffer->address)) return GPU_OK;
  bool capturing = false;
  GP_TRY(gp_is_capturing(stream, &capturing));
  if (!capturing || !is_reserved(buffer->address)) {
    return GP_INVALID("`%s` (%p) points to no memory at all; it may have been freed", buffer->name,
                      buffer->address);
  }
  GP_TRY(gp_cuda(cudaGetDevice(&facts->device), "finding the device"));
  facts->type = cudaMemoryTypeDevice;
  facts->on_device = (void *)buffer->address;
  return GPU_OK;
}

static uintptr_t start_of(const gp_buffer *buffer) {
  return (uintptr_t)buffer->address - buffer->below * buffer->item_bytes;
}

gpu_status gp_locate(gp_buffer *buffer, gpu_stream stream) {
  if (buffer->count == 0) return GPU_OK;
  const char *name = buffer->name;
  const uintptr_t address = (uintptr_t)buffer->address;
  const size_t alignment = buffer->alignment ? buffer->alignment : buffer->item_bytes;
  if (!address) return GP_INVALID("`%s` is NULL", name);
  if ((address & (alignment - 1)) != 0) {
    return GP_INVALID("`%s` (%p) is not aligned to its element, %zu bytes", name, buffer->address,
                      alignment);
  }
  size_t bytes = 0;
  if (__builtin_mul_overflow(buffer->count, buffer->item_bytes, &bytes) ||
      buffer->below * buffer->item_bytes > address ||
      bytes > PTRDIFF_MAX - gp_min(start_of(buffer), PTRDIFF_MAX)) {
    return GP_INVALID("the size of `%s` overflows: %zu items of %zu bytes", name, buffer->count,
                      buffer->item_bytes);
  }

  pointer_facts facts = {0};
  GP_TRY(examine(buffer->address, &facts));
  if (facts.type == cudaMemoryTypeUnregistered) GP_TRY(examine_unknown(buffer, stream, &facts));
  buffer->kind = facts.type;
  buffer->device = facts.device;
  if (facts.type == cudaMemoryTypeUnregistered) {
    // Plain host memory is refused even where the system lets a GPU read it, so that a program
    // behaves the same everywhere.
    if (buffer->may_be_plain) return GPU_OK;
    return GP_INVALID(
        "`%s` is plain host memory; use cudaMalloc, cudaMallocManaged or cudaMallocHost", name);
  }
  if (!facts.on_device) {
    return GP_INVALID(
        "`%s` belongs to device %d, which the current device cannot reach; call cudaSetDevice or "
        "enable peer access",
        name, facts.device);
  }
  buffer->on_device = facts.on_device;
  return GPU_OK;
}

gpu_status gp_check_apart(const gp_buffer *a, const gp_buffer *b) {
  const uintptr_t a_start = start_of(a);
  const uintptr_t b_start = start_of(b);
  const uintptr_t common_end =
      gp_min(a_start + a->count * a->item_bytes, b_start + b->count * b->item_bytes);
  if (gp_max(a_start, b_start) >= common_end) return GPU_OK;
  return GP_INVALID("`%s` overlaps `%s`; give each its own memory", a->name, b->name);
}

gpu_status gp_check_struct(const char *name, const void *given, size_t first_release_bytes) {
  if (!given) return GP_INVALID("`%s` is NULL", name);
  const size_t size = *(const size_t *)given;
  if (size >= first_release_bytes && size <= MAX_STRUCT_BYTES) return GPU_OK;
  return GP_INVALID("%s.size is %zu; set it to the sizeof its struct", name, size);
}

gpu_status gp_read_struct(const char *name, const void *given, size_t first_release_bytes,
                          void *copy, size_t known_bytes) {
  GP_TRY(gp_check_struct(name, given, first_release_bytes));
  const size_t size = *(const size_t *)given;
  for (size_t i = known_bytes; i < size; ++i) {
    if (((const unsigned char *)given)[i] != 0) {
      return GP_INVALID(
          "`%s` sets a field, at byte %zu, that this version of the library does not know; zero it "
          "or upgrade",
          name, i);
    }
  }
  memset(copy, 0, known_bytes);
  memcpy(copy, given, gp_min(size, known_bytes));
  return GPU_OK;
}
